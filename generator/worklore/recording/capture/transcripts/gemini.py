"""Gemini CLI's chats: a log of changes to a list of messages. Older ones are the list itself."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from worklore.recording.capture.loose_json import child, first_text, objects, text_in
from worklore.recording.capture.tool_calls import stated_success
from worklore.recording.capture.transcripts.rows import (
    Row,
    Step,
    agent_home,
    time_of,
)


def find(tops: list[Path]) -> Iterator[Path]:
    hashes = {hashlib.sha256(bytes(top)).hexdigest() for top in tops}
    for project in (agent_home("GEMINI_CLI_HOME", "") / ".gemini/tmp").glob("*"):
        folder = _project_root(project)
        if project.name in hashes or (folder and any(map(Path(folder).is_relative_to, tops))):
            yield from (project / "chats").rglob("*.json*")


def recognises(row: Row) -> bool:
    return row.get("type") == "gemini" or (
        "sessionId" in row and bool({"projectHash", "messages"} & {*row})
    )


def steps(rows: Iterable[Row], file: Path) -> Iterator[Step]:
    is_sub_agent = file.parent.parent.name == "chats"
    project = file.parent.parent.parent if is_sub_agent else file.parent.parent
    step = Step(file.parent.name if is_sub_agent else file.stem, "", 0, _project_root(project))
    messages: dict[str, list[Step]] = {}
    for number, row in enumerate(rows):
        if "sessionId" in row and not is_sub_agent:
            step = step._replace(session=first_text(row, "sessionId") or step.session)
        if (target := first_text(row, "$rewindTo")) in messages:
            while messages.popitem()[0] != target:
                pass
        # A list that replaces the messages, after compression, does not undo their work.
        listed = objects(row.get("messages") or child(row, "$set").get("messages"))
        for position, message in enumerate(listed or [row]):
            step = step._replace(folder=step.folder or _stated_folder(message))
            key = first_text(message, "id")
            found = _message(step._replace(key=key, time=time_of(message)), message)
            kept = [each for each in found if each.kind == "call" or not is_sub_agent]
            if kept:
                messages[key or f"{number} {position}"] = kept
    for kept in messages.values():
        yield from kept


def _message(step: Step, message: Row) -> Iterator[Step]:
    content = message.get("content")
    words = [part for part in objects(content) if "text" in part and not part.get("thought")]
    text = text_in(words if objects(content) else content)
    if text and message.get("type") in ("user", "gemini"):
        yield step.prompt() if message["type"] == "user" else step.answer(text)
    for number, call in enumerate(objects(message.get("toolCalls"))):
        output = text_in(call.get("result")).replace("Output: ", "", 1)
        failed = call.get("status", "success") != "success" or stated_success(output) is False
        step = step._replace(key=first_text(message, "id") and f"{message['id']} {number}")
        yield step.call(first_text(call, "name"), call.get("args"), output, not failed)


def _project_root(project: Path) -> str:
    file = project / ".project_root"
    return file.read_text("utf-8", "replace").strip() if file.is_file() else ""


def _stated_folder(message: Row) -> str:
    text = text_in(message.get("content")) if message.get("type") == "user" else ""
    found = re.search(r"Workspace Directories:\*\*\n *- (.+)", text[:2_000])
    return found[1] if found else ""
