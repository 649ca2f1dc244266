import pytest

from support.sites import Pages


def codes(project):
    return [each.code for each in project.check() if each.code != "orphan-page"]


@pytest.fixture
def topics(project):
    project.page("deploy", "## Steps", kind="topic", title="How we deploy", aliases=["发布"])
    return project


@pytest.mark.parametrize(
    ("link", "words", "url"),
    [
        ("deploy", "How we deploy", "/wiki/deploy/"),
        ("how we deploy", "how we deploy", "/wiki/deploy/"),
        ("发布", "发布", "/wiki/deploy/"),
        ("How we deploy#Steps|the steps", "the steps", "/wiki/deploy/#steps"),
    ],
)
def test_a_page_is_found_by_slug_title_or_alias(topics, link, words, url):
    topics.page("overview", f"See [[{link}]].")
    assert codes(topics) == []
    assert f'<a href="{url}">{words}</a>' in Pages(topics)["wiki/overview/"].source


def test_a_shared_title_is_an_error_that_names_both_pages(topics):
    topics.page("release", "", kind="topic", title="How we deploy")
    topics.page("overview", "See [[How we deploy]].")
    (found,) = (each for each in topics.check() if each.severity == "error")
    assert found.code == "broken-link"
    assert "deploy.md" in found.message
    assert "release.md" in found.message


@pytest.mark.parametrize("link", ["glossary", "Our words", "terms", "docs/glossary.md"])
def test_included_documents_link_to_each_other(project, link):
    project.write("worklore.toml", '[sources]\ninclude = ["docs"]\n')
    project.write("../docs/glossary.md", "---\naliases: [terms]\n---\n# Our words\n")
    project.write("../docs/start.md", f"# Start\n\nRead [[{link}]] and [[nothing]].\n")
    pages = Pages(project)
    assert "/sources/doc-docs-glossary/" in pages["sources/doc-docs-start/"].links
    assert "/sources/doc-docs-start/" in pages["sources/doc-docs-glossary/"].links
    assert codes(project) == ["dead-link"]


@pytest.mark.parametrize(
    "line",
    [
        "← [[overview]] | Next: [[glossary]] →",
        "For refunds and returns, see [[overview]].",
        "For refunds, gift cards and returns, see the [[overview]].",
        "See [[overview]] for refunds, gift cards, and returns.",
        "- [[overview]] — how the parts fit",
        "How calls are approved: [[overview]]",
        "关于退款，见[[overview]]。",
        "Up: [[overview]]",
        "For more information, go to [[overview]].",
        "**Related pages**\n\n- [[overview]]",
        "上一页：[[overview]] · 延伸阅读：[[glossary]]",
    ],
)
def test_pure_navigation_is_no_claim(project, line):
    project.page("source-intake", line)
    assert codes(project) == []


@pytest.mark.parametrize(
    "line",
    [
        "[[overview]] is out of date",
        "[[overview]]: refunds are free",
        "See [[overview]] for the 90 days",
        "For refunds, which are free and instant, see [[overview]].",
    ],
)
def test_a_statement_beside_a_link_is_a_claim(project, line):
    project.page("source-intake", line)
    assert codes(project) == ["uncited-claim"]


@pytest.fixture
def documents(project):
    project.write("worklore.toml", '[sources]\ninclude = ["docs"]\n')
    project.write("../docs/glossary.md", "---\naliases: [术语]\n---\n# Our words\n\n## Fees\n")
    return project


@pytest.mark.parametrize(
    ("link", "url"),
    [
        ("Our words", "/sources/doc-docs-glossary/"),
        ("术语#Fees", "/sources/doc-docs-glossary/#fees"),
        ("docs/glossary.md", "/sources/doc-docs-glossary/"),
        ("glossary", "/wiki/glossary/"),
    ],
)
def test_a_page_links_to_a_document_unless_a_page_has_that_name(documents, link, url):
    documents.page("overview", f"See [[{link}|this]].")
    assert codes(documents) == []
    assert f'<a href="{url}">this</a>' in Pages(documents)["wiki/overview/"].source


def test_a_link_does_not_publish_the_title_of_an_excluded_document(documents):
    settings = '[sources]\ninclude = ["docs"]\n[publish]\nexclude = ["docs/glossary.md"]\n'
    documents.write("worklore.toml", settings)
    documents.write("../docs/start.md", "# Start\n\nRead [[Our words]].\n")
    documents.page("overview", "See [[Our words]].")
    pages = Pages(documents)
    assert "Our words" not in pages["wiki/overview/"].text + pages["sources/doc-docs-start/"].text


@pytest.mark.parametrize(
    ("fields", "link", "anchor"),
    [
        ({"title": "C#"}, "C#", ""),
        ({"title": "C#入门"}, "C#入门#Tabs", "#tabs"),
        ({"title": "Issue #12"}, "Issue #12", ""),
        ({"title": "API 设计"}, "API设计", ""),
        ({"title": "The `run` command"}, "the run command", ""),
        ({"title": "Release", "aliases": "上线"}, "上线", ""),
    ],
)
def test_odd_names_are_found(project, fields, link, anchor):
    project.page("c", "", kind="topic", title="C")
    project.page("odd", "## Tabs", kind="topic", **fields)
    project.page("overview", f"See [[{link}|this]].")
    assert codes(project) == []
    assert f'<a href="/wiki/odd/{anchor}">this</a>' in Pages(project)["wiki/overview/"].source
