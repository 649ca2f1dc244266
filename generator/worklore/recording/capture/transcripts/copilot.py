"""The event logs of GitHub Copilot CLI."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from worklore.recording.capture.loose_json import child, first_text, objects, text_in
from worklore.recording.capture.notes import Note
from worklore.recording.capture.shell import join_path
from worklore.recording.capture.tool_calls import stated_success
from worklore.recording.capture.transcripts.rows import (
    Row,
    Step,
    agent_home,
    time_of,
)


def find(tops: list[Path]) -> Iterator[Path]:
    return (agent_home("COPILOT_HOME", ".copilot") / "session-state").rglob("*.jsonl")


def recognises(row: Row) -> bool:
    kinds = ("session.", "user.message", "assistant.", "tool.execution")
    return first_text(row, "type").startswith(kinds) and "data" in row


def steps(rows: Iterable[Row], file: Path) -> Iterator[Step]:
    step = Step(file.parent.name if file.stem == "events" else file.stem, "", 0, "")
    calls: dict[str, Row] = {}
    for row in rows:
        data = child(row, "data")
        step = step._replace(key=first_text(row, "id"), time=time_of(row))
        is_main = not (row.get("agentId") or data.get("parentToolCallId"))
        match row.get("type"):
            case "session.start" | "session.resume" | "session.context_changed":
                context = child(data, "context") or data
                step = step._replace(
                    session=first_text(data, "sessionId") or step.session,
                    folder=first_text(context, "cwd") or step.folder,
                    branch=first_text(context, "branch") or step.branch,
                )
                yield step
            case "user.message" if is_main:
                yield step.prompt()
            case "assistant.message":
                calls |= {first_text(c, "toolCallId"): c for c in objects(data.get("toolRequests"))}
                if is_main and text_in(data):
                    yield step.answer(text_in(data))
            case "tool.execution_start":
                calls[first_text(data, "toolCallId")] = data
            case "tool.execution_complete":
                yield _finished(step, calls.pop(first_text(data, "toolCallId"), {}), data)


def _finished(step: Step, call: Row, outcome: Row) -> Step:
    output = text_in(outcome.get("result"))
    exit_code = child(outcome, "shellExecution").get("exitCode")
    failed = outcome.get("success") is False or exit_code or stated_success(output) is False
    name = first_text(call, "toolName", "name")
    step = step.call(name, call.get("arguments"), output, not failed)
    if step.notes or failed:
        return step
    # Copilot lists what a tool has edited, even one that is not known here.
    paths = filter(None, (first_text(edit, "path") for edit in objects(outcome.get("fileEdits"))))
    return step._replace(notes=tuple(Note("edited", join_path(step.folder, p)) for p in paths))
