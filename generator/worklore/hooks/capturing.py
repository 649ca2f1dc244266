"""Takes notes of an agent's work as it happens, and has its record written when a turn ends."""

import os
import time
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

from worklore.hooks.background import start_job
from worklore.hooks.events import Event
from worklore.hooks.memory import Memory
from worklore.recording.capture.log import SessionLog, pending_logs
from worklore.recording.capture.notes import Note, prompt_notes
from worklore.repo.checkouts import branch_in_head, worktree_of
from worklore.repo.root import Root

# How long a hook waits for the record. Past that, it is finished in the background.
_WAIT_SECONDS = {"start": 3, "tool": 6, "turn end": 6, "session end": 2}
_COMMIT_SECONDS = 600
_JUST_NOW_SECONDS = 30


def capture(root: Root, event: Event, notes: list[Note], memory: Memory) -> None:
    log, moment = SessionLog(root, event.agent.name, event.session), event.moment
    about = {"agent": event.agent.name, "session": event.session}
    if moment == "prompt" and not event.sub_agent:
        notes = prompt_notes(event.prompt)
    placed = [each for note in notes if (each := _placed(log, note, memory))]
    if folders := {note.folder for note in placed if note.kind in ("commit", "amend")}:
        placed += _work_of_others(log, folders)
    if moment in ("start", "session end") and log.file.exists():
        placed.append(Note("resumed" if moment == "start" else "ended", time=time.time()))
    was_open = moment == "session end" and log.needs_settling
    if placed:
        log.add(placed)
    if moment == "start" and any(each.needs_settling for each in pending_logs(root)):
        start_job(root, "sweep", wait=_WAIT_SECONDS[moment])
    elif moment == "recording" and event.tool_call.name.endswith("record_session"):
        from worklore.recording.capture.replacing import announce_record

        announce_record(log)
    elif moment == "answer" and log.is_pending:
        memory.hold("answer", _private(Note("said", event.closing_words), root.repository).text)
    elif moment == "turn end" and not event.sub_agent and log.needs_settling:
        words = event.closing_words or memory.take("answer")
        wait = _WAIT_SECONDS[moment]
        start_job(root, "turn", wait=wait, **about, words=words, transcript=event.transcript)
    elif was_open or (log.is_pending and any(note.kind == "recorded" for note in placed)):
        start_job(root, "settle", wait=_WAIT_SECONDS[moment], **about)


def _placed(log: SessionLog, note: Note, memory: Memory) -> Note | None:
    """The note as the log keeps it, under the checkout that it is about. None if there is none."""
    root, is_file = log.root, note.kind in ("named", "edited", "removed")
    if note.kind == "read" or "\0" in note.text + note.folder:
        return None
    if note.kind == "named" and not _was_just_written(note.text, memory):
        return None
    place = note.text if is_file else note.folder or str(root.repository)
    real = Path(os.path.realpath(place))
    if place.startswith("~") or not (top := worktree_of(real, root.repository)):
        return None
    folder = "" if note.kind == "plan" else str(top / root.prefix)
    note = note._replace(folder=folder, branch=branch_in_head(top), time=time.time())
    if is_file:
        path = real.relative_to(top).as_posix()
        if os.path.isdir(real) or not path.isprintable():  # noqa: PTH112
            return None
        if note.kind == "named" and _is_anothers(log, path, memory.last_event):
            return None
        return note._replace(kind="edited" if note.kind == "named" else note.kind, text=path)
    if note.kind in ("commit", "amend"):
        note = note._replace(text=_commit_hash(real if real.is_dir() else top, note))
        if not note.text:
            return None
    return _private(note, top)


def _was_just_written(path: str, memory: Memory) -> bool:
    return os.path.isfile(path) and Path(path).stat().st_mtime > memory.last_event  # noqa: PTH113


def _is_anothers(log: SessionLog, path: str, since: float) -> bool:
    others = (other for other in pending_logs(log.root) if other.file != log.file)
    return any(note.text == path and note.time > since for each in others for note in each.read())


def _work_of_others(log: SessionLog, folders: set[str]) -> Iterator[Note]:
    """What parallel sessions have changed since their last commit, which this one may sweep up."""
    for other in (each for each in pending_logs(log.root) if each.file != log.file):
        for note in takewhile(lambda each: each.kind != "commit", reversed(other.read())):
            if note.kind in ("edited", "removed") and note.folder in folders:
                yield note._replace(kind="another's", time=time.time())


def _commit_hash(folder: Path, note: Note) -> str:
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
