import json
import os
import re
import tomllib

import pytest

from worklore import WorkloreError, find_root
from worklore.connect.agents import AGENTS
from worklore.connect.agents.install import connect, disconnect, files_of

CLAUDE = AGENTS["claude"]
SETTINGS, SERVERS, SKILL, *_, NOTES = files_of(CLAUDE)
OLD_HOOK = {"type": "command", "command": "uv run worklore context --hook --budget 900 || exit 0"}


def files(project):
    found = (path for path in project.path.rglob("*") if ".git" not in path.parts)
    return {path: path.is_file() and path.read_bytes() for path in found}


def settings_of(project, path=SETTINGS):
    return json.loads((project.path / path).read_bytes())


@pytest.mark.parametrize("name", AGENTS)
def test_connecting_is_repeatable_and_removable(project, name):
    before, count = files(project), len(files_of(AGENTS[name]))
    said = project.run("connect", name).stdout
    assert said.count("Created") == count
    assert "Never captured: your prompts" in said
    root, connected = find_root(project.root), files(project)
    assert {action for _, action in connect(root, AGENTS[name])} == {"unchanged"}
    assert files(project) == connected
    disconnect(root, AGENTS[name])
    assert files(project) == before


def test_removing_one_agent_keeps_what_another_shares(project):
    root, before = find_root(project.root), files(project)
    connect(root, AGENTS["copilot"])
    alone = files(project)
    for name in ("claude", "codex"):
        connect(root, AGENTS[name])
    for name in ("claude", "codex"):
        disconnect(root, AGENTS[name])
    assert files(project) == alone
    project.run("connect", "copilot", "--remove")
    assert files(project) == before


def test_codex_keeps_its_other_settings(project):
    theirs = '# Ours\nmodel = "x"\n\n[mcp_servers.other]\ncommand = "other"\n'
    file = project.write("../.codex/config.toml", theirs)
    root = find_root(project.root)
    connect(root, AGENTS["codex"])
    servers = tomllib.loads(file.read_text())["mcp_servers"]
    assert servers == {
        "other": {"command": "other"},
        "worklore": {"command": "worklore", "args": ["mcp"]},
    }
    disconnect(root, AGENTS["codex"])
    assert file.read_text() == theirs


def test_the_first_releases_hook_is_replaced_and_its_launcher_kept(project):
    project.write(
        f"../{SETTINGS}", json.dumps({"hooks": {"SessionStart": [{"hooks": [OLD_HOOK]}]}})
    )
    connect(find_root(project.root), CLAUDE)
    hooks = settings_of(project)["hooks"]
    commands = {event: [h["command"] for g in hooks[event] for h in g["hooks"]] for event in hooks}
    assert commands["SessionStart"] == ["uv run worklore hook claude --budget 900 ; exit 0"]
    assert commands["Stop"] == ["uv run worklore hook claude ; exit 0"]


def write_start_hook(project, command):
    hooks = {"SessionStart": [{"hooks": [{"type": "command", "command": command}]}]}
    project.write(f"../{SETTINGS}", json.dumps({"hooks": hooks}))


def test_quoted_options_and_the_workspace_of_an_earlier_hook_are_kept(project):
    launcher = 'cd "$CLAUDE_PROJECT_DIR" && worklore'
    options = "--root 'team notes' --task \"a; b\""
    write_start_hook(project, f"{launcher} context --hook {options} 2>&1 || true")
    connect(find_root(project.root), CLAUDE)
    hooks = settings_of(project)["hooks"]
    assert [hooks[event][0]["hooks"][0]["command"] for event in ("SessionStart", "Stop")] == [
        f"{launcher} hook claude {options} ; exit 0",
        f"{launcher} hook claude --root 'team notes' ; exit 0",
    ]


@pytest.mark.parametrize("change", [connect, disconnect])
@pytest.mark.parametrize("script", ["{} && ./setup.sh", "bash -c '{}'", "if true; then {}; fi"])
def test_a_script_around_the_hook_is_neither_lost_nor_copied_in_part(project, script, change):
    write_start_hook(project, script.format("worklore context --hook"))
    before = files(project)
    with pytest.raises(WorkloreError, match="does more than run Worklore"):
        change(find_root(project.root), CLAUDE)
    assert files(project) == before


def test_the_first_releases_hook_still_briefs_and_captures_nothing(repo, tmp_path):
    repo.record("s-1")
    for event in ("", "[]", json.dumps({"cwd": 5}), json.dumps({"cwd": str(repo.path)})):
        assert "s-1" in repo.run("context", "--hook", stdin=event).stdout
    assert repo.run("context", "--hook", stdin=json.dumps({"cwd": str(tmp_path)})).stdout == ""
    assert repo.run("context", "--hook", env={"WORKLORE_HOOKS": "0"}).stdout == ""
    assert "no briefing" in repo.run("context", "--hook", "--task", "unknown").stderr
    assert not (repo.path / ".git/worklore").exists()


@pytest.mark.parametrize("agents", ["# Ours\n", "# Ours", "\ufeff# 我们\r\n\r\nText\r\n\r\n"])
def test_existing_settings_are_kept_and_given_back(project, agents):
    theirs = {"matcher": "startup", "hooks": [{"type": "command", "command": "echo 你好"}]}
    settings = {"model": "x", "hooks": {"SessionStart": [theirs], "Notification": []}}
    text = json.dumps(settings, indent="\t", ensure_ascii=False) + "\n"
    project.write(f"../{SETTINGS}", "\ufeff" + text.replace("\n", "\r\n"))
    project.write(f"../{SERVERS}", json.dumps({"mcpServers": {"other": {}}}, indent=4) + "\n")
    project.write(f"../{NOTES}", agents)
    before, root = files(project), find_root(project.root)
    connect(root, CLAUDE)
    groups = json.loads((project.path / SETTINGS).read_bytes())["hooks"]["SessionStart"]
    assert (groups[0], len(groups)) == (theirs, 2)
    assert (project.path / NOTES).read_bytes().startswith(agents.encode())
    disconnect(root, CLAUDE)
    assert files(project) == before


@pytest.mark.parametrize(
    ("path", "text", "said"),
    [
        (SERVERS, '{\n"a": 1,\n}', r"\.mcp\.json:\d"),
        (SETTINGS, '{"hooks": []}', "`hooks` should be an object"),
        (NOTES, "x\n<!-- worklore:start -->\nOurs", "AGENTS.md:2"),
    ],
)
def test_one_bad_file_changes_nothing(project, path, text, said):
    project.write(f"../{path}", text)
    before = files(project)
    with pytest.raises(WorkloreError, match=said):
        connect(find_root(project.root), CLAUDE)
    assert files(project) == before


def test_a_comment_in_geminis_settings_is_named_as_such(project):
    project.write("../.gemini/settings.json", '{\n  // Ours\n  "theme": "dark"\n}\n')
    said = project.run("connect", "gemini", status=1).stderr
    assert ".gemini/settings.json:2: This is not valid JSON" in said
    assert "Remove the comment." in said


def test_edits_to_the_skill_and_the_server_are_kept(project):
    root = find_root(project.root)
    connect(root, CLAUDE)
    skill = project.write(f"../{SKILL}", (project.path / SKILL).read_text("utf-8") + "Our rule.")
    servers = project.write(f"../{SERVERS}", '{"mcpServers": {"worklore": {"command": "uv"}}}')
    connect(root, CLAUDE)
    assert {path for path, action in disconnect(root, CLAUDE) if action == "kept"} == {
        SKILL,
        SERVERS,
    }
    assert skill.read_text("utf-8").endswith("Our rule.")
    assert '"uv"' in servers.read_text()


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege there")
def test_a_linked_agents_file_stays_a_link(project):
    target = project.write("../CLAUDE.md", "Ours\n")
    (project.path / NOTES).symlink_to("CLAUDE.md")
    connect(find_root(project.root), CLAUDE)
    assert (project.path / NOTES).is_symlink()
    assert "worklore context" in target.read_text("utf-8")


def test_the_texts_name_only_real_commands_and_flags(project):
    connect(find_root(project.root), CLAUDE)
    text = "".join((project.path / path).read_text("utf-8") for path in (SKILL, NOTES))
    commands = set(re.findall(r"`worklore ((?:wiki |connect )?\w+)", text))
    helps = "".join(project.run(*command.split(), "--help").stdout for command in commands)
    assert set(re.findall(r"--[a-z][a-z-]+", text)) <= set(re.findall(r"--[a-z-]+", helps))
