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


def test_a_broken_file_is_named_and_its_page_returns_when_it_is_mended(project, page):
    record, task = project.record("s-1", title="Page the export"), project.task("03-01-a")
    good_record, good_task = record.read_text(), task.read_text()
    for number in range(9):
        project.write(f"workspace/ana/sessions/a-{number}.md", "Other files are broken too.")

    with serving(project.path, "worklore") as url:
        page.goto(f"{url}sessions/s-1/")
        record.write_text(good_record.replace('"ana",', '"ana"'))
        expect(page.locator("#wl-errors li").first).to_contain_text(
            "sessions/s-1.md:6 error[bad-front-matter] This is not valid JSON", timeout=PATIENCE
        )
        record.write_text(good_record)
        expect(page.locator("h1")).to_have_text("Page the export", timeout=PATIENCE)
        assert all("404" in problem for problem in page.problems)
        page.problems.clear()

        task.write_text(good_task[:-1])
        expect(page.locator("#wl-unread")).to_contain_text("03-01-a/task.json", timeout=PATIENCE)
        task.write_text(good_task)
        expect(page.locator("#wl-unread")).to_have_count(0, timeout=PATIENCE)
        page.goto("about:blank")
