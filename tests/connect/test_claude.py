import json
import os
import re
import shutil
import subprocess
import sysconfig

import pytest

from support.project import Project
from worklore import WorkloreError, find_root
from worklore.connect.claude import AGENTS, SERVERS, SETTINGS, SKILL, connect, disconnect

needs_shell = pytest.mark.skipif(not shutil.which("sh"), reason="hooks run in a POSIX shell")


def files(project):
    found = (path for path in project.path.rglob("*") if ".git" not in path.parts)
    return {path: path.is_file() and path.read_bytes() for path in found}


def run_hook(project, event, path=None):
    settings = json.loads((project.path / SETTINGS).read_text("utf-8"))
    [hook] = settings["hooks"]["SessionStart"][-1]["hooks"]
    path = path or f"{sysconfig.get_path('scripts')}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run(
        [shutil.which("sh"), "-c", hook["command"]],
        input=event if isinstance(event, str) else json.dumps(event),
        cwd=project.path,
        env={**os.environ, "PATH": path},
        capture_output=True,
        encoding="utf-8",
        check=True,
    ).stdout


def test_connecting_is_repeatable_and_removable(project):
    before = files(project)
    assert project.run("connect", "claude").stdout.count("Created") == 4
    server = json.loads((project.path / SERVERS).read_text())["mcpServers"]["worklore"]
    assert (server["command"], server["args"]) == ("worklore", ["mcp"])
    assert project.run("connect", "claude").stdout.count("Unchanged") == 4
    project.run("connect", "claude", "--remove")
    assert files(project) == before


@pytest.mark.parametrize("agents", ["# Ours\n", "# Ours", "\ufeff# 我们\r\n\r\nText\r\n\r\n"])
def test_existing_settings_are_kept_and_given_back(project, agents):
    theirs = {"matcher": "startup", "hooks": [{"type": "command", "command": "echo 你好"}]}
    settings = {"model": "x", "hooks": {"SessionStart": [theirs], "Stop": []}}
    text = json.dumps(settings, indent="\t", ensure_ascii=False) + "\n"
    project.write(f"../{SETTINGS}", "\ufeff" + text.replace("\n", "\r\n"))
    project.write(f"../{SERVERS}", json.dumps({"mcpServers": {"other": {}}}, indent=4) + "\n")
    project.write(f"../{AGENTS}", agents)
    before, root = files(project), find_root(project.root)
    connect(root)
    groups = json.loads((project.path / SETTINGS).read_bytes())["hooks"]["SessionStart"]
    assert (groups[0], len(groups)) == (theirs, 2)
    assert (project.path / AGENTS).read_bytes().startswith(agents.encode())
    disconnect(root)
    assert files(project) == before


@pytest.mark.parametrize(
    ("path", "text", "said"),
    [
        (SERVERS, '{\n"a": 1,\n}', r"\.mcp\.json:\d"),
        (SETTINGS, '{"hooks": []}', "`hooks` should be an object"),
        (AGENTS, "x\n<!-- worklore:start -->\nOurs", "AGENTS.md:2"),
    ],
)
def test_one_bad_file_changes_nothing(project, path, text, said):
    project.write(f"../{path}", text)
    before = files(project)
    with pytest.raises(WorkloreError, match=said):
        connect(find_root(project.root))
    assert files(project) == before


def test_edits_to_the_skill_and_the_server_are_kept(project):
    root = find_root(project.root)
    connect(root)
    skill = project.write(f"../{SKILL}", (project.path / SKILL).read_text("utf-8") + "Our rule.")
    servers = project.write(f"../{SERVERS}", '{"mcpServers": {"worklore": {"command": "uv"}}}')
    connect(root)
    assert {path for path, action in disconnect(root) if action == "kept"} == {SKILL, SERVERS}
    assert skill.read_text("utf-8").endswith("Our rule.")
    assert '"uv"' in servers.read_text()


@needs_shell
def test_a_linked_agents_file_stays_a_link(project):
    target = project.write("../CLAUDE.md", "Ours\n")
    (project.path / AGENTS).symlink_to("CLAUDE.md")
    connect(find_root(project.root))
    assert (project.path / AGENTS).is_symlink()
    assert "worklore context" in target.read_text("utf-8")


@needs_shell
@pytest.mark.parametrize("root_name", [".worklore", "team notes"])
def test_the_hook_briefs_from_the_worktree_that_the_agent_is_in(repo, tmp_path, root_name):
    project = Project(repo.path, root_name)
    project.record("s-shared")
    connect(find_root(project.root))
    project.commit()
    project.git("worktree", "add", "--quiet", "-b", "side", str(tmp_path / "side"))
    record = Project(tmp_path / "side", root_name).record("s-side", branch="side")
    assert "s-side" not in run_hook(project, {"cwd": str(project.path)})
    assert "s-side" in run_hook(project, {"cwd": str(record.parent)})


@needs_shell
def test_the_hook_never_fails(project, tmp_path):
    project.record("s-1")
    connect(find_root(project.root))
    for event in ("", "[", "[]", {"cwd": 5}, {"cwd": "no/such/folder"}):
        assert "s-1" in run_hook(project, event)
    assert run_hook(project, {"cwd": str(tmp_path)}) == ""
    assert run_hook(project, {}, path=str(tmp_path)) == ""
    assert "no briefing" in project.run("context", "--hook", "--task", "unknown").stderr


def test_the_texts_name_only_real_commands_and_flags(project):
    connect(find_root(project.root))
    text = "".join((project.path / path).read_text("utf-8") for path in (SKILL, AGENTS))
    commands = set(re.findall(r"`worklore ((?:wiki |connect )?\w+)", text))
    helps = "".join(project.run(*command.split(), "--help").stdout for command in commands)
    assert set(re.findall(r"--[a-z][a-z-]+", text)) <= set(re.findall(r"--[a-z-]+", helps))
