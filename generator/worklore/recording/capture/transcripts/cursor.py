"""Cursor's transcripts, which have no ids, no folder and no tool results."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path

from worklore.recording.capture.loose_json import child, first_text, objects, text_in
from worklore.recording.capture.transcripts.rows import (
    Row,
    Step,
    project_folders,
)


def find(tops: list[Path]) -> Iterator[Path]:
    for folder in project_folders(Path.home() / ".cursor/projects", tops):
        yield from (folder / "agent-transcripts").rglob("*.jsonl")


def recognises(row: Row) -> bool:
    return row.get("role") in ("user", "assistant") and "message" in row and "type" not in row


def steps(rows: Iterable[Row], file: Path) -> Iterator[Step]:
    is_sub_agent = file.parent.name == "subagents"
    session = file.parent.parent.name if is_sub_agent else file.stem
    step = Step(session, "", file.stat().st_mtime, "")
    for row in filter(recognises, rows):
        content = child(row, "message").get("content")
        # Cursor leaves this mark where the model's reasoning was.
        text = text_in(content).replace("[REDACTED]", "").strip()
        if row["role"] == "user":
            step = step._replace(time=_stated_time(text) or step.time)
        if text and not is_sub_agent:
            yield step.prompt() if row["role"] == "user" else step.answer(text)
        for block in objects(content):
            if block.get("type") == "tool_use":
                yield step.call(first_text(block, "name"), block.get("input"), "", None)


def _stated_time(prompt: str) -> float:
    """From `<timestamp>Monday, Aug 24, 2026, 3:01 PM (UTC-5)</timestamp>`."""
    found = re.match(r"<timestamp>\w+, (.{1,30}M) \(UTC([+-]\d\d?)?(:\d\d)?\)", prompt)
    if not found:
        return 0
    try:
        stated = f"{found[1]} {int(found[2] or 0):+03}{found[3] or ':00'}"
        return datetime.strptime(stated, "%b %d, %Y, %I:%M %p %z").timestamp()
    except ValueError:
        return 0
