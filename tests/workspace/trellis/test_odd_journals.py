import pytest

from support.project import journal_block

SECOND = journal_block(2, "Second")


def read(project, *blocks):
    project.journal(*blocks)
    return project.read().sessions


@pytest.mark.parametrize(
    "heading",
    [
        "##\u00a0Session 2: Second",
        "## Session\u30002: Second",
        "## Session 2\u00a0: Second",
        "## Session\u200b 2: Second",
        "\ufeff## Session 2: Second",
        "  ## Session 2: Second",
        "##Session 2: Second",
        "## Session 2. Second",
        "## Session 2 | Second",
        "## 会话 2、Second",
        "## **Session 2: Second**",
        "## **Session 2**: Second",
    ],
)
def test_a_heading_typed_another_way_reads_like_the_clean_one(project, heading):
    first = journal_block(1, "First")
    clean = [(each.id, each.title) for each in read(project, first, SECOND)]
    odd = read(project, first, SECOND.replace("## Session 2: Second", heading))
    assert [(each.id, each.title) for each in odd] == clean


@pytest.mark.parametrize(
    ("old", "new", "first_id"),
    [
        (": Second\n\n", ":\u3000Second\n\n", "s-20260302-8e0e8ff34fb0"),
        ("### Summary", "###\u00a0Summary", "s-20260302-b9318d9ce3b0"),
        ("`main`", "`main` (merged into `release`)", "s-20260302-8d5fa4354fb0"),
    ],
)
def test_a_block_read_better_keeps_the_id_that_it_always_had(project, old, new, first_id):
    (session,) = read(project, SECOND.replace(old, new))
    assert (session.title, session.summary, session.branch) == ("Second", "Did the work.", "main")
    assert session.id == first_id


@pytest.mark.parametrize(
    ("written", "branch"),
    [
        ("feat/a (merged into main)", "feat/a"),
        ("`feat/a` → `main`", "feat/a"),
        ("功能/登录（已合并）", "功能/登录"),
        ("fix(api)/a", "fix(api)/a"),
        ("-", None),
    ],
)
def test_a_branch_is_its_name_alone(project, written, branch):
    assert read(project, SECOND.replace("`main`", written))[0].branch == branch


def test_a_status_may_be_a_sentence(project):
    status = "[IN PROGRESS] " + "The hinges are still to be done. " * 4 + "Soon."
    assert read(project, SECOND.replace("[OK] **Completed**", status))[0].status == status
