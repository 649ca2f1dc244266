import json

import pytest

from worklore.diagnostics import WorkloreError
from worklore.wiki.new_page import create_page


@pytest.fixture
def wiki(project):
    project.write("sources/policy.md", "Refunds are given within 30 days.")
    project.page("overview", "See [[term-refund]] and [[glossary]].")
    project.page("term-refund", 'Money back [src: policy "60 days"].', ["policy"], aliases=["退款"])
    project.page("conflict-days", "[Refunds](term-refund.md) differ [src: policy].", ["policy"])
    project.page("rule-days", "Thirty [src: policy]. `[[term-refund]]`", ["policy"])
    project.page("open-question-why", "Why thirty?", ["policy"])
    return project


def test_list_gives_every_page_by_slug(wiki):
    pages = wiki.json("wiki", "list")
    assert [(page["slug"], page["status"]) for page in pages[:3]] == [
        ("conflict-days", "open"),
        ("open-question-why", "open"),
        ("overview", None),
    ]
    assert len(wiki.run("wiki", "list").stdout.splitlines()) == len(pages) == 5


def test_read_says_not_citable_and_gives_backlinks_and_stale_claims(wiki):
    text = wiki.run("wiki", "read", "term-refund").stdout
    assert "not citable" in text
    assert "Linked from: conflict-days, overview\n" in text
    assert 'Money back [src: policy "60 days"].' in text
    page = wiki.json("wiki", "read", "wiki/pages/term-refund.md")
    assert page["citable"] is False
    assert [claim["text"] for claim in page["stale_claims"]] == ["Money back."]


def test_the_list_pages_are_projected_even_with_no_file(wiki):
    glossary = wiki.run("wiki", "read", "glossary").stdout
    assert "not part of the page's text:\n- [[term-refund]] term-refund (退款)" in glossary
    assert "Linked from: overview" in glossary
    for slug, listed in {
        "rules-and-conflicts": ["conflict-days", "rule-days"],
        "open-questions": ["open-question-why"],
    }.items():
        assert [row["slug"] for row in wiki.json("wiki", "read", slug)["listed"]] == listed


def test_reading_what_is_no_page_says_why(wiki):
    wiki.write("wiki/pages/term-bad.md", "No front matter")
    for slug, cause in {
        "term-refnd": "Did you mean `term-refund`?",
        "policy": "worklore show policy",
        "term-bad": "term-bad.md:1: error[bad-front-matter]",
    }.items():
        assert cause in wiki.run("wiki", "read", slug, status=1).stderr
    assert "1 error" in wiki.run("wiki", "list", "--json").stderr


def test_new_writes_a_valid_page_and_never_overwrites(wiki):
    arguments = "wiki", "new", "open-question", 'Who pays: "us"?', "--source", "policy"
    done = wiki.run(*arguments, "--source", "policy", "--alias", "Payer")
    assert '[src: policy "exact words"]' in done.stdout
    page = wiki.read().pages["open-question-who-pays-us"]
    assert (page.title, page.status) == ('Who pays: "us"?', "open")
    assert (page.fields.source_ids, page.fields.aliases) == (["policy"], ["Payer"])
    assert [each.code for each in wiki.check() if each.path == page.path] == ["orphan-page"]
    assert "exists" in wiki.run(*arguments, status=1).stderr
    assert wiki.read().pages[page.slug].digest == page.digest


def test_new_without_a_source_says_that_the_check_will_fail(project):
    assert "`check` and `build` fail" in project.run("wiki", "new", "term", "Hold").stdout
    project.run("wiki", "new", "glossary", "Words", status=2)


@pytest.mark.parametrize(
    ("title", "options", "slug"),
    [
        ("Café crème", {}, "term-cafe-creme"),
        ("Term limits", {}, "term-limits"),
        ("退款", {"aliases": ["退钱", "Refund window"]}, "term-refund-window"),
        ("退款", {"slug": "tuikuan"}, "term-tuikuan"),
        ("退款", {"slug": "term-tuikuan"}, "term-tuikuan"),
        ("ghp_" + "a1B2" * 9, {}, "term-masked-github-token"),
    ],
)
def test_slugs(project, title, options, slug):
    assert create_page(project.read(), "term", title, **options).slug == slug


def test_chinese_titles_get_slugs_of_their_own(project):
    titles = ["退款", "取件码", "API 密钥", "API 网关"]
    slugs = [create_page(project.read(), "term", title).slug for title in titles]
    assert [project.read().pages[slug].title for slug in slugs] == titles
    assert slugs[2].startswith("term-api-")


@pytest.mark.parametrize(
    ("title", "options", "cause"),
    [
        (" ", {}, "title is empty"),
        ("A", {"slug": "../up"}, "not a slug"),
        ("A", {"slug": "term-"}, "not a slug"),
        ("A", {"source_ids": ["polcy"]}, "Did you mean `policy`"),
        ("A", {"source_ids": ["policy", "term-refund"]}, "never evidence"),
    ],
)
def test_new_refuses_and_writes_nothing(wiki, title, options, cause):
    with pytest.raises(WorkloreError, match=cause):
        create_page(wiki.read(), "term", title, **options)
    assert len(list(wiki.root.glob("wiki/**/*.md"))) == 5


def test_log_follows_the_earlier_log_oldest_first(project):
    assert project.json("wiki", "log") == []
    project.write("wiki/log.md", "# Before\n")
    for name, day in (("a", "03"), ("b", "02")):
        run = {"schema_version": 1, "id": name, "created_at": f"2026-03-{day}T09:00:00Z"}
        run |= {"operation": "ingest", "pages": [{"slug": "overview"}]}
        project.write(f"wiki/runs/{name}.json", json.dumps(run))
    headings = [line for line in project.run("wiki", "log").stdout.split("\n") if "#" in line]
    assert headings == [
        "# Before",
        "## [2026-03-02T09:00:00Z] ingest",
        "## [2026-03-03T09:00:00Z] ingest",
    ]
    runs = project.json("wiki", "log")
    assert [(run["id"], run["pages_changed"]) for run in runs] == [
        ("b", ["overview"]),
        ("a", ["overview"]),
    ]
