"""Git history as memory: commits, where recorded work landed, renames, and cited code."""
