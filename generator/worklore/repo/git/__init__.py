"""The only code that runs git. Callers ask by name, and never build a git command."""

from worklore.diagnostics import WorkloreError


class GitError(WorkloreError):
    """git is missing, or refused."""
