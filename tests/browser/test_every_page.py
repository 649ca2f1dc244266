"""Each kind of page of the example's site: accessible, quiet, and fit for a phone."""

import shutil
from pathlib import Path

import pytest

from support.browser import scrolls_sideways, serious_violations, serve_folder, watched_page
from support.project import Project

pytestmark = pytest.mark.slow

EXAMPLE = Path(__file__).parents[2] / "site_src" / "example"
KINDS = [
    "",
    "404.html",
    "sessions/",
    "sessions/s-awkward/",
    "developers/",
    "developers/mara/",
    "developers/mara/journal-1/",
    "tasks/",
    "tasks/03-09-offline-pickup/",
    "tasks/03-02-pickup-codes/",
    "branches/",
    "branches/main/",
    "commits/",
    "paths/",
    "paths/larkbox/",
    "paths/top.py/",
    "spec/",
    "sources/",
    "sources/carrier-agreement/",
    "notes/loose/",
    "decisions/",
    "weeks/",
    "weeks/2026-w12/",
    "next-steps/",
    "wiki/",
    "wiki/log/",
    "wiki/glossary/",
    "wiki/conflict-code-length/",
    "wiki/rule-weak/",
    "wiki/rule-reminder/",
    "wiki/guessing-a-code/",
    "health/",
    "health/unabsorbed/",
    "search/?q=pickup",
]
LONG = "unbroken" * 20
AWKWARD = f"""{LONG} [link](https://example.org/{LONG}) ![far](https://example.org/a.png)[^1]

| a | b | c | d | e | f |
|---|---|---|---|---|---|
| {LONG} | `{LONG}` | c | d | e | f |

```python
def f(x=1):  # {LONG}
    return None or "text"
```

- [x] done

> [!WARNING]
> Careful.

```mermaid
graph LR; a --> b
```

[^1]: A footnote.
"""


@pytest.fixture(scope="module")
def site_url(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("every-page"))
    ignore = shutil.ignore_patterns(".cache")
    shutil.copytree(EXAMPLE, project.root, dirs_exist_ok=True, ignore=ignore)
    work = {"paths": ["top.py", LONG], "commits": [{"hash": "33ab44f", "subject": LONG}]}
    project.record("s-awkward", AWKWARD, title=LONG, branch=LONG, **work)
    project.write("workspace/loose.md", "# Loose\n\nText.")
    project.page("rule-weak", 'Uncited.\n\nStale [src: s-awkward "gone"].', ["s-awkward"])
    project.write("worklore.toml", 'repo_url = "https://github.com/made-up/larkbox"')
    project.run("build", "--site-dir", "site", "--site-url", "https://example.org/team/lore/")
    with serve_folder(project.path / "site") as url:
        yield url


@pytest.mark.parametrize(
    ("scheme", "width"),
    [
        ("light", 1280),
        ("dark", 1280),
        ("light", 360),
    ],
)
def test_each_kind_of_page(browser, site_url, scheme, width):
    viewport = {"width": width, "height": 800}
    faults = {}
    with watched_page(browser, color_scheme=scheme, viewport=viewport) as page:
        for url in KINDS:
            assert page.goto(site_url + url, wait_until="networkidle").ok, url
            faults[url] = serious_violations(page) + ["sideways"] * scrolls_sideways(page)
        assert page.locator("body").get_attribute("data-md-color-scheme") == (
            "slate" if scheme == "dark" else "default"
        )
    assert {url: found for url, found in faults.items() if found} == {}


def test_pages_and_citations_are_readable_without_javascript(browser, site_url):
    with watched_page(browser, java_script_enabled=False) as page:
        page.goto(f"{site_url}wiki/conflict-code-length/")
        page.locator(".wl-cite__marker").first.hover()
        assert page.locator(".wl-cite__card mark").first.is_visible()
        page.goto(f"{site_url}sessions/s-awkward/")
        assert page.get_by_text("graph LR; a --> b").is_visible()
