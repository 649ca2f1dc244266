"""Following a citation lands with the quoted words marked and on screen."""

import pytest
from playwright.sync_api import expect

from support.browser import serve_folder, watched_page
from support.project import Project

FILLER = "\n\n".join(f"Paragraph {n} only fills the page." for n in range(80))
DIAGRAM = "```mermaid\ngraph TD\n" + "\n".join(f"n{n} --> n{n + 1}" for n in range(12)) + "\n```"
WIDE = f"|{' Heading |' * 30}\n|{'---|' * 30}\n|{' filler |' * 28} far **right** | cell |"
POLICY = f"""---
owner: the front matter
---
# Policy

Not twice said.

{DIAGRAM}

{FILLER}

{"A very long paragraph goes on. " * 400} It ends with **bold** and [linked](#policy) words.

{WIDE}

> A wrapped
> blockquote, twice said.

```python
retry(times=3)
```

{FILLER}
"""
QUOTES = [
    ("policy", "with bold and linked words"),
    ("policy", "bold and"),
    ("policy", "far right cell"),
    ("policy", "wrapped blockquote"),
    ("policy", "twice said"),
    ("policy", "retry(times=3)"),
    ("policy", "the front matter"),
    ("plain", "B,25"),
    ("s-1", "the title"),
    ("s-1", "second change"),
    ("task-03-01-a", "deep in research"),
]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("cited") / "project")
    project.write("sources/policy.md", POLICY)
    project.write("sources/plain.txt", "sku,price,qty\n" + "A,1,2\n" * 200 + "B,25,100")
    project.record("s-1", FILLER, title="Of the title", changes=["first", "second change"])
    project.record("s-2", 'A record cites too [src: policy "Paragraph 70 only"].')
    project.task("03-01-a", prd=FILLER)
    project.write("tasks/03-01-a/research/notes.md", f"{FILLER}\n\nIt is deep in *research*.")
    claims = "\n".join(f'- Claim [src: {source} "{quote}"]' for source, quote in QUOTES)
    project.page("rule-a", claims, dict(QUOTES))
    project.run("build", "--no-search", "--site-dir", project.path / "site")
    with serve_folder(project.path / "site") as url:
        yield url


def assert_lands_on(page, quote):
    marks = page.locator("mark.wl-quoted")
    expect(marks.first).to_be_attached()
    if page.locator("pre.wl-mermaid").count():
        page.wait_for_selector(".wl-diagram svg", state="attached")
    assert "".join("".join(marks.all_inner_texts()).split()) == quote.replace(" ", "")
    expect(marks.first).to_be_in_viewport()
    expect(marks.last).to_be_in_viewport()
    expect(marks.last).not_to_have_css("background-color", "rgba(0, 0, 0, 0)")


@pytest.mark.slow
@pytest.mark.parametrize("width", [390, 1280])
def test_every_kind_of_place(browser, site, width):
    with watched_page(browser, viewport={"width": width, "height": 700}) as page:
        for number, (_, quote) in enumerate(QUOTES):
            page.goto(f"{site}wiki/rule-a/")
            page.locator(".wl-cite__marker").nth(number).click()
            assert_lands_on(page, quote)
            if quote == "twice said":
                expect(page.locator("blockquote mark.wl-quoted")).to_be_visible()


def test_a_citation_in_a_record_marks_only_its_own_words(page, site):
    page.goto(f"{site}sessions/s-2/")
    page.locator(".wl-cite__marker").click()
    assert_lands_on(page, "Paragraph 70 only")
    expect(page.locator("table mark").first).to_have_css("background-color", "rgba(0, 0, 0, 0)")
