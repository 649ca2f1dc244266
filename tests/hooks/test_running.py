import json
import os
import shutil
import subprocess
import sys
import sysconfig

import pytest

from support.hook_events import ClaudeSession, captured, send
from support.project import Project

PROMPT = "Make the refund exports read fewer rows"
SHELLS = [["sh", "-c"], ["pwsh", "-NoProfile", "-Command"]]


@pytest.fixture
def lessons(repo):
    repo.write("../ledger.py", "")
    rules = {
        "s-rows": "Refund exports must read 500 rows at a time",
        "s-round": "Never round twice",
    }
    for id, text in rules.items():
        paths = ["ledger.py"] * (id == "s-round")
        repo.record(
            id, title=text, paths=paths, confirmed_items=[{"text": text, "source_ids": [id]}]
        )
    repo.commit()
    return repo


def test_a_lesson_comes_at_the_prompt_and_at_the_first_read_and_only_once(lessons):
    agent = ClaudeSession(lessons)
    assert agent.prompt("thanks") == agent.prompt("继续") == ""
    assert "s-rows" in agent.prompt(PROMPT)
    assert "s-round" in agent.read("ledger.py")
    assert agent.prompt(PROMPT) == agent.read("ledger.py") == ""
    assert "s-round" in ClaudeSession(lessons, agent_id="sub").tool("Bash", command="cat ledger.py")


def test_each_agent_is_answered_in_its_own_form(lessons):
    codex = send(lessons.path, {"hook_event_name": "SessionStart", "session_id": "a"}, "codex")
    assert list(codex) == ["hookSpecificOutput"]
    copilot = {"sessionId": "b", "prompt": PROMPT}
    assert (
        "s-rows"
        in send(lessons.path, copilot, "copilot", "userPromptSubmitted")["additionalContext"]
    )
    # Copilot, running Claude Code's hooks since it has none of its own.
    borrowed = {"hook_event_name": "SessionStart", "session_id": "c", "timestamp": "2026"}
    assert list(send(lessons.path, borrowed)) == ["additionalContext"]
    cursor = {"conversation_id": "d", "hook_event_name": "beforeSubmitPrompt", "prompt": PROMPT}
    assert send(lessons.path, cursor, "cursor") == {"continue": True}
    cursor |= {"hook_event_name": "postToolUse", "tool_name": "Grep"}
    assert "s-rows" in send(lessons.path, cursor, "cursor")["additional_context"]


def test_a_chinese_briefing_fits_in_what_codex_shows(repo):
    for number in range(12):
        repo.record(
            f"s-{number}", summary="退款导出" * 70, branch="main", next_steps=["核对账单" * 50] * 5
        )
    briefing = ClaudeSession(repo).event("SessionStart")
    assert 5_000 < len(briefing.encode()) < 10_000


@pytest.mark.slow
@pytest.mark.parametrize("is_old_hook", [False, True])
def test_a_large_cold_workspace_is_indexed_in_the_background(repo, is_old_hook):
    for number in range(400):
        repo.record(f"s-{number}")
    if is_old_hook:
        assert "being indexed" in repo.run("context", "--hook").stdout
    else:
        assert "being indexed" in ClaudeSession(repo).event("SessionStart")
    repo.run("list")
    assert "To look further" in ClaudeSession(repo).event("SubagentStart")


@pytest.mark.parametrize(
    ("settings", "captures", "recalls"),
    [
        ("[capture]\nenabled = false", False, True),
        ("recall.hooks = false", True, False),
        ('[capture]\nenabled = "no"', False, False),
    ],
)
@pytest.mark.slow
def test_settings_turn_each_job_off(lessons, settings, captures, recalls):
    lessons.write("worklore.toml", settings)
    agent = ClaudeSession(lessons)
    agent.edit("a.py")
    agent.stop()
    assert (bool(captured(lessons)), bool(agent.event("SessionStart"))) == (captures, recalls)


def test_the_variable_turns_both_off(lessons):
    edit = {"tool_name": "Edit", "tool_input": {"file_path": "ledger.py"}}
    for name in ("SessionStart", "PostToolUse", "Stop"):
        event = {"session_id": "a", "hook_event_name": name, **edit}
        assert send(lessons.path, event, env={"WORKLORE_HOOKS": "0"}) == {}
    assert captured(lessons) == []


def test_bad_input_is_answered_with_silence(lessons, tmp_path):
    odd = {"hook_event_name": "PostToolUse", "session_id": "../../x", "tool_name": "Edit"}
    for payload in (b"", b"[", b"[]", b"\xff", odd, odd | {"tool_input": {"file_path": "a\0"}}):
        assert send(lessons.path, payload) == {}
    assert send(lessons.path, {"hook_event_name": "SessionStart"}, "no-such-agent") == {}
    assert send(tmp_path, {"hook_event_name": "SessionStart"}) == {}
    assert not (tmp_path / ".worklore").exists()


@pytest.mark.slow
@pytest.mark.parametrize("words", ["hook claude", "context --hook"])
def test_a_hook_whose_input_never_ends_stops_by_itself(repo, words):
    command = [sys.executable, "-m", "worklore", *words.split()]
    with subprocess.Popen(command, cwd=repo.path, stdin=subprocess.PIPE) as hook:
        assert hook.wait(60) == 0


def test_a_hook_with_nothing_to_do_loads_nothing_heavy(lessons):
    events = {"UserPromptSubmit": {"prompt": "thanks"}, "Stop": {}}
    events["PostToolUse"] = {"tool_name": "Bash", "tool_input": {"command": "ls"}}
    for name, fields in events.items():
        loaded = subprocess.run(
            [sys.executable, "-X", "importtime", "-m", "worklore", "hook", "claude"],
            cwd=lessons.path,
            input=json.dumps({"session_id": "a", "hook_event_name": name, **fields}),
            capture_output=True,
            text=True,
            check=True,
        ).stderr.split()
        assert "worklore.hooks.capturing" in loaded
        assert not {"click", "pydantic", "sqlite3", "subprocess"} & {*loaded}


@pytest.mark.parametrize("shell", SHELLS, ids=lambda shell: shell[0])
@pytest.mark.slow
def test_the_installed_command_follows_the_agent_into_a_worktree(repo, tmp_path, shell):
    if not (program := shutil.which(shell[0])):
        pytest.skip(f"{shell[0]} is not installed")
    project = Project(repo.path, "team notes")
    project.record("s-shared")
    project.run("connect", "claude", "--root", "team notes")
    project.commit()
    project.git("worktree", "add", "--quiet", "-b", "side", str(tmp_path / "side"))
    record = Project(tmp_path / "side", "team notes").record("s-side", branch="side")
    settings = json.loads((repo.path / ".claude/settings.json").read_bytes())

    def briefing(folder, path):
        return subprocess.run(
            [program, *shell[1:], settings["hooks"]["SessionStart"][0]["hooks"][0]["command"]],
            input=json.dumps({"hook_event_name": "SessionStart", "cwd": str(folder)}),
            cwd=repo.path,
            env={**os.environ, "PATH": path, "POWERSHELL_TELEMETRY_OPTOUT": "1"},
            capture_output=True,
            text=True,
            check=True,
        ).stdout

    path = f"{sysconfig.get_path('scripts')}{os.pathsep}{os.environ['PATH']}"
    assert "s-side" in briefing(record.parent, path)
    others = (each for each in path.split(os.pathsep) if not shutil.which("worklore", path=each))
    assert briefing(record.parent, os.pathsep.join(others)) == ""
