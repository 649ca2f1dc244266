import json

import pytest

from support.project import journal_block
from worklore import Filters, find_root, list_sessions


def ids(project, **filters):
    return [each["id"] for each in list_sessions(find_root(project.root), Filters(**filters))]


def test_list_is_newest_first_with_numbers_per_developer(project):
    project.task("03-01-login")
    commits = [{"hash": "0123456", "subject": "Add it"}]
    project.record("s-1", created_at="2026-03-01T09:00:00Z", summary="(Add summary)")
    project.record("s-2", created_at="2026-03-02T09:00:00Z", developer="林")
    project.record("s-3", created_at="2026-03-03T09:00:00Z", task="03-01-login", commits=commits)
    listed = project.json("list")
    assert [(each["id"], each["number"]) for each in listed] == [("s-3", 2), ("s-2", 1), ("s-1", 1)]
    assert listed[2]["summary"] is None
    assert listed[0] == {
        "id": "s-3",
        "number": 2,
        "developer": "ana",
        "title": "Session s-3",
        "date": "2026-03-03",
        "status": None,
        "summary": None,
        "branch": None,
        "commits": [{**commits[0], "landed_as": None, "landed_by": None}],
        "task": "03-01-login",
        "task_id": "task-03-01-login",
        "superseded_by": [],
        "path": ".worklore/workspace/ana/sessions/s-3.md",
        "url": "sessions/s-3/",
    }


def test_limit_zero_lists_all(project):
    for number in range(22):
        project.record(f"s-{number}")
    assert len(project.json("list")) == 20
    assert "--limit 0" in project.run("list").stderr
    assert len(project.json("list", "--limit", 0)) == 22


def test_migrating_changes_only_the_path(repo):
    repo.task("03-01-login", title="Log in")
    repo.journal(journal_block(1, "Log in"), journal_block(2, "Other", summary="(Add summary)"))
    before = repo.json("list")
    repo.run("migrate")
    after = repo.json("list")
    assert [each["task"] for each in before] == [None, "03-01-login"]
    assert all("/sessions/" in each["path"] for each in after)
    assert [each | {"path": ""} for each in after] == [each | {"path": ""} for each in before]


@pytest.mark.parametrize(
    ("filters", "matches"),
    [
        ({"developer": "ANA"}, True),
        ({"developer": "an"}, False),
        ({"task": "03-01-login"}, True),
        ({"task": "task-03-01-login"}, True),
        ({"task": "login"}, True),
        ({"task": ".worklore/tasks/03-01-login/"}, True),
        ({"task": "03-01"}, False),
        ({"branch": "feat/a"}, True),
        ({"branch": "feat"}, False),
        ({"commit": "ABCD"}, True),
        ({"commit": "abcdef1234567890"}, True),
        ({"commit": "bcde"}, False),
        ({"issue": "12"}, True),
        ({"issue": "#12"}, True),
        ({"issue": "1"}, False),
        ({"path": "src/a_b/c.py"}, True),
        ({"path": "src\\a_b\\"}, True),
        ({"path": "./src"}, True),
        ({"path": "src/a"}, False),
        ({"path": "src/a%b"}, False),
        ({"since": "2026-03-02", "until": "2026-03-02"}, True),
        ({"since": "2026-03-03"}, False),
        ({"branch": "feat/a", "issue": "13"}, False),
    ],
)
def test_filters(project, monkeypatch, filters, matches):
    monkeypatch.chdir(project.path)
    project.task("03-01-login", id="login")
    project.record("s-other", developer="bo", created_at="2026-01-01")
    fields = {"task": "03-01-login", "branch": "feat/a", "commits": ["abcdef1"], "issues": ["#12"]}
    project.record("s-1", created_at="2026-03-02T23:30:00-08:00", paths=["src/a_b/c.py"], **fields)
    assert ids(project, **filters) == ["s-1"] * matches


def test_task_filter_finds_a_task_whose_folder_is_elsewhere(project):
    project.record("s-1", task="03-09-elsewhere")
    assert ids(project, task="03-09-elsewhere") == ids(project, task="task-03-09-elsewhere") != []


def test_path_as_typed_from_a_subfolder(project, monkeypatch):
    project.record("s-top", paths=["a.py"])
    project.record("s-below", paths=["src/a.py"])
    project.write("../src/a.py", "")
    monkeypatch.chdir(project.path / "src")
    assert ids(project, path="a.py") == ids(project, path="src/a.py") == ["s-below"]
    assert ids(project, path=str(project.path / "src")) == ["s-below"]
    assert ids(project, path="../a.py") == ["s-top"]


def test_a_fetch_reveals_what_a_journal_session_touched(repo, tmp_path):
    clone = tmp_path / "clone"
    repo.git("clone", "--quiet", ".", str(clone))
    (clone / "退款.py").write_text("x")
    repo.git("-C", str(clone), "add", ".")
    repo.git("-C", str(clone), "commit", "-m", "Refund")
    repo.journal(journal_block(1, "Refunds", commit=repo.git("-C", str(clone), "rev-parse", "@")))
    assert repo.json("list", "--path", "退款.py") == []
    repo.git("fetch", "--quiet", str(clone))
    assert [each["title"] for each in repo.json("list", "--path", "退款.py")] == ["Refunds"]


def test_a_bad_date_is_wrong_usage(project):
    assert "YYYY-MM-DD" in project.run("list", "--since", "yesterday", status=2).stderr


@pytest.mark.parametrize("command", [["list"], ["search", "session"], ["context"]])
def test_commands_go_on_past_errors_and_say_so(project, command):
    project.record("s-good")
    assert not project.run(*command).stderr
    project.write("workspace/ana/sessions/s-bad.md", "---\n{")
    for _ in ("refreshing", "warm"):
        done = project.run(*command, "--json")
        assert "s-good" in json.dumps(json.loads(done.stdout))
        assert "1 error" in done.stderr
