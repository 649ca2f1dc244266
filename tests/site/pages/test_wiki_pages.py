"""Citations, flags, projected lists and health, as the site shows them."""

import json

import pytest

from support.project import journal_block
from support.sites import Pages

POLICY = (
    "# Policy\n\nWho we are.\n\nBuyers may ask for a refund within 30 days of\ndelivery, by email."
)
CLAIM = 'Refunds close after 30 days [src: policy "within 30 days of delivery"].'


def marker_link(page):
    return page.all("a", "wl-cite__marker")[0]["href"]


def test_a_citation_shows_its_passage_and_leads_to_that_spot_and_back(project):
    project.write("sources/policy.md", POLICY)
    project.page("rule-refunds", CLAIM, ["policy"])
    pages = Pages(project)
    rule, source = pages["wiki/rule-refunds/"], pages["sources/policy/"]

    assert "for a refund <mark>within 30 days of\ndelivery</mark>, by email." in rule.source
    url, _, anchor = marker_link(rule).partition("#")
    assert url == "/sources/policy/"
    assert (
        f'refund <mark id="{anchor}" data-quote="{anchor}">within 30 days of\ndelivery</mark>'
        in source.source
    )
    assert "Refunds close after 30 days." in source.text
    (back,) = (link for link in source.links if link.startswith("/wiki/rule-refunds/#"))
    assert back.partition("#")[2] in rule.ids


@pytest.mark.parametrize(
    ("source_id", "quote"),
    [
        ("s-1", "the title"),
        ("s-1", "second change"),
        ("s-1", "in a cell"),
        ("s-1", "in code"),
        ("task-03-01-a", "the description"),
        ("task-03-01-a", "Own heading"),
        ("plain", "second line"),
    ],
)
def test_every_found_quote_has_its_anchor(project, source_id, quote):
    notes = "| a |\n|---|\n| in a cell |\n\n```\nin code\n```"
    project.record("s-1", notes, title="the title", changes=["first", "second change"])
    project.task("03-01-a", prd="# Own heading\n\nText", description="the description")
    project.write("sources/plain.txt", "first line\nsecond line")
    project.page("rule-a", f'A rule [src: {source_id} "{quote}"].', [source_id])
    pages = Pages(project)

    url, _, anchor = marker_link(pages["wiki/rule-a/"])[1:].partition("#")
    assert pages[url].ids.count(anchor) == 1


def test_weak_claims_are_flagged_on_their_page_and_counted_in_health(project):
    project.write("sources/policy.md", POLICY.replace("30", "60"))
    project.record("s-1")
    project.record("s-2", supersedes=["s-1"], title="Unread work")
    body = f"{CLAIM}\n\nOld news [src: s-1].\n\nNobody said this.\n\nSound [src: policy]."
    project.page("rule-refunds", body, ["policy", "s-1"])
    pages = Pages(project)

    text = pages["wiki/rule-refunds/"].text
    for flagged in ("Quote not found Refunds", "Source superseded Old", "No citation Nobody"):
        assert flagged in text
    assert len(pages["wiki/rule-refunds/"].all("span", "wl-flag")) == 3
    health = pages["health/"].text
    for words in ("75%", "2Stale claims", "Unread work", "warning[quote-not-found]"):
        assert words in health


def test_a_conflict_sets_its_sides_beside_each_other(project):
    project.write("sources/policy.md", POLICY)
    project.write("sources/faq.md", "# FAQ\n\nYou have 14 days.")
    body = f'They differ [src: policy, faq].\n\n- {CLAIM}\n- Two weeks [src: faq "14 days"].'
    project.page("conflict-refunds", body, ["policy", "faq"])

    sides = Pages(project)["wiki/conflict-refunds/"].source.split('class="wl-sides"')[1]
    first, second, _ = sides.split("</section>", 2)
    assert "Refunds close after 30 days." in first
    assert "<mark>within 30 days of\ndelivery</mark>" in first
    assert "Two weeks." in second
    assert "<mark>14 days</mark>" in second


def test_skeleton_pages_list_their_detail_pages_even_with_no_file(project):
    project.record("s-1")
    for slug in ("term-a", "rule-a", "conflict-a", "open-question-a"):
        project.page(slug, "Words [src: s-1].", ["s-1"], aliases=["别名"])
    pages = Pages(project)

    def listed(slug):
        return {link for link in pages[f"wiki/{slug}/"].links if link.endswith("-a/")}

    assert listed("glossary") == {"/wiki/term-a/"}
    assert listed("rules-and-conflicts") == {"/wiki/rule-a/", "/wiki/conflict-a/"}
    assert listed("open-questions") == {"/wiki/open-question-a/"}
    assert "别名" in pages["wiki/glossary/"].text


def test_decisions_name_their_sources_and_what_they_resolved(project):
    project.write("sources/policy.md", POLICY)
    project.record("s-1", confirmed_items=[{"text": "Keep 30 days", "source_ids": ["policy"]}])
    project.page("conflict-a", CLAIM, ["policy"], status="resolved", resolved_by="s-1")
    pages = Pages(project)
    assert {"/sessions/s-1/", "/sources/policy/", "/wiki/conflict-a/"} <= {
        *pages["decisions/"].links
    }
    for url in ("decisions/", "wiki/conflict-a/", "sources/policy/", "sessions/s-1/"):
        assert "Keep 30 days" in pages[url].text


def test_the_log_shows_an_earlier_log_and_then_each_run(project):
    project.journal(journal_block(1, "One"))
    project.write("wiki/log.md", "## [2026-01-01] ingest\n\nBy hand.")
    run = {"schema_version": 1, "id": "r-1", "created_at": "2026-03-02T09:00:00Z"}
    project.write("wiki/runs/r-1.json", json.dumps({**run, "operation": "maintain"}))
    text = Pages(project)["wiki/log/"].text
    assert text.index("By hand.") < text.index("[2026-03-02T09:00:00Z] maintain")


def test_the_log_folds_the_sources_of_a_large_batch(project):
    run = {"schema_version": 1, "created_at": "2026-03-02T09:00:00Z", "operation": "maintain"}
    for count in (8, 9):
        sources = [{"id": f"s-{number}", "digest": "0"} for number in range(count)]
        fields = {**run, "id": f"r-{count}", "sources": sources}
        project.write(f"wiki/runs/r-{count}.json", json.dumps(fields))
    text = Pages(project)["wiki/log/"].text
    assert ("8 sources" in text, "9 sources" in text, text.count("s-7")) == (False, True, 2)
