import pytest
from playwright.sync_api import expect

from support.browser import serve_folder


@pytest.mark.parametrize("sub_path", ["/", "/team/lore/"])
def test_without_site_url_the_404_page_finds_its_site(project, page, tmp_path, sub_path):
    project.record("s-1", title="Page the export")
    project.run("build", "--no-search", "--site-dir", tmp_path / "site")

    with serve_folder(tmp_path / "site", sub_path) as url:
        page.goto(f"{url}sessions/mistyped/")
        expect(page.locator(".md-header")).to_have_css("position", "sticky")
        expect(page.locator("[for=__drawer][role=button]")).to_be_attached()
        page.keyboard.press("/")
        expect(page.get_by_role("dialog")).to_be_visible()
        page.keyboard.press("Escape")
        links = page.locator("a[href]").evaluate_all("links => links.map(link => link.href)")
        assert all(link.startswith(url) for link in links if "127.0.0.1" in link)
        page.locator("article").get_by_role("link", name="Sessions").click()
        expect(page.get_by_text("Page the export")).to_be_visible()

    page.problems[:] = [each for each in page.problems if "404" not in each]
