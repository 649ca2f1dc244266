"""The scripts here are made-up stand-ins with the same entry points as Trellis's."""

import json
import os
import subprocess
import sys
import sysconfig

import pytest
import yaml

from support.project import Project, journal_block
from worklore.connect.trellis.skips import with_skips, without_skips
from worklore.diagnostics import WorkloreError

PATHS = [".trellis/scripts/add_session.py", ".trellis/scripts/get_context.py"]
URL = "https://git.example/acme/worklore.git@v1"
GET_CONTEXT = """import sys
if "--fail" in sys.argv:
    sys.exit(3)
print('{"developer": "ana"}' if {"-j", "--json"} & set(sys.argv) else "TRELLIS")
"""
CONFIGS = [
    None,
    "",
    "# Mine\nmax_journal_lines: 50  # short\n",
    "\ufeff# 注释\r\na: 1",
    "update:\n",
    "update:\n    other: 1\nb: 2\n",
    "update:\n  skip:\n  - mine  # why\n\n# After\nb: 2\n",
    f"update:\n  other: 1\n  skip:\n    # - example\n    - '{PATHS[0]}'",
    "update:  # by hand\n  skip:  # these\n    - mine\n",
    "update:\r\n  skip: []\r\nb: 2\r\n",
    "update:\n  skip: [mine, 'a b']",
    "update: {}\n",
    "update: {skip: [mine]}\n",
    "other:\n  update:\n    skip:\n      - mine\n",
]


@pytest.fixture
def trellis(tmp_path, monkeypatch):
    monkeypatch.setenv("WORKLORE_BRIEFING_SECONDS", "600")
    project = Project(tmp_path / "project", ".trellis")
    project.write("scripts/add_session.py", "print('old writer')\r\n").chmod(0o755)
    project.write("scripts/get_context.py", GET_CONTEXT)
    project.write("config.yaml", "# Mine\nsession_commit_message: notes\n")
    project.write(".developer", "name=ana\n")
    project.git("init")
    project.commit()
    return project


def snapshot(project):
    files = (file for file in project.root.rglob("*") if file.is_file())
    return {file: (file.read_bytes(), file.stat().st_mode) for file in files}


def script(project, name, *arguments, installed=True, stdin="", cwd=None):
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    return subprocess.run(
        [
            sys.executable,
            *([] if installed else ["-S"]),
            project.root / "scripts" / name,
            *arguments,
        ],
        cwd=cwd or project.path,
        env={**os.environ, "PATH": path if installed else "", "PYTHONPATH": ""},
        input=stdin,
        capture_output=True,
        encoding="utf-8",
    )


@pytest.mark.parametrize("text", CONFIGS)
def test_the_config_gains_the_skips_and_gets_every_byte_back(text):
    before = yaml.safe_load(text or "") or {}
    update = before.get("update") or {}

    edited = with_skips(text, PATHS, "config.yaml")

    after = yaml.safe_load(edited)
    assert sorted(after["update"].pop("skip")) == sorted({*PATHS, *update.pop("skip", [])})
    assert after == {**before, "update": update}
    assert {"update:", "skip:"} <= {line.strip() for line in edited.splitlines()}
    assert all(comment in edited for comment in (text or "").split() if comment.isalpha())
    assert with_skips(edited, PATHS, "config.yaml") == edited
    assert without_skips(edited) == text


@pytest.mark.parametrize("text", [None, "a: 1\n", "update:\n  skip: []\n"])
def test_entries_added_since_are_kept(text):
    edited = with_skips(text, PATHS, "config.yaml") + "    - mine\n"
    assert yaml.safe_load(without_skips(edited))["update"] == {"skip": ["mine"]}
    assert "worklore" not in without_skips(edited)


@pytest.mark.parametrize("text", ["update:\n  skip: [a,\n    b]\n", "\nupdate: never\n"])
def test_a_list_that_cannot_be_rewritten_is_named(text):
    with pytest.raises(WorkloreError, match=r"config\.yaml:2: "):
        with_skips(text, PATHS, "config.yaml")


def test_old_mac_line_ends_are_refused():
    with pytest.raises(WorkloreError, match="CR alone"):
        with_skips("a: 1\rupdate:\r", PATHS, "config.yaml")


def test_connecting_is_repeatable_and_removable(trellis):
    before = snapshot(trellis)
    trellis.run("connect", "trellis", "--install-from", URL)
    connected = snapshot(trellis)
    assert script(trellis, "add_session_trellis.py").stdout == "old writer\n"
    assert "connected already" in trellis.run("connect", "trellis").stdout
    assert snapshot(trellis) == connected
    trellis.run("connect", "trellis", "--remove")
    assert snapshot(trellis) == before
    assert "not connected" in trellis.run("connect", "trellis", "--remove").stdout


def test_the_writer_records_with_the_active_task(trellis):
    trellis.task("03-01-login", package="api")
    answer = "def get_current_task():\n    return '.trellis/tasks/03-01-login'\n"
    trellis.write("scripts/common/paths.py", answer)
    trellis.run("connect", "trellis")
    submodule = trellis.write("../docs/.git", "").parent

    done = script(trellis, "add_session.py", "--title=登录", "--stdin", stdin="笔记", cwd=submodule)

    (session,) = trellis.read().sessions
    assert (done.returncode, session.title, session.body.text) == (0, "登录", "笔记")
    assert (session.record.task, session.record.package) == ("03-01-login", "api")
    assert trellis.git("show", "--name-only", "--format=%s") == f"notes\n\n{session.path}"
    assert script(trellis, "add_session.py").returncode == 2


def test_a_teammate_without_worklore(trellis):
    trellis.run("connect", "trellis", "--install-from", URL)
    writer = script(trellis, "add_session.py", "--title", "T", installed=False)
    assert writer.returncode == 1
    assert f'uv tool install "git+{URL}"' in writer.stderr
    context = script(trellis, "get_context.py", installed=False)
    assert (context.returncode, context.stdout, context.stderr) == (0, "TRELLIS\n", "")


def test_only_the_default_text_ends_with_the_briefing(trellis):
    trellis.record("s-1", title="修复登录")
    trellis.run("connect", "trellis")
    briefing = trellis.run("context").stdout
    assert "修复登录" in briefing
    assert script(trellis, "get_context.py").stdout == f"TRELLIS\n\n{briefing}"
    assert json.loads(script(trellis, "get_context.py", "-j").stdout) == {"developer": "ana"}
    assert script(trellis, "get_context.py", "--mode=phase").stdout == "TRELLIS\n"
    assert script(trellis, "get_context.py", "--fail").returncode == 3


def test_a_script_that_trellis_replaced_is_never_overwritten_by_an_older_one(trellis):
    trellis.run("connect", "trellis")
    writer = trellis.write("scripts/add_session.py", "newer")
    assert "Kept" in trellis.run("connect", "trellis", "--remove").stdout
    trellis.run("connect", "trellis")
    trellis.run("connect", "trellis", "--remove")
    assert writer.read_text() == "newer"


def test_refusals_change_nothing(trellis):
    trellis.run("connect", "trellis")
    (trellis.root / "scripts/get_context_trellis.py").unlink()
    before = snapshot(trellis)
    assert "from git" in trellis.run("connect", "trellis", "--remove", status=1).stderr
    with_token = ("--install-from", "https://me:hunter22@git.example/a/b.git")
    assert "hunter22" not in trellis.run("connect", "trellis", *with_token, status=1).stderr
    assert snapshot(trellis) == before


def test_no_trellis(project):
    assert "trellis init" in project.run("connect", "trellis", status=1).stderr
    assert list(project.root.iterdir()) == []


def test_check_says_when_an_update_of_trellis_has_disconnected_it(trellis):
    def messages():
        return [each.message for each in trellis.check() if each.code == "trellis-disconnected"]

    trellis.run("connect", "trellis")
    trellis.run("connect", "claude")
    assert messages() == []
    trellis.write("config.yaml", "# As Trellis ships it\n")
    trellis.write("scripts/add_session.py", "print('newer writer')\n")
    trellis.write("../.claude/settings.json", "{}")
    remedies = sorted(message.rpartition("`worklore ")[2] for message in messages())
    assert remedies == ["connect claude`.", "connect trellis`.", "connect trellis`."]
    trellis.run("connect", "trellis")
    trellis.run("connect", "claude")
    assert messages() == []


def test_a_briefing_that_is_late_gives_way_to_a_short_one(trellis, monkeypatch):
    trellis.journal(journal_block(1, "In a journal", date="2026-03-01"))
    trellis.record("s-1", title="Recorded", next_steps=["Oil the hinges"])
    said = trellis.run("context", env={"WORKLORE_ANSWER_BY": "0"}).stdout
    assert said.index("Recorded") < said.index("Oil the hinges") < said.index("In a journal")
    assert "The rest is being indexed" in said
    assert (trellis.root / ".cache/recall.sqlite").stat().st_size

    trellis.run("connect", "trellis")
    monkeypatch.setenv("WORKLORE_BRIEFING_SECONDS", "-1")
    assert script(trellis, "get_context.py").stdout.startswith("TRELLIS\n\n# Worklore briefing\n")


def test_the_first_forwarders_task_gives_way_to_the_users_own(trellis):
    trellis.task("03-01-b")
    flags = ("--task", ".trellis/tasks/03-01-a", "--title", "T", "--task", "03-01-b")
    trellis.run("record", *flags, env={"WORKLORE_ROOT": str(trellis.root)})
    assert trellis.read().sessions[0].record.task == "03-01-b"
