"""Runs git. Worklore reads and builds without it, so most callers use `ask_git`."""

import os
import re
import subprocess
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from worklore.diagnostics import WorkloreError

COMMIT_HASH = re.compile(r"[0-9a-fA-F]{4,64}")


class GitError(WorkloreError):
    """git is missing, or refused."""


class CommitFacts(NamedTuple):
    """As git gives them: mask `subject` before showing it."""

    hash: str
    subject: str
    paths: tuple[str, ...]


def run_git(
    folder: Path, *arguments: str, stdin: str = "", env: dict[str, str] | None = None
) -> str:
    """git's output. Paths in `arguments` are literal, never patterns."""
    try:
        done = subprocess.run(
            ["git", "--literal-pathspecs", "-c", "core.quotepath=false", *arguments],
            cwd=folder,
            input=stdin.encode(),
            capture_output=True,
            env={**os.environ, "GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", **(env or {})},
            check=False,
        )
    except FileNotFoundError:
        raise GitError("git was not found. Install it and put it on PATH.") from None
    if done.returncode:
        said = (done.stderr or done.stdout).decode(errors="replace").strip()
        raise GitError(said or f"git {arguments[0]} exited with status {done.returncode}.")
    return done.stdout.decode(errors="replace")


def ask_git(folder: Path, *arguments: str, stdin: str = "") -> str | None:
    """git's output without its last line end, or None when git has no answer."""
    try:
        return run_git(folder, *arguments, stdin=stdin).removesuffix("\n") or None
    except GitError:
        return None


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
