"""A workspace's sessions, joined to the history of the branch that is checked out."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property

from worklore.model.commit import FEWEST_DIGITS, GitCommit
from worklore.model.fields import moment
from worklore.model.record import Commit
from worklore.model.session import Session
from worklore.repo.git import graph
from worklore.repo.root import Root
from worklore.workspace.history.commits import Clone, clone_of
from worklore.workspace.history.landing import Landing, LandingSearch, Lost
from worklore.workspace.history.renames import Renames

# A journal block has only a day, in an unknown time zone, and is written after its commits.
_SLACK_SECONDS = 2 * 86_400


class History:
    """What git says of some sessions: where their commits landed, and which files they touched."""

    def __init__(self, root: Root, sessions: Sequence[Session], max_commits: int) -> None:
        self.root, self._sessions, self._max_commits = root, sessions, max_commits
        self._paths: dict[Session, dict[str, str]] = {}

    @cached_property
    def clone(self) -> Clone:
        return clone_of(self.root)

    @property
    def recent(self) -> list[GitCommit]:
        """The commits that are searched and shown, newest first."""
        return self.clone.newest(self._max_commits)

    @cached_property
    def span(self) -> list[GitCommit]:
        """`recent`, and as many more as reach back to the first session that names any work."""
        working = [s for s in self._sessions if s.record.commits or s.record.paths]
        if not working or not self.clone.state.head:
            return self.recent
        start = min(session.order[0] for session in working) - _SLACK_SECONDS
        nodes = self.clone.ancestry
        reach = max((n for n, node in enumerate(nodes, 1) if node.committed >= start), default=0)
        return self.clone.newest(max(reach, self._max_commits))

    @cached_property
    def renames(self) -> Renames:
        return Renames(self.span, self.clone.files)

    def landing(self, session: Session, hash_: str) -> Landing | None:
        """Where the commit that `session` lists as `hash_` is in this branch's history."""
        return self._landings.get((session, hash_))

    def landed(self, hash_: str) -> GitCommit | None:
        """The commit here that is `hash_`, or that some session's `hash_` became."""
        if full := self.clone.in_branch(hash_):
            return next(iter(self.clone.read([full])), None)
        return self._successors.get(hash_[:FEWEST_DIGITS].lower())

    def original(self, hash_: str) -> GitCommit | None:
        """A listed commit itself, if the clone holds it on any branch or none."""
        return self._originals.get(hash_)

    @cached_property
    def recorded_by(self) -> dict[str, list[Session]]:
        """By full hash: the sessions whose work a commit holds, oldest first.

        A session that landed as the merge of a branch also has the commits that it brought.
        """
        sessions: dict[str, dict[Session, None]] = {}
        for session in self._sessions if self._landings else ():
            for listed in session.record.commits:
                if landing := self.landing(session, listed.hash):
                    sessions.setdefault(landing.commit.hash, {})[session] = None
        for commit, session in self._committed_with_their_work():
            sessions.setdefault(commit.hash, {})[session] = None
        landed = (landing.commit for landing in self._landings.values())
        if merges := {each.hash for each in landed if each.is_merge and not each.only_catches_up}:
            for hash_, merge in self.clone.brought_by.items():
                if merge and merge in merges and hash_ not in sessions:
                    sessions[hash_] = sessions[merge]
        return {hash_: list(each) for hash_, each in sessions.items()}

    def commits_of(self, session: Session) -> list[GitCommit]:
        """Each as it was made, if git still has that, else as it landed."""
        found = []
        for listed in session.record.commits if self.clone.state.head else ():
            landing = self.landing(session, listed.hash)
            found.append(self.original(listed.hash) or (landing and landing.commit))
        return list({commit.hash: commit for commit in found if commit}.values())

    def paths(self, session: Session) -> dict[str, str]:
        """What the session touched: each path as it was then, and as it is now."""
        if session not in self._paths:
            recorded, commits = session.record.paths, self.commits_of(session)
            if recorded:
                # Earlier versions recorded no paths for a merge.
                commits = [c for c in commits if c.is_merge and self._is_listed(session, c)]
            paths = [*recorded, *sorted({path for commit in commits for path in commit.paths})]
            if paths and self.clone.state.head:
                age, current = self._age(session), self.renames.current
                self._paths[session] = {path: current(path, age) for path in paths}
            else:
                self._paths[session] = {path: path for path in paths}
        return self._paths[session]

    def present_paths(self, commit: GitCommit) -> list[str]:
        """The files that `commit` changed, by the names that they have now."""
        age, current = self._ages.get(commit.hash, len(self._ages)), self.renames.current
        return [current(change.path, age) for change in commit.changes]

    def present_name(self, path: str) -> str:
        """What a file or folder is called now, however long ago it was renamed.

        A file's rename counts as soon as it is in the index.
        """
        clone, top = self.clone, self.root.repository
        if not clone.state.head:
            return path
        if path not in clone.files and graph.last_change(top, path):
            moved = self.renames.current(path)
            path = moved if moved in clone.files else self._all_renames.current(path)
            if path not in clone.files and path not in clone.folders:
                path = self._all_renames.current_folder(path)
        return graph.uncommitted_renames(top).get(path, path)

    @cached_property
    def _all_renames(self) -> Renames:
        return Renames(self.clone.newest(len(self.clone.ancestry)), self.clone.files)

    def _committed_with_their_work(self) -> Iterator[tuple[GitCommit, Session]]:
        """A hook's record cannot list the commit that holds both it and the files that it names."""
        captured = (session for session in self._sessions if session.is_captured)
        by_path = {each.path: each for each in captured if each.record.captured["from"] == "hook"}
        for commit in self.span if by_path else ():
            added = (change.path for change in commit.changes if change.status == "A")
            for session in filter(None, map(by_path.get, added)):
                if not (commit.is_merge or set(session.record.paths).isdisjoint(commit.paths)):
                    yield commit, session

    def _is_listed(self, session: Session, commit: GitCommit) -> bool:
        return any(self.original(listed.hash) is commit for listed in session.record.commits)

    def _age(self, session: Session) -> int:
        """That of the commit just before the session's work."""
        landings = (self.landing(session, listed.hash) for listed in session.record.commits)
        if ages := [self._ages.get(each.commit.hash, len(self._ages)) for each in landings if each]:
            return max(ages) + 1
        return bisect_left(self.span, -session.order[0] + 1, key=lambda commit: -commit.committed)

    @cached_property
    def _ages(self) -> dict[str, int]:
        return {commit.hash: age for age, commit in enumerate(self.span)}

    @cached_property
    def _originals(self) -> dict[str, GitCommit]:
        hashes = [listed.hash for session in self._sessions for listed in session.record.commits]
        return self.clone.find(hashes) if hashes else {}

    @cached_property
    def _successors(self) -> dict[str, GitCommit]:
        landings = self._landings.items()
        return {hash_[:FEWEST_DIGITS].lower(): landing.commit for (_, hash_), landing in landings}

    @cached_property
    def _landings(self) -> dict[tuple[Session, str], Landing]:
        found, missing = {}, []
        for session in self._sessions:
            for listed in session.record.commits:
                if not self.clone.state.head:
                    return {}
                original = self.original(listed.hash)
                if original and self.clone.in_branch(original.hash):
                    found[session, listed.hash] = Landing(original, "hash")
                elif not listed.repository:
                    missing.append((session, listed))
        if missing:
            search = LandingSearch(self.clone, self.span, self.renames, self._sessions)
            found |= search.find({(s, c.hash): self._lost(search, s, c) for s, c in missing})
        return found

    def _lost(self, search: LandingSearch, session: Session, listed: Commit) -> Lost:
        original = self.original(listed.hash)
        stamp = original.authored_at if original else listed.authored_at
        return Lost(
            hash=listed.hash.lower(),
            subject=original.subject if original else (listed.subject or "").strip(),
            authored_at=stamp,
            patch_id=listed.patch_id,
            paths=search.present_names(original.paths if original else session.record.paths),
            not_before=moment(stamp).timestamp() if stamp else session.order[0] - _SLACK_SECONDS,
            original=original,
        )
