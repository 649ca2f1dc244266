"""What the readers share: where transcripts lie, their rows, and the steps that those become."""

import codecs
import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from importlib import import_module
from pathlib import Path
from typing import Any, BinaryIO, Literal, NamedTuple

from worklore.diagnostics import WorkloreError
from worklore.model.fields import moment
from worklore.model.limits import MAX_TRANSCRIPT_ROW_BYTES
from worklore.recording.capture.loose_json import first_text
from worklore.recording.capture.notes import Note, prompt_notes
from worklore.recording.capture.tool_calls import ToolCall, notes_of

Row = dict[str, Any]

_ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"


class Step(NamedTuple):
    """A prompt, an answer or a tool call. A fork's copy of a step has the same `key`."""

    session: str
    key: str
    time: float
    folder: str
    branch: str = ""
    kind: Literal["prompt", "answer", "call"] = "call"
    notes: tuple[Note, ...] = ()

    def prompt(self, text: str = "") -> "Step":
        return self._replace(kind="prompt", notes=(*prompt_notes(text),))

    def answer(self, text: str) -> "Step":
        return self._replace(kind="answer", notes=(Note("said", text),))

    def call(self, name: str, arguments: Any, output: str, succeeded: bool | None) -> "Step":
        notes = notes_of(ToolCall(name, arguments, output, succeeded, self.folder))
        return self._replace(notes=(*notes,))


def read_rows(file: Path, last_bytes: int = 0) -> Iterator[Row]:
    """Each line that is a JSON object. With `last_bytes`, the first line and the end alone."""
    with _unpacked(file) if file.suffix == ".zst" else file.open("rb") as stream:
        size = os.fstat(stream.fileno()).st_size
        line = stream.readline(MAX_TRANSCRIPT_ROW_BYTES).removeprefix(codecs.BOM_UTF8)
        if line.strip() == b"{":  # One indented object, as older Gemini chats are.
            line += stream.read(MAX_TRANSCRIPT_ROW_BYTES)
        if last_bytes:
            stream.seek(max(stream.tell(), size - last_bytes))
        while line:
            try:
                row = json.loads(line.decode(errors="replace"))
            except (ValueError, RecursionError):
                row = None
            if isinstance(row, dict):
                yield row
            line = stream.readline(MAX_TRANSCRIPT_ROW_BYTES)


@contextmanager
def _unpacked(file: Path) -> Iterator[BinaryIO]:
    """Codex compresses its older rollouts. A Python may have been built without the means."""
    try:
        zstd = import_module(_ZSTD)
    except ImportError:
        raise WorkloreError(
            f"Skipped, since this Python lacks {_ZSTD}. "
            "Unpack each .zst file where it is with `zstd -d FILE`, and run this again."
        ) from None
    try:
        with zstd.open(file) as stream:
            yield stream
    except (zstd.ZstdError, EOFError):
        raise WorkloreError("It is damaged, and was read only as far as it unpacks.") from None


def time_of(row: Row) -> float:
    """0 where the row has no usable time."""
    try:
        time = moment(first_text(row, "timestamp"))
    except ValueError:
        return 0
    return time.timestamp() if 1970 < time.year <= datetime.now().year + 1 else 0


def agent_home(variable: str, usual: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / usual)


def folder_slug(path: str) -> str:
    """How Claude Code and Cursor name a project's folder, less the hyphens that they differ in."""
    return re.sub(r"[^A-Za-z0-9]+", "-", path).strip("-").lower()


def project_folders(projects: Path, tops: list[Path]) -> list[Path]:
    """Those of sessions that started in one of `tops`, or below. Long names are cut short."""
    slugs = tuple(folder_slug(str(top))[:150] for top in tops)
    return [each for each in projects.glob("*") if folder_slug(each.name).startswith(slugs)]
