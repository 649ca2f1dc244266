"""Completes the commits that a new record lists, from whichever repository has them."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from worklore.diagnostics import WorkloreError
from worklore.model.record import Commit
from worklore.repo.checkouts import checkouts_inside
from worklore.repo.git.log import commit_facts, hashes_after, patch_ids
from worklore.repo.git.questions import as_hash, resolve_commit
from worklore.repo.git.working_tree import head_has
from worklore.repo.root import Root

# More than a session makes. A record is permanent, so a slip such as `v1..HEAD` is refused.
_LONGEST_RANGE = 200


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


def with_ranges_expanded(checkout: Path, listed: list[Commit]) -> list[Commit]:
    """Each `A..B` becomes the commits in it. Raises WorkloreError if git cannot list them."""
    commits = []
    for commit in listed:
        if ".." in commit.hash:
            commits += [Commit(hash=each) for each in _hashes_in(checkout, commit.hash.strip())]
        else:
            commits.append(commit)
    return commits


def resolve_commits(root: Root, checkout: Path, listed: list[Commit]) -> Resolved:
    """A name such as `HEAD` is one of `checkout`, where the work was done."""
    commits = [c.model_copy(update={"hash": as_hash(checkout, c.hash.strip())}) for c in listed]
    full_hashes: dict[str, str] = {}
    paths: set[str] = set()
    for top in _checkouts(root, checkout) if commits else ():
        missing = [commit for commit in commits if commit.hash not in full_hashes]
        facts = commit_facts(top, [commit.hash for commit in missing])
        patches = patch_ids(top, [known.hash for known in facts.values()])
        folder = None if top == root.repository else root.relative(top)
        for commit in missing:
            if known := facts.get(commit.hash):
                commit.subject = commit.subject or known.subject
                commit.authored_at = known.authored_at or None
                commit.patch_id, commit.repository = patches.get(known.hash), folder
                paths.update(f"{folder}/{path}" if folder else path for path in known.paths)
                full_hashes[commit.hash] = known.hash
        if all(commit.hash in full_hashes for commit in commits):
            break
    distinct: dict[str, Commit] = {}
    for commit in commits:
        distinct.setdefault(full_hashes.get(commit.hash, commit.hash), commit)
    unknown = [commit.hash for commit in distinct.values() if commit.hash not in full_hashes]
    return Resolved([*distinct.values()], sorted(paths), unknown)


def _hashes_in(checkout: Path, typed: str) -> list[str]:
    """Oldest first, and without merges, which bring in the work of others."""
    start, _, end = typed.partition("..")
    first, last = (resolve_commit(checkout, name or "HEAD") for name in (start, end))
    if not (first and last and head_has(checkout, last)):
        raise WorkloreError(
            f"Nothing was recorded. `{typed}` is not a range A..B that ends on this branch. "
            "Correct it, or list the commits as A,B."
        )
    later = set(hashes_after(checkout, [last]))
    hashes = [each for each in hashes_after(checkout, [first], merges=False) if each not in later]
    if not 0 < len(hashes) <= _LONGEST_RANGE:
        raise WorkloreError(
            f"Nothing was recorded. `{typed}` holds {len(hashes):,} commits, and a range needs "
            f"1 to {_LONGEST_RANGE}. Start it at the commit just before the session's first."
        )
    return hashes[::-1]


def _checkouts(root: Root, first: Path) -> Iterator[Path]:
    """Lazily, since most records need no search for nested repositories."""
    yield from dict.fromkeys((first, root.repository))
    yield from (top for top in checkouts_inside(root.repository) if top != first)
