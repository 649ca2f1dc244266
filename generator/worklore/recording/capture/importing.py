"""Makes records of past sessions from their transcripts."""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from worklore.diagnostics import WorkloreError, explain_os_error, plural
from worklore.model.masking import mask
from worklore.progress import announce, progress
from worklore.recording.capture.log import SessionLog
from worklore.recording.capture.notes import WORK, Note
from worklore.recording.capture.privacy import made_private
from worklore.recording.capture.shell import join
from worklore.recording.capture.transcripts import find_transcripts, read_transcript
from worklore.recording.capture.transcripts.rows import Step, folder_slug
from worklore.recording.capture.work import Work, as_file
from worklore.recording.developer import current_developer
from worklore.repo.files import create_file
from worklore.repo.git.questions import worktrees
from worklore.repo.git.working_tree import commit_with_subject
from worklore.repo.root import Root
from worklore.workspace.reader import read_workspace

_FILE_KINDS = ("edited", "removed")
# Where agents and their tools keep worktrees, in or beside a checkout. Most are gone by now.
_WORKTREE = r"(?:/\.claude/|/\.|[._-]+)worktrees/[^/]+"
_COMMIT_SECONDS = 600
_INTENT_CHARS = 500


@dataclass
class _PastSession:
    """A session's steps, from its own transcript and those of its sub-agents."""

    agent: str
    id: str
    file: Path
    folder: str = ""
    steps: list[Step] = field(default_factory=list)


def import_sessions(
    root: Root,
    sources: Sequence[Path] = (),
    *,
    since: str | None = None,
    dry_run: bool = False,
    again: bool = False,
) -> dict[str, list[dict[str, Any]]]:
    """Gives `records`, `skipped` and `failures`. With no `sources`, the agents' folders are read.

    `since` is YYYY-MM-DD. `again` also imports sessions whose record was deleted.
    """
    run = _Import(root, since, anywhere=bool(sources), dry_run=dry_run, again=again)
    files = [*_files_in(sources)] if sources else find_transcripts([*map(Path, run.tops)])
    announce(f"Reading {plural(len(files), 'file')}.")
    for file in progress(files, "Reading transcripts"):
        run.read(file, is_named=file in sources)
    for session in progress(run.in_order(), "Making records"):
        run.take(session)
    return {"records": run.records, "skipped": run.skipped, "failures": run.failures}


class _Import:
    """One run of the command. With `anywhere`, sessions of other checkouts count too."""

    def __init__(
        self, root: Root, since: str | None, *, anywhere: bool, dry_run: bool, again: bool
    ) -> None:
        self._anywhere = anywhere
        self._root, self._since, self._dry_run, self._again = root, since, dry_run, again
        self._developer = current_developer(root)
        tops = (root.repository, *worktrees(root.repository))
        self.tops = [*dict.fromkeys(join("", str(top)) for top in tops)]
        self.records: list[dict[str, Any]] = []
        self.skipped: list[dict[str, Any]] = []
        self.failures: list[dict[str, Any]] = []
        self._sessions: dict[tuple[str, str], _PastSession] = {}
        self._seen_steps: set[str] = set()
        recorded = [each for each in read_workspace(root).sessions if each.record.tells_of_work]
        self._recorded = {session.record.platform_session for session in recorded}
        self._commits = {hash_[:7].lower() for session in recorded for hash_ in session.commits}

    def read(self, file: Path, *, is_named: bool) -> None:
        try:
            agent, steps = read_transcript(file)
            if not agent and is_named:
                raise WorkloreError("This is no transcript of an agent that Worklore knows.")
            folder = ""
            for step in steps:
                folder = folder or step.folder
                if not self._anywhere and folder and not self._own_top(folder):
                    return
                session = _PastSession(agent, step.session, file)
                session = self._sessions.setdefault((agent, step.session), session)
                session.folder = session.folder or step.folder
                if step.kind == "answer":
                    session.file = file
                _add(session.steps, step)
        except (WorkloreError, OSError) as error:
            self._fail(file, error)

    def in_order(self) -> list[_PastSession]:
        """A fork starts with a copy of its original's steps, so the original has to go first."""

        def order(session: _PastSession) -> tuple[bool, list[float]]:
            was_imported = any(note.kind == "imported" for note in self._log(session).read())
            return not was_imported, sorted(step.time for step in session.steps)

        return sorted(self._sessions.values(), key=order)

    def take(self, session: _PastSession) -> None:
        about = {"agent": session.agent, "session": session.id, "transcript": str(session.file)}
        try:
            notes = self._placed(session, [*self._own_notes(session)])
            recorded = max(
                (at + 1 for at, n in enumerate(notes) if n.kind == "recorded"), default=0
            )
            work = Work(self._root, notes[recorded:], notes[:recorded])
            if reason := self._why_not(session, work, has_written=bool(recorded)):
                self.skipped.append(about | {"reason": reason})
                return
            fields = work.fields(session.agent, session.id, "transcript")
            if self._since and fields["completed_at"][:10] < self._since:
                self.skipped.append(about | {"reason": "is too old"})
                return
            file, text = as_file(self._root, fields | {"developer": self._developer})
            if not self._dry_run:
                create_file(file, text)
                self._log(session).add([Note("imported")])
            made = {"id": fields["id"], "title": mask(fields["title"])}
            made |= {"date": fields["created_at"][:10], "path": self._root.relative(file)}
            self.records.append(made | about)
        except (WorkloreError, OSError) as error:
            self._fail(session.file, error)

    def _why_not(self, session: _PastSession, work: Work, *, has_written: bool) -> str | None:
        if session.id in self._recorded or (has_written and not work):
            return "already has a record"
        if not work:
            return "changed nothing of its own here"
        if any(commit.hash[:7] in self._commits for commit in work.commits):
            return "already has a record"
        was_captured = any(note.kind in (*WORK, "imported") for note in self._log(session).read())
        if was_captured and not self._again:
            return "had a record, which is deleted or on another branch"
        return None

    def _own_notes(self, session: _PastSession) -> Iterator[Note]:
        """Less those of steps that another session has. Only a turn with work has closing words."""
        last_time = session.file.stat().st_mtime
        steps = sorted(session.steps, key=lambda step: step.time or last_time)
        closing: list[Note] = []
        has_worked = False
        for step in steps:
            key = step.key and f"{step.kind} {step.key} {step.time}"
            if key in self._seen_steps:
                continue
            self._seen_steps.update(filter(None, [key]))
            notes = [
                n._replace(time=step.time or last_time, branch=step.branch) for n in step.notes
            ]
            if step.kind == "prompt":
                yield from closing if has_worked else ()
                has_worked = False
            closing = notes if step.kind == "answer" else []
            has_worked |= any(note.kind in (*WORK, "test") for note in notes)
            yield from () if closing else notes
        yield from closing if has_worked else ()

    def _placed(self, session: _PastSession, notes: list[Note]) -> list[Note]:
        """With paths relative to the session's checkout, and without what happened outside it."""
        paths = [note.text for note in notes if note.kind in _FILE_KINDS]
        top = self._own_top(session.folder) or self._likely_top(session, paths)
        if not (self._own_top(top) or self._anywhere):
            return []
        tops = self.tops if self._own_top(top) else [top]
        worktrees_named = (
            re.match(re.escape(top) + _WORKTREE, path) for top in tops for path in paths
        )
        in_words = {*tops, *(found[0] for found in worktrees_named if found)}
        placed = []
        for note in notes:
            if note.kind in _FILE_KINDS:
                if path := _relative(note.text, tops):
                    placed.append(note._replace(text=path))
            elif not note.folder or _relative(f"{note.folder}/-", tops):
                if note.kind in ("commit", "amend") and note.detail and not note.text:
                    here = self._root.repository
                    hash_ = commit_with_subject(here, note.detail, note.time, _COMMIT_SECONDS)
                    note = note._replace(text=hash_)
                placed.append(made_private(note._replace(folder=""), in_words))
        return placed

    def _own_top(self, folder: str) -> str | None:
        if not (_is_absolute(join("", folder)) and folder.isprintable()):
            return None
        forms = (join("", folder), join("", os.path.realpath(folder)))
        return next((top for top in self.tops for f in forms if _relative(f"{f}/-", [top])), None)

    def _likely_top(self, session: _PastSession, paths: list[str]) -> str:
        """A session may have started in a subfolder, or not say where. Files here show the top."""
        whole, here = [path for path in paths if _is_absolute(path)][:50], self._root.repository
        if session.folder:
            start = PurePosixPath(join("", session.folder))
            above = (up for up in start.parents[:-1] if os.path.isdir(here / start.relative_to(up)))  # noqa: PTH112
            folders = [*map(str, (start, *above))]
        else:
            folders = [str(up) for path in whole for up in PurePosixPath(path).parents[:-1]]
        # Cursor and Gemini may say where only in the name of their project's folder.
        stores = (up for up in session.file.parents if up.name in ("agent-transcripts", "chats"))
        projects = set() if session.folder else {folder_slug(up.parent.name) for up in stores}

        def is_project(folder: str) -> bool:
            hashed = hashlib.sha256(folder.encode(errors="replace")).hexdigest()
            return bool({folder_slug(folder), hashed} & projects)

        def evidence(folder: str) -> tuple[bool, bool, int]:
            inside = filter(None, (_relative(path, [folder]) for path in whole))
            found = sum(os.path.isfile(here / path) for path in inside)  # noqa: PTH113
            return is_project(folder), folder in self.tops, found

        folders = [*dict.fromkeys([*folders, *filter(is_project, self.tops)])] or ["."]
        return re.sub(f"{_WORKTREE}$", "", max(folders, key=evidence))

    def _log(self, session: _PastSession) -> SessionLog:
        return SessionLog(self._root, session.agent, session.id)

    def _fail(self, file: Path, error: Exception) -> None:
        said = explain_os_error(error) if isinstance(error, OSError) else str(error)
        self.failures.append({"transcript": str(file), "error": mask(said)})


def _add(steps: list[Step], step: Step) -> None:
    """Keeps memory small: words that a tool call follows were not closing words."""
    notes = [note for note in step.notes if note.kind not in ("read", "named")]
    last = steps[-1] if steps else step._replace(kind="")
    if step.kind != "prompt" and last.kind == "answer" and last.time <= step.time:
        words = steps.pop().notes[0].text
        if any(note.kind == "edited" for note in notes):
            notes.append(Note("intent", words[-_INTENT_CHARS:]))
    if notes or step.kind == "prompt":
        steps.append(step._replace(notes=(*notes,)))


def _relative(path: str, tops: Iterable[str]) -> str | None:
    if not _is_absolute(path):
        return None if path.startswith(("..", "~")) or not path.isprintable() else path
    for top in sorted(tops, key=len, reverse=True):
        if inside := re.fullmatch(f"{re.escape(top)}(?:{_WORKTREE})?/(.+)", path):
            return inside[1] if path.isprintable() else None
    return None


def _is_absolute(path: str) -> bool:
    return path.startswith("/") or path[1:3] == ":/"


def _files_in(sources: Iterable[Path]) -> Iterator[Path]:
    for source in dict.fromkeys(sources):
        if source.is_dir():
            found = (each for each in source.rglob("*.json*") if each.is_file())
            yield from sorted(each for each in found if each.suffix in (".json", ".jsonl", ".zst"))
        else:
            yield source
