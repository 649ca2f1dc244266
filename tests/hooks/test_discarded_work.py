import shutil
import time

import pytest

from support.hook_events import ClaudeSession, captured
from support.project import Project

pytestmark = pytest.mark.skipif(not shutil.which("sh"), reason="the commands are a POSIX shell's")

COMMIT = "git commit -am 'Cap the retry delay'"


@pytest.fixture
def agent(repo, monkeypatch):
    """Has edited a.py. git counts in seconds, so the commit before must not be of this one."""
    repo.write("worklore.toml", "")
    repo.write("../a.py", "")
    with monkeypatch.context() as patch:
        patch.setenv("GIT_COMMITTER_DATE", "2026-03-02T09:00:00Z")
        repo.commit()
    agent = ClaudeSession(repo)
    agent.edit("a.py")
    return agent


def subjects(record):
    return [commit.subject for commit in record.commits]


@pytest.mark.parametrize(
    "undo",
    [
        "git restore a.py",
        "git stash && git stash drop",
        ": > a.py",
        f"{COMMIT} && git reset --hard HEAD~",
        f"git switch -c try && {COMMIT} && git switch main && git branch -D try",
    ],
)
def test_the_record_goes_when_all_the_work_does(repo, agent, undo):
    agent.stop()
    agent.shell(undo)
    agent.stop("Undone.")
    assert (captured(repo), repo.git("status", "--porcelain")) == ([], "")


def test_work_that_a_person_discards_does_not_come_back_with_the_next_edit(repo, agent):
    agent.stop()
    repo.git("checkout", ".")
    agent.event("SessionStart", source="resume")
    assert captured(repo) == []
    agent.edit("a.py")
    agent.stop("Added the jitter.")
    assert [record.summary for record in captured(repo)] == ["Added the jitter."]


def test_a_discarded_turn_leaves_the_record_with_its_words_and_tests(repo, agent):
    agent.edit("scratch/made.py")
    agent.tool("Bash", {"stdout": "3 passed"}, command="pytest -q")
    agent.stop()
    [first] = captured(repo)
    agent.shell("git checkout -- a.py && rm -r scratch")
    agent.edit("b.py")
    agent.stop("Added jitter to the webhook sender.")
    [record] = captured(repo)
    assert (record.id, record.paths, record.tests) == (first.id, ["b.py"], [])
    assert "Capped" not in record.title + record.summary


@pytest.mark.slow
@pytest.mark.parametrize(
    ("commands", "expected"),
    [
        (["git reset --soft HEAD~"], []),
        (["git reset --soft HEAD~", "git commit -m 'Add jitter'"], ["Add jitter"]),
        (["git commit --amend -m 'Add jitter'"], ["Add jitter"]),
        (["git switch main"], ["Cap the retry delay"]),
        (["git rebase --no-ff --ignore-date --signoff main"], ["Cap the retry delay"]),
    ],
)
def test_a_commit_is_listed_while_a_branch_has_its_work(repo, agent, commands, expected):
    for command in ("git switch -c try", COMMIT, *commands):
        agent.shell(command)
    agent.stop()
    assert [(each.paths, subjects(each)) for each in captured(repo)] == [(["a.py"], expected)]


def test_a_squashed_commit_is_not_discarded(repo, agent):
    agent.shell(f"git switch -c try && {COMMIT} && git switch main && git merge --squash try")
    repo.git("commit", "-m", "Retries (#7)")
    agent.shell("git branch -D try")
    agent.stop()
    assert [subjects(each) for each in captured(repo)] == [["Cap the retry delay"]]


def test_a_commit_squashed_into_a_branch_that_is_not_checked_out_is_kept(repo, agent, monkeypatch):
    agent.shell(f"git switch -c try && {COMMIT} && git switch main")
    agent.stop()
    monkeypatch.setenv("GIT_COMMITTER_DATE", f"{int(time.time()) + 60} +0000")
    squash = repo.git("commit-tree", "-p", "main", "-m", "Retries (#7)", "try^{tree}")
    repo.git("update-ref", "refs/remotes/origin/main", squash)
    repo.git("branch", "-D", "try")
    agent.event("SessionStart", source="resume")
    assert [subjects(each) for each in captured(repo)] == [["Cap the retry delay"]]


def test_work_in_an_older_stash_or_a_nested_repository_is_not_discarded(repo, agent):
    Project(repo.path / "lib").git("init", "--quiet")
    agent.edit("lib/c.py")
    agent.shell("git stash")
    repo.write("worklore.toml", "# The user's.")
    repo.git("stash")
    agent.stop()
    assert [record.paths for record in captured(repo)] == [["a.py", "lib/c.py"]]


def test_a_reverted_commit_is_not_the_title(repo, agent):
    repo.write("config.yaml", "session_auto_commit: false\n")
    agent.shell(COMMIT)
    agent.shell("git revert --no-edit HEAD")
    agent.stop()
    assert [record.title for record in captured(repo)] == ['Revert "Cap the retry delay"']
    agent.edit("a.py")
    agent.shell("git commit -am 'Add jitter'")
    agent.stop()
    assert [record.title for record in captured(repo)] == ["Add jitter"]
