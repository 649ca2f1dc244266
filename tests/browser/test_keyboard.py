"""The site with only a keyboard, at widths where Material folds its menu into a drawer."""

import pytest
from playwright.sync_api import expect

from support.browser import serious_violations, serve_folder
from support.project import Project
from support.sites import mkdocs

CONFIG = """\
site_name: Test
theme: {name: worklore}
plugins: [{worklore: {search: false}}]
nav: [{Manual: [start.md, {More: [deep.md]}]}]
"""
# Waits, since panels slide. The middle of the first line of whatever has focus must be on top.
FOCUS_IS_SEEN = """() => {
  const focused = document.activeElement;
  if (focused === document.body) return true;
  const shown = focused.matches(".md-option") ? focused.nextElementSibling : focused;
  const box = shown.getClientRects()[0];
  const top = box && document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
  const style = getComputedStyle(shown);
  return shown.contains(top) && style.outlineStyle !== "none" && style.opacity !== "0";
}"""


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("keyboard"))
    project.record("s-1", "```sh\nls\n```", paths=[f"src/file-{n}.py" for n in range(25)])
    project.write("../mkdocs.yml", CONFIG)
    project.write("../docs/start.md", "# Start\n\n## One\n\n## Two\n")
    project.write("../docs/deep.md", "# Deep\n")
    assert mkdocs(project.path, "build").returncode == 0
    with serve_folder(project.path / "site") as url:
        yield url


def tab_to(page, target, key="Tab"):
    """Every stop on the way must be seen."""
    for _ in range(60):
        if target.evaluate("node => node === document.activeElement"):
            return
        page.keyboard.press(key)
        page.wait_for_function(FOCUS_IS_SEEN)
    pytest.fail(f"{target} never got focus")


def open_menu(page, url, width, key="Enter"):
    page.set_viewport_size({"width": width, "height": 600})
    page.goto(url)
    button = page.get_by_role("button", name="Menu")
    tab_to(page, button)
    page.keyboard.press(key)
    expect(button).to_have_attribute("aria-expanded", "true")
    page.wait_for_function(FOCUS_IS_SEEN)
    return button


@pytest.mark.parametrize(("width", "key"), [(1200, "Enter"), (375, "Space")])
def test_a_section_is_reached_through_the_menu(page, url, width, key):
    open_menu(page, url, width, key)
    assert serious_violations(page, ".md-header") == []
    tab_to(page, page.locator(".md-nav--primary a[href$='health/']"))
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Health")


def test_nested_panels_are_entered_and_left(page, url):
    button = open_menu(page, f"{url}start/", 800)
    more = page.locator("label.md-nav__link", has_text="More")
    tab_to(page, more)
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="Deep")).to_be_focused()

    tab_to(page, page.locator(".md-nav__title", has_text="More"), "Shift+Tab")
    page.keyboard.press("Enter")
    expect(more).to_be_focused()
    tab_to(page, page.locator(".md-nav__title", has_text="Manual"), "Shift+Tab")
    page.keyboard.press("Enter")
    tab_to(page, page.locator(".md-nav--primary a[href$='health/']"), "Shift+Tab")

    page.keyboard.press("Escape")
    expect(button).to_be_focused()
    expect(button).to_have_attribute("aria-expanded", "false")


@pytest.mark.parametrize("width", [1400, 800])
def test_focus_is_seen_down_a_page_and_back(page, url, width):
    page.set_viewport_size({"width": width, "height": 400})
    page.goto(f"{url}sessions/s-1/")
    expect(page.locator("[for=__drawer][role=button]")).to_be_attached()
    tab_to(page, page.locator(".md-footer a"))
    tab_to(page, page.locator(".wl-search-open"), "Shift+Tab")
