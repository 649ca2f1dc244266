import pytest

from support.project import journal_block
from worklore import WorkloreError, find_evidence, find_root, search

FILLER = "".join(
    f"## Part {n}\n\n" + "Plain filler of no interest. " * 16 + "\n\n" for n in range(4)
)


def ids(project, query, **options):
    return [hit["id"] for hit in search(find_root(project.root), query, **options)]


def test_words_that_stand_together_beat_the_same_words_scattered(project):
    words = ["Invoices.", "Rounding.", "Currency."]
    project.write("sources/a-scattered.md", FILLER.join(f"{word}\n\n" for word in words))
    project.write("sources/b-together.md", FILLER + " ".join(words) + "\n\n" + FILLER)
    hits = search(find_root(project.root), "Why is currency rounding wrong on invoices?")
    assert [hit["id"] for hit in hits] == ["b-together", "a-scattered"]
    assert "Invoices. Rounding. Currency." in hits[0]["snippet"]


@pytest.mark.parametrize("query", ["退款期限", '"退款期限为三十天"'])
def test_emphasis_does_not_part_a_chinese_phrase(project, query):
    project.write("sources/a.md", "**退款**期限为`三十`天。")
    assert ids(project, query) == ["a"]


def test_a_short_session_that_answers_beats_a_long_task(project):
    project.task("03-01-a", prd=FILLER.join(["Invoices.\n\n", "Rounding.\n\n", "Wrong.\n\n"] * 3))
    project.record("s-1", "Invoices were rounding each line.")
    assert ids(project, "invoices show the wrong rounding for some customers abroad")[0] == "s-1"


def test_a_task_and_its_sessions_do_not_fill_the_list(project):
    project.task("03-01-a", title="Refund window")
    for number in range(7):
        project.record(f"s-{number}", title="Refund window", task="03-01-a")
    project.record("s-other", "The refund window is thirty days.")
    found = ids(project, "How long is the refund window?")
    assert found.index("s-other") == 2
    assert len(found) == 9


def test_a_captured_record_follows_a_written_one_that_matches_as_well(project):
    later = "2026-04-01T09:00:00Z"
    project.record("s-a", title="Refund window", captured={"from": "hook"}, created_at=later)
    project.record("s-b", title="Refund window", summary="It is thirty days now.")
    assert ids(project, "refund window") == ids(project, "What is the refund window?")
    assert ids(project, "refund window") == ["s-b", "s-a"]


def test_a_hash_finds_its_session_at_any_length(project):
    project.journal(
        journal_block(1, "One", commit="a1b2c3d"), journal_block(2, "Two", commit="a1b2c3e")
    )
    whole = "a1b2c3d4e5f60718293a4b5c6d7e8f9012345678"
    for typed in (whole, whole[:12].upper(), whole[:7]):
        [hit] = search(find_root(project.root), typed)
        assert (hit["title"], hit["all_terms"]) == ("One", True)
        assert [each["text"] for each in find_evidence(find_root(project.root), typed)] == [
            "a1b2c3d"
        ]


def test_full_width_forms_match_either_way(project):
    project.record("s-1", "ＡＰＩ ４０４ and retry_limit")
    assert ids(project, "api 404") == ids(project, "ｒｅｔｒｙ＿ｌｉｍｉｔ") == ["s-1"]


@pytest.mark.parametrize("exact", ["flush_outbox", "outbox.py", "9f3a7c1", '"last resort"'])
def test_an_identifier_in_a_question_comes_first(project, exact):
    project.record("s-about", title="Reminders arrive twice", summary="Reminders arrive twice.")
    project.record("s-exact", FILLER + "flush_outbox in outbox.py, since 9f3a7c1, as a last resort")
    assert ids(project, f"Why do reminders arrive twice after {exact}?") == ["s-exact", "s-about"]


def test_other_wordings_are_fused(project):
    project.record("s-zh", summary="重复扣款是因为缺少幂等键。")
    project.record("s-en", summary="A duplicate payment is refunded.")
    project.record("s-both", summary="Duplicate payment: 重复扣款 needs 幂等.")
    project.record("s-none")
    question, also = "Why was I charged twice?", ["duplicate payment", "重复扣款 幂等", " "]
    assert ids(project, question) == []
    found = project.json("search", question, *(f"--also={each}" for each in also))
    assert found[0]["id"] == "s-both"
    assert {hit["id"] for hit in found} == {"s-both", "s-zh", "s-en"}
    assert project.json("search", "--limit", 5, question, "--also", *also) == found
    assert project.json("search", "--also", also[0], question, "--also", also[1]) == found
    quoted = project.json("evidence", question, "--also", "重复扣款 幂等键")
    assert quoted[0]["text"] == "重复扣款是因为缺少幂等键。"
    with pytest.raises(WorkloreError, match="at most 10"):
        ids(project, question, also=["a"] * 11)


def test_pages_of_a_long_list_neither_repeat_nor_skip(project):
    for number in range(330):
        project.write(f"sources/{number}.md", "Otters swim. " + "Filler. " * (number % 50))
    project.record("s-1", "Filler. " * 200 + "Otters.")
    everything = ids(project, "Where do otters swim?", limit=0)
    paged = [ids(project, "Where do otters swim?", limit=90, offset=n) for n in range(0, 331, 90)]
    assert [each for page in paged for each in page] == everything
    assert len(set(everything)) == 331
    assert ids(project, "Where do otters swim?", kinds=["session"]) == ["s-1"]


def test_evidence_by_words_has_a_threshold(project):
    project.write("sources/a.md", "# Login\n\nA session cookie expires after thirty idle minutes.")
    root = find_root(project.root)
    assert find_evidence(root, "When does an idle session expire for guests?")
    assert not find_evidence(root, "When does the Okta certificate for a session rotate?")
    assert not find_evidence(root, "Which cookie banner do we show guests in France?")
