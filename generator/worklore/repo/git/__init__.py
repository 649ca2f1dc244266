"""The only code that runs git. Callers ask by name, and never build a git command."""
