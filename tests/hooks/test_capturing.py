import json
import shutil

import pytest

from support.hook_events import ClaudeSession, captured, send
from support.project import Project
from support.sites import Pages

pytestmark = pytest.mark.skipif(not shutil.which("sh"), reason="the commands are a POSIX shell's")

KEY = "ghp_" + "a1B2" * 9


@pytest.fixture
def agent(repo):
    repo.write("worklore.toml", "")
    repo.commit()
    return ClaudeSession(repo)


def untracked(repo):
    return repo.git("ls-files", "--others", "--exclude-standard").split()


def test_one_record_lies_beside_the_work_and_is_rewritten_each_turn(repo, agent, tmp_path):
    repo.task("03-01-retry")
    repo.write(".runtime/sessions/claude_one.json", '{"current_task": "tasks/03-01-retry"}')
    repo.write("../.gitignore", ".env\n")
    repo.commit()
    agent.prompt("PRIVATE-PROMPT fix the retries")
    agent.stop("Nothing is changed yet.")
    assert captured(repo) == []
    for path in ("net/retry.py", ".env", "../outside.py"):
        agent.edit(path)
    failure = {"tool_input": {"command": "TOKEN=x pytest -q net"}, "error": "PRIVATE-OUT\n1 failed"}
    agent.event("PostToolUseFailure", tool_name="Bash", **failure)
    words = (
        f"I capped the delay in {repo.path}/net/retry.py, with {KEY} from {tmp_path}/outside.py."
    )
    agent.stop(f"Done. {words}\n\n```\nPRIVATE-OUT\n```")
    [first] = captured(repo)
    assert first.title.startswith("Capped the delay in net/retry.py")
    assert (first.paths, first.tests) == (["net/retry.py"], ["pytest -q net: 1 failed"])
    assert (first.branch, first.task, first.captured) == ("main", "03-01-retry", {"from": "hook"})

    agent.shell("echo x > net/jitter.py")
    agent.tool("Bash", {"stdout": "== 3 passed in 0.1s =="}, command="pytest -q net")
    agent.stop("Added jitter too.")
    [second] = captured(repo)
    assert (second.id, second.paths) == (first.id, ["net/retry.py", "net/jitter.py"])
    assert second.summary.endswith("Added jitter too.")
    assert second.tests == ["pytest -q net: 3 passed"]
    [path] = [path for path in untracked(repo) if first.id in path]
    text = (repo.path / path).read_text("utf-8")
    kept = text + "".join(f.read_text("utf-8") for f in repo.path.glob(".git/worklore/*/*"))
    assert not [secret for secret in ("PRIVATE", KEY, "outside.py", "TOKEN") if secret in kept]
    assert str(tmp_path) not in text


def test_it_is_committed_alone_once_the_work_is_and_further_work_makes_another(repo, agent):
    agent.edit("a.py")
    agent.shell("git add a.py && git commit -qm 'Cap the retry delay'")
    repo.write("../staged.txt", "The user's.")
    repo.git("add", "staged.txt")
    agent.stop()
    [first] = captured(repo)
    assert first.title == "Cap the retry delay"
    assert [commit.hash for commit in first.commits] == [repo.git("rev-parse", "HEAD~")]
    assert repo.git("show", "--name-only", "--format=").endswith(f"{first.id}.md")
    agent.edit("b.py")
    agent.stop("Added the jitter.")
    assert [(each.paths, each.summary) for each in captured(repo)] == [
        (["a.py"], "Capped the retry delay."),
        (["b.py"], "Added the jitter."),
    ]


@pytest.mark.slow
def test_work_that_a_person_commits_is_followed_by_its_record_but_stashed_work_is_not(repo, agent):
    repo.write("../a.py", "")
    repo.commit()
    agent.edit("a.py")
    agent.stop()
    repo.git("stash")
    ClaudeSession(repo, "two").event("SessionStart")
    assert len(untracked(repo)) == 1
    repo.git("stash", "pop")
    repo.git("commit", "-am", "By hand")
    ClaudeSession(repo, "three").event("SessionStart")
    [record] = captured(repo)
    assert (untracked(repo), [each.subject for each in record.commits]) == ([], ["By hand"])


def test_a_persons_other_change_to_the_same_file_is_not_the_sessions_commit(repo, agent):
    agent.edit("a.py")
    agent.stop()
    repo.write("../a.py", "Something else.")
    repo.git("add", "a.py")
    repo.git("commit", "-m", "By hand")
    ClaudeSession(repo, "two").event("SessionStart")
    assert [record.commits for record in captured(repo)] == [[]]


def test_the_user_is_told_to_push_again_and_the_model_that_head_moved(repo, agent, tmp_path):
    repo.git("init", "--bare", str(tmp_path / "forge"))
    repo.git("remote", "add", "origin", str(tmp_path / "forge"))
    agent.edit("a.py")
    agent.shell("git add a.py && git commit -m 'Cap the retry delay'")
    assert agent.stop() == ""
    assert agent.prompt("thanks") == ""
    assert f"aim at {repo.git('rev-parse', 'HEAD~')[:7]}, not HEAD" in agent.prompt("Amend it")
    assert agent.prompt("Amend it") == ""
    agent.edit("b.py")
    agent.shell("git add b.py && git commit -m 'Add jitter' && git push origin main")
    assert "Push again" in agent.stop()
    assert "not HEAD" in agent.tool("Bash", command="git status")


def git_hook(repo, name, script):
    repo.write(f"../.git/hooks/{name}", f"#!/bin/sh\n{script}\n").chmod(0o755)


OTHERS_COMMIT = "git -c core.hooksPath=/dev/null commit -q --allow-empty -m Other"


def test_another_process_that_commits_meanwhile_is_not_reported_as_worklore(repo, agent):
    agent.edit("a.py")
    agent.shell("git add a.py && git commit -m 'Cap the retry delay'")
    work = repo.git("rev-parse", "HEAD")[:7]
    git_hook(repo, "pre-commit", f"env -u GIT_INDEX_FILE {OTHERS_COMMIT}; exit 1")
    agent.stop()
    assert repo.git("log", "-1", "--format=%s") == "Other"
    assert "Worklore has committed" not in agent.prompt("Amend it")

    git_hook(repo, "pre-commit", "")
    git_hook(repo, "post-commit", OTHERS_COMMIT)
    agent.event("SessionEnd")
    news = agent.prompt("Amend it")
    assert f"record as {repo.git('rev-parse', 'HEAD~')[:7]}," in news
    assert f"aim at {work}," in news


def test_a_session_whose_start_commits_an_earlier_ones_record_is_told(repo, agent):
    agent.edit("a.py")
    agent.stop()
    repo.git("add", "a.py")
    repo.git("commit", "-m", "By hand")
    work, later = repo.git("rev-parse", "HEAD")[:7], ClaudeSession(repo, "two")
    later.event("SessionStart")
    assert f"aim at {work}, not HEAD" in later.prompt("Undo my last commit")


def test_work_amended_into_a_records_commit_does_not_take_its_subject(repo, agent):
    agent.edit("a.py")
    agent.shell("git add a.py && git commit -m 'Cap the retry delay'")
    agent.stop()
    agent.edit("a.py")
    agent.shell("git commit -a --amend --no-edit")
    agent.stop("Added jitter to the retry delay in a.py.")
    assert captured(repo)[1].title == "Added jitter to the retry delay in a.py"


def test_capture_goes_on_after_the_agent_runs_git_clean(repo, agent):
    agent.edit("a.py")
    agent.stop()
    agent.shell("git clean -fd")
    agent.edit("b.py")
    agent.stop("Added the jitter.")
    assert [record.paths for record in captured(repo)] == [["b.py"]]


@pytest.mark.slow
def test_session_auto_commit_can_forbid_the_commit(repo, agent):
    repo.write("config.yaml", "session_auto_commit: false\n")
    agent.edit("a.py")
    agent.shell("git add -A && git commit -m 'Cap the retry delay'")
    agent.stop()
    assert [path.rpartition("/")[2] for path in untracked(repo)] == [f"{captured(repo)[0].id}.md"]


def test_a_commit_that_takes_the_record_along_is_no_further_work(repo, agent):
    agent.edit("a.py")
    agent.stop()
    before = captured(repo)
    agent.shell("git add -A && git commit -m 'Cap the retry delay'")
    agent.stop("Committed.")
    assert (captured(repo), repo.git("status", "--porcelain")) == (before, "")
    assert repo.json("show", "HEAD")["sessions"] == [before[0].id]
    assert "Cap the retry delay" not in repo.run("context").stdout
    url = repo.json("show", "HEAD")["url"]
    repo.write("worklore.toml", "[publish]\nhistory = true\n")
    assert f"/sessions/{before[0].id}/" in Pages(repo)[url].links
    agent.edit("b.py")
    agent.stop("Added the jitter.")
    assert captured(repo)[1].summary == "Added the jitter."


@pytest.mark.slow
def test_a_deleted_record_stays_deleted_and_an_edited_one_is_left_alone(repo, agent):
    other = ClaudeSession(repo, "two")
    for each, path in ((agent, "a.py"), (other, "b.py")):
        each.edit(path)
        each.stop()
    deleted, edited = (repo.path / session.path for session in repo.read().sessions)
    deleted.unlink()
    edited.write_text(text := edited.read_text() + "\nA person's note.\n")
    for each, path in ((agent, "c.py"), (other, "d.py")):
        each.edit(path)
        each.stop()
    assert [record.paths for record in captured(repo)] == [["b.py"], ["d.py"]]
    assert edited.read_text() == text


@pytest.mark.parametrize("how", ["variable", "command", "tool"])
def test_a_written_record_takes_its_place(repo, agent, how):
    agent.edit("a.py")
    agent.stop()
    env = {"CLAUDE_CODE_SESSION_ID": "one"} if how == "variable" else {}
    repo.run("record", "--title", "Written", env=env)
    if how == "command":
        agent.tool("Bash", command="python3 ./.trellis/scripts/add_session.py --title Written")
    elif how == "tool":
        agent.tool("mcp__worklore__record_session", title="Written")
    assert captured(repo) == []
    agent.shell("git add a.py && git commit -m 'Cap the retry delay'")
    agent.stop()
    assert [session.title for session in repo.read().sessions] == ["Written"]


def test_parallel_sessions_and_a_killed_one_each_get_their_own_work(repo, agent):
    killed = ClaudeSession(repo, "killed")
    agent.edit("a.py")
    killed.edit("b.py")
    repo.write("../by_hand.py", "")
    agent.tool("Bash", command="python b.py")
    ClaudeSession(repo, agent_id="sub").edit("c.py")
    agent.stop()
    assert "Change b.py" in ClaudeSession(repo, "next").event("SessionStart")
    found = {record.platform_session: record.paths for record in captured(repo)}
    assert found == {"one": ["a.py", "c.py"], "killed": ["b.py"]}


@pytest.mark.slow
def test_a_commit_of_everything_does_not_claim_a_running_sessions_files(repo, agent):
    other = ClaudeSession(repo, "two")
    other.edit("theirs.py")
    agent.edit("mine.py")
    agent.shell("git add -A && git commit -m 'Cap the delay'")
    other.stop()
    agent.stop()
    paths = {record.platform_session: record.paths for record in captured(repo)}
    assert paths == {"one": ["mine.py"], "two": ["theirs.py"]}


def test_a_file_that_a_script_names_and_changes_is_work(repo, agent):
    repo.write("../input.txt", "")
    agent.prompt("Go on")
    agent.shell("cat input.txt; dd if=input.txt of=made.txt; echo x > tmp.txt; rm tmp.txt")
    agent.stop()
    assert [record.paths for record in captured(repo)] == [["made.txt"]]


@pytest.mark.parametrize(
    ("command", "paths"),
    [
        ("rm -r web", ["web"]),
        ("mv a.py web", ["a.py", "web/a.py"]),
        ("sed -i.bak s/x/y/ web/*.js", ["web/b.js", "web/c.js"]),
    ],
)
def test_a_command_on_a_folder_or_a_pattern_is_work(repo, agent, monkeypatch, command, paths):
    for path in ("a.py", "web/b.js", "web/c.js"):
        repo.write(f"../{path}", "x")
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2026-03-02T09:00:00Z")
    repo.commit()
    agent.prompt("Go on")
    agent.shell(command)
    agent.stop()
    assert [record.paths for record in captured(repo)] == [paths]


@pytest.mark.slow
def test_work_is_recorded_in_its_worktree_unless_that_is_merged_at_once(repo, agent):
    for name in ("kept", "merged"):
        repo.git("worktree", "add", "-q", "-b", name, f".claude/worktrees/{name}")
        agent.edit(f".claude/worktrees/{name}/{name}.py")
    agent.shell("cd .claude/worktrees/merged && git add -A && git commit -m 'Add the merged part'")
    agent.shell("git merge -q merged && git worktree remove .claude/worktrees/merged")
    agent.stop()
    kept = Project(repo.path / ".claude/worktrees/kept")
    assert [(each.branch, each.paths) for each in captured(kept)] == [("kept", ["kept.py"])]
    assert [(each.branch, each.paths) for each in captured(repo)] == [("main", ["merged.py"])]


def test_each_worktrees_record_has_the_words_of_its_own_turns(repo, agent):
    repo.git("worktree", "add", "-q", "-b", "side", "../side")
    agent.edit("a.py")
    agent.stop()
    agent.edit("../side/b.py")
    agent.stop("Added the jitter.")
    records = captured(repo) + captured(Project(repo.path.with_name("side")))
    assert [each.summary for each in records] == ["Capped the retry delay.", "Added the jitter."]


def test_a_session_in_a_copy_of_the_repository_commits_nothing_in_the_original(repo, agent):
    agent.edit("a.py")
    agent.stop()
    copy = Project(shutil.copytree(repo.path, repo.path.with_name("copy")))
    for each in (repo, copy):
        each.git("add", "a.py")
        each.git("commit", "-m", "By hand")
    ClaudeSession(copy, "two").event("SessionStart")
    assert repo.git("log", "-1", "--format=%s") == "By hand"


@pytest.mark.parametrize("root", ["docs/notes", "."])
def test_paths_in_closing_words_are_from_the_top_wherever_the_workspace_is(repo, root):
    shutil.rmtree(repo.root)
    project = Project(repo.path, root)
    file = Project(repo.path, "docs").write("a.md", "The plan.")
    edit = {"tool_name": "Edit", "tool_input": {"file_path": str(file)}}
    words = f"Moved {repo.path.parent}/other/plan.md to {repo.path}/docs/a.md."
    for name, fields in (("PostToolUse", edit), ("Stop", {"last_assistant_message": words})):
        event = {"session_id": "one", "hook_event_name": name, **fields}
        send(repo.path, event, "claude", "--root", root)
    assert [record.summary for record in captured(project)] == ["Moved [path] to docs/a.md."]


def test_a_name_with_a_wide_space_or_a_separate_accent_is_listed_once(repo, agent):
    agent.edit("e\u0301.py")
    agent.shell("git add -A && git commit -m 'Cap the retry delay'")
    agent.edit("第一章\u3000总则.md")
    agent.stop()
    assert [record.paths for record in captured(repo)] == [["\xe9.py", "第一章\u3000总则.md"]]


def test_without_git_the_record_is_still_written(project):
    agent = ClaudeSession(project)
    agent.prompt("Implement the following plan:\n\n# Plan: Cap webhook retries\n\nPRIVATE")
    agent.edit("a.py")
    agent.stop()
    assert [record.title for record in captured(project)] == ["Cap webhook retries"]


@pytest.mark.slow
def test_cursor_is_captured_once_though_it_also_runs_claudes_hooks(repo):
    for name in ("cursor", "claude"):
        repo.run("connect", name)
    common = {"conversation_id": "c", "cursor_version": "2", "workspace_roots": [str(repo.path)]}
    output = json.dumps({"exitCode": 0, "stdout": "Tests:\n4 passed, 4 total"})
    events = [
        ("afterFileEdit", {"file_path": str(repo.write("../a.py", ""))}),
        (
            "postToolUse",
            {"tool_name": "Shell", "tool_input": {"command": "npm test"}, "tool_output": output},
        ),
        (
            "afterAgentResponse",
            {"text": "Capped the retry delay.", "user_email": "a@example.invalid"},
        ),
        ("stop", {}),
    ]
    for name, fields in events:
        send(repo.path, {**common, "hook_event_name": name, **fields}, "cursor")
    [record] = captured(repo)
    assert (record.platform, record.summary) == ("cursor", "Capped the retry delay.")
    assert (record.paths, record.tests) == (["a.py"], ["npm test: 4 passed"])
    start = {**common, "hook_event_name": "sessionStart"}
    assert record.id in send(repo.path, start, "cursor")["additional_context"]
    assert send(repo.path, start, "claude") == {}
