"""Finds the commit that brought a session's own text into this branch, together with code.

After a squash, that is all that ties a session to its work in a fresh clone.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from worklore.model.commit import FEWEST_DIGITS, SHARED_BRANCHES, GitCommit
from worklore.model.session import Session
from worklore.repo.git.log import read_patches
from worklore.workspace.history.commits import Clone

_JOURNAL = re.compile(r".*/journal-\d+\.md")
_HASH = re.compile(r"\b[0-9a-f]{7,64}\b")
# A commit that brings more sessions than this imports a workspace.
_MOST_IN_A_SQUASH = 200


class Arrivals:
    """A table of the commit with which each session's text came into the branch.

    `commits` are those that may have brought one of `sessions`, newest first.
    """

    def __init__(
        self, clone: Clone, commits: Sequence[GitCommit], sessions: Sequence[Session]
    ) -> None:
        self._clone, self._commits, self._sessions = clone, commits, sessions
        self._prefix = clone.root.prefix
        self._folder = f"{self._prefix}workspace/"

    def of(self, session: Session) -> GitCommit | None:
        """The commit that first holds the session's text, unless it only moves or imports it."""
        found = self._first_holding(session)
        return found if found and found.hash in self._brought else None

    def is_its_own_squash(self, session: Session, commit: GitCommit) -> bool:
        """For a session whose files are unknown: whether nothing speaks against `commit`."""
        brought = self._brought[commit.hash]
        # A squash brings the sessions of one branch. An import brings those of many.
        if session.branch != Counter(each.branch for each in brought).most_common(1)[0][0]:
            return False
        # A fix picked from a branch that goes on takes the whole journal along, but no other work.
        goes_on = self._last_arrival.get(session.branch, commit) != commit
        return not goes_on or session is brought[-1]

    def merge_of(self, session: Session, commit: GitCommit) -> GitCommit | None:
        """The merge of the session's own branch, if that is how `commit` came here."""
        hash_: str | None = commit.hash
        while hash_ := self._clone.brought_by.get(hash_ or ""):
            for merge in self._clone.read([hash_]):
                name = merge.merged_branch
                if name and name == session.record.branch:
                    return merge if merge.has_code(self._prefix) else None
        return None

    def _first_holding(self, session: Session) -> GitCommit | None:
        with_file = self._first_with_file.get(session.path.rpartition("/")[2])
        if session.record.origin is None:
            return with_file
        hashes = (commit.hash[:FEWEST_DIGITS].lower() for commit in session.record.commits)
        found = next(filter(None, map(self._first_with_hash.get, hashes)), None)
        # A block that comes together with the record migrated from it is being imported.
        return None if "/sessions/" in session.path and found is with_file else found

    def _moves_sessions(self, commit: GitCommit) -> bool:
        return any(
            change.status in "RD" and change.path.endswith(".md")
            for change in commit.changes
            if change.path.startswith(self._folder)
        )

    def _written(self) -> Iterator[tuple[GitCommit, str]]:
        """Each file that a commit changes among the developers' folders, newest first."""
        for commit in self._commits:
            for change in () if commit.is_merge else commit.changes:
                if change.path.startswith(self._folder):
                    yield commit, change.path

    @cached_property
    def _first_with_file(self) -> dict[str, GitCommit]:
        return {path.rpartition("/")[2]: commit for commit, path in self._written()}

    @cached_property
    def _first_with_hash(self) -> dict[str, GitCommit]:
        commits = {c.hash: c for c, path in self._written() if _JOURNAL.fullmatch(path)}
        added = self._clone.cache.recall("journal-hashes", commits, self._hashes_added)
        return {each: c for c in commits.values() for each in added.get(c.hash, ())}

    def _hashes_added(self, hashes: list[str]) -> dict[str, list[str]]:
        found = {}
        patches = read_patches(self._clone.root.repository, hashes, [self._folder])
        for hash_, patch in patches.items():
            signs: dict[str, set[str]] = {"+": set(), "-": set()}
            for path in filter(_JOURNAL.fullmatch, patch):
                for line in patch[path]:
                    signs[line[0]].update(each[:FEWEST_DIGITS] for each in _HASH.findall(line))
            found[hash_] = sorted(signs["+"] - signs["-"])
        return found

    @cached_property
    def _brought(self) -> dict[str, list[Session]]:
        """By the hash of the commit that brought them, oldest first. No move or import counts."""
        brought = defaultdict(list)
        for session in self._sessions:
            if commit := self._first_holding(session):
                brought[commit.hash].append(session)
        return {
            commit.hash: brought[commit.hash]
            for commit in self._commits
            if 0 < len(brought[commit.hash]) <= _MOST_IN_A_SQUASH
            and commit.parents
            and not self._moves_sessions(commit)
        }

    @cached_property
    def _last_arrival(self) -> dict[str | None, GitCommit]:
        """By the name of each branch that is not shared."""
        own = (each for each in self._sessions if each.branch not in (None, *SHARED_BRANCHES))
        return {session.branch: commit for session in own if (commit := self.of(session))}
