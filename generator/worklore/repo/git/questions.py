"""What git knows of branches, worktrees and commits. With no git, the answers are empty."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from worklore.repo.git.process import ask_git

COMMIT_HASH = re.compile(r"[0-9a-fA-F]{4,64}")


class CommitFacts(NamedTuple):
    """As git gives them: mask `subject` before showing it."""

    hash: str
    subject: str
    paths: tuple[str, ...]


def current_branch(folder: Path) -> str | None:
    return ask_git(folder, "branch", "--show-current")


def default_branch(folder: Path) -> str | None:
    """The remote's default branch, else the first usual name that exists here."""
    if remote := ask_git(folder, "symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD"):
        return remote.removeprefix("origin/")
    local = (ask_git(folder, "for-each-ref", "--format=%(refname)", "refs/heads") or "").split()
    for name in ("main", "master", "trunk", ask_git(folder, "config", "init.defaultBranch")):
        if f"refs/heads/{name}" in local:
            return name
    return current_branch(folder) if len(local) <= 1 else None


def worktrees(folder: Path) -> list[Path]:
    """The top of each worktree, the main one first."""
    listing = ask_git(folder, "worktree", "list", "--porcelain") or ""
    return [Path(top) for top in re.findall(r"^worktree (.+)", listing, re.MULTILINE)]


def commit_facts(folder: Path, hashes: Iterable[str]) -> dict[str, CommitFacts]:
    """What git knows of each hash that it can resolve, keyed by the hash as given."""
    asked = [hash_ for hash_ in dict.fromkeys(hashes) if COMMIT_HASH.fullmatch(hash_)]
    names = "".join(f"{hash_}\n" for hash_ in asked)
    answers = ask_git(folder, "cat-file", "--batch-check", stdin=names) if asked else None
    full = {
        hash_: answer.split()[0]
        for hash_, answer in zip(asked, (answers or "").split("\n"), strict=False)
        if answer.split()[1:2] == ["commit"]
    }
    if not full:
        return {}
    log = ask_git(
        folder,
        *("log", "--no-walk", "--stdin", "--no-renames", "--name-only", "-z"),
        *("--no-show-signature", "--encoding=UTF-8", "--format=%x01%H%x00%P%x00%s"),
        stdin="".join(f"{hash_}\n" for hash_ in full.values()),
    )
    # A shallow clone's oldest commits seem to add every file, which is not what they did.
    shallow = ask_git(folder, "rev-parse", "--is-shallow-repository") == "true"
    facts = {}
    for entry in re.split(r"\x01(?=[0-9a-f]{40,64}\0)", log or "")[1:]:
        hash_, parents, subject, *paths = entry.split("\0")
        known = paths if parents or not shallow else []
        facts[hash_] = CommitFacts(hash_, subject, tuple(p.lstrip("\n") for p in known if p))
    return {given: facts[hash_] for given, hash_ in full.items() if hash_ in facts}
