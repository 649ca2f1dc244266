"""Codex's rollouts. New ones list each finished item; older ones have only the model's calls."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from worklore.recording.capture.loose_json import child, first_text, text_in
from worklore.recording.capture.notes import Note
from worklore.recording.capture.shell import join_path
from worklore.recording.capture.tool_calls import plain_output, stated_success
from worklore.recording.capture.transcripts.rows import (
    Row,
    Step,
    agent_home,
    time_of,
)


def find(tops: list[Path]) -> Iterator[Path]:
    for name in ("sessions", "archived_sessions"):
        yield from (agent_home("CODEX_HOME", ".codex") / name).rglob("rollout-*.jsonl*")


def recognises(row: Row) -> bool:
    return row.get("type") in ("session_meta", "event_msg", "response_item") and "payload" in row


def steps(rows: Iterable[Row], file: Path) -> Iterator[Step]:
    step, is_sub_agent, has_header = Step(file.stem, "", 0, ""), False, False
    calls: dict[str, Row] = {}
    for row in rows:
        payload = child(row, "payload")
        step = step._replace(time=time_of(row), key=first_text(payload, "call_id"))
        # A fork and a sub-agent copy the parent's header after their own.
        if row.get("type") == "session_meta" and not has_header:
            spawn = child(payload, "source", "subagent", "thread_spawn")
            key = "parent_thread_id"
            parent = first_text(payload, key) or first_text(spawn, key)
            session = first_text(payload, "session_id") or parent or first_text(payload, "id")
            branch = first_text(child(payload, "git"), "branch")
            step = Step(session or file.stem, "", step.time, first_text(payload, "cwd"), branch)
            is_sub_agent, has_header = bool(parent), True
            yield step
        elif row.get("type") == "turn_context":
            step = step._replace(folder=first_text(payload, "cwd") or step.folder)
        elif row.get("type") == "response_item":
            yield from _model_call(step, payload, calls)
        elif row.get("type") == "event_msg":
            item = child(payload, "item") if payload.get("type") == "item_completed" else payload
            # The same call is told twice, and the item says more.
            calls.pop(first_text(item, "id"), None)
            found = _event(step._replace(key=first_text(item, "id")), item)
            if found and (found.kind == "call" or not is_sub_agent):
                yield found


def _event(step: Step, item: Row) -> Step | None:
    succeeded = item.get("status") not in ("failed", "declined")
    match item.get("type"):
        case "UserMessage" | "user_message":
            return step.prompt()
        case "AgentMessage" | "agent_message":
            return step.answer(text_in(item) or first_text(item, "message"))
        case "task_complete" if words := first_text(item, "last_agent_message"):
            return step.answer(words)
        case "CommandExecution":
            arguments = {"command": item.get("command"), "workdir": item.get("cwd")}
            output = first_text(item, "aggregated_output")
            return step.call("shell", arguments, output, succeeded and not item.get("exit_code"))
        case "McpToolCall":
            return step.call(first_text(item, "tool"), {}, "", succeeded)
        case "FileChange" if succeeded:
            return step._replace(notes=(*_changes(child(item, "changes"), step.folder),))
    return None


def _changes(changes: Row, folder: str) -> Iterator[Note]:
    for path in changes:
        is_deleted = child(changes, path).get("type") == "delete"
        yield Note("removed" if is_deleted else "edited", join_path(folder, path))
        if moved := first_text(changes[path], "move_path"):
            yield Note("edited", join_path(folder, moved))


def _model_call(step: Step, item: Row, calls: dict[str, Row]) -> Iterator[Step]:
    kind = first_text(item, "type")
    if kind in ("function_call", "custom_tool_call"):
        calls[step.key] = item
    elif kind.endswith("_call_output") and (call := calls.pop(step.key, None)):
        output = plain_output(text_in(item.get("output")))
        name, succeeded = first_text(call, "name"), stated_success(output)
        if name == "apply_patch":
            succeeded = "Success" in output
        yield step.call(name, call.get("arguments") or call.get("input"), output, succeeded)
