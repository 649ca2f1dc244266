"""Pages of kind `topic`, which people write by hand."""

import pytest

import worklore
from support.maintainer import CLAIM
from support.sites import Pages

TOPIC = (
    "---\ntitle: How we deploy\nkind: topic\n---\n\nWe deploy on Mondays.\n\nNever on Fridays.\n"
)


@pytest.mark.parametrize("slug", ["deploying", "log", "page", "policy", "rule-x", "部署 Notes"])
def test_a_topic_takes_any_slug_and_says_once_that_it_has_no_sources(wiki, author, slug):
    wiki.write(f"wiki/pages/{slug}.md", TOPIC)
    wiki.page("overview", f"See [[{slug}]].")
    assert [(each.severity, each.code) for each in wiki.check()] == [("note", "unchecked-page")]
    pages = Pages(wiki)
    url = worklore.read_wiki_page(author.root, slug)["url"]
    assert f"/{url}" in pages["wiki/"].links
    assert pages[url].text.count("This page has no sources.") == 1
    assert "No citation" not in pages[url].text
    assert "Wiki log" in pages["wiki/log/"].text
    assert "/wiki/overview/" not in pages["sources/policy/"].links
    assert author.codes(["policy"], {"glossary": CLAIM}) == set()


def test_a_topic_with_sources_is_checked_like_any_page(wiki):
    wiki.page("deploying", f"{CLAIM}\n\nWe deploy on Mondays.", ["policy"], kind="topic")
    assert {each.code for each in wiki.check()} == {"uncited-claim", "orphan-page"}


def test_an_agent_adds_only_quoted_claims_to_an_imported_page(wiki, author):
    wiki.page("doors", "Doors open outward.", kind="topic", imported={"path": "wiki/doors.md"})
    assert author.codes(["policy"], {"doors": "Doors open outward.\n\nOr in."}) == {"uncited-claim"}
    assert author.codes(["policy"], {"doors": CLAIM}) == {"dropped-claim"}
    assert author.codes(["policy"], {"doors": f"Doors open outward.\n\n{CLAIM}"}) == set()


def test_wiki_new_starts_one(wiki):
    assert wiki.json("wiki", "new", "topic", "How we deploy")["slug"] == "how-we-deploy"
    assert {each.severity for each in wiki.check()} == {"note"}
