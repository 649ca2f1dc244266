"""A proposal with no sources tidies."""

import pytest

import worklore
from support.maintainer import CLAIM, SHIPPING, page, wiki_bytes
from support.sites import Pages
from worklore.wiki.undo import undo

WINDOW, FEE = '"within 30 days of delivery"', '"Shipping is never refunded"'
BOTH = f"You have 30 days, and we keep the fee [src: policy {WINDOW} {FEE}]."
NOTE = "Ask Ana before refunding a gift."


@pytest.fixture(autouse=True)
def _twins(wiki):
    wiki.write("wiki/pages/rule-a.md", page("rule", CLAIM))
    wiki.write("wiki/pages/rule-b.md", page("rule", f"{CLAIM}\n\n{SHIPPING}\n\n{NOTE}"))
    wiki.page("overview", "See [[rule-b]] and [the rule](rule-b.md).")


def test_a_merge_redirects_and_can_be_undone(author, wiki):
    assert "- rule-a, rule-b" in author.backlog(tidy=True)["brief"]
    before = wiki_bytes(wiki)
    (run_id,) = author.propose([], {"rule-a": f"{BOTH}\n\n{NOTE}", "rule-b": None})["runs"]

    assert wiki.read().runs[0].operation == "tidy"
    assert [each.code for each in wiki.check()] == ["uncited-claim"]
    assert worklore.read_wiki_page(author.root, "rule-b")["slug"] == "rule-a"
    pages = Pages(wiki)
    assert pages["wiki/rule-b/"].all("meta")[0]["content"] == "0; url=/wiki/rule-a/"
    assert pages["wiki/overview/"].links.count("/wiki/rule-a/") == 2

    undo(author.root, run_id)
    assert {name: data for name, data in wiki_bytes(wiki).items() if "pages/" in name} == before


def test_redirects_follow_a_second_merge_into_a_new_page(author, wiki):
    author.propose([], {"rule-a": f"{BOTH}\n\n{NOTE}", "rule-b": None})
    header = '---\n{"title": "C", "kind": "rule", "source_ids": ["policy"]}\n---\n'
    assert author.codes([], {"rule-c": f"{header}{BOTH}\n\n{NOTE}", "rule-a": None}) == set()
    assert wiki.read().pages["rule-c"].fields.redirect_from == ["rule-a", "rule-b"]


@pytest.mark.parametrize(
    ("merged", "code"),
    [
        (f"{CLAIM}\n\n{NOTE}", "dropped-claim"),
        (BOTH, "dropped-claim"),
        (f"{BOTH}\n\nAsk Ana first.", "dropped-claim"),
        (f"{BOTH}\n\n{NOTE}\n\nGifts are free [src: policy].", "unquoted-claim"),
        (f"{BOTH.replace('have 30', 'have 90')}\n\n{NOTE}", "wrong-number"),
        (f"{CLAIM.replace('close', 'never close')}\n\n{SHIPPING}\n\n{NOTE}", "reworded-claim"),
        (f"{SHIPPING}\n\n{NOTE}\n\n## Earlier\n\n{CLAIM}", "unbacked-update"),
    ],
)
def test_a_merge_that_loses_or_bends_something(author, merged, code):
    assert code in author.codes([], {"rule-a": merged, "rule-b": None})


@pytest.mark.parametrize("remark", ["```\nmake refund\n```", "Who signs?", "<!-- ask legal -->"])
def test_what_has_no_quote_stays_too(author, wiki, remark):
    wiki.write("wiki/pages/rule-a.md", page("rule", f"{CLAIM}\n\n{remark}"))
    assert author.codes([], {"rule-a": None}) == {"dropped-claim"}
    kept = f"{BOTH}\n\n{NOTE}\n\n{remark}"
    assert author.codes([], {"rule-a": None, "rule-b": kept}) == set()


def test_a_batch_of_sources_may_not_tidy(author):
    assert author.codes(["policy"], {"rule-a": None}) == {"deleted-page"}
    assert "reworded-claim" in author.codes(["policy"], {"rule-b": f"{BOTH}\n\n{NOTE}"})


def test_a_conflict_merges_only_into_a_conflict(author, wiki):
    sides = page("conflict", f"- {CLAIM}\n- {SHIPPING}")
    wiki.write("wiki/pages/conflict-a.md", sides)
    assert "deleted-page" in author.codes([], {"conflict-a": None})
    wiki.write("wiki/pages/conflict-b.md", sides)
    assert author.codes([], {"conflict-a": None}) == set()
