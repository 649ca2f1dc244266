from support.project import journal_block

HOOK = {"captured": {"from": "hook"}}


def successors(project):
    found = project.read().superseded_by
    return {id: [session.title for session in sessions] for id, sessions in found.items()}


def test_a_written_record_replaces_the_earlier_captured_ones_of_its_session(project):
    project.record("s-1", platform_session="a", **HOOK)
    project.record("s-2", platform_session="b", **HOOK)
    decision = {"text": "Keep it", "source_ids": ["s-1"]}
    project.record("s-3", platform_session="a", confirmed_items=[decision])
    project.record("s-4", platform_session="a", title="Written")
    project.record("s-5", platform_session="a", **HOOK)
    assert successors(project) == {"s-1": ["Written"]}


def test_a_journal_block_replaces_a_record_whose_commits_it_lists(project):
    project.record("s-1", commits=["a1b2c3d4e5f6"], **HOOK)
    project.record("s-2", commits=["a1b2c3d4e5f6", "0f0f0f0f0f0f"], **HOOK)
    project.journal(journal_block(1, "From Trellis", commit="a1b2c3d"))
    assert successors(project) == {"s-1": ["From Trellis"]}


def test_a_captured_record_hides_no_next_step(project):
    project.record("s-1", branch="main", next_steps=["Backfill"])
    project.record("s-2", branch="main", summary="Did more.", **HOOK)
    assert [session.id for session in project.read().open_next_steps] == ["s-1"]


def test_an_older_record_with_its_own_key_of_that_name_still_opens(project):
    project.record("s-1", captured="by hand")
    [session] = project.read().sessions
    assert (session.record.captured, session.is_captured) == ("by hand", False)
