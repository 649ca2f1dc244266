"""Completes the commits that a new record lists, from whichever repository has them."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from worklore.model.record import Commit
from worklore.repo.checkouts import checkouts_inside
from worklore.repo.git.log import commit_facts, patch_ids
from worklore.repo.git.questions import as_hash
from worklore.repo.root import Root


class Resolved(NamedTuple):
    """What git knows of the commits that a record names.

    `paths` are from the top of the workspace's repository. `unknown` were kept as given.
    """

    commits: list[Commit]
    paths: list[str]
    unknown: list[str]


def commit_names(lists: Iterable[str]) -> list[str]:
    """The hashes or names in texts such as `a1b2c3d, HEAD`. Trellis writes `-` for none."""
    return [name for name in re.findall(r"[^\s,，]+", " ".join(lists)) if name != "-"]


def resolve_commits(root: Root, checkout: Path, listed: list[Commit]) -> Resolved:
    """A name such as `HEAD` is one of `checkout`, where the work was done."""
    commits = [c.model_copy(update={"hash": as_hash(checkout, c.hash.strip())}) for c in listed]
    full: dict[str, str] = {}
    paths: set[str] = set()
    checkouts = _checkouts(root, checkout)
    while (missing := [c for c in commits if c.hash not in full]) and (
        top := next(checkouts, None)
    ):
        facts = commit_facts(top, [commit.hash for commit in missing])
        patches = patch_ids(top, [known.hash for known in facts.values()])
        folder = None if top == root.repository else root.relative(top)
        for commit in missing:
            if known := facts.get(commit.hash):
                commit.subject = commit.subject or known.subject
                commit.authored_at = known.authored_at or None
                commit.patch_id, commit.repository = patches.get(known.hash), folder
                paths.update(f"{folder}/{path}" if folder else path for path in known.paths)
        full |= {given: known.hash for given, known in facts.items()}
    distinct: dict[str, Commit] = {}
    for commit in commits:
        distinct.setdefault(full.get(commit.hash, commit.hash), commit)
    unknown = [commit.hash for commit in distinct.values() if commit.hash not in full]
    return Resolved([*distinct.values()], sorted(paths), unknown)


def _checkouts(root: Root, first: Path) -> Iterator[Path]:
    yield from dict.fromkeys((first, root.repository))
    yield from (top for top in checkouts_inside(root.repository) if top != first)
