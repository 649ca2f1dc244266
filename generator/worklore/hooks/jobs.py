"""The jobs that hooks start in the background: `python -m worklore.hooks.jobs JOB ROOT`."""

import json
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from worklore.connect.agents.activity import CAPTURE, note_run
from worklore.diagnostics import WorkloreError
from worklore.hooks.running import describe
from worklore.recording.capture import live
from worklore.recording.capture.log import SessionLog, pending_logs
from worklore.recording.capture.notes import WORK, Note
from worklore.recording.capture.privacy import made_private
from worklore.repo.root import Root, find_root
from worklore.workspace.trellis.active_task import active_task
from worklore.workspace.trellis.task_names import folder_name_in

_TRANSCRIPT_BYTES = 1_000_000


def index(root: Root) -> None:
    """Brings recall's cache up to date, unless another hook has already set about it."""
    from filelock import FileLock, Timeout

    from worklore.recall.index.cache import ask

    with suppress(Timeout), FileLock(root.make_cache() / "indexing", timeout=0):
        ask(root, lambda _: None)


def sweep(root: Root) -> None:
    """Settles what killed agents left, and commits the records of work committed since."""
    for log in pending_logs(root):
        _settle(log)


def settle(root: Root, agent: str, session: str) -> None:
    _settle(SessionLog(root, agent, session))


def turn(root: Root, agent: str, session: str, words: str, transcript: str) -> None:
    log = SessionLog(root, agent, session)
    notes = log.read()
    start = max((at + 1 for at, note in enumerate(notes) if note.kind == "said"), default=0)
    if any(note.kind in (*WORK, "test") for note in notes[start:]):
        tops = {
            root.repository.as_posix(),
            *(Path(n.folder).parent.as_posix() for n in notes if n.folder),
        }
        told = [made_private(note, tops) for note in _transcript_end(transcript)]
        said = made_private(Note("said", words), tops)
        # Copilot's event has no words, and Gemini's has all those of the turn.
        if told and told[-1].kind == "said" and (not words or said.text.endswith(told[-1].text)):
            said = told[-1] if told[-1].text else said
        # Codex's events do not say whether a test passed.
        results = {note.text: note.detail for note in told if note.kind == "test"}
        last = {note.text: note for note in notes[start:] if note.kind == "test"}
        tests = [n._replace(detail=results.get(n.text, "")) for n in last.values() if not n.detail]
        task = Note("task", folder_name_in(active_task(root, session) or ""))
        log.add(note._replace(time=time.time()) for note in (*tests, task, said))
    _settle(log)


def _transcript_end(path: str) -> list[Note]:
    from worklore.recording.capture.transcripts import read_transcript

    with suppress(WorkloreError, OSError, ValueError):
        if Path(path).is_file():
            steps = read_transcript(Path(path), _TRANSCRIPT_BYTES)[1]
            return [note for step in steps for note in step.notes or [Note(step.kind)]]
    return []


def _settle(log: SessionLog) -> None:
    try:
        live.settle(log)
    except Exception as error:  # One session's trouble must not keep the others' records back.
        note_run(log.root, log.agent, CAPTURE, describe(error))
    else:
        note_run(log.root, log.agent, CAPTURE)


if __name__ == "__main__":
    jobs: dict[str, Callable[..., None]] = {
        "index": index,
        "sweep": sweep,
        "settle": settle,
        "turn": turn,
    }
    jobs[sys.argv[1]](find_root(sys.argv[2], must_exist=False), **json.load(sys.stdin.buffer))
