"""Git history as memory: commits, where recorded work landed, and what explains code."""
