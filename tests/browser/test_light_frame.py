"""What the build takes out of the theme's frame must not change how a page looks."""

import pytest

from support.browser import serve_folder, watched_page
from support.project import Project
from support.searching import open_search


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("frame"))
    project.record("s-1", "The queue retries.")
    project.run("build", "--site-dir", "site")
    return project.path / "site"


@pytest.mark.parametrize(("scheme", "width"), [("light", 360), ("dark", 1280)])
def test_the_search_page_looks_the_same_with_a_third_of_the_styles(browser, site, scheme, width):
    folder = site / "assets/stylesheets"
    (light,), (whole,) = folder.glob("main.*.search.css"), folder.glob("main.*.min.css")
    options = {"color_scheme": scheme, "viewport": {"width": width, "height": 600}}
    pictures = []
    with serve_folder(site) as base:
        for styles in (light, whole):
            with watched_page(browser, **options) as page:
                page.route(
                    f"**/{light.name}", lambda route, _, file=styles: route.fulfill(path=file)
                )
                open_search(page, base, "queue")
                page.wait_for_load_state("networkidle")
                pictures.append(page.screenshot(animations="disabled"))

    assert pictures[0] == pictures[1]
    assert light.name in (site / "search/index.html").read_text("utf-8")
    assert light.stat().st_size < whole.stat().st_size / 2


def test_the_shared_icons_are_drawn_and_the_shared_script_keeps_the_palette(page, site):
    with serve_folder(site) as base:
        page.goto(f"{base}sessions/s-1/", wait_until="networkidle")
        assert page.locator(".md-header .md-logo use").evaluate("use => use.getBBox().width") > 10
        page.get_by_title("Switch to dark mode").click()
        page.route("**/bundle.*.js", lambda route: route.fulfill(body=""))
        page.goto(base)

        assert page.locator("body").get_attribute("data-md-color-scheme") == "slate"
