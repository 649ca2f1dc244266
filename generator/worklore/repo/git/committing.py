"""Commits new files by themselves, and leaves whatever else is staged or dirty as it was."""

import os
import re
import shutil
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from worklore.repo.git import GitError
from worklore.repo.git.log import commit_facts
from worklore.repo.git.process import ask_git, run_git
from worklore.repo.root import Root

# What git keeps in its folder while the user is in the middle of something.
_UNFINISHED = {
    "MERGE_HEAD": "A merge",
    "rebase-merge": "A rebase",
    "rebase-apply": "A rebase",
    "CHERRY_PICK_HEAD": "A cherry-pick",
    "REVERT_HEAD": "A revert",
    "BISECT_LOG": "A bisection",
}
_QUEUE_SECONDS = 120
_INDEX_LOCK_SECONDS = 3
_IN_OWN_HOOK = "WORKLORE_IS_COMMITTING"


def in_own_hook() -> bool:
    """Whether a git hook started this process, for a commit that Worklore is making."""
    return _IN_OWN_HOOK in os.environ


def commit_files(
    root: Root, paths: Sequence[str], message: str, after_hooks: Callable[[], None] = lambda: None
) -> None:
    """Passes over files that HEAD has already. Raises GitError, which says why it cannot commit.

    The user's hooks may rewrite the files. `after_hooks` is the caller's chance to look at that.
    """
    from filelock import FileLock, Timeout  # Slow to import, and `--no-commit` never needs it.

    top = root.repository
    if not (top / ".git").exists():
        raise GitError("This is not a git repository.")
    if in_own_hook():  # The process that ran the hook holds the lock below.
        raise GitError("Worklore is in the middle of another commit.")
    git_folder = Path(run_git(top, "rev-parse", "--absolute-git-dir").removesuffix("\n"))
    try:
        # git refuses a second writer instead of making it wait.
        with FileLock(git_folder / "worklore-commit", timeout=_QUEUE_SECONDS):
            if new := [path for path in paths if not ask_git(top, "ls-tree", "HEAD", "--", path)]:
                _refuse_if_unwanted(top, git_folder, new)
                _commit_with_hooks(top, git_folder, new, message, after_hooks)
    except Timeout:
        raise GitError("Another `worklore record` is still committing.") from None
    except OSError as error:
        raise GitError(f"{error.filename or git_folder}: {error.strerror}.") from None


def _refuse_if_unwanted(top: Path, git_folder: Path, paths: list[str]) -> None:
    for marker, operation in _UNFINISHED.items():
        if (git_folder / marker).exists():
            raise GitError(f"{operation} is in progress.")
    if _is_squashing(top, git_folder / "SQUASH_MSG"):
        raise GitError("A squash merge is in progress.")
    ignored = ("--no-literal-pathspecs", "check-ignore")
    for path in paths:
        if ask_git(top, *ignored, "--", f"./{path}"):
            said = ask_git(top, *ignored, "--verbose", "--", f"./{path}") or ""
            rule = said.partition("\t")[0]
            raise GitError(
                f"git ignores it, by the rule {rule}. Remove that rule to share records."
            )


def _is_squashing(top: Path, message: Path) -> bool:
    """git keeps the message of a squash merge that was given up, but not its staged files."""
    if not message.is_file():
        return False
    hashes = re.findall(r"^commit (\w+)", message.read_text("utf-8", "replace"), re.MULTILINE)
    squashed = {path for commit in commit_facts(top, hashes).values() for path in commit.paths}
    staged = ask_git(top, "diff", "--cached", "--no-renames", "--name-only", "-z") or ""
    return not squashed.isdisjoint(staged.split("\0"))


def _commit_with_hooks(
    top: Path, git_folder: Path, paths: list[str], message: str, after_hooks: Callable[[], None]
) -> None:
    """`git commit` would take in whatever a hook stages, so the hooks are run from here."""
    hooks = _Hooks(top)
    try:
        try:
            message = hooks.before_commit(git_folder, paths, message)
        finally:
            after_hooks()
        _commit(top, paths, message)
    except GitError as error:
        raise GitError(f"git, or one of its hooks, refused: {error}") from None
    with suppress(GitError):  # As for git, this hook's failure undoes nothing.
        hooks.run("post-commit")


class _Hooks:
    """The repository's hooks, wherever `core.hooksPath` puts them."""

    _BEFORE = ("pre-commit", "prepare-commit-msg", "commit-msg")

    def __init__(self, top: Path) -> None:
        self._top = top
        self._folder = top / run_git(top, "rev-parse", "--git-path", "hooks").removesuffix("\n")

    def before_commit(self, git_folder: Path, paths: list[str], message: str) -> str:
        """The message as the hooks leave it. They stage into an index that is then thrown away."""
        if not any(map(self._has, self._BEFORE)):
            return message
        with TemporaryDirectory(prefix="worklore-", dir=git_folder) as temporary:
            index, message_file = Path(temporary, "index"), git_folder / "COMMIT_EDITMSG"
            env = {"GIT_INDEX_FILE": str(index), "GIT_EDITOR": ":"}
            # A copy knows which files are unchanged, so that git need not read them all.
            with suppress(FileNotFoundError):
                shutil.copy2(git_folder / "index", index)
            is_born = ask_git(self._top, "rev-parse", "--quiet", "--verify", "HEAD")
            start = ("--reset", "HEAD") if is_born else ("--empty",)
            run_git(self._top, "read-tree", *start, env=env)
            run_git(self._top, "update-index", "--add", "--", *paths, env=env)
            self.run("pre-commit", env=env)
            message_file.write_bytes(f"{message}\n".encode())
            self.run("prepare-commit-msg", str(message_file), "message", env=env)
            self.run("commit-msg", str(message_file), env=env)
            return message_file.read_text("utf-8", "replace")

    def run(self, name: str, *arguments: str, env: dict[str, str] | None = None) -> None:
        if self._has(name):
            # An alias runs in git's own shell, on Windows too. `git hook run` needs git 2.36.
            alias = ("-c", "alias.worklore-hook=!: && exec", "worklore-hook")
            hook = (self._folder / name).as_posix()
            env = {**(env or {}), _IN_OWN_HOOK: "1"}
            # Hooks inherit the pathspec mode, and theirs are often patterns.
            try:
                run_git(self._top, "--no-literal-pathspecs", *alias, hook, *arguments, env=env)
            except GitError as error:
                said = "" if str(error).startswith("git --no-literal") else f" {error}"
                raise GitError(f"{name} failed.{said}") from None

    def _has(self, name: str) -> bool:
        return (self._folder / name).is_file() and os.access(self._folder / name, os.X_OK)


def _commit(top: Path, paths: list[str], message: str) -> None:
    staged = (ask_git(top, "ls-files", "-z", "--", *paths) or "").split("\0")
    # Unlike `git add`, this takes a path outside a sparse checkout.
    _when_unlocked(top, "update-index", "--add", "--", *paths)
    try:
        commit = ("-c", f"core.hooksPath={os.devnull}", "commit", "--quiet", "--file=-", "--only")
        _when_unlocked(top, *commit, "--", *paths, stdin=message)
    except GitError:
        with suppress(GitError):
            added = (path for path in paths if path not in staged)
            _when_unlocked(top, "update-index", "--force-remove", "--", *added)
        raise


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
