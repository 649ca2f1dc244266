"""Each agent's real CLI, connected by `worklore connect`, against a scripted model."""

import json
import os

import pytest

from support.agent_clis import Claude, Codex, Copilot, Gemini

pytestmark = pytest.mark.slow

LESSON = "Refund exports must read 500 rows at a time"
FILE_LESSON = "Never round the ledger total twice"
PROMPT = "Make the refund exports read fewer rows, PRIVATE-WISH"
CLOSING = "Lowered the export page size to 200 rows, since 500 timed out."


def start(kind, repo, tmp_path):
    if not kind.program():
        is_required = os.environ.get("CI") and kind in (Claude, Codex)
        (pytest.fail if is_required else pytest.skip)(f"`{kind.name}` is not on PATH")
    repo.write("../ledger.py", "PAGE = 500\n")
    repo.write(
        "../test_ledger.py", "import unittest\nclass T(unittest.TestCase):\n def test(s): 0\n"
    )
    repo.write("../.gitignore", "__pycache__\nsettings.local.json\n")
    for id, text, paths in (("s-rows", LESSON, []), ("s-round", FILE_LESSON, ["ledger.py"])):
        decision = {"text": text, "source_ids": [id]}
        repo.record(id, title=text, confirmed_items=[decision], paths=paths)
    repo.run("connect", kind.name)
    repo.commit()
    return kind(repo.path, tmp_path / "home")


def captured(repo):
    return [session.record for session in repo.read().sessions if session.is_captured]


def work(cli):
    return [cli.read("ledger.py"), cli.edit("ledger.py", "PAGE = 500", "PAGE = 200")]


@pytest.mark.parametrize("kind", [Claude, Codex, Gemini, Copilot])
def test_a_prompt_an_edit_and_a_commit_leave_one_record(kind, repo, tmp_path):
    cli = start(kind, repo, tmp_path)
    if kind is Copilot:
        repo.run("connect", "claude")  # It runs those hooks too.
        repo.commit()
    steps = [
        *work(cli),
        cli.shell("python -m unittest"),
        cli.shell("git commit -am 'Shrink pages'"),
    ]

    first, after_reading, *_, last = cli.run(PROMPT, *steps, CLOSING)

    assert first.count("# Worklore briefing") == 1
    # Claude Code and Codex offer MCP tools only on request.
    assert kind in (Claude, Codex) or "wiki_list_pages" in last
    # Beyond what the briefing says of each.
    assert first.count(LESSON) > first.count(FILE_LESSON)
    assert after_reading.count(FILE_LESSON) > first.count(FILE_LESSON)
    assert last.count(FILE_LESSON) == after_reading.count(FILE_LESSON)
    [record] = captured(repo)
    assert (record.title, record.summary, record.branch) == ("Shrink pages", CLOSING, "main")
    assert (record.paths, record.tests) == (["ledger.py"], ["python -m unittest: passed"])
    assert [commit.hash for commit in record.commits] == [repo.git("rev-parse", "HEAD~")]
    assert repo.git("status", "--porcelain") == ""
    assert "PRIVATE-WISH" not in repo.git("show")
    assert all(
        check["ok"] for check in repo.json("doctor", status=None) if "hook" in check["check"]
    )

    # The agent's own transcript gives the same record, in a clone that has none.
    repo.git("reset", "--quiet", "--hard", "HEAD~")
    home = {"HOME": str(cli.home), "CLAUDE_CONFIG_DIR": ""}
    assert repo.json("import", env=home)["records"] == []
    repo.run("import", "--again", env=home)
    [imported] = captured(repo)
    same = {"title", "summary", "commits", "paths", "tests", "platform", "platform_session"}
    assert imported.model_dump(include=same) == record.model_dump(include=same)


def test_claudes_sub_agent_is_briefed_and_its_work_is_its_parents(repo, tmp_path):
    cli = start(Claude, repo, tmp_path)
    asked = {"description": "Edit", "prompt": "Do the edit", "run_in_background": False}

    requests = cli.run("Go on", ("Agent", asked), *work(cli), "Edited it.", CLOSING)

    assert "Go on" not in requests[1]
    assert "# Worklore briefing" in requests[1]
    [record] = captured(repo)
    assert (record.paths, record.summary) == (["ledger.py"], CLOSING)


def test_claude_resumed_and_forked_gives_each_piece_of_work_once(repo, tmp_path):
    cli = start(Claude, repo, tmp_path)
    cli.run("Go on", *work(cli), CLOSING)
    cli.run("Go on", cli.shell("echo a > a.txt"), "Added the alpha list.", flags=["--continue"])
    fork = ["--continue", "--fork-session"]
    cli.run("Go on", cli.shell("echo b > b.txt"), "Added the beta list.", flags=fork)

    expected = [["ledger.py", "a.txt"], ["b.txt"]]
    assert [record.paths for record in captured(repo)] == expected
    repo.git("clean", "-fq", ".worklore")
    repo.run("import", "--again", "--from", cli.home / ".claude/projects")
    assert [record.paths for record in captured(repo)] == expected


def test_claude_reads_memory_unasked_and_as_text_but_must_ask_to_write(repo, tmp_path):
    cli = start(Claude, repo, tmp_path)
    search = "mcp__worklore__search_memory", {"query": "refund exports"}

    *_, last = cli.run("Go on", search, ("mcp__worklore__record_session", {"title": "T"}), "Done.")

    blocks = (b for m in json.loads(last)["messages"] for b in m["content"] if isinstance(b, dict))
    found, refused = (block for block in blocks if block["type"] == "tool_result")
    assert LESSON in str(found["content"])
    assert '"citable"' not in str(found["content"])
    assert refused["is_error"]


def test_the_record_that_claude_writes_takes_the_captured_ones_place(repo, tmp_path):
    cli = start(Claude, repo, tmp_path)
    cli.run("Go on", *work(cli), cli.shell("git commit -qam 'Shrink pages'"), CLOSING)
    tool = "mcp__worklore__record_session"
    flags = ["--continue", "--allowedTools", tool]
    cli.run("Record it", (tool, {"title": "Why pages are small"}), "Recorded.", flags=flags)

    [record] = captured(repo)
    assert [each.title for each in repo.read().superseded_by[record.id]] == ["Why pages are small"]
