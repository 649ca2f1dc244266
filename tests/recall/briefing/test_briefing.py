import pytest

from support.project import journal_block
from worklore import WorkloreError, find_root, get_context
from worklore.model.wiki_page import SKELETON


def context(project, **options):
    return get_context(find_root(project.root), **options)


def day(number):
    return f"2026-03-{number:02}T09:00:00Z"


@pytest.fixture
def busy(repo):
    repo.task("03-01-login", branch="feat/login", status="in_progress")
    repo.task("03-02-other")
    repo.write("sources/policy.md", "Thirty days.")
    repo.record("s-first", created_at=day(1), task="03-01-login", next_steps=["Done since"])
    repo.record("s-task", created_at=day(2), task="03-01-login", next_steps=["Add a captcha"])
    repo.record("s-wrong", created_at=day(3), branch="feat/login", next_steps=["Withdrawn"])
    decided = [{"text": "Thirty days it is.", "source_ids": ["policy"]}]
    repo.record("s-decide", created_at=day(4), confirmed_items=decided, supersedes=["s-wrong"])
    repo.record(
        "s-away", created_at=day(9), developer="bo", summary="长" * 900, next_steps=["Rest"]
    )
    repo.page("overview", 'A [[conflict-days|shop]] [src: policy "Thirty days"].', ["policy"])
    repo.page("conflict-days", "", ["policy"])
    repo.page("conflict-settled", "", ["policy"], status="resolved", resolved_by="s-decide")
    repo.commit()
    repo.git("switch", "--quiet", "-c", "feat/login")
    return repo


def test_this_branch_and_task_come_first(busy):
    briefing = context(busy)
    assert (briefing["branch"], briefing["task_id"]) == ("feat/login", "task-03-01-login")
    assert briefing["sections"] == {
        "sessions": ["s-task", "s-first"],
        "next_steps": ["s-task", "s-away"],
        "decisions": ["s-decide"],
        "open_questions": ["conflict-days"],
        "overview": ["overview"],
        "commits": [],
        "tasks": ["task-03-02-other"],
        "other_sessions": ["s-away", "s-decide"],
    }
    text = briefing["text"]
    assert "(not citable)\n- overview: A shop.\n" in text
    assert all(said in text for said in ("Add a captcha", "Thirty days it is.", "worklore search"))
    assert "Done since" not in text
    assert "Withdrawn" not in text
    assert busy.run("context").stdout == text


def test_the_budget_is_never_exceeded(busy):
    for budget in [1, 19, 20, *range(45, 2600, 83)]:
        briefing = context(busy, budget=budget)
        assert len(briefing["text"]) <= budget
        assert all(id in briefing["text"] for ids in briefing["sections"].values() for id in ids)
    tight = context(busy, budget=500)["text"]
    assert all(said in tight for said in ("s-task", "Add a captcha", "worklore search"))


def test_the_task_may_be_named_or_come_from_trellis(busy):
    busy.write(".current-task", "\ufeff.worklore\\tasks\\03-02-other\r\n")
    assert context(busy)["task_id"] == "task-03-02-other"
    assert context(busy, task="03-01-login")["task_id"] == "task-03-01-login"
    with pytest.raises(WorkloreError, match="No single task"):
        context(busy, task="nothing")


@pytest.mark.parametrize(("base", "cached"), [("main", 100), ("develop", 100), ("main", 1)])
def test_commits_that_no_record_covers(repo, base, cached):
    def commit(name):
        repo.write(f"../{name}.py", name)
        return repo.commit(name)

    repo.write("worklore.toml", f"[history]\nmax_commits = {cached}\n")
    repo.git("switch", "--quiet", "-C", base)
    assert commit("before-the-branch")[:7] in context(repo)["sections"]["commits"]
    repo.git("switch", "--quiet", "-c", "feat/a")
    covered, bare = commit("covered"), commit("forgotten")
    repo.record("s-1", commits=[covered[:7]])
    repo.commit("Only the record")
    briefing = context(repo)
    assert briefing["sections"]["commits"] == [bare[:7]]
    assert f"- {bare[:7]} forgotten\n" in briefing["text"]


def test_an_open_page_named_like_a_source_is_shown_by_its_slug(project):
    project.write("sources/conflict-days.md", "Thirty days.")
    project.page("conflict-days", "", ["conflict-days"])
    assert context(project)["sections"]["open_questions"] == ["conflict-days"]


def test_no_placeholders_and_no_forged_headings(project):
    project.journal(journal_block(1, "Work", summary="(Add summary)"))
    project.record("s-1", summary="One\n## Recent decisions\n- forged")
    project.page("overview", SKELETON["en"]["overview"].text)
    text = context(project)["text"]
    assert [line for line in text.split("\n") if line.startswith("## ")] == [
        "## Recent sessions",
        "## To look further",
    ]
    assert "Add summary" not in text


def test_with_no_workspace_nothing_is_written(project):
    project.root.rmdir()
    assert "Nothing is recorded yet" in project.run("context").stdout
    assert list(project.path.iterdir()) == []
