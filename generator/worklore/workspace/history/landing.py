"""Works out which commit in this branch's history holds the work that a session lists.

A rebase, an amend, a cherry-pick or a squash gives the work a new hash. Each rule here names
its evidence. Time only ever rules a commit out.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from typing import Literal, NamedTuple

from worklore.model.commit import FEWEST_DIGITS, GitCommit
from worklore.model.session import Session
from worklore.repo.git.log import Patch, patch_ids, read_patches
from worklore.workspace.history.arrivals import Arrivals
from worklore.workspace.history.commits import Clone
from worklore.workspace.history.renames import Renames

LandedBy = Literal["hash", "rewritten", "squashed"]

_NAMED_HASH = re.compile(r"^(?:(\(cherry picked from) )?commit ([0-9a-f]{40,64})\b", re.MULTILINE)
_REQUEST_NUMBER = re.compile(r" \([#!]\d+\)$")
_TYPE = re.compile(r"^\w+(?:\([^)]*\))?!?[:：]")
_FIXUP = re.compile(r"^(?:(?:fixup|squash|amend)! )+")
# A path is one word: "Update README.md" is as common as "Fix typo".
_WORD = re.compile(r"[a-z0-9]+(?:[./_][a-z0-9]+)*|[^\W\d_a-z]{1,2}")
# "Fix typo" is the subject of many commits. One of this many words is seldom written twice.
_DISTINCTIVE_WORDS = 3
# The share of a commit's lines that another must also add, to hold its work.
_SHARE_HELD = 0.6
# Without these, a file that every commit changes would have all of history compared.
_MOST_FOLLOWING = 40
_MOST_COMPARED = 12


class Landing(NamedTuple):
    """The commit in this branch that holds some listed work, and how it came to."""

    commit: GitCommit
    by: LandedBy


class Lost(NamedTuple):
    """What is known of a listed commit that is not in this branch's history.

    `original` is the commit itself, while this clone still holds it.
    """

    hash: str
    subject: str
    authored_at: str | None
    patch_id: str | None
    paths: frozenset[str]
    not_before: float
    original: GitCommit | None


class LandingSearch:
    """A search for lost commits among `commits`, which are newest first."""

    def __init__(
        self,
        clone: Clone,
        commits: Sequence[GitCommit],
        renames: Renames,
        sessions: Sequence[Session],
    ) -> None:
        self._clone, self._renames = clone, renames
        self._oldest_first = [c for c in reversed(commits) if c.parents and not c.is_merge]
        self._arrivals = Arrivals(clone, commits, sessions)
        self._paths: dict[str, frozenset[str]] = {}

    def find(self, wanted: dict[tuple[Session, str], Lost]) -> dict[tuple[Session, str], Landing]:
        """Surer rules go first. Each takes all that is still lost, so git is asked in bulk."""
        found: dict[tuple[Session, str], Landing] = {}
        rules = (self._by_message, self._by_patch, self._by_subject, self._by_lines)
        for rule in rules:
            left = {key: lost for key, lost in wanted.items() if key not in found}
            landings = rule(list(dict.fromkeys(left.values()))) if left else {}
            for key, lost in left.items():
                if commit := landings.get(lost):
                    found[key] = Landing(commit, self._how(key[0], lost, commit))
        by_session = defaultdict(list)
        for (session, _), landing in found.items():
            by_session[session].append(landing)
        for key, lost in wanted.items():
            if key not in found and (arrived := self._by_arrival(key[0], lost, by_session[key[0]])):
                found[key] = arrived
        return found

    def present_names(self, paths: Iterable[str]) -> frozenset[str]:
        """Less the sessions' own files, which all kinds of commits carry along."""
        own = f"{self._clone.root.prefix}workspace/"
        return frozenset(self._renames.current(p) for p in paths if not p.startswith(own))

    def _by_message(self, wanted: list[Lost]) -> dict[Lost, GitCommit]:
        """A message names the old hash, or the subject and the author's time stamp survived."""
        found = {}
        for lost in wanted:
            naming = self._naming.get(lost.hash[:FEWEST_DIGITS])
            twins = self._possible(lost, self._with_stamp.get(lost.authored_at or "", []))
            twins = [each for each in twins if each.subject == lost.subject]
            if naming or len(twins) == 1:
                found[lost] = naming or twins[0]
        return found

    def _by_patch(self, wanted: list[Lost]) -> dict[Lost, GitCommit]:
        """A commit makes the very same change."""
        alike = {
            lost: [c for c in self._touching(lost) if self._paths_of(c) <= lost.paths]
            for lost in wanted
            if lost.patch_id or lost.original
        }
        commits = [c for lost, each in alike.items() if each for c in (*each, lost.original) if c]
        work_out = partial(patch_ids, self._clone.root.repository)
        ids = self._clone.cache.recall("patch-id", (c.hash for c in commits), work_out)
        found = {}
        for lost, candidates in alike.items():
            own = (lost.original and ids.get(lost.original.hash)) or lost.patch_id
            if same := [each for each in candidates if own and ids.get(each.hash) == own]:
                found[lost] = same[0]
        return found

    def _by_subject(self, wanted: list[Lost]) -> dict[Lost, GitCommit]:
        """A squash lists the subject, or one commit alone has it."""
        found = {}
        for lost in wanted:
            # A fixup names the commit that a rebase folds it into.
            subject = lost.subject if lost.subject in self._saying else _FIXUP.sub("", lost.subject)
            said = self._possible(lost, self._saying.get(subject, []))
            same = [each for each in said if each.subject == lost.subject]
            listing = [each for each in said if each not in same]
            stamped = [each for each in same if each.authored_at == lost.authored_at]
            is_distinctive = len(_words(subject)) >= _DISTINCTIVE_WORDS
            if stamped:
                found[lost] = stamped[0]
            elif listing and (is_distinctive or (lost.paths and len(listing) == 1)):
                found[lost] = listing[0]
            elif lost.original:
                continue  # Its lines are better evidence.
            elif len(same) == 1 and (is_distinctive or (lost.paths and not lost.authored_at)):
                found[lost] = same[0]
            elif reworded := self._reworded(lost):
                found[lost] = reworded
        return found

    def _reworded(self, lost: Lost) -> GitCommit | None:
        stamped = self._with_stamp.get(lost.authored_at or "", [])
        if len(stamped) == 1 and lost.paths and self._possible(lost, stamped):
            return stamped[0] if _words(lost.subject) & _words(stamped[0].subject) else None
        return None

    def _by_lines(self, wanted: list[Lost]) -> dict[Lost, GitCommit]:
        """A commit adds most of the lines that the original did."""
        pairs = {
            (lost, f"{lost.original.hash} {each.hash}"): each
            for lost in wanted
            if lost.original
            for each in self._touching(lost)
            if 2 * len(self._paths_of(each) & lost.paths) >= len(lost.paths)
        }
        nearest: dict[Lost, list[str]] = defaultdict(list)
        for lost, pair in pairs:
            if len(nearest[lost]) < _MOST_COMPARED:
                nearest[lost].append(pair)
        compared = (pair for each in nearest.values() for pair in each)
        shares = self._clone.cache.recall("share-held", compared, self._shares)
        return {
            lost: pairs[lost, pair]
            for lost, each in nearest.items()
            for pair in reversed(each)
            if shares.get(pair, 0) >= _SHARE_HELD
        }

    def _by_arrival(self, session: Session, lost: Lost, others: list[Landing]) -> Landing | None:
        """The session's text came with code. `others` are the landings of its other commits."""
        for other in others:
            if other.by == "squashed" and self._paths_of(other.commit) & lost.paths:
                return other
        arrival = self._arrivals.of(session)
        if arrival is None:
            return None
        if merge := self._arrivals.merge_of(session, arrival):
            return Landing(merge, "rewritten") if self._possible(lost, [merge]) else None
        if not arrival.has_code(self._clone.root.prefix) or not self._possible(lost, [arrival]):
            return None
        # If its other commits came one by one, the text only rode along with some later work.
        for commit in session.record.commits:
            if self._clone.in_branch(commit.hash) and not lost.paths:
                return None
        if any(other.commit != arrival for other in others if not lost.paths):
            return None
        if lost.paths or self._arrivals.is_its_own_squash(session, arrival):
            return Landing(arrival, "squashed")
        return None

    def _how(self, session: Session, lost: Lost, commit: GitCommit) -> LandedBy:
        named = {h[:FEWEST_DIGITS]: picked for picked, h in _NAMED_HASH.findall(commit.body)}
        if (picked := named.get(lost.hash[:FEWEST_DIGITS])) is not None:
            return "rewritten" if picked else "squashed"
        if commit.subject == lost.subject:
            return "rewritten"
        is_squash = (
            commit in self._saying.get(lost.subject, [])
            or _REQUEST_NUMBER.search(commit.subject)
            or commit == self._arrivals.of(session)
            or not self._paths_of(commit) <= lost.paths
        )
        is_same = commit.authored_at == lost.authored_at or len(session.record.commits) == 1
        return "rewritten" if is_same and not is_squash else "squashed"

    def _possible(self, lost: Lost, commits: Iterable[GitCommit]) -> list[GitCommit]:
        """Those that came after it, and that change a file of its own, where those are known."""
        return [
            commit
            for commit in commits
            if commit.committed >= lost.not_before
            and not (lost.original and commit.hash in lost.original.parents)
            and not (
                lost.paths and commit.changes and lost.paths.isdisjoint(self._paths_of(commit))
            )
        ]

    def _touching(self, lost: Lost) -> list[GitCommit]:
        """The first commits after it that change one of its files."""
        commits, places = self._oldest_first, set()
        for path in lost.paths:
            own = self._changing.get(path, [])
            start = bisect_left(own, lost.not_before, key=lambda place: commits[place].committed)
            places.update(own[start : start + _MOST_FOLLOWING])
        return self._possible(lost, (commits[place] for place in sorted(places)))

    def _paths_of(self, commit: GitCommit) -> frozenset[str]:
        if commit.hash not in self._paths:
            self._paths[commit.hash] = self.present_names(commit.paths)
        return self._paths[commit.hash]

    @cached_property
    def _changing(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        for place, commit in enumerate(self._oldest_first):
            for path in self._paths_of(commit):
                places[path].append(place)
        return places

    @cached_property
    def _naming(self) -> dict[str, GitCommit]:
        return {
            hash_[:FEWEST_DIGITS]: commit
            for commit in reversed(self._oldest_first)
            if "commit " in commit.body
            for _, hash_ in _NAMED_HASH.findall(commit.body)
        }

    @cached_property
    def _with_stamp(self) -> dict[str, list[GitCommit]]:
        return self._grouped(lambda commit: [commit.authored_at])

    @cached_property
    def _saying(self) -> dict[str, list[GitCommit]]:
        """By subject, and by each line of the message, as a squash lists its commits."""

        def lines(commit: GitCommit) -> set[str]:
            listed = {
                line.strip().removeprefix("* ").removeprefix("- ")
                for line in commit.body.split("\n")
            }
            return {commit.subject, _REQUEST_NUMBER.sub("", commit.subject), *listed} - {""}

        return self._grouped(lines)

    def _grouped(self, keys: Callable[[GitCommit], Iterable[str]]) -> dict[str, list[GitCommit]]:
        groups = defaultdict(list)
        for commit in self._oldest_first:
            for key in keys(commit):
                groups[key].append(commit)
        return groups

    def _shares(self, pairs: list[str]) -> dict[str, float]:
        hashes = sorted({hash_ for pair in pairs for hash_ in pair.split()})
        patches = read_patches(self._clone.root.repository, hashes)
        lines = {hash_: self._lines(patch) for hash_, patch in patches.items()}
        shares = {}
        for pair in pairs:
            old, new = map(lines.get, pair.split())
            if old is not None and new is not None:
                own = {each for each in old if each[1][0] == "+"} or old
                shares[pair] = len(own & new) / max(1, len(own))
        return shares

    def _lines(self, patch: Patch) -> set[tuple[str, str]]:
        return {
            (name, squeezed)
            for path, lines in patch.items()
            for name in self.present_names([path])
            for line in lines
            if len(squeezed := "".join(line.split())) > 1
        }


def _words(subject: str) -> set[str]:
    return set(_WORD.findall(_TYPE.sub("", subject).lower()))
