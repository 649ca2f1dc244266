import json
import shlex
import shutil
import subprocess
import sys
from unittest.mock import ANY

import pytest
from click.testing import CliRunner

from worklore.cli.record import command

RECORD = [sys.executable, "-m", "worklore", "record", "--no-commit", "--title", "Work"]
ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
# Ends the process, with no clean-up, just before its nth change to the disk.
DYING = """
import os, sys
from worklore.cli import main
left = int(sys.argv.pop(1))
def hook(event, arguments):
    global left
    if event in ("os.mkdir", "os.link", "os.rename", "os.remove") or (
        event == "open" and str(arguments[0]).endswith(".tmp")
    ):
        left -= 1
        if left < 0:
            os._exit(9)
sys.addaudithook(hook)
main()
"""


def only_session(project):
    (session,) = project.read().sessions
    return session


def test_every_flag(repo):
    repo.task("03-01-login")
    repo.record("s-1")
    hash_ = repo.commit("Fix")
    flags = f"""--title 登录 --summary '-s' --commit '{hash_[:7]}, 0123456' --change c1 --change c2
        --commit-subject '0123456=a=b' --test t --next-step n --package api --branch b --stdin
        --developer bo --task 03-01-login --status blocked --issue '#415' --keyword k --checkpoint
        --platform p --platform-session ps --supersedes s-1 --decision Go --decision-source s-1"""

    said = repo.json("record", *shlex.split(flags), stdin="\ufeff笔记\r\n", env=ASCII_LOCALE)

    session = repo.read().sources[said["id"]]
    assert (said["path"], said["committed"], session.body.text) == (session.path, True, "笔记")
    assert session.record.model_dump(exclude_defaults=True, exclude={"id", "created_at"}) == {
        "schema_version": 1,
        "developer": "bo",
        "title": "登录",
        "status": "blocked",
        "summary": "-s",
        "changes": ["c1", "c2"],
        "tests": ["t"],
        "next_steps": ["n"],
        "branch": "b",
        "commits": [
            {"hash": hash_[:7], "subject": "Fix", "authored_at": ANY, "patch_id": ANY},
            {"hash": "0123456", "subject": "a=b"},
        ],
        "paths": [
            ".worklore/tasks/03-01-login/task.json",
            ".worklore/workspace/ana/sessions/s-1.md",
        ],
        "task": "03-01-login",
        "package": "api",
        "issues": ["#415"],
        "keywords": ["k"],
        "platform": "p",
        "platform_session": "ps",
        "confirmed_items": [{"text": "Go", "source_ids": ["s-1"]}],
        "supersedes": ["s-1"],
        "checkpoint": True,
    }


def test_it_creates_one_file_and_nothing_else(repo):
    repo.root.rmdir()
    said = repo.json("record", "--title", "Work", "--commit", "-", "--no-commit")
    assert repo.git("status", "--short", "-uall", "--ignored") == f"?? {said['path']}"
    assert only_session(repo).record.commits == []


def test_flags_win_over_json(project):
    fields = {"title": "Old", "summary": "Kept", "body": "Notes", "mine": [1]}
    project.run("record", "--from-json", "-", "--title", "New", stdin=json.dumps(fields))
    session = only_session(project)
    assert (session.title, session.summary, session.body.text) == ("New", "Kept", "Notes")
    assert session.record.model_extra == {"mine": [1]}


def test_a_content_file_wins_over_standard_input(project):
    file = project.write("notes", "\ufeffFrom\r\nthe file")
    project.run("record", "--title", "T", "--content-file", file, "--stdin", stdin="Piped")
    assert only_session(project).body.text == "From\nthe file"


@pytest.mark.parametrize(
    ("flags", "status", "said"),
    [
        ("", 2, "--title"),
        ("--title T --decision-source s-1", 2, "needs a --decision"),
        ("--title T --commit a1b2c3d --commit-subject fffffff=x", 2, "a hash in --commit"),
        ("--from-json - --stdin", 2, "under `body`"),
        ("--from-json -", 1, "<stdin>:2: JSON allows no trailing comma"),
        ("--title T --content-file missing.md", 1, "missing.md"),
        ("--title T --decision Go --decision-source overview", 1, "never evidence"),
    ],
)
def test_bad_input(project, flags, status, said):
    done = project.run("record", *flags.split(), "--json", status=status, stdin='{\n"title": "T",}')
    assert said in done.stderr
    assert (done.stdout, list(project.root.iterdir())) == ("", [])


def test_only_a_checkpoint_starts_a_run(project, monkeypatch):
    monkeypatch.setattr("worklore.maintainer.trigger.start_run", lambda _, why: f"Began: {why}")
    flags = ["--root", str(project.root), "--title", "T", "--no-commit", "--json"]
    assert CliRunner().invoke(command, flags).stderr == ""
    done = CliRunner().invoke(command, [*flags, "--checkpoint"])
    assert (done.stderr, json.loads(done.stdout)["created"]) == ("Began: checkpoint\n", True)


@pytest.mark.unprivileged
def test_a_read_only_folder(project):
    project.root.chmod(0o555)
    assert "permissions" in project.run("record", "--title", "T", status=1).stderr


def test_32_processes_give_32_records(project):
    processes = [
        subprocess.Popen(RECORD, cwd=project.path, stdout=subprocess.DEVNULL) for _ in range(32)
    ]
    assert [process.wait() for process in processes] == [0] * 32
    assert len(project.read().sessions) == 32
    assert project.check() == []


def test_a_kill_at_any_step_leaves_a_whole_record_or_none(project):
    outcomes = []
    while not outcomes or outcomes[-1][0]:
        dying = [sys.executable, "-B", "-c", DYING, str(len(outcomes)), *RECORD[3:]]
        shutil.rmtree(project.root / "workspace", ignore_errors=True)
        status = subprocess.run(dying, cwd=project.path, capture_output=True).returncode
        outcomes.append((status, len(project.read().sessions)))
        assert (status in (0, 9), project.check()) == (True, [])
    assert set(outcomes) == {(9, 0), (9, 1), (0, 1)}


def test_chinese_round_trips_under_an_ascii_locale_whatever_the_arguments(project):
    flags = ["--title", "编码", "--developer", "林", "--keyword", "utf8", "--no-commit"]
    said = project.json("record", *flags, env=ASCII_LOCALE)
    assert said["path"].startswith(".worklore/workspace/林/")
    assert "编码" in project.run("search", "utf8", env=ASCII_LOCALE).stdout


@pytest.mark.skipif(sys.platform == "win32", reason="its arguments are never bytes")
@pytest.mark.parametrize("flag", ["--title", "--summary", "--developer", "--change", "--commit"])
def test_an_argument_that_is_not_utf8_records_nothing(project, flag):
    done = project.run("record", "--title", "T", "--developer", "bo", flag, "caf\udce9", status=1)
    assert "UTF-8" in done.stderr
    assert project.read().sessions == []
