import sys

import pytest

from support.recording import install_hook, record, stored, work_in_progress, work_state


def committed_files(repo):
    return repo.git("show", "--name-only", "--format=").split("\n")


@pytest.mark.parametrize("hook", ["pre-commit", "commit-msg"])
@pytest.mark.parametrize("staging", ["git add -u", "git add -A"])
def test_what_a_hook_stages_is_not_committed_and_not_left_staged(repo, hook, staging):
    before = work_in_progress(repo)
    install_hook(repo, staging, hook)
    recorded = record(repo, commit=True)
    assert (committed_files(repo), work_state(repo)) == ([recorded.path], before)


@pytest.mark.parametrize("restaging", ['git add "$f"', ":"])
def test_a_record_that_a_hook_fixes_is_committed_as_fixed(repo, restaging):
    install_hook(repo, f'f=$(git diff --cached --name-only); echo Fixed >> "$f"; {restaging}')
    recorded = record(repo, commit=True)
    assert repo.git("show", f"HEAD:{recorded.path}").endswith("Fixed")
    assert repo.git("status", "--porcelain") == ""


def test_a_record_that_a_hook_ruins_is_put_back(repo):
    install_hook(repo, 'f=$(git diff --cached --name-only); echo Ruined > "$f"; git add "$f"')
    recorded = record(repo, commit=True, title="Whole")
    assert "left the record unreadable" in recorded.warnings[0]
    assert (stored(repo, recorded).title, repo.git("status", "--porcelain")) == ("Whole", "")


def test_every_hook_runs_once_and_in_order_from_where_the_settings_say(repo):
    names = ["pre-commit", "prepare-commit-msg", "commit-msg", "post-commit"]
    repo.git("config", "core.hooksPath", "my hooks")
    for name in names:
        edit = f'echo "{name}" >> "$1"' if "msg" in name else ""
        install_hook(repo, f"echo {name} >> ran\n{edit}", name, "my hooks")
    record(repo, commit=True)
    assert (repo.path / "ran").read_text().split() == names
    assert repo.git("log", "-1", "--format=%B").split("\n")[1:] == names[1:3]


def test_a_hook_that_refuses_in_silence_is_named(project):
    project.git("init")
    install_hook(project, "exit 1", "commit-msg")
    assert record(project, commit=True).warnings[0].endswith("commit-msg failed.")


def test_an_abandoned_squash_merge_does_not_stop_the_commit(repo):
    repo.git("switch", "-c", "other")
    (repo.path / "file").write_text("x")
    repo.commit()
    repo.git("switch", "main")
    repo.git("merge", "--squash", "other")
    repo.git("restore", "--staged", "--worktree", ".")
    (repo.path / "later").write_text("x")
    repo.git("add", "later")
    recorded = record(repo, commit=True)
    assert (recorded.warnings, committed_files(repo)) == ([], [recorded.path])


def test_a_hook_that_records_every_commit_does_not_record_the_records_own(project):
    project.git("init")
    recording = f'"{sys.executable}" -m worklore record --title "A commit" --commit HEAD'
    install_hook(project, recording, "post-commit")

    project.run("record", "--title", "By hand")

    assert len(list(project.root.glob("workspace/*/sessions/*.md"))) == 1
    assert project.git("log", "--format=%s").startswith("chore: record session")
