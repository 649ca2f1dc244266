"""One made-up session as each agent would write it down: an edit, a test run and a commit."""

import json

PROMPT = "PRIVATE-PROMPT stop the duplicate reminders"
CLOSING = "Each reminder now carries an idempotency key."
TEST, TESTED = "pytest -q", "PRIVATE-OUTPUT\n14 passed in 0.2s"
COMMIT, COMMITTED = "git commit -am 'Key reminders'", "[fix/dup 1a2b3c4] Key reminders"


def _timed(rows, day=2):
    return [{"timestamp": f"2026-03-{day:02}T12:00:{n:02}Z", **row} for n, row in enumerate(rows)]


def claude(top, session="one", path="notify/send.py", day=2, commits=True):
    calls = [("Edit", {"file_path": f"{top}/{path}"}, "ok"), ("Bash", {"command": TEST}, TESTED)]
    calls += [("Bash", {"command": COMMIT}, COMMITTED)] * commits
    messages = [("user", PROMPT)]
    for number, (name, arguments, output) in enumerate(calls):
        id = f"{session}-{number}"
        messages.append(
            ("assistant", [{"type": "tool_use", "id": id, "name": name, "input": arguments}])
        )
        messages.append(("user", [{"type": "tool_result", "tool_use_id": id, "content": output}]))
    messages.append(("assistant", [{"type": "text", "text": CLOSING}]))
    about = {"sessionId": session, "cwd": top, "gitBranch": "fix/dup"}
    rows = (
        {"type": kind, "uuid": f"{session}{number}", "message": {"content": content}, **about}
        for number, (kind, content) in enumerate(messages)
    )
    return _timed(rows, day)


def _codex(top, rows):
    header = {"id": "one", "cwd": top, "git": {"branch": "fix/dup"}}
    return _timed(
        {"type": kind, "payload": each} for kind, each in [("session_meta", header), *rows]
    )


def codex(top):
    ran = {"type": "CommandExecution", "cwd": f"file://{top}", "exit_code": 0}
    items = [
        {"type": "UserMessage", "content": [{"text": PROMPT}]},
        {"type": "FileChange", "changes": {f"{top}/notify/send.py": {"type": "update"}}},
        {"type": "FileChange", "changes": {f"{top}/no.py": {}}, "status": "declined"},
        {**ran, "command": ["bash", "-lc", TEST], "aggregated_output": TESTED},
        {**ran, "command": ["bash", "-lc", COMMIT], "aggregated_output": COMMITTED},
        {"type": "AgentMessage", "content": [{"text": CLOSING}]},
    ]
    return _codex(top, [("event_msg", {"type": "item_completed", "item": each}) for each in items])


def older_codex(top):
    rows = [("event_msg", {"type": "user_message", "message": PROMPT})]
    patch = {"input": "*** Begin Patch\n*** Update File: notify/send.py\n*** End Patch"}
    for name, arguments, output in (
        ("apply_patch", patch, "Success. Updated"),
        ("shell", {"command": ["bash", "-lc", TEST]}, TESTED),
        ("exec_command", {"cmd": COMMIT}, COMMITTED),
    ):
        call = {"type": "function_call", "name": name, "arguments": json.dumps(arguments)}
        result = json.dumps({"output": output, "metadata": {"exit_code": 0}})
        for each in (call, {"type": "function_call_output", "output": result}):
            rows.append(("response_item", {**each, "call_id": name}))
    return _codex(top, [*rows, ("event_msg", {"type": "agent_message", "message": CLOSING})])


def gemini(top):
    def call(id, name, output="", status="success", **arguments):
        result = [{"functionResponse": {"response": {"output": output}}}]
        calls = [{"name": name, "args": arguments, "status": status, "result": result}]
        return {"id": id, "type": "gemini", "content": "", "toolCalls": calls}

    return _timed(
        [
            {"sessionId": "one", "projectHash": "0"},
            {"id": "0", "type": "user", "content": f"**Workspace Directories:**\n  - {top}\n"},
            {"id": "1", "type": "user", "content": [{"text": PROMPT}]},
            call("2", "write_file", file_path="rewound.py"),
            {"$rewindTo": "2"},
            call("3", "replace", status="scheduled", file_path="notify/send.py"),
            call("3", "replace", file_path="notify/send.py"),
            call("4", "run_shell_command", TESTED, command=TEST),
            call("5", "run_shell_command", COMMITTED, command=COMMIT),
            {"id": "6", "type": "gemini", "content": CLOSING},
        ]
    )


def copilot(top):
    rows = [
        ("session.start", {"sessionId": "one", "context": {"cwd": top, "branch": "fix/dup"}}),
        ("user.message", {"content": PROMPT}),
    ]
    for name, arguments, output in (
        ("edit", {"path": f"{top}/notify/send.py"}, ""),
        ("bash", {"command": TEST}, TESTED),
        ("bash", {"command": COMMIT}, COMMITTED),
    ):
        call = {"toolCallId": "a", "toolName": name, "arguments": arguments}
        result = {"toolCallId": "a", "success": True, "result": {"content": output}}
        rows += [("tool.execution_start", call), ("tool.execution_complete", result)]
    rows.append(("assistant.message", {"content": CLOSING}))
    return _timed({"type": kind, "data": data} for kind, data in rows)


def cursor(top):
    time = "<timestamp>Monday, Mar 2, 2026, 7:00 AM (UTC-5)</timestamp>"
    blocks = [
        {"type": "text", "text": f"{time}\n<user_query>{PROMPT}</user_query>"},
        {"type": "tool_use", "name": "StrReplace", "input": {"path": f"{top}/notify/send.py"}},
        {"type": "tool_use", "name": "Shell", "input": {"command": COMMIT}},
        {"type": "text", "text": f"{CLOSING}\n\n[REDACTED]"},
    ]
    roles = ["user", *["assistant"] * 3]
    return [{"role": r, "message": {"content": [b]}} for r, b in zip(roles, blocks, strict=True)]


FORMATS = (claude, codex, older_codex, gemini, copilot, cursor)


def save(file, rows):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("".join(f"{json.dumps(row)}\n" for row in rows), "utf-8")
    return file
