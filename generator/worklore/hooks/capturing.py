"""Takes notes of an agent's work as it happens, and has its record written when a turn ends."""

import os
import re
import time
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

from worklore.connect.agents import Moment
from worklore.hooks.background import start_job
from worklore.hooks.events import Event
from worklore.hooks.memory import Memory
from worklore.recording.capture.log import SessionLog, pending_logs
from worklore.recording.capture.notes import Note, prompt_notes
from worklore.recording.capture.shell import is_printable
from worklore.repo.checkouts import branch_in_head, worktree_of
from worklore.repo.root import Root

# How long a hook waits for the record. Past that, it is finished in the background.
_WAIT_SECONDS = {"start": 3, "tool": 6, "turn end": 6, "session end": 2}
# How old a commit may be to count as a quiet command's own: with its subject, and without.
_COMMIT_SECONDS = 600
_JUST_NOW_SECONDS = 30


def capture(root: Root, event: Event, notes: list[Note], memory: Memory) -> None:
    """`notes` are those of the event's tool call, if any."""
    log = SessionLog(root, event.agent.name, event.session)
    match event.moment:
        case "start":
            _open_session(log)
        case "prompt" if not event.sub_agent:
            _keep(log, prompt_notes(event.prompt), memory)
        case "recording" if event.tool_call.name.endswith("record_session"):
            from worklore.recording.capture.replacing import announce_record

            announce_record(log)
        case "tool":
            kept = _keep(log, notes, memory)
            if log.is_pending and any(note.kind == "recorded" for note in kept):
                _run_job(log, "settle", "tool")
        case "answer" if log.is_pending:
            memory.hold("answer", _private(Note("said", event.closing_words), root.repository).text)
        case "turn end" if not event.sub_agent and log.needs_settling:
            words = event.closing_words or memory.take("answer")
            _run_job(log, "end_turn", "turn end", words=words, transcript=event.transcript)
        case "session end" if log.file.exists():
            _close_session(log)


def _open_session(log: SessionLog) -> None:
    if log.file.exists():
        log.add([Note("resumed", time=time.time())])
    if any(each.needs_settling for each in pending_logs(log.root)):
        _run_job(log, "sweep", "start")


def _close_session(log: SessionLog) -> None:
    was_unsettled = log.needs_settling
    log.add([Note("ended", time=time.time())])
    if was_unsettled:
        _run_job(log, "settle", "session end")


def _run_job(log: SessionLog, job: str, moment: Moment, **details: str) -> None:
    start_job(log.root, job, _WAIT_SECONDS[moment], agent=log.agent, session=log.session, **details)


def _keep(log: SessionLog, notes: list[Note], memory: Memory) -> list[Note]:
    """Adds to the log those notes that are about this repository, and returns them."""
    notes = [each for note in notes for each in _expanded(note, log.root.repository)]
    kept = [each for note in notes if (each := _as_logged(log, note, memory))]
    if folders := {note.folder for note in kept if note.is_commit}:
        kept += _work_of_others(log, folders)
    if kept:
        log.add(kept)
    return kept


def _expanded(note: Note, top: Path) -> list[Note]:
    """A note for each file that a pattern names. No folder outside the checkout is searched."""
    if note.kind != "named" or "*" not in note.text:
        return [note]
    folder = os.path.dirname(note.text.partition("*")[0])  # noqa: PTH120
    if not Path(os.path.realpath(folder)).is_relative_to(top):
        return []
    # As in a shell, `**` goes down one folder only.
    pattern = re.sub(r"\*+", "*", note.text[len(folder) + 1 :])
    return [note._replace(text=file.as_posix()) for file in sorted(Path(folder).glob(pattern))]


def _as_logged(log: SessionLog, note: Note, memory: Memory) -> Note | None:
    """The note as the log keeps it, under the checkout that it is about. None if there is none."""
    root, is_file = log.root, note.changes_file or note.kind == "named"
    if note.kind == "read" or "\0" in note.text + note.folder:
        return None
    if note.kind == "named" and not _was_just_written(note.text, memory):
        return None
    place = note.text if is_file else note.folder or str(root.repository)
    real = Path(os.path.realpath(place))
    if place.startswith("~") or not (top := worktree_of(real, root.repository)):
        return None
    # A plan may be carried out in any checkout.
    folder = "" if note.kind == "plan" else str(top / root.prefix)
    note = note._replace(folder=folder, branch=branch_in_head(top), time=time.time())
    if is_file:
        path = real.relative_to(top).as_posix()
        if os.path.isdir(real) or not is_printable(path):  # noqa: PTH112
            return None
        if note.kind == "named" and _is_anothers(log, path, memory.last_event):
            return None
        return note._replace(kind="edited" if note.kind == "named" else note.kind, text=path)
    if note.is_commit:
        note = note._replace(text=_commit_hash(real if real.is_dir() else top, note))
        if not note.text:
            return None
    return _private(note, top)


def _was_just_written(path: str, memory: Memory) -> bool:
    return os.path.isfile(path) and Path(path).stat().st_mtime > memory.last_event  # noqa: PTH113


def _is_anothers(log: SessionLog, path: str, since: float) -> bool:
    theirs = (note for other in log.others_pending() for note in other.read())
    return any(note.text == path and note.time > since for note in theirs)


def _work_of_others(log: SessionLog, folders: set[str]) -> Iterator[Note]:
    """What parallel sessions have changed since their last commit, which this one may sweep up."""
    for other in log.others_pending():
        for note in takewhile(lambda each: each.kind != "commit", reversed(other.read())):
            if note.changes_file and note.folder in folders:
                yield note._replace(kind="parallel", time=time.time())


def _commit_hash(folder: Path, note: Note) -> str:
    """The whole hash. A quiet git prints none, so then the subject or the time has to find it."""
    from worklore.repo.git.questions import resolve_commit
    from worklore.repo.git.working_tree import commit_with_subject, head_if_made_since

    if note.text:
        return resolve_commit(folder, note.text) or ""
    if note.detail and "$" not in note.detail:
        return commit_with_subject(folder, note.detail, note.time, _COMMIT_SECONDS)
    return head_if_made_since(folder, note.time - _JUST_NOW_SECONDS)


def _private(note: Note, top: Path) -> Note:
    from worklore.recording.capture.privacy import made_private

    return made_private(note, [top.as_posix()])
