"""Commits one new file, and leaves whatever else is staged or dirty as it was."""

import time
from contextlib import suppress
from pathlib import Path

from worklore.repo.git import GitError
from worklore.repo.git.process import ask_git, run_git
from worklore.repo.root import Root

# What git keeps in its folder while the user is in the middle of something.
_UNFINISHED = {
    "MERGE_HEAD": "A merge",
    "SQUASH_MSG": "A squash merge",
    "rebase-merge": "A rebase",
    "rebase-apply": "A rebase",
    "CHERRY_PICK_HEAD": "A cherry-pick",
    "REVERT_HEAD": "A revert",
    "BISECT_LOG": "A bisection",
}
_QUEUE_SECONDS = 120
_INDEX_LOCK_SECONDS = 3


def commit_file(root: Root, path: str, message: str) -> None:
    """Does nothing if HEAD has the file already. Raises GitError, which says why not."""
    from filelock import FileLock, Timeout  # Slow to import, and `--no-commit` never needs it.

    top = root.repository
    if not (top / ".git").exists():
        raise GitError("This is not a git repository.")
    git_folder = Path(run_git(top, "rev-parse", "--absolute-git-dir").removesuffix("\n"))
    try:
        # git refuses a second writer instead of making it wait.
        with FileLock(git_folder / "worklore-commit", timeout=_QUEUE_SECONDS):
            if not ask_git(top, "ls-tree", "HEAD", "--", path):
                _refuse_if_unwanted(top, git_folder, path)
                _commit(top, path, message)
    except Timeout:
        raise GitError("Another `worklore record` is still committing.") from None
    except OSError as error:
        raise GitError(f"{error.filename or git_folder}: {error.strerror}.") from None


def _refuse_if_unwanted(top: Path, git_folder: Path, path: str) -> None:
    for marker, operation in _UNFINISHED.items():
        if (git_folder / marker).exists():
            raise GitError(f"{operation} is in progress.")
    ignored = ("--no-literal-pathspecs", "check-ignore")
    if ask_git(top, *ignored, "--", f"./{path}"):
        rule = (ask_git(top, *ignored, "--verbose", "--", f"./{path}") or "").partition("\t")[0]
        raise GitError(f"git ignores it, by the rule {rule}. Remove that rule to share records.")


def _commit(top: Path, path: str, message: str) -> None:
    was_staged = ask_git(top, "ls-files", "--", path)
    _when_unlocked(top, "add", "--", path)
    try:
        # Hooks inherit the pathspec mode, and theirs are often patterns.
        commit = ("--no-literal-pathspecs", "commit", "--quiet", "--file=-", "--only")
        _when_unlocked(top, *commit, "--", f":(literal){path}", stdin=message)
    except GitError as error:
        if not was_staged:
            with suppress(GitError):
                _when_unlocked(top, "update-index", "--force-remove", "--", path)
        raise GitError(f"git, or one of its hooks, refused: {error}") from None


def _when_unlocked(top: Path, *arguments: str, stdin: str = "") -> str:
    """An editor or a shell prompt often holds git's index for a moment."""
    deadline = time.monotonic() + _INDEX_LOCK_SECONDS
    while True:
        try:
            return run_git(top, *arguments, stdin=stdin)
        except GitError as error:
            if "index.lock" not in str(error) or time.monotonic() > deadline:
                raise
        time.sleep(0.1)
