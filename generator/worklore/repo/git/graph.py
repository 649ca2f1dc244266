"""Which commits and files a clone has, and where its branches stand."""

import hashlib
from pathlib import Path
from typing import NamedTuple

from worklore.repo.git.process import ask_git


class GitState(NamedTuple):
    """All that can change what git says about history. `head` is empty if there is none."""

    head: str = ""
    refs_digest: str = ""
    # Changes when a shallow clone is deepened. Zero for a clone that is not shallow.
    shallow_stamp: int = 0
    # `.mailmap` renames authors.
    mailmap_stamp: int = 0


class Node(NamedTuple):
    """A commit's place in the graph."""

    hash: str
    committed: int
    parents: list[str]


def git_state(folder: Path) -> GitState:
    """One short run of git, so every command can afford it."""
    files = ("--git-path", "shallow", "--git-path", "FETCH_HEAD")
    refs = ("HEAD", "--branches", "--remotes")
    question = ("rev-parse", *files, *refs, "--symbolic-full-name", *refs, "--")
    answer = (folder / ".git").exists() and ask_git(folder, *question)
    if not answer:
        return GitState()
    shallow, fetch_head, head, tips = answer.split("\n", 3)
    # A fetch may bring commits that no branch names.
    fetched = (folder / fetch_head).read_bytes() if (folder / fetch_head).is_file() else b""
    stamps = (_changed_at(folder / name) for name in (shallow, ".mailmap"))
    return GitState(head, hashlib.sha256(tips.encode() + fetched).hexdigest(), *stamps)


def _changed_at(file: Path) -> int:
    return file.stat().st_mtime_ns if file.exists() else 0


def is_partial_clone(folder: Path) -> bool:
    settings = r"^(remote\..*\.promisor|extensions\.partialclone)$"
    return ask_git(folder, "config", "--get-regexp", settings) is not None


def ancestry(folder: Path, head: str, limit: int = -1) -> list[Node]:
    """The commits that lead to `head`, newest first."""
    options = ("--timestamp", "--parents", f"--max-count={limit}")
    listing = ask_git(folder, "rev-list", *options, head, "--") or ""
    rows = map(str.split, listing.splitlines())
    return [Node(hash_, int(time), parents) for time, hash_, *parents in rows]


def commits_only_on_remotes(folder: Path) -> set[str]:
    """Pushed, but not in this branch's history."""
    return set((ask_git(folder, "rev-list", "--remotes", "^HEAD", "--") or "").split())


def files_at(folder: Path, commit: str) -> list[str]:
    listing = ask_git(folder, "ls-tree", "-r", "-z", "--name-only", "--full-tree", commit) or ""
    return listing.split("\0")[:-1]


def tracked_files(folder: Path) -> list[str]:
    """Those in the index, committed or not."""
    return (ask_git(folder, "ls-files", "-z") or "").split("\0")[:-1]


def uncommitted_renames(folder: Path) -> dict[str, str]:
    options = ("-M", "--diff-filter=R", "--name-status", "-z")
    fields = (ask_git(folder, "diff-index", *options, "HEAD", "--") or "").split("\0")
    return dict(zip(fields[1::3], fields[2::3], strict=True))


def paths_differing(folder: Path, one: str, other: str) -> set[str]:
    listing = ask_git(folder, "diff-tree", "-r", "-z", "--name-only", one, other, "--") or ""
    return set(listing.split("\0")[:-1])


def text_at(folder: Path, commit: str, path: str) -> str | None:
    return ask_git(folder, "cat-file", "blob", f"{commit}:{path}")


def last_change(folder: Path, path: str) -> str | None:
    """The hash of the newest commit here that changed or removed `path`."""
    return ask_git(folder, "rev-list", "--max-count=1", "HEAD", "--", path)


def commits_changing(
    folder: Path, status: str, paths: list[str], *, first_parent: bool = False
) -> list[str]:
    """The commits that add ("A") or delete ("D") a file at or below the paths, newest first."""
    options = ("--format=%H", "--no-show-signature", "--no-renames", f"--diff-filter={status}")
    walk = ("--first-parent", "-m") if first_parent else ("--topo-order",)
    return (
        ask_git(folder, "log", "--no-follow", "-s", *options, *walk, "--", *paths) or ""
    ).split()
