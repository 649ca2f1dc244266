"""Tells a record that left with the work it describes from one that was only deleted."""

import re
from collections.abc import Collection
from pathlib import Path

from worklore.model.commit import GitCommit
from worklore.repo.git.graph import ancestry, commits_changing, paths_differing
from worklore.repo.git.log import commit_facts, commits_after, read_commits, read_patches

_REVERTS = re.compile(r"\breverts commit ([0-9a-f]{7,64})", re.IGNORECASE)
_MOST_REVERTED_AT_ONCE = 50


def reverts_removing(top: Path, base: str, paths: Collection[str]) -> dict[str, GitCommit]:
    """For each of the paths that a revert since `base` removed, that revert."""
    removals: dict[str, GitCommit] = {}
    for commit in commits_after(top, [base], merges=False) if paths else ():
        for status, path, _ in commit.changes:
            if status == "D" and path in paths:
                removals.setdefault(path, commit)
    return {path: commit for path, commit in removals.items() if _is_revert(top, commit, path)}


def _is_revert(top: Path, commit: GitCommit, record: str) -> bool:
    for named in commit_facts(top, _REVERTS.findall(commit.message)).values():
        work = set(named.paths) - {record}
        # A conflict may have kept some of the work, but not all of it.
        if record in named.paths and (not work or not work.isdisjoint(commit.paths)):
            return True
    # A squash merge, or the author, may have replaced git's message.
    arrival = commits_changing(top, "A", [record], first_parent=True)[:1]
    return any(
        _undoes(top, commit, each) or _goes_back_past(top, commit, each)
        for each in read_commits(top, arrival)
    )


def _goes_back_past(top: Path, commit: GitCommit, arrival: GitCommit) -> bool:
    """As `git revert --no-commit A..B` does: the work is as it was before the record's branch."""
    work = {path for path in commit.paths if "/sessions/" not in path}
    return any(
        work.isdisjoint(paths_differing(top, earlier.hash, commit.hash))
        and not work.isdisjoint(paths_differing(top, earlier.hash, arrival.hash))
        for earlier in (ancestry(top, arrival.hash, _MOST_REVERTED_AT_ONCE) if work else ())
    )


def _undoes(top: Path, commit: GitCommit, earlier: GitCommit) -> bool:
    """Deleting records that were committed by themselves undoes no work."""
    patches = read_patches(top, [commit.hash, earlier.hash])
    done, undone = patches.get(earlier.hash, {}), patches.get(commit.hash, {})
    opposite = {"+": "-", "-": "+"}
    return any("/sessions/" not in path for path in done) and all(
        sorted(opposite[line[0]] + line[1:] for line in lines) == sorted(undone.get(path, ()))
        for path, lines in done.items()
    )
