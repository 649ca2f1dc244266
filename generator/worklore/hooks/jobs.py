"""The jobs that hooks start in the background: `python -m worklore.hooks.jobs JOB ROOT`."""

import json
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from worklore.diagnostics import WorkloreError
from worklore.hooks.memory import Memory
from worklore.hooks.record_commit import hold_news
from worklore.hooks.running import describe_failure
from worklore.recording.capture import live
from worklore.recording.capture.local_files import CAPTURE, note_run
from worklore.recording.capture.log import SessionLog, pending_logs
from worklore.recording.capture.notes import Note, after_last
from worklore.recording.capture.privacy import made_private
from worklore.recording.capture.transcripts import read_transcript
from worklore.recording.capture.transcripts.rows import Step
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


def sweep(root: Root, agent: str, session: str) -> None:
    """Settles what killed agents left, and commits the records of work committed since."""
    for log in pending_logs(root):
        with _reported(root, log.agent):
            _settle(log, Memory(root, agent, session))


def settle(root: Root, agent: str, session: str) -> None:
    with _reported(root, agent):
        _settle(SessionLog(root, agent, session))


def end_turn(root: Root, agent: str, session: str, words: str, transcript: str) -> None:
    """Notes how the turn ended, and settles the session."""
    log = SessionLog(root, agent, session)
    with _reported(root, agent):
        log.add(note._replace(time=time.time()) for note in _closing_notes(log, words, transcript))
        _settle(log)


def _settle(log: SessionLog, *onlookers: Memory) -> None:
    """Tells the session of each commit that this makes, and any other whose HEAD it moves."""
    for made in live.settle(log):
        for memory in (Memory(log.root, log.agent, log.session), *onlookers):
            hold_news(memory, made)


def _closing_notes(log: SessionLog, words: str, transcript: str) -> list[Note]:
    """Test results, the task and the closing words. A turn with no work or test run has none."""
    root, notes = log.root, log.read()
    turn = notes[after_last("said", notes) :]
    if not any(note.is_work or note.kind == "test" for note in turn):
        return []
    roots = {root.path, *(Path(note.folder) for note in notes if note.folder)}
    tops = {f"{each.as_posix()}/".removesuffix(root.prefix).rstrip("/") for each in roots}
    steps = _last_steps(transcript)
    said = made_private(Note("said", words), tops)
    # Copilot's event has no words, and Gemini's has all those of the turn.
    if steps and steps[-1].kind == "answer":
        answer = made_private(steps[-1].notes[0], tops)
        if answer.text and (not words or said.text.endswith(answer.text)):
            said = answer
    # Codex's events do not say whether a test passed.
    runs = (made_private(n, tops) for step in steps for n in step.notes if n.kind == "test")
    results = {run.text: run.detail for run in runs}
    latest = {note.text: note for note in turn if note.kind == "test"}
    tests = [n._replace(detail=results.get(n.text, "")) for n in latest.values() if not n.detail]
    return [*tests, Note("task", folder_name_in(active_task(root, log.session) or "")), said]


def _last_steps(transcript: str) -> list[Step]:
    with suppress(WorkloreError, OSError, ValueError):
        if Path(transcript).is_file():
            _, steps = read_transcript(Path(transcript), _TRANSCRIPT_BYTES)
            return [*steps]
    return []


@contextmanager
def _reported(root: Root, agent: str) -> Iterator[None]:
    """Leaves the outcome for `doctor`. One session's trouble must not stop the others."""
    try:
        yield
    except Exception as error:
        note_run(root, agent, CAPTURE, describe_failure(error))
    else:
        note_run(root, agent, CAPTURE)


if __name__ == "__main__":
    jobs: dict[str, Callable[..., None]] = {
        "index": index,
        "sweep": sweep,
        "settle": settle,
        "end_turn": end_turn,
    }
    jobs[sys.argv[1]](find_root(sys.argv[2], must_exist=False), **json.load(sys.stdin.buffer))
