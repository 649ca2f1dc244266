"""Claude Code's transcripts."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from worklore.recording.capture.loose_json import child, first_text, objects, text_in
from worklore.recording.capture.notes import Note
from worklore.recording.capture.transcripts.rows import (
    Row,
    Step,
    agent_home,
    project_folders,
    time_of,
)


def find(tops: list[Path]) -> Iterator[Path]:
    projects = agent_home("CLAUDE_CONFIG_DIR", ".claude") / "projects"
    for folder in project_folders(projects, tops):
        yield from folder.rglob("*.jsonl")


def recognises(row: Row) -> bool:
    return row.get("type") in ("user", "assistant") and "message" in row


def steps(rows: Iterable[Row], file: Path) -> Iterator[Step]:
    """In file order, since parallel calls branch the chain of parents."""
    calls: dict[str, tuple[Row, str]] = {}
    for row in filter(recognises, rows):
        branch = first_text(row, "gitBranch")
        step = Step(
            first_text(row, "sessionId") or file.stem,
            first_text(row, "uuid"),
            time_of(row),
            first_text(row, "cwd"),
            "" if branch == "HEAD" else branch,
        )
        content = child(row, "message").get("content")
        blocks = objects(content)
        texts = [block for block in blocks if block.get("type") == "text"]
        text = text_in(texts if blocks else content)
        if text and _is_conversation(row):
            yield step.prompt(text) if row["type"] == "user" else step.answer(text)
        for block in blocks:
            if block.get("type") == "tool_use":
                calls[first_text(block, "id")] = block, step.folder
            elif (id_ := first_text(block, "tool_use_id")) in calls:
                call, folder = calls.pop(id_)
                output, succeeded = text_in(block.get("content")), not block.get("is_error")
                done = step._replace(key=id_, folder=folder).call(
                    first_text(call, "name"), call.get("input"), output, succeeded
                )
                yield _with_commit(done, child(row, "toolUseResult", "gitOperation", "commit"))


def _with_commit(step: Step, commit: Row) -> Step:
    """Claude Code notes the hash of a commit, which a quiet git does not print."""
    hash_ = first_text(commit, "sha")
    if not re.fullmatch("[0-9a-f]{7,64}", hash_):
        return step
    notes = [*step.notes]
    made = [at for at, note in enumerate(notes) if note.is_commit]
    if not made:
        notes.append(Note("commit", hash_, folder=step.folder))
    elif not notes[made[-1]].text:
        notes[made[-1]] = notes[made[-1]]._replace(text=hash_)
    return step._replace(notes=(*notes,))


def _is_conversation(row: Row) -> bool:
    """Not a sub-agent's words, nor something that Claude Code itself put there."""
    asides = ("isSidechain", "isMeta", "isCompactSummary", "isApiErrorMessage")
    return not any(map(row.get, asides)) and child(row, "message").get("model") != "<synthetic>"
