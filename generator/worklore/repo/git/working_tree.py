"""Whether work has reached git yet. With no git, nothing has."""

from collections.abc import Collection
from pathlib import Path

from worklore.model.commit import GitCommit
from worklore.repo.git.log import hashes_first_holding, read_commits
from worklore.repo.git.process import ask_git

# A command line has room for only so many.
_PATHS_AT_ONCE = 100


def uncommitted_paths(top: Path, paths: Collection[str]) -> set[str]:
    status = ("status", "--porcelain", "-z", "--untracked-files=all", "--no-renames")
    return {entry[3:] for entry in _about(top, status, paths)}


def tracked_paths(top: Path, paths: Collection[str]) -> set[str]:
    """Those that are staged or in HEAD."""
    staged = _about(top, ("ls-files", "-z"), paths)
    return staged | _about(top, ("ls-tree", "-z", "--name-only", "HEAD"), paths)


def was_saved(top: Path, path: str, since: float) -> bool:
    """Whether a commit on any branch, or a stash, has had this file."""
    everywhere = ("rev-list", "-1", "--all", "--reflog", "--full-history", f"--since={since:.0f}")
    return bool(_about(top, everywhere, [path]))


def head_changed(top: Path, paths: Collection[str], after: str | float) -> bool:
    """Whether HEAD has a commit to one of `paths` that follows that commit, or that time."""
    return bool(_about(top, ("rev-list", "-1", "HEAD", _later_than(after)), paths))


def blob_hashes(top: Path, paths: Collection[str]) -> list[str]:
    """What git would call the contents of the first of these files. An empty one tells nothing."""
    files = [path for path in paths if (top / path).is_file() and (top / path).stat().st_size]
    return (ask_git(top, "hash-object", "--", *files[:_PATHS_AT_ONCE]) or "").split()


def commits_adding(top: Path, blobs: Collection[str], after: str | float) -> list[GitCommit]:
    """For each of these contents, the first commit after that commit or time to have it."""
    return read_commits(top, hashes_first_holding(top, blobs, _later_than(after)))


def head_has(top: Path, hash_: str) -> bool:
    return ask_git(top, "rev-list", "--count", "--max-count=1", hash_, "^HEAD", "--") == "0"


def is_pushed(top: Path, hash_: str) -> bool:
    return ask_git(top, "rev-list", "--count", "-1", hash_, "--not", "--remotes", "--") == "0"


def commit_with_subject(folder: Path, subject: str, time: float, seconds: float) -> str:
    """The hash of the newest commit with that subject, made within `seconds` of `time`."""
    period = (f"--since={int(time - seconds)}", f"--until={int(time + seconds)}")
    words = ("--fixed-strings", f"--grep={subject}")
    found = (ask_git(folder, "rev-list", "-20", "--all", *period, *words) or "").split()
    # A hook of git's may have put a ticket's number in front.
    commits = read_commits(folder, found)
    return next((commit.hash for commit in commits if commit.subject.endswith(subject)), "")


def head_if_made_since(folder: Path, time: float) -> str:
    return ask_git(folder, "rev-list", "-1", f"--since={int(time)}", "HEAD", "--") or ""


def _later_than(after: str | float) -> str:
    return f"^{after}" if isinstance(after, str) else f"--since={int(after)}"


def _about(top: Path, question: tuple[str, ...], paths: Collection[str]) -> set[str]:
    listed = sorted(paths)
    answers = (
        ask_git(top, *question, "--", *listed[start : start + _PATHS_AT_ONCE]) or ""
        for start in range(0, len(listed), _PATHS_AT_ONCE)
    )
    return {entry for answer in answers for entry in answer.split("\0") if entry}
