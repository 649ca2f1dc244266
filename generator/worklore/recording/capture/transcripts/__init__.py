"""Reads the transcripts of five agents as steps. No format is documented, so none is trusted.

Each agent's module has `find` for its files, `recognises` for one of its rows, and `steps`.
"""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from worklore.recording.capture.transcripts import claude, codex, copilot, cursor, gemini
from worklore.recording.capture.transcripts.rows import Step, read_rows

_READERS = {
    "codex": codex,
    "copilot": copilot,
    "gemini": gemini,
    "cursor": cursor,
    "claude": claude,
}
_ROWS_TO_RECOGNISE = 200


def find_transcripts(tops: list[Path]) -> list[Path]:
    """The files in the agents' own folders that may be about one of these checkouts."""
    return sorted({file for reader in _READERS.values() for file in reader.find(tops)})


def read_transcript(file: Path, last_bytes: int = 0) -> tuple[str, Iterator[Step]]:
    """The agent, or "" if this is no transcript, and its steps. Raises WorkloreError or OSError."""
    rows = read_rows(file, last_bytes)
    seen = []
    for row in islice(rows, _ROWS_TO_RECOGNISE):
        seen.append(row)
        for agent, reader in _READERS.items():
            if reader.recognises(row):
                return agent, reader.steps(chain(seen, rows), file)
    return "", iter(())
