import json
import os
import sysconfig

import pytest

from support.hook_events import ClaudeSession, send
from worklore import find_root
from worklore.connect.agents import AGENTS
from worklore.connect.agents.install import connect
from worklore.connect.doctor import examine


@pytest.fixture(autouse=True)
def _on_path(monkeypatch):
    monkeypatch.setenv("PATH", f"{sysconfig.get_path('scripts')}{os.pathsep}{os.environ['PATH']}")


def wrong(project, folder="."):
    checks = examine(find_root(project.root), (project.path / folder).resolve())
    return {check.check: check.message for check in checks if not check.ok}


def test_it_says_what_is_connected(repo):
    assert "FIX  agents" in repo.run("doctor", status=1).stdout
    for agent in AGENTS.values():
        connect(find_root(repo.root), agent)
    said = {check["check"]: check["message"] for check in repo.json("doctor")}
    assert "Claude Code, Codex, Gemini CLI" in said["agents"]
    assert "approve each hook" in said["codex hooks"]
    assert "subfolder" in wrong(repo, "src")["claude folder"]


def test_files_that_git_ignores_are_named_until_they_are_added(repo):
    repo.write("../.gitignore", ".claude/\n")
    assert "git ignores .claude/settings.json" in repo.run("connect", "claude").stderr
    assert "git ignores .claude/settings.json" in repo.run("doctor").stdout
    repo.git("add", "--force", ".claude")
    assert "git ignores" not in repo.run("doctor").stdout


def test_it_says_when_a_hook_ran_and_why_one_failed(repo):
    connect(find_root(repo.root), AGENTS["claude"])
    agent = ClaudeSession(repo)
    agent.edit("a.py")
    nobody = repo.write(".developer", "no name here")
    agent.stop()
    assert "name=NAME" in wrong(repo)["claude capture"]
    nobody.unlink()
    agent.stop()
    said = {check["check"]: check["message"] for check in repo.json("doctor")}
    assert said["claude Stop hook"].startswith("Ran 20")
    assert said["claude SessionStart hook"] == "Has not run yet."
    assert "Failed 20" in said["claude capture"]


def test_it_says_where_a_hooks_option_is_wrong(repo):
    connect(find_root(repo.root), AGENTS["claude"])
    assert send(repo.path, {"hook_event_name": "SessionStart"}, "claude", "--budget=9k") == {}
    assert wrong(repo)["claude SessionStart hook"].endswith("Correct it in .claude/settings.json.")


def test_it_names_the_command_that_mends_a_connection(repo):
    connect(find_root(repo.root), AGENTS["claude"])
    repo.write("scripts/add_session.py", "# Trellis's own")
    (repo.path / ".mcp.json").unlink()
    assert wrong(repo)["claude"] == "It lacks the MCP server. Run `worklore connect claude`."
    assert "worklore connect trellis" in wrong(repo)["trellis"]
    first_release = {"SessionStart": [{"hooks": [{"command": "worklore context --hook"}]}]}
    repo.write("../.claude/settings.json", json.dumps({"hooks": first_release}))
    assert "captures nothing" in wrong(repo)["claude"]
    repo.write("../.claude/settings.json", "{}")
    assert "trellis update -f" in wrong(repo)["trellis"]
