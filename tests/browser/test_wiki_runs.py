"""What a reader sees in `wiki/log/` and on the pages after a run, a merge and an undo."""

from playwright.sync_api import expect

from support.browser import serious_violations, serve_folder
from support.maintainer import CLAIM, SHIPPING
from support.maintainer import page as page_text
from support.proposing import Author
from worklore.wiki.undo import undo


def test_the_log_and_the_pages_follow_runs_and_undos(wiki, page):
    wiki.run("init")
    author, log = Author(wiki), page.locator(".wl-page .wl-facts")
    rules = {"rule-refunds": page_text("rule", CLAIM), "rule-fees": page_text("rule", SHIPPING)}
    overview = "For refunds, see [[rule-refunds]]."
    (run,) = author.propose(["policy"], rules | {"overview": overview})["runs"]
    merged = {"rule-refunds": f"{CLAIM}\n\n{SHIPPING}", "rule-fees": None}
    (merge,) = author.propose([], merged)["runs"]
    wiki.run("build", "--no-search")

    with serve_folder(wiki.path / "site") as url:
        page.goto(f"{url}wiki/log/")
        expect(log).to_have_count(2)
        assert serious_violations(page) == []
        log.filter(has_text=run).get_by_role("link", name="rule-fees").click()
        expect(page).to_have_url(f"{url}wiki/rule-refunds/")
        expect(page.locator(".wl-cite__marker")).to_have_count(2)
        page.locator(".wl-cite__marker").last.hover()
        expect(page.locator(".wl-cite__card mark").last).to_have_text("Shipping is never refunded")

        undo(author.root, merge)
        undone = undo(author.root, run)
        wiki.run("build", "--no-search")
        page.goto(f"{url}wiki/log/")
        expect(log).to_have_count(4)
        expect(log.first).to_contain_text(f"Undone by{undone.id}")
        expect(log.locator("a[href*='rule-refunds']")).to_have_count(0)
        log.last.get_by_role("link", name="overview").click()
        expect(page.locator(".wl-page")).to_contain_text("What this project is")
        expect(page.locator(".wl-page")).not_to_contain_text("For refunds")
        assert page.request.get(f"{url}wiki/rule-refunds/").status == 404
