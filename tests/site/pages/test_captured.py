from support.sites import Pages
from worklore import find_root, get_context

HOOK = {"captured": {"from": "hook"}}


def test_a_captured_record_is_marked_on_its_page_and_in_lists(project):
    project.record("s-1", **HOOK)
    project.record("s-2")
    pages = Pages(project)
    assert "Nobody wrote it" in pages["sessions/s-1/"].text
    assert "Captured" not in pages["sessions/s-2/"].text
    assert pages["sessions/"].text.count("Captured") == 1


def test_captured_records_do_not_crowd_written_ones_out_of_the_briefing(project):
    for day in range(1, 20):
        project.record(f"s-{day}", created_at=f"2026-03-{day:02}", **(HOOK if day > 3 else {}))
    briefing = get_context(find_root(project.root))
    assert briefing["sections"]["other_sessions"] == ["s-3", "s-2", "s-19", "s-1", "s-18"]
    assert "s-19 (2026-03-19, ana, captured)" in briefing["text"]
