"""GitHub's Markdown on a page, with users' text kept as text."""

import pytest

from support.sites import Pages

AWKWARD = [
    "<task-dir>",
    "Vec<String>",
    "<script>alert(1)</script>",
    "{{ x }}",
    "{% raw %}",
    "a & b",
]


@pytest.fixture
def shown(project):
    def show(markdown, **host):
        project.write("spec/guide.md", f"# Title\n\n{markdown}\n")
        return Pages(project, **host)["spec/guide/"]

    return show


@pytest.mark.parametrize("text", AWKWARD)
def test_text_is_visible_as_typed_wherever_it_stands(project, text):
    project.record("s-1", text, title=text, summary=text, changes=[text], branch=text, paths=[text])
    project.task("03-01-a", prd=f"{text}\n\n- {text}", title=text, description=text)
    project.page("term-a", f"{text} [src: s-1]", ["s-1"], title=text, aliases=[text])
    pages = Pages(project)

    for url in ("", "sessions/", "sessions/s-1/", "tasks/03-01-a/", "wiki/term-a/", "branches/"):
        assert text in pages[url].text, url
    for url in pages.urls:
        assert not {"script", "task-dir", "string"} & {tag for tag, _ in pages[url].elements}, url


def test_markdown_after_a_line_that_starts_with_a_tag_is_still_read(shown):
    page = shown("<workflow>\n**bold** and `code`\n</workflow>")
    assert "<workflow> bold and code </workflow>" in page.text
    assert page.all("strong")


def test_lists_as_github_reads_them(shown):
    page = shown("Steps:\n- one\n  - nested\n- [x] done\n- [ ] to do")
    assert len(page.all("ul")) == 2
    assert ["checked" in box for box in page.all("input")] == [True, False]


def test_tables_alerts_and_chinese_bold(shown):
    page = shown("| a | b |\n|---|---|\n| 1<br>2 | `<br>` |\n\n> [!NOTE]\n> **注意：**这里")
    assert len(page.all("br")) == 1
    assert "<code>&lt;br&gt;</code>" in page.source
    assert page.all("div", "markdown-alert-note")
    assert "<strong>注意：</strong>这里" in page.source


def test_footnotes_of_two_documents_on_one_page_stay_apart(project):
    project.task("03-01-a", prd="One[^1]\n\n[^1]: First")
    project.write("tasks/03-01-a/design.md", "Two[^1]\n\n[^1]: Second")
    page = Pages(project)["tasks/03-01-a/"]
    fragments = [link[1:] for link in page.links if link.startswith("#")]
    assert len(set(fragments)) == 4
    assert set(fragments) <= set(page.ids)
    assert len(page.ids) == len(set(page.ids))


def test_code_is_highlighted_and_marks_in_it_are_untouched(shown):
    page = shown("```python\nreturn x\n```\n\n```sh\n[[ $# -gt 0 ]]\n```\n\n`[src: x]`")
    assert '<span class="k">return</span>' in page.source
    assert "[[ $# -gt 0 ]]" in page.text
    assert "<code>[src: x]</code>" in page.source


@pytest.mark.parametrize(
    "destination",
    ["javascript:alert(1)", "JaVaScRiPt:x", "data:text/html,x", "/etc/hosts", "no.md"],
)
def test_a_link_that_leads_nowhere_or_runs_code_is_text(shown, destination):
    page = shown(f"[click]({destination})")
    assert "click" in page.text
    assert page.links == ["/spec/"]


def test_an_image_on_another_host_is_a_link(shown):
    page = shown("![chart](https://example.org/a.png)")
    assert not page.all("img")
    assert "https://example.org/a.png" in page.links


def test_only_images_inside_the_repository_are_published(project):
    project.write("spec/in.png", b"inside")
    (project.path.parent / "out.png").write_bytes(b"outside")
    project.write("spec/guide.md", "![a](in.png) ![b](../../../out.png)")
    pages = Pages(project)

    (image,) = pages["spec/guide/"].all("img")
    media = {path: read() for path, read in pages.routes.files().items() if "media" in path}
    assert media == {image["src"][1:]: b"inside"}


def test_a_url_ends_at_chinese_punctuation(shown):
    assert "https://example.org/a" in shown("见 https://example.org/a，然后继续。").links


def test_a_wikilink_in_a_table_cell_and_to_a_heading(project):
    project.page("glossary", "## Pickup codes")
    project.page("overview", "| a |\n|---|\n| [[glossary\\|terms]] |\n\n[[glossary#Pickup codes]]")
    pages = Pages(project)
    assert '<a href="/wiki/glossary/">terms</a>' in pages["wiki/overview/"].source
    assert "/wiki/glossary/#pickup-codes" in pages["wiki/overview/"].links
    assert "pickup-codes" in pages["wiki/glossary/"].ids


def test_links_survive_archiving_and_reach_a_task_documents_heading(project):
    project.write("spec/errors.md", "# Errors\n\nSee [why](../tasks/03-01-a/prd.md#goal).")
    project.task("archive/2026-03/03-01-a", prd="## Goal\n\n[spec](../../spec/errors.md)")
    pages = Pages(project)
    assert "/spec/errors/" in pages["tasks/03-01-a/"].links
    assert "/tasks/03-01-a/#prd--goal" in pages["spec/errors/"].links
    assert "prd--goal" in pages["tasks/03-01-a/"].ids


def test_a_repository_file_links_to_the_forge_only_if_there_is_one(project, shown):
    (project.path / "app.py").write_text("")
    assert shown("[code](app.py)").links == ["/spec/"]
    linked = shown("[code](app.py#L3) fixes #12", repo_url="https://github.com/o/r").links
    assert "https://github.com/o/r/blob/HEAD/app.py#L3" in linked
    assert "https://github.com/o/r/issues/12" in linked


def test_a_terms_first_mention_links_to_its_entry(project, shown):
    project.record("s-1")
    project.page(
        "term-outbox", "An outbox. [src: s-1]", ["s-1"], title="Outbox", aliases=["发件箱"]
    )
    project.page("term-hold", "[src: s-1]", ["s-1"], title="滞留件")

    page = shown("`outbox` and outboxes, the OUTBOX, 发件箱, then 一个滞留件。")

    assert '<a class="wl-term" href="/wiki/term-outbox/">OUTBOX</a>' in page.source
    assert len(page.all("a", "wl-term")) == 2
    assert not Pages(project)["wiki/term-outbox/"].all("a", "wl-term")


def test_markdown_past_the_limits_is_shown_as_plain_text(shown):
    page = shown("> " * 100 + "deep")
    assert not page.all("blockquote")
    assert "> > deep" in page.text


def test_a_link_to_a_title_with_a_number_sign_keeps_its_words(project):
    project.page("rule-style", "## Tabs", title="C# style")
    project.page("rule-a", "See [[C# style]] and [[C# style#Tabs]].")

    assert "See C# style and C# style § Tabs." in Pages(project)["wiki/rule-a/"].text
