"""The commits of one clone as it stands now: read in bulk, masked, and cached."""

from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import Any

from worklore.model.commit import Change, Gap, GitCommit, without_addresses
from worklore.model.ids import normal
from worklore.model.masking import mask, mask_path
from worklore.repo.git import graph
from worklore.repo.git.graph import GitState, Node
from worklore.repo.git.log import resolve_hashes, stream_commits
from worklore.repo.root import Root
from worklore.workspace.history.commit_cache import CommitCache

_BODY_CHARS = 100_000


class Clone:
    """A git clone in one state. Nothing is read until it is asked for.

    With no git, every answer is empty.
    """

    def __init__(self, root: Root, state: GitState) -> None:
        self.root, self.state = root, state
        self._commits: dict[str, GitCommit] = {}
        self._resolved: dict[str, str | None] = {}
        self._newest: dict[int, list[GitCommit]] = {}

    @cached_property
    def gap(self) -> Gap | None:
        """What keeps this clone from telling the whole story, if anything."""
        if not self.state.head:
            return "absent"
        if self.state.shallow_stamp:
            return "shallow"
        return "partial" if graph.is_partial_clone(self.root.repository) else None

    @property
    def stamp(self) -> str:
        """Changes when git would say something else about the same commit."""
        return f"{self.gap} {self.state.shallow_stamp} {self.state.mailmap_stamp}"

    @cached_property
    def cache(self) -> CommitCache:
        return CommitCache(self.root, self.stamp)

    @cached_property
    def ancestry(self) -> list[Node]:
        """All of this branch's history, newest first."""
        return graph.ancestry(self.root.repository, self.state.head) if self.state.head else []

    @cached_property
    def files(self) -> frozenset[str]:
        """Those in the latest commit."""
        listed = graph.files_at(self.root.repository, self.state.head) if self.state.head else []
        return frozenset(map(normal, listed))

    @cached_property
    def folders(self) -> frozenset[str]:
        found: set[str] = set()
        for path in self.files:
            while (path := path.rpartition("/")[0]) and path not in found:
                found.add(path)
        return frozenset(found)

    @cached_property
    def only_on_remotes(self) -> set[str]:
        return graph.commits_only_on_remotes(self.root.repository)

    @cached_property
    def brought_by(self) -> dict[str, str | None]:
        """For each commit, the merge through whose second parent it came."""
        parents = {node.hash: node.parents for node in self.ancestry}
        brought: dict[str, str | None] = {}
        # Each entry is a line of first parents to claim. Older merges must claim theirs first.
        pending: list[tuple[str, str | None]] = [(self.state.head, None)]
        while pending:
            hash_, merge = pending.pop()
            while hash_ in parents and hash_ not in brought:
                brought[hash_] = merge
                first, *others = parents[hash_] or [""]
                pending += [(other, hash_) for other in others]
                hash_ = first
        return brought

    def newest(self, count: int) -> list[GitCommit]:
        if count not in self._newest:
            # The whole graph is slow to list, so it is used only if it has been listed already.
            nodes = self.__dict__.get("ancestry")
            if nodes is None and self.state.head:
                nodes = graph.ancestry(self.root.repository, self.state.head, count)
            self._newest[count] = self.read(node.hash for node in (nodes or [])[:count])
        return self._newest[count]

    def in_branch(self, hash_: str) -> str | None:
        """The full hash of the one commit in this branch's history that `hash_` starts."""
        opening, hashes = hash_.lower(), self._sorted_hashes
        at = bisect_left(hashes, opening)
        found = [each for each in hashes[at : at + 2] if each.startswith(opening)]
        return found[0] if len(found) == 1 and len(opening) >= 4 else None

    def find(self, hashes: Iterable[str]) -> dict[str, GitCommit]:
        """Any commit that the clone holds, on any branch or none, keyed by the hash as given."""
        asked = list(hashes) if self.state.head else []
        if unknown := [hash_ for hash_ in asked if hash_ not in self._resolved]:
            self._resolved |= dict.fromkeys(unknown) | resolve_hashes(self.root.repository, unknown)
        full = {hash_: found for hash_ in asked if (found := self._resolved[hash_])}
        commits = {commit.hash: commit for commit in self.read(full.values())}
        return {given: commits[hash_] for given, hash_ in full.items() if hash_ in commits}

    def read(self, hashes: Iterable[str]) -> list[GitCommit]:
        """By their full hashes, in that order."""
        wanted = list(hashes)
        if unread := [hash_ for hash_ in wanted if hash_ not in self._commits]:
            stored = self.cache.recall("commit", unread, self._from_git)
            self._commits.update({hash_: _restored(value) for hash_, value in stored.items()})
        return [self._commits[hash_] for hash_ in wanted if hash_ in self._commits]

    def _from_git(self, hashes: list[str]) -> dict[str, GitCommit]:
        return {each.hash: masked(each) for each in stream_commits(self.root.repository, hashes)}

    @cached_property
    def _sorted_hashes(self) -> list[str]:
        return sorted([node.hash for node in self.ancestry])


def clone_of(root: Root) -> Clone:
    """The same object for as long as git's state is, so a preview reads history once."""
    return _clone_at(root, graph.git_state(root.repository))


_clone_at = lru_cache(maxsize=2)(Clone)


def masked(commit: GitCommit) -> GitCommit:
    """As every output may show it."""
    text = "\n".join([commit.author, commit.subject, commit.body, *commit.paths])
    if "@" not in text and len(commit.body) < _BODY_CHARS and mask(text) == text:
        return commit
    return commit._replace(
        author=mask(commit.author.partition("@")[0]),
        subject=without_addresses(mask(commit.subject, commit.paths)),
        body=without_addresses(mask(commit.body, commit.paths))[:_BODY_CHARS],
        changes=tuple(
            Change(s, mask_path(path), mask_path(old)) for s, path, old in commit.changes
        ),
    )


def _restored(value: Any) -> GitCommit:
    if isinstance(value, GitCommit):
        return value
    hash_, parents, author, authored_at, committed, subject, body, changes = value
    facts = hash_, tuple(parents), author, authored_at, committed
    return GitCommit(*facts, subject, body, tuple(map(Change._make, changes)))
