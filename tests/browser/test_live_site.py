"""The main job, end to end: Chromium against a live `mkdocs serve`, under a sub-path."""

from playwright.sync_api import expect

from support.sites import serving

PATIENCE = 60_000


def test_search_follow_a_citation_and_see_a_new_record(project, page):
    project.run("init")
    with (project.path / "mkdocs.yml").open("a", encoding="utf-8") as config:
        config.write("site_url: https://example.org/team/lore/\n")
    project.write("sources/policy.md", "# Policy\n\nAsk within 30 days of delivery.")
    claim = '退款窗口 is a month [src: policy "within 30 days"].'
    project.page("rule-refunds", claim, ["policy"], title="Refund window")

    with serving(project.path, "mkdocs", path="/team/lore/") as url:
        page.goto(f"{url}sessions/")
        page.keyboard.press("/")
        page.get_by_role("dialog").locator("input[type=search]").fill("退款")
        page.get_by_role("dialog").get_by_text("Refund window").click(timeout=PATIENCE)
        expect(page.locator("h1")).to_have_text("Refund window")

        page.locator(".wl-cite__marker").hover()
        expect(page.locator(".wl-cite__card mark")).to_be_visible()
        page.locator(".wl-cite__marker").click()
        expect(page.locator("p:has(> :target)")).to_have_text("Ask within 30 days of delivery.")

        page.goto(f"{url}sessions/")
        project.run("record", "--title", "Brand new okapi", "--developer", "ana", "--no-commit")
        expect(page.get_by_text("Brand new okapi")).to_be_visible(timeout=PATIENCE)

        page.goto(f"{url}search/?q=okapi")
        expect(page.locator("#search-results")).to_have_attribute(
            "data-total", "1", timeout=PATIENCE
        )
        page.goto("about:blank")
