"""What a record is given beyond what its caller says."""

import json
import os
import shlex
from datetime import UTC, date, datetime, timedelta

import pytest

from support.project import journal_block
from support.recording import record, stored


def commit_file(repo, path):
    (file := repo.path / path).parent.mkdir(parents=True, exist_ok=True)
    file.write_text("pass")
    repo.git("add", "--", f":(literal){path}")
    repo.git("commit", "-m", f"Add {path}")
    return repo.git("rev-parse", "HEAD")


class TestDecisions:
    def test_one_with_no_source_rests_on_its_own_record(self, project):
        recorded = record(project, confirmed_items=["No deploys", {"text": "Tabs"}])
        items = stored(project, recorded).confirmed_items
        assert [item.source_ids for item in items] == [[recorded.id]] * 2
        assert project.check() == []

    @pytest.mark.parametrize(
        ("flags", "sources"),
        [
            ("-d A -s x -d B -s y -s z -d C", ["x", "yz", ""]),
            ("-d A -d B -s x", ["x", "x"]),
            ("-s x -d A -s y -d B -s z", ["x", "yz"]),
        ],
    )
    def test_sources_go_with_the_decisions_beside_them(self, project, flags, sources):
        for name in "xyz":
            project.write(f"sources/{name}.md", name)
        typed = flags.replace("-s", "--decision-source").replace("-d ", "--decision ")
        id_ = project.json("record", "--title", "T", *typed.split())["id"]
        items = project.read().sources[id_].record.confirmed_items
        assert ["".join(item.source_ids).replace(id_, "") for item in items] == sources


class TestRepeatedFlags:
    def test_texts_are_joined(self, project):
        files = [project.write(f"../{name}.md", name) for name in "ab"]
        notes = (each for file in files for each in ("--content-file", file))
        project.run("record", "--title", "T", "--summary", "A", "--summary", "B", *notes)
        (session,) = project.read().sessions
        assert (session.summary, session.body.text) == ("A\n\nB", "a\n\nb")

    @pytest.mark.parametrize(
        "typed",
        [
            "record --title A --title B",
            "record --title T --task a --task b",
            "list --path a --path=b",
        ],
    )
    def test_a_second_value_is_refused_where_only_one_fits(self, project, typed):
        assert "takes one value" in project.run(*shlex.split(typed), status=2).stderr
        assert project.read().sessions == []


class TestCorrections:
    @pytest.fixture
    def old(self, repo):
        repo.task("03-01-login", package="api")
        fields = {"commits": [commit_file(repo, "a.py")], "paths": ["notes.txt"], "issues": ["#1"]}
        fields |= {"task": "03-01-login", "branch": "fix", "summary": "Why", "tests": ["Passed"]}
        return record(repo, **fields, next_steps=["Wrong"], confirmed_items=["Wrong"], body="Notes")

    def test_it_inherits_what_it_does_not_restate(self, repo, old):
        new = record(repo, title="Better", supersedes=[old.id])
        assert f"keeps 1 decision of `{old.id}`" in new.warnings[0]
        (decision,) = stored(repo, new).confirmed_items
        assert (decision.text, decision.source_ids) == ("Wrong", [new.id])
        own = {"id", "title", "created_at", "supersedes", "confirmed_items"}
        before = stored(repo, old).model_dump(exclude=own, exclude_defaults=True)
        assert stored(repo, new).model_dump(exclude=own, exclude_defaults=True) == before
        assert repo.read().sources[new.id].body.text == "Notes"
        assert [each["id"] for each in repo.json("list", "--path", "a.py")] == [new.id, old.id]

    def test_what_it_restates_wins(self, repo, old):
        other = commit_file(repo, "b.py")
        new = record(repo, supersedes=[old.id], commits=[other], summary="Truth", issues=[])
        session = repo.read().sources[new.id]
        assert (session.commits, session.paths) == ([other], ["notes.txt", "b.py"])
        assert (session.summary, session.body.text, session.issues) == ("Truth", "", [])

    @pytest.mark.parametrize(
        ("flags", "decisions", "steps"),
        [
            (["--decision", "Right"], ["Right"], ["Wrong"]),
            (["--decision", "-"], [], ["Wrong"]),
            (["--next-step", "Right"], ["Wrong"], ["Right"]),
            (["--next-step", "-"], ["Wrong"], []),
        ],
    )
    def test_decisions_and_steps_are_replaced_or_withdrawn(
        self, repo, old, flags, decisions, steps
    ):
        said = repo.json("record", "--title", "T", "--supersedes", old.id, *flags)
        new = repo.read().sources[said["id"]].record
        assert ([each.text for each in new.confirmed_items], new.next_steps) == (decisions, steps)

    def test_it_does_not_bring_back_what_was_overturned(self, repo, old):
        first = record(repo, supersedes=[old.id], confirmed_items=["Right"])
        second = record(repo, supersedes=[old.id])
        assert f"superseded by `{first.id}` already" in second.warnings[0]
        assert (stored(repo, second).confirmed_items, stored(repo, second).next_steps) == ([], [])

    def test_it_warns_when_one_decision_replaces_several(self, project):
        old = record(project, confirmed_items=["A", "B"])
        new = record(project, supersedes=[old.id], confirmed_items=["Not A"])
        assert "replaces all 2 decisions" in new.warnings[0]

    @pytest.mark.parametrize("restated", [{}, {"next_steps": []}, {"developer": "bo"}])
    def test_it_neither_reopens_old_steps_nor_closes_later_ones(self, project, restated):
        first = record(project, next_steps=["Done since"])
        later = record(project, next_steps=["Still open"])
        once = record(project, supersedes=[first.id], **restated)
        record(project, supersedes=[once.id])
        assert [each.id for each in project.read().open_next_steps] == [later.id]
        mended = record(project, supersedes=[later.id], **restated)
        still_open = [] if "next_steps" in restated else [mended.id]
        assert [each.id for each in project.read().open_next_steps] == still_open

    def test_a_journal_block_hands_on_its_task_and_commits(self, project):
        project.task("03-01-login", title="Fix the login")
        project.journal(journal_block(1, "Fix the login"))
        new = stored(project, record(project, supersedes=[project.read().sessions[0].id]))
        assert (new.task, new.commits[0].hash) == ("03-01-login", "a1b2c3d")

    def test_it_publishes_nothing_of_an_excluded_record(self, repo, old):
        repo.write("worklore.toml", f'[publish]\nexclude = ["{old.id}"]\n')
        new = record(repo, supersedes=[old.id])
        assert (stored(repo, new).summary, "inherits nothing" in new.warnings[0]) == (None, True)


def test_a_branch_spelt_like_a_hash_is_resolved_everywhere(repo):
    hash_ = commit_file(repo, "a.py")
    repo.git("branch", "facade")
    said = repo.json("record", "--title", "T", "--commit=facade", f"--commit-subject={hash_}=Mine")
    (commit,) = repo.read().sources[said["id"]].record.commits
    assert (commit.hash, commit.subject) == (hash_, "Mine")
    for name in ("facade", "HEAD~1"):
        assert [each["id"] for each in repo.json("list", "--commit", name)] == [said["id"]]


def test_a_range_stands_for_its_commits(repo):
    a, b, c, _ = (commit_file(repo, f"{name}.py") for name in "abcd")
    said = repo.json("record", "--title", "T", "--commit", f"{a[:8]}..HEAD~1,{c}")
    session = repo.read().sources[said["id"]]
    assert (session.commits, session.paths) == ([b, c], ["b.py", "c.py"])


@pytest.mark.parametrize("typed", ["gone..HEAD", "HEAD~1...HEAD", "HEAD..HEAD~1", "main..side"])
def test_a_range_that_gives_no_commits_of_this_branch_is_refused(repo, typed):
    commit_file(repo, "a.py")
    repo.git("switch", "-c", "side")
    commit_file(repo, "b.py")
    repo.git("switch", "main")
    said = repo.run("record", "--title", "T", "--commit", typed, status=1).stderr
    assert f"Nothing was recorded. `{typed}`" in said
    assert repo.read().sessions == []


@pytest.mark.parametrize("path", ["app/(shop)/home/cart/a.ts", "页面/home/cart/a.ts"])
def test_a_path_in_the_repository_is_never_masked(repo, path):
    recorded = record(repo, commits=[commit_file(repo, path)])
    assert [each["id"] for each in repo.json("list", "--path", path)] == [recorded.id]
    assert "[user]" not in repo.run("show", recorded.id).stdout


def test_two_corrections_that_decide_differently_are_warned_of_until_settled(project):
    old = record(project, confirmed_items=["Keep logs 30 days"])
    first = record(project, supersedes=[old.id], confirmed_items=["Keep logs 7 days"])
    record(project, supersedes=[old.id], confirmed_items=["-"])
    assert list(project.check()) == []

    second = record(project, supersedes=[old.id], confirmed_items=["Keep logs 90 days"])
    retitled = record(project, supersedes=[second.id])
    warned = {each.path for each in project.check() if each.code == "superseded-source"}
    assert warned == {first.path, retitled.path}

    record(project, supersedes=[first.id, retitled.id], confirmed_items=["Keep logs 90 days"])
    assert list(project.check()) == []


def test_a_record_dated_in_the_future_is_warned_of_and_closes_nothing(project):
    ahead = (datetime.now(UTC) + timedelta(hours=8)).isoformat()
    skewed = record(project, created_at=ahead, next_steps=["Old"])
    project.record("s-far", created_at="2999-01-01T00:00:00Z")
    later = record(project, next_steps=["New"])
    assert "in the future" in skewed.warnings[0]
    assert [each.id for each in project.read().open_next_steps] == [later.id]
    assert {(each.code, each.severity) for each in project.check()} == {("future-date", "warning")}

    record(project, supersedes=[skewed.id, "s-far"])
    assert {each.severity for each in project.check()} == {"note"}


class TestTasks:
    def archive(self, repo, name, *, commit=True):
        """Does what Trellis's `task.py archive` does."""
        folder, today = repo.root / "tasks" / name, date.today().isoformat()
        fields = json.loads((folder / "task.json").read_text())
        done = fields | {"status": "completed", "completedAt": today}
        (folder / "task.json").write_text(json.dumps(done))
        os.renames(folder, repo.root / "tasks/archive" / today[:7] / name)
        if commit:
            repo.commit(f"chore(task): archive {name}")

    def point(self, project, key, name):
        pointer = json.dumps({"current_task": f".trellis/tasks/{name}"})
        project.write(f".runtime/sessions/{key}.json", pointer)

    def linked(self, project, recorded):
        link = project.read().task_links.get(recorded.id)
        return link and link.task.place

    def test_two_tasks_with_one_name_are_told_apart_for_good(self, project):
        project.task("archive/2025-03/03-01-x", createdAt="2025-03-01")
        first = record(project, task="03-01-x")
        project.task("03-01-x", createdAt="2026-03-01")
        names = ["tasks/03-01-x", "03-01-x", ".worklore/tasks/archive/2025-03/03-01-x"]
        records = [first, *(record(project, task=name) for name in names)]
        old = "tasks/archive/2025-03/03-01-x"
        assert [self.linked(project, each) for each in records] == [old, *names[:1] * 2, old]
        assert len(project.json("list", "--task", "tasks/03-01-x")) == 2

        self.archive(project, "03-01-x", commit=False)
        assert self.linked(project, records[1]) == f"tasks/archive/{date.today():%Y-%m}/03-01-x"

    @pytest.mark.parametrize("commit", [True, False])
    def test_the_task_just_archived_goes_to_the_next_record_only(self, repo, commit):
        repo.task("03-01-forgotten", status="planning")
        repo.task("03-02-login", status="in_progress")
        repo.commit()
        commit_file(repo, "login.py")
        self.archive(repo, "03-01-forgotten", commit=commit)
        self.archive(repo, "03-02-login", commit=commit)
        tasks = [stored(repo, record(repo, commit=commit)).task for _ in range(2)]
        assert tasks == ["03-02-login", None]

    def test_a_teammates_archive_and_one_of_several_are_not_guessed(self, repo):
        for name in ("03-01-a", "03-01-b", "03-01-c"):
            repo.task(name)
        commit_file(repo, "a.py")
        self.archive(repo, "03-01-a")
        repo.git("commit", "--amend", "--no-edit", "--author", "Bo <bo@example.org>")
        self.archive(repo, "03-01-b")
        self.archive(repo, "03-01-c")
        recorded = record(repo)
        assert stored(repo, recorded).task is None
        assert "just archived (03-01-b, 03-01-c)" in recorded.warnings[0]

    def test_the_active_task_is_that_of_this_agents_session(self, project, monkeypatch):
        for name in ("a", "b"):
            project.task(f"03-01-{name}")
        self.point(project, "claude_1-1", "03-01-a")
        assert stored(project, record(project)).task == "03-01-a"
        self.point(project, "codex_2-2", "03-01-b")
        assert stored(project, record(project)).task is None
        monkeypatch.setenv("CODEX_THREAD_ID", "2-2")
        assert project.json("context")["task_id"] == "task-03-01-b"
