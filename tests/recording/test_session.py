import errno
import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.project import Project, journal_block
from support.recording import install_hook, record, stored, work_in_progress, work_state
from worklore.diagnostics import WorkloreError
from worklore.recording import references

TOKEN = "ghp_" + "a1B2" * 9


def records(project):
    return sorted(project.root.glob("workspace/*/sessions/*"))


def test_it_fills_in_the_id_the_time_and_what_git_knows(repo):
    repo.git("switch", "-c", "fix/登录")
    (repo.path / "登录.py").write_text("pass")
    hash_ = repo.commit("Fix the login")

    recorded = record(repo, commits=[hash_[:8], "HEAD", "0123456"], paths=["notes.txt"])

    found = stored(repo, recorded)
    assert re.fullmatch(rf"s-{found.date.replace('-', '')}-[a-z0-9]{{10}}", found.id)
    assert re.search(r":\d\d\.\d{3}[+-]\d\d:\d\d$", found.created_at)
    assert recorded.path == f".worklore/workspace/ana/sessions/{found.id}.md"
    assert (found.branch, found.paths) == ("fix/登录", ["notes.txt", "登录.py"])
    assert [(c.hash, c.subject) for c in found.commits] == [
        (hash_[:8], "Fix the login"),
        ("0123456", None),
    ]
    assert recorded.warnings == ["git cannot resolve `0123456` here. Kept as given."]


def test_a_shallow_clone_invents_no_paths(repo, tmp_path):
    (repo.path / "old.py").write_text("pass")
    old = repo.commit("Old")
    repo.commit("New")
    repo.git("clone", "--depth=1", repo.path.as_uri(), str(tmp_path / "clone"))
    clone = Project(tmp_path / "clone")

    recorded = record(clone, commits=["HEAD", old], commit=True)

    found = stored(clone, recorded)
    assert ([c.subject for c in found.commits], found.paths) == (["New", None], [])
    assert recorded.committed


def test_records_made_in_a_row_sort_in_that_order(project):
    ids = [record(project, branch="main").id for _ in range(20)]
    assert [session.id for session in project.read().sessions] == ids


def test_unknown_keys_and_notes_are_kept(project):
    recorded = record(project, content={"a": [1, None]}, handler=None, body="\n    code\r\n---\r\n")
    session = project.read().sources[recorded.id]
    assert session.record.model_extra == {"content": {"a": [1, None]}, "handler": None}
    assert session.body.text == "    code\n---"


def test_secrets_are_masked_before_writing(repo):
    repo.commit(f"Use {TOKEN}")
    recorded = record(repo, summary=f"In /home/ana: {TOKEN}", body=TOKEN, commits=["HEAD"])
    text = (repo.path / recorded.path).read_text()
    assert TOKEN not in text
    assert "In /home/ana: [masked-github-token]" in text
    assert "Masked 3 secrets before writing (github-token)" in recorded.warnings[0]


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"title": " "}, "`title` should not be empty"),
        ({"changes": "one"}, "`changes` should be a list"),
        ({"developer": ["ana"]}, "`developer` should be a valid string"),
        ({"created_at": "today"}, "ISO 8601"),
        ({"id": "../x"}, "`id` should match"),
        ({"id": "s-1", "developer": "bo"}, "`s-1` is taken"),
        ({"schema_version": 2}, "Upgrade Worklore"),
        ({"origin": {}}, "only for `worklore migrate`"),
        ({"body": "x" * 20_000_001}, "over the limit of 20 MB"),
        ({"supersedes": ["s-2"]}, "no session here has that id"),
        ({"confirmed_items": [{"text": "Go", "source_ids": ["s-1", "x"]}]}, "No source has the id"),
        ({"confirmed_items": [{"text": "Go", "source_ids": ["glossary"]}]}, "never evidence"),
        ({"confirmed_items": [{"text": "Go", "source_ids": ["../s-1"]}]}, "No source has the id"),
    ],
)
def test_a_bad_record_is_refused(project, fields, said):
    before = [project.record("s-1")]
    with pytest.raises(WorkloreError, match=re.escape(said)):
        record(project, **fields)
    assert records(project) == before


def test_a_decision_may_rest_on_any_kind_of_source(project):
    project.journal(journal_block(1, "Old"))
    project.write("spec/api/errors.md", "# Errors")
    ids = [project.read().sessions[0].id, "spec-api-errors"]
    recorded = record(project, confirmed_items=[{"text": "Go", "source_ids": ids}])
    assert stored(project, recorded).confirmed_items[0].source_ids == ids
    assert project.check() == []


def test_the_workspace_is_not_read_when_a_file_answers(project, monkeypatch):
    project.record("s-1", developer="bo")
    project.task("archive/2026-03/03-01-login")
    project.write("sources/policy.txt", "Thirty days.")
    monkeypatch.delattr(references, "read_workspace")
    decision = {"text": "Go", "source_ids": ["s-1", "policy", "task-03-01-login"]}

    recorded = record(project, confirmed_items=[decision], supersedes=["s-1"], key="k")

    assert project.read().superseded_by["s-1"][0].id == recorded.id
    assert project.check() == []


@pytest.mark.parametrize("folder", ["03-01-login", "archive/2026-03/03-01-login"])
@pytest.mark.parametrize(
    "given", ["03-01-login", "task-03-01-login", "login", ".trellis\\tasks\\03-01-login\\"]
)
def test_a_task_is_stored_as_its_folder_name(project, folder, given):
    project.task(folder, id="login", package="api")
    project.write("config.yaml", "default_package: web\n")
    found = stored(project, record(project, task=given))
    assert (found.task, found.package) == ("03-01-login", "api")


def test_an_unknown_task_is_kept_with_a_warning(project):
    project.write("config.yaml", "default_package: web\n")
    recorded = record(project, task="*")
    assert (stored(project, recorded).task, stored(project, recorded).package) == ("*", "web")
    assert "No single task" in recorded.warnings[0]


def test_a_full_disk_leaves_nothing(project, monkeypatch):
    def full(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space left"):
        record(project)
    assert records(project) == []


class TestRetries:
    def test_concurrent_tries_on_both_sides_of_midnight(self, project):
        times = ["2026-03-02T23:59:59+08:00", "2026-03-03T00:00:01+08:00"] * 6
        with ThreadPoolExecutor(len(times)) as pool:
            tries = list(pool.map(lambda at: record(project, key="k", created_at=at), times))
        assert len({each.id for each in tries}) == len(records(project)) == 1
        assert sum(each.created for each in tries) == 1

    def test_the_cache_is_not_needed(self, project):
        first = record(project, key="k", created_at="2026-03-02T09:00:00Z")
        shutil.rmtree(project.root / ".cache")
        assert record(project, key="k", created_at="2027-03-02T09:00:00Z").id == first.id

    def test_other_keys_and_developers_are_other_sessions(self, project):
        tries = [("k", "ana"), ("K", "ana"), ("k", "bo")]
        assert len({record(project, key=key, developer=name).id for key, name in tries}) == 3

    def test_a_retry_after_the_merge(self, repo):
        repo.git("switch", "-c", "feature")
        first = record(repo, key="k", commit=True)
        repo.git("switch", "main")
        repo.git("merge", "feature")
        assert record(repo, key="k", commit=True)[:3] == (first.id, first.path, True)

    def test_one_key_on_two_branches_does_not_conflict(self, repo):
        for branch in ("a", "b"):
            repo.git("switch", "-c", branch, "main")
            record(repo, key="finish", commit=True)
        repo.git("merge", "--no-edit", "a")
        assert len(records(repo)) == 2


class TestCommitting:
    def test_only_the_record_is_committed(self, repo):
        before = work_in_progress(repo)
        recorded = record(repo, commit=None, developer="[a] 李")
        changed = repo.git("-c", "core.quotepath=false", "show", "--name-only", "--format=")
        assert (recorded.committed, changed) == (True, recorded.path)
        assert work_state(repo) == before

    def test_a_failing_hook_keeps_the_record_and_a_retry_commits_it(self, repo):
        before = work_in_progress(repo)
        hook = install_hook(repo, "echo lint failed >&2; exit 1")
        first = record(repo, commit=True, key="k")
        assert not first.committed
        assert "lint failed" in first.warnings[0]
        assert work_state(repo) == before

        hook.unlink()
        assert record(repo, commit=True, key="k")[:3] == (first.id, first.path, True)
        assert repo.git("ls-tree", "--name-only", "HEAD", first.path) == first.path

    def test_a_hook_can_still_use_patterns(self, repo):
        install_hook(repo, "git diff --cached --name-only -- '*.md' | grep sessions")
        assert record(repo, commit=True).committed

    @pytest.mark.parametrize("how", [["--no-commit", "--no-ff"], ["--squash"]])
    def test_a_merge_in_progress_is_left_alone(self, repo, how):
        repo.git("switch", "-c", "other")
        (repo.path / "file").write_text("x")
        repo.commit()
        repo.git("switch", "main")
        repo.git("merge", *how, "other")
        recorded = record(repo, commit=True)
        assert "merge is in progress" in recorded.warnings[0]
        assert repo.git("status", "--short") == "A  file\n?? .worklore/"

    def test_an_ignored_root_names_the_rule(self, repo):
        (repo.path / ".gitignore").write_text("site/\n.worklore/\n")
        recorded = record(repo, commit=True)
        assert ".gitignore:2:.worklore/" in recorded.warnings[0]
        assert (recorded.committed, len(records(repo))) == (False, 1)

    def test_a_detached_head(self, repo):
        repo.git("switch", "--detach")
        recorded = record(repo, commit=True)
        assert (recorded.committed, stored(repo, recorded).branch) == (True, None)

    def test_a_repository_with_no_commit_yet(self, project):
        project.git("init")
        assert record(project, commit=True).committed

    def test_no_repository(self, project):
        assert "not a git repository" in record(project, commit=True).warnings[0]

    def test_git_is_missing(self, repo, monkeypatch):
        monkeypatch.setenv("PATH", str(repo.path))
        assert "git was not found" in record(repo, commit=True).warnings[0]
        assert len(records(repo)) == 1

    def test_concurrent_records_all_commit(self, repo):
        with ThreadPoolExecutor(8) as pool:
            tries = list(pool.map(lambda _: record(repo, commit=True), range(8)))
        assert [each.warnings for each in tries] == [[]] * 8
        assert (repo.git("rev-list", "--count", "HEAD"), repo.git("status", "-s")) == ("9", "")

    def test_a_held_index_lock_is_waited_for_and_never_removed(self, repo, monkeypatch):
        lock = repo.path / ".git/index.lock"
        lock.touch()
        monkeypatch.setattr("worklore.repo.git.committing._INDEX_LOCK_SECONDS", 0.2)
        assert "index.lock" in record(repo, commit=True).warnings[0]
        assert lock.exists()

        monkeypatch.setattr("worklore.repo.git.committing._INDEX_LOCK_SECONDS", 60)
        with ThreadPoolExecutor() as pool:
            waiting = pool.submit(record, repo, commit=True)
            with pytest.raises(TimeoutError):
                waiting.result(0.5)
            lock.unlink()
            assert waiting.result().committed

    @pytest.mark.parametrize(
        ("config", "subject"),
        [
            ('session_commit_message: "docs: #1 记录" # why', "docs: #1 记录"),
            ("\ufeffsession_commit_message: chore: notes\r\n", "chore: notes"),
            ("session_auto_commit: OFF  # by hand", "Start"),
            ("session_auto_commit:\t'no'", "Start"),
            ("# session_auto_commit: false\nsession_commit_message: Yes", "Yes"),
            ("session_auto_commit: true".encode("utf-16"), "Start"),
        ],
    )
    def test_trellis_settings(self, repo, config, subject):
        repo.write("config.yaml", config)
        record(repo, commit=None)
        assert repo.git("log", "-1", "--format=%s") == subject

    def test_a_bad_setting_is_named(self, repo):
        repo.write("config.yaml", "\nsession_auto_commit: maybe\n")
        recorded = record(repo, commit=None)
        assert recorded.committed
        assert recorded.warnings[0].startswith(".worklore/config.yaml:2: `session_auto_commit`")
