"""Transcripts that say a thing in only one of the places where their agent may say it."""

import hashlib
import json

import pytest

from support.hook_events import captured

TOP = "/home/bo/shop"
WORDS = "Fixed the rounding of refunds."


@pytest.fixture
def imported(repo, tmp_path):
    def record_from(name, *rows):
        file = tmp_path / "tmp" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("\n".join(map(json.dumps, rows)), "utf-8")
        repo.run("import", "--from", str(file))
        [record] = captured(repo)
        return record

    return record_from


def gemini_edits(*paths):
    calls = [{"name": "replace", "args": {"file_path": path}} for path in paths]
    return {"id": "1", "type": "gemini", "toolCalls": calls}


def test_a_chat_that_names_no_folder_keeps_no_outside_path(repo, imported):
    edits = gemini_edits("/tmp/notes.txt", str(repo.path / "src/a.py"))
    assert imported("shop/chats/session-1.jsonl", edits).paths == ["src/a.py"]


def test_the_hash_in_a_chats_path_shows_its_checkout(imported):
    name = f"{hashlib.sha256(TOP.encode()).hexdigest()}/chats/session-1.jsonl"
    assert imported(name, gemini_edits("/tmp/notes.txt", f"{TOP}/src/a.py")).paths == ["src/a.py"]


def test_copilots_requests_and_file_edits(imported):
    request = {"toolCallId": "1", "name": "edit", "arguments": {"path": f"{TOP}/a.py"}}
    rows = [
        ("session.start", {"context": {"cwd": TOP}}),
        ("assistant.message", {"content": "", "toolRequests": [request]}),
        ("tool.execution_complete", {"toolCallId": "1"}),
        ("tool.execution_complete", {"fileEdits": [{"path": f"{TOP}/b.py"}]}),
    ]
    record = imported("one/events.jsonl", *({"type": kind, "data": data} for kind, data in rows))
    assert record.paths == ["a.py", "b.py"]


def test_codexs_last_message(imported):
    change = {"type": "FileChange", "changes": {f"{TOP}/a.py": {}}}
    record = imported(
        "rollout.jsonl",
        {"type": "session_meta", "payload": {"id": "one", "cwd": TOP}},
        {"type": "event_msg", "payload": {"type": "item_completed", "item": change}},
        {"type": "event_msg", "payload": {"type": "task_complete", "last_agent_message": WORDS}},
    )
    assert record.summary == WORDS


def test_the_hash_of_claudes_quiet_commit(imported):
    call = {"type": "tool_use", "id": "1", "name": "Bash", "input": {"command": "git commit -qm A"}}
    result = {"type": "user", "message": {"content": [{"tool_use_id": "1"}]}}
    record = imported(
        "one.jsonl",
        {"type": "assistant", "cwd": TOP, "message": {"content": [call]}},
        result | {"toolUseResult": {"gitOperation": {"commit": {"sha": "abcdef1"}}}},
    )
    assert [commit.hash for commit in record.commits] == ["abcdef1"]
