"""Turns the notes of one piece of work into a record, whether hooks or a transcript gave them."""

from collections.abc import Collection, Sequence
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from worklore.model.ids import digest, normal, session_id
from worklore.model.session import Session
from worklore.model.text import shorten
from worklore.recording.capture.notes import Kind, Note, final_commits, platform_of
from worklore.recording.capture.sentences import summary_of
from worklore.recording.capture.titles import Told, title_of
from worklore.recording.committing import record_message
from worklore.recording.developer import sessions_folder
from worklore.recording.draft import Draft
from worklore.recording.references import References
from worklore.repo.checkouts import checkouts_inside
from worklore.repo.git import working_tree
from worklore.repo.git.log import commit_facts
from worklore.repo.git.questions import ignored_paths
from worklore.repo.root import Root
from worklore.workspace.contents import ContentsReader
from worklore.workspace.trellis.config import read_trellis_config
from worklore.workspace.trellis.task_names import TASK_FOLDER

_MOST_PATHS = 500
_MOST_TESTS = 10
_LATEST_TURNS = 7
_TURN_CHARS = 3_000


class _Commit(NamedTuple):
    """A commit of the session. One that git lacks here has no paths, and perhaps no hash."""

    hash: str
    subject: str
    paths: Sequence[str] = ()


class Work:
    """A session's edits and commits since its last record, in one checkout and relative to it.

    `earlier` are the session's notes before these, and `records` the files that hold them.
    """

    def __init__(
        self,
        root: Root,
        notes: Sequence[Note],
        earlier: Sequence[Note] = (),
        records: Collection[str] = (),
    ) -> None:
        self._root, self._notes, self._earlier, self._records = root, notes, earlier, records
        self._deeds = [note for note in notes if note.is_work]

    def __bool__(self) -> bool:
        return bool(self.edited or self.commits)

    @property
    def started(self) -> float:
        return self._deeds[0].time

    @property
    def completed_at(self) -> str:
        return _local_time(max(note.time for note in self._notes))

    @cached_property
    def edited(self) -> list[str]:
        """The files changed, without records, files that git ignores, and short-lived ones."""
        last = {note.text: note.kind for note in self._deeds if note.changes_file}
        paths = [path for path in last if self._is_work(path)][:_MOST_PATHS]
        top, removed = self._root.repository, [path for path in paths if last[path] == "removed"]
        dropped = {*removed} - working_tree.tracked_paths(top, removed)
        dropped |= ignored_paths(top, paths)
        return [path for path in paths if path not in dropped]

    @cached_property
    def commits(self) -> list[_Commit]:
        """Oldest first."""
        found = map(self._commit, final_commits(self._deeds))
        return [commit for commit in found if self._is_new(commit)]

    @cached_property
    def paths(self) -> list[str]:
        committed = (path for commit in self.commits for path in self._own_paths(commit))
        return [*dict.fromkeys(map(normal, [*self.edited, *committed]))][:_MOST_PATHS]

    def fields(self, agent: str, session: str, source: str) -> dict[str, Any]:
        """The record's fields. `source` is `hook` or `transcript`."""
        suffix = digest(agent, session, repr(self.started), self._deeds[0].folder, length=10)
        closings = self._texts("said")
        told = Told(self._subjects(), self._texts("plan"), closings, self._texts("intent"))
        summary = summary_of(closings)
        commits = [{"hash": c.hash, "subject": c.subject or None} for c in self.commits if c.hash]
        return {
            "id": session_id(_local_time(self.started)[:10], suffix),
            "title": title_of(told, self.paths),
            "created_at": _local_time(self.started),
            "completed_at": self.completed_at,
            "summary": summary or None,
            "body": "" if summary == "\n\n".join(closings) else _body(closings),
            "tests": self._tests(),
            "branch": self._deeds[-1].branch or None,
            "commits": commits,
            "paths": self.paths,
            "task": self._task(),
            "platform": platform_of(agent),
            "platform_session": session,
            "captured": {"from": source},
        }

    def _subjects(self) -> list[str]:
        """Less those of records' own commits, which `git commit --amend` can put work under."""
        config = read_trellis_config(self._root)
        ours = {record_message(Path(each), config) for each in self._records}
        return [each.subject for each in self.commits if each.subject and each.subject not in ours]

    def _tests(self) -> list[str]:
        """Each command with its latest result."""
        results = {note.text: note.detail for note in self._notes if note.kind == "test"}
        runs = [*results.items()][-_MOST_TESTS:]
        return [f"{shorten(run, 200)}: {result or 'result not seen'}" for run, result in runs]

    def _commit(self, note: Note) -> _Commit:
        top = self._root.repository
        for checkout in (top, *self._nested) if note.text else ():
            if commit := commit_facts(checkout, [note.text]).get(note.text):
                # A merge brings in the work of others.
                paths = [] if commit.is_merge else commit.paths
                inside = checkout.relative_to(top)
                return _Commit(
                    commit.hash, commit.subject, [(inside / p).as_posix() for p in paths]
                )
        return _Commit(note.text, note.detail)

    @cached_property
    def _nested(self) -> list[Path]:
        return checkouts_inside(self._root.repository)

    def _texts(self, kind: Kind) -> list[str]:
        texts = (note.text for note in self._notes if note.kind == kind and note.text)
        return [*dict.fromkeys(texts)]

    def _task(self) -> str | None:
        """The one that the agent was on, else the one whose files it changed."""
        if named := self._texts("task"):
            return named[-1]
        tasks = f"{self._root.prefix}tasks/"
        found = (TASK_FOLDER.search(path) for path in self.paths if path.startswith(tasks))
        changed = {each["name"] for each in found if each}
        return changed.pop() if len(changed) == 1 else None

    def _is_work(self, path: str) -> bool:
        own = (f"{self._root.prefix}{name}/" for name in ("workspace", ".cache"))
        return not path.startswith((*own, ".git/"))

    def _is_new(self, commit: _Commit) -> bool:
        """False for a commit of records, or of work that an earlier record already tells of."""
        paths = {*filter(self._is_work, commit.paths)}
        if not paths:
            return not commit.paths
        if self.edited:
            return True
        uncommitted_earlier: set[str] = set()
        for note in self._earlier:
            if note.kind == "commit":
                uncommitted_earlier.clear()
            elif note.changes_file:
                uncommitted_earlier.add(note.text)
        carries_record = not set(commit.paths).isdisjoint(self._records)
        return not (carries_record or paths <= uncommitted_earlier)

    def _own_paths(self, commit: _Commit) -> list[str]:
        """`git add -A` also commits what a parallel session did, and any record of it."""
        reader, records = ContentsReader(self._root), f"{self._root.prefix}workspace/"
        others = {
            path
            for record in commit.paths
            if record.startswith(records) and "/sessions/" in record
            for item in reader.file(record.removeprefix(self._root.prefix)).found
            if isinstance(item, Session)
            for path in item.paths
        }
        others.update(self._texts("parallel"))
        return [path for path in commit.paths if self._is_work(path) and path not in others]


def as_file(root: Root, fields: dict[str, Any]) -> tuple[Path, str]:
    """Where the record with these fields belongs, and its text."""
    draft = Draft(root, fields, "", root.repository)
    record = draft.record
    # A past session's branch is not today's.
    record.branch = fields["branch"]
    if record.task and (task := References(root).task(record.task)):
        record.task, record.package = task.name, task.package or None
    return sessions_folder(root, record.developer) / f"{record.id}.md", draft.text()


def _body(closings: list[str]) -> str:
    """The closing words of the first turn, and of the latest ones."""
    kept = [*closings[:1], *closings[1:][-_LATEST_TURNS:]]
    return "\n\n---\n\n".join(map(_cut, kept))


def _cut(words: str) -> str:
    if len(words) <= _TURN_CHARS:
        return words
    return (words[:_TURN_CHARS].rpartition("\n")[0] or words[:_TURN_CHARS]).rstrip() + "\n\n…"


def _local_time(time: float) -> str:
    return datetime.fromtimestamp(time).astimezone().isoformat(timespec="milliseconds")
