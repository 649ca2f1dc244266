"""Reads commits. This is the one place that parses `git log`."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from worklore.model.ids import COMMIT_HASH
from worklore.repo.git.process import ask_git

_FIELDS = ("%H", "%h", "%P", "%s", "%B")
_ENTRY = re.compile(r"\x01(?=[0-9a-f]{40,64}\0)")


class CommitFacts(NamedTuple):
    """One commit as git gives it. Mask its text before showing it."""

    hash: str
    short: str
    parents: tuple[str, ...]
    subject: str
    message: str
    paths: tuple[str, ...]


def commit_facts(folder: Path, hashes: Iterable[str]) -> dict[str, CommitFacts]:
    """What git knows of each hash that it can resolve, keyed by the hash as given."""
    asked = [hash_ for hash_ in dict.fromkeys(hashes) if COMMIT_HASH.fullmatch(hash_)]
    answers = ask_git(folder, "cat-file", "--batch-check", stdin=_lines(asked)) if asked else None
    full = {
        hash_: answer.split()[0]
        for hash_, answer in zip(asked, (answers or "").split("\n"), strict=False)
        if answer.split()[1:2] == ["commit"]
    }
    if not full:
        return {}
    # A shallow clone's oldest commits seem to add every file, which is not what they did.
    shallow = ask_git(folder, "rev-parse", "--is-shallow-repository") == "true"
    facts = {
        commit.hash: commit._replace(paths=()) if shallow and not commit.parents else commit
        for commit in _log(folder, "--no-walk", "--stdin", stdin=_lines(full.values()))
    }
    return {given: facts[hash_] for given, hash_ in full.items() if hash_ in facts}


def commits_after(
    folder: Path, bases: Iterable[str], most: int = -1, *, merges: bool = True
) -> list[CommitFacts]:
    """HEAD's commits that none of `bases` has, newest first. A missing base is passed over."""
    beyond = (f"^{base}" for base in bases)
    limits = [f"--max-count={most}", *["--no-merges"] * (not merges)]
    return _log(folder, *limits, "--ignore-missing", "HEAD", *beyond)


def _log(folder: Path, *revisions: str, stdin: str = "") -> list[CommitFacts]:
    output = ask_git(
        folder,
        *("log", "--no-renames", "--name-only", "-z", "--no-show-signature", "--encoding=UTF-8"),
        *(f"--format=%x01{'%x00'.join(_FIELDS)}", *revisions, "--"),
        stdin=stdin,
    )
    commits = []
    for entry in _ENTRY.split(output or "")[1:]:
        hash_, short, parents, subject, message, *paths = entry.split("\0")
        changed = tuple(filter(None, (path.lstrip("\n") for path in paths)))
        commits.append(CommitFacts(hash_, short, tuple(parents.split()), subject, message, changed))
    return commits


def _lines(names: Iterable[str]) -> str:
    return "".join(f"{name}\n" for name in names)
