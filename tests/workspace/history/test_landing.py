import pytest

import worklore
from support.history import change, fresh_clone, merge, record, root_of, squash
from support.project import journal_block

COUNT = "def count(lockers):\n    free = [each for each in lockers]\n    return len(free)\n"


def landed(project):
    [session] = worklore.list_sessions(root_of(project))
    return [(commit["landed_as"], commit["landed_by"]) for commit in session["commits"]]


def everywhere(repo):
    """The same here, where git still has the old commits, and in a clone that never had."""
    here = landed(repo)
    assert landed(fresh_clone(repo)) == here
    return here


@pytest.fixture
def branch(repo):
    """On `feat`, while main has moved on."""
    repo.git("branch", "feat")
    change(repo, "Other work", {"other.py": "other\n"})
    repo.git("switch", "--quiet", "feat")
    return repo


def test_a_commit_in_the_branch_lands_as_itself_and_an_unknown_one_nowhere(repo):
    hash_ = change(repo, "Count", {"count.py": COUNT})
    record(repo, "Counting", hash_[:8], "0123456")
    assert everywhere(repo) == [(hash_, "hash"), (None, None)]


def test_a_rebase_keeps_commits_of_one_subject_apart(branch):
    hashes = [change(branch, "wip", {"count.py": text}) for text in ("a = 1\n", COUNT)]
    record(branch, "Counting", *hashes)
    branch.git("rebase", "--quiet", "main")
    new = [branch.git("rev-parse", name) for name in ("HEAD~2", "HEAD~1")]
    assert everywhere(branch) == [(each, "rewritten") for each in new]
    root = root_of(branch)
    for hash_ in (hashes[0], new[0][:7], f"commit:{new[1][:12]}"):
        assert len(worklore.list_sessions(root, worklore.Filters(commit=hash_))) == 1
    assert worklore.get_context(root)["sections"]["commits"] == []
    assert (
        worklore.show_source(root_of(fresh_clone(branch)), f"commit:{hashes[1]}")["hash"] == new[1]
    )


@pytest.mark.parametrize(
    ("subject", "text"),
    [("Count lockers", COUNT + "# Only the free ones.\n"), ("Say how many are free", COUNT)],
)
def test_an_amend_of_the_code_or_of_the_message(repo, subject, text):
    change(repo, "Count lockers", {"count.py": COUNT})
    worklore.record_session(root_of(repo), {"title": "Count", "commits": ["HEAD"]}, commit=False)
    amended = change(repo, subject, {"count.py": text}, "--amend")
    repo.commit("Record")
    assert everywhere(repo) == [(amended, "rewritten")]


def test_a_cherry_pick_names_the_commit_of_a_journal_block(branch):
    old = change(branch, "Count", {"count.py": COUNT})
    branch.git("switch", "--quiet", "main")
    branch.git("cherry-pick", "-x", old)
    picked = branch.git("rev-parse", "HEAD")
    branch.journal(journal_block(1, "Counting", commit=old[:7]))
    branch.commit()
    assert everywhere(branch) == [(picked, "rewritten")]


def test_a_squash_with_a_new_message_holds_every_commit(branch):
    hashes = [
        change(branch, "Try", {"count.py": "a = 1\n"}),
        change(branch, "Redo", {"count.py": COUNT}),
    ]
    record(branch, "Counting", *hashes)
    squashed = squash(branch, "feat", "Locker totals")
    assert everywhere(branch) == [(squashed, "squashed")] * 2


def test_a_squash_brings_a_journal_block_and_gives_it_paths(branch):
    old = change(branch, "Count", {"count.py": COUNT})
    branch.journal(journal_block(1, "Counting", commit=old[:7]))
    branch.commit()
    squashed = squash(branch, "feat", "Locker totals (#4)")
    branch.run("migrate")
    change(branch, "Migrate, with other work", {"other.py": "more\n"})
    branch.commit()
    assert everywhere(branch) == [(squashed, "squashed")]
    assert worklore.list_sessions(root_of(fresh_clone(branch)), worklore.Filters(path="count.py"))


def test_a_rebased_branch_lands_as_its_merge_where_only_the_hash_was_kept(branch):
    old = change(branch, "Count", {"count.py": COUNT})
    branch.journal(journal_block(1, "Counting", commit=old[:7]).replace("`main`", "`feat`"))
    branch.commit()
    branch.git("rebase", "--quiet", "main")
    merged = merge(branch, "feat")
    clone = fresh_clone(branch)
    assert landed(clone) == [(merged, "rewritten")]
    unrecorded = worklore.digest(root_of(clone))["commits"]
    assert "Count" not in [commit["title"] for commit in unrecorded]


@pytest.mark.parametrize(
    ("subject", "files"),
    [("Fix typo", {"door.py": "door\n"}), ("Open doors", {"count.py": "doors = 2\n"})],
)
def test_abandoned_work_lands_nowhere(branch, subject, files):
    """Neither a common subject, a shared file nor the same second is evidence."""
    old = change(branch, "Fix typo", {"count.py": COUNT})
    branch.git("switch", "--quiet", "main")
    record(branch, "Abandoned", old)
    change(branch, subject, files)
    assert everywhere(branch) == [(None, None)]


def test_a_fix_picked_from_a_branch_that_goes_on_holds_only_its_own_session(repo):
    blocks = [
        journal_block(n, f"Work {n}", commit=f"{n}abcdef").replace("`main`", "`beta`")
        for n in (1, 2, 3)
    ]
    arrivals = []
    for count in (2, 3):
        repo.journal(*blocks[:count])
        (repo.path / "count.py").write_text(str(count))
        arrivals.append(repo.commit("Take some of beta"))
    sessions = worklore.list_sessions(root_of(repo))[::-1]
    assert [each["commits"][0]["landed_as"] for each in sessions] == [None, *arrivals]


def test_a_first_commit_and_a_move_are_no_evidence(project):
    project.git("init", "--quiet", "--initial-branch=main")
    project.journal(journal_block(1, "Before the restart"))
    (project.path / "count.py").write_text(COUNT)
    project.commit("Start again")
    project.git("mv", ".worklore/workspace/ana", ".worklore/workspace/bo")
    change(project, "Move the journal, with code", {"door.py": "door\n"})
    assert landed(project) == [(None, None)]


@pytest.mark.parametrize(("count", "lands"), [(200, True), (201, False)])
def test_a_commit_that_brings_a_whole_workspace_is_no_squash(repo, count, lands):
    for n in range(count):
        repo.record(f"s-{n}", commits=[f"{n:03}abcd"], paths=["count.py"])
    (repo.path / "count.py").write_text(COUNT)
    arrival = repo.commit("Bring it all")
    assert list(repo.read().history.recorded_by) == [arrival] * lands


def test_commits_are_found_among_very_many_that_git_lacks(branch):
    aside = change(branch, "Count", {"count.py": COUNT})
    branch.git("switch", "--quiet", "main")
    spellings = [aside[:6], aside[:9].upper(), aside]
    lacking = [f"{n:04}abcdef" for n in range(1_001)]
    found = branch.read().history.clone.find([*lacking, *spellings])
    assert {given: each.hash for given, each in found.items()} == dict.fromkeys(spellings, aside)


def test_a_merge_has_paths_and_paths_follow_renames(branch):
    change(branch, "Count", {"count.py": COUNT})
    branch.record("s-1", commits=[merge(branch, "feat")])
    branch.git("mv", "count.py", "totals.py")
    change(branch, "Rename")
    change(branch, "Use the name again", {"count.py": "new\n"})
    for path in ("totals.py", "count.py"):
        assert worklore.list_sessions(root_of(branch), worklore.Filters(path=path))
    assert not worklore.list_sessions(root_of(branch), worklore.Filters(path="other.py"))
    explained = worklore.explain_code(root_of(branch), "count.py")
    assert [each["title"] for each in explained] == ["Use the name again"]


def test_a_task_is_linked_by_its_folder_and_by_a_branch_of_its_own_while_open(repo):
    ended = {"status": "completed", "completedAt": "2026-03-05"}
    repo.task("archive/2026-03/03-01-pay", branch="feat/pay", **ended)
    repo.task("03-01-ship", branch="beta")
    repo.task("03-01-door")
    repo.commit()
    hash_ = change(
        repo, "Open", {"door.py": "x\n", ".worklore/tasks/03-01-door/prd.md": "# Door\n"}
    )
    repo.record("s-during", branch="feat/pay")
    repo.record("s-after", branch="feat/pay", created_at="2026-04-01T09:00:00Z")
    repo.record("s-door", branch="beta", commits=[hash_], summary="Unlike 03-01-pay.")
    repo.record("s-shared", branch="beta")
    work = repo.read().task_work
    links = {each: (link.task.name, link.reason) for each, link in work.of_sessions.items()}
    assert links == {"s-during": ("03-01-pay", "branch"), "s-door": ("03-01-door", "folder")}
    assert [session.id for session in work.mentions["task-03-01-pay"]] == ["s-door"]


@pytest.mark.parametrize(
    ("subject", "is_own_work"),
    [
        ("Merge branch 'doors'", True),
        ("Merge pull request #4 from bo/main", True),
        ("Merge remote-tracking branch 'origin/main' into work", False),
        ("Merge branch 'work2' of example.org:acme/doors into work2", False),
    ],
)
def test_catching_up_does_not_make_others_commits_a_sessions_own(repo, subject, is_own_work):
    repo.git("switch", "--quiet", "-c", "other")
    brought = change(repo, "Open outward", {"door.py": "1"})
    repo.git("switch", "--quiet", "main")
    repo.git("merge", "--quiet", "--no-ff", "-m", subject, "other")
    record(repo, "Merged", repo.git("rev-parse", "HEAD"))
    history = repo.read().history
    assert (brought in history.recorded_by) == is_own_work
    assert {commit.merged_branch for commit in history.recent} <= {None, "doors"}


def test_a_subject_that_only_names_a_file_is_no_evidence(branch):
    old = change(branch, "Update README.md", {"README.md": "Lockers\n"}, "--date=2020-01-01T09:00")
    branch.git("switch", "--quiet", "main")
    change(branch, "Update README.md", {"README.md": "Doors\n"})
    record(branch, "Abandoned", old)
    assert everywhere(branch) == [(None, None)]


def test_a_fixup_lands_in_the_commit_that_it_names(branch):
    change(branch, "Count the lockers", {"count.py": COUNT})
    fixup = change(branch, "fixup! Count the lockers", {"count.py": COUNT + "LIMIT = 9\n"})
    record(branch, "Review", fixup)
    branch.git("-c", "sequence.editor=:", "rebase", "--quiet", "-i", "--autosquash", "main")
    assert [hash_ for hash_, _ in everywhere(branch)] == [branch.git("rev-parse", "HEAD~1")]
