"""The search dialog and page, as a reader uses them. All documents are made up."""

import gzip
import re

import pytest
from playwright.sync_api import expect

from support.browser import scrolls_sideways, serious_violations, serve_folder, watched_page
from support.material_site import SEARCH_PAGE, build_material_site, serve_with_instant_navigation
from support.searching import DONE, all_results, open_search, search
from worklore.site.search import SearchDocument

pytestmark = pytest.mark.slow

MARKUP = '<img src=x onerror="alert(1)"> & <b>bold</b>'
DOCUMENTS = [
    SearchDocument("guide/", "Queue guide", "page", "Drain the queue first."),
    SearchDocument("a/", "Retry", "session", "The queue retries.", "ada", "2026-03-01"),
    SearchDocument("b/", "退避", "session", "queue 使用指数退避策略。", "李, 雷", "2026-03-05"),
    SearchDocument("markup/", MARKUP, "note", "filler " * 200 + f"Café {MARKUP} " + "w" * 300),
    *(SearchDocument(f"many/{n}/", f"Batch {n}", "task", "plenty") for n in range(45)),
]
LONG = (
    "# Long\n\nA queue.\n\n" + "Filler.\n\n" * 80 + "We **drained** it: 指数*退避*, then queues.\n"
)
PAGES = {
    "guide.md": "# Queue guide\n\n<input aria-label=Field>\n",
    "index.md": "[Guide](guide.md)",
    "long.md": LONG,
    **{f"many/{n}.md": f"# Batch {n}" for n in range(45)},
}


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    site = build_material_site(tmp_path_factory.mktemp("interface"), PAGES, DOCUMENTS)
    with serve_folder(site) as url:
        yield url


def open_dialog(page, url, query, key="/"):
    page.goto(url)
    page.keyboard.press(key)
    page.keyboard.type(query)
    page.wait_for_selector(".wl-hit")


@pytest.mark.parametrize("key", ["/", "Control+k", "Meta+k"])
def test_a_shortcut_opens_the_dialog_and_enter_the_first_result(page, base, key):
    page.goto(base)
    page.keyboard.press(key)
    page.keyboard.type("退避 queue")  # at once, while the dialog's code is loading
    expect(page.get_by_role("searchbox")).to_have_value("退避 queue")
    page.get_by_role("searchbox").fill("queue")
    page.keyboard.press("Enter")

    page.wait_for_url(f"{base}guide/")


def test_nothing_of_search_is_fetched_until_it_opens(page, base):
    urls = []
    page.on("request", lambda request: urls.append(request.url))
    page.goto(base, wait_until="networkidle")

    assert not [url for url in urls if re.search("pagefind|vendor|panel", url)]


def test_a_slash_typed_in_a_field_stays_there(page, base):
    page.goto(f"{base}guide/")
    page.get_by_label("Field").press_sequentially("a/b")

    expect(page.get_by_label("Field")).to_have_value("a/b")


def test_arrows_move_through_results_and_typing_returns_to_the_box(page, base):
    open_dialog(page, base, "queue")
    for key in ("ArrowDown", "ArrowDown", "ArrowDown", "ArrowUp"):
        page.keyboard.press(key)
    expect(page.locator(".wl-hit").nth(1)).to_be_focused()

    page.keyboard.type("n")  # Material's key for the next page

    expect(page.get_by_role("searchbox")).to_have_value("queuen")
    expect(page.get_by_role("status")).to_have_text("Nothing found for “queuen”.")


def test_escape_closes_the_dialog_and_gives_focus_back(page, base):
    page.goto(base)
    page.locator(".wl-search-open").click()
    page.get_by_role("searchbox").fill("queue")
    page.keyboard.press("Escape")

    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.locator(".wl-search-open")).to_be_focused()


def test_the_dialog_leads_to_an_address_that_can_be_shared(page, base):
    open_dialog(page, base, "queue")
    page.get_by_label("Developer").select_option("李, 雷")
    expect(page.locator(DONE)).to_have_attribute("data-total", "1")
    page.get_by_role("link", name="Open as a page").click()

    page.wait_for_url(re.compile(r"/search/\?q=queue&developer="))
    assert all_results(page, base) == ["b/"]


@pytest.mark.parametrize(
    ("query", "filters", "expected"),
    [
        ("queue", {"kind": "page"}, ["guide/"]),
        ("queue", {"since": "2026-03-05"}, ["b/"]),
        ("queue", {"until": "2026-03-01"}, ["a/"]),
        ("queue", {"developer": "nobody"}, []),
        ("", {"kind": "session"}, ["b/", "a/"]),
    ],
)
def test_filters_come_from_the_address(page, base, query, filters, expected):
    assert search(page, base, query, **filters) == expected


def test_filters_that_hide_everything_say_so_and_can_be_cleared(page, base):
    open_search(page, base, "queue")
    page.get_by_label("Kind").select_option("task")
    expect(page.get_by_role("status")).to_contain_text("Without them: 3 results.")
    assert page.url == f"{base}search/?q=queue&kind=task"

    page.get_by_role("button", name="Clear filters").click()

    assert len(all_results(page, base)) == 3
    assert page.url == f"{base}search/?q=queue"


def test_more_results_come_on_demand(page, base):
    open_search(page, base, "plenty")
    expect(page.locator(".wl-hit")).to_have_count(10)

    assert len(set(all_results(page, base))) == 45
    expect(page.locator(".wl-search__more")).to_be_hidden()


def test_a_result_opens_scrolled_to_its_words_marked(page, base):
    open_search(page, base, "指数退避 queue")
    address = page.locator(".wl-hit").first.get_attribute("href")
    page.goto(address.replace("/b/", "/long/") + "+draining")

    expect(page.locator("article mark")).to_have_text(
        ["queue", "drained", "指数", "退避", "queues"]
    )
    expect(page.locator("article mark").nth(1)).to_be_in_viewport()
    assert page.url == f"{base}long/"


@pytest.mark.parametrize("where", ["search/", ""], ids=["page", "dialog"])
def test_back_restores_the_query_the_filters_the_results_and_the_position(page, base, where):
    page.goto(base + where)
    page.keyboard.press("Control+k")
    page.get_by_role("searchbox").fill("plenty")
    page.get_by_label("Kind").select_option("task")
    expect(page.locator(DONE)).to_have_attribute("data-total", "45")
    page.locator(".wl-search__more").click()
    result = page.locator(".wl-hit").nth(30)
    result.scroll_into_view_if_needed()
    place = result.bounding_box()
    result.click()
    page.wait_for_url(re.compile(r"/many/\d+/$"))

    page.go_back()

    expect(result).to_be_focused()
    assert result.bounding_box() == pytest.approx(place, abs=2)
    expect(page.locator(".wl-hit")).to_have_count(40)
    expect(page.get_by_role("searchbox")).to_have_value("plenty")
    expect(page.get_by_label("Kind")).to_have_value("task")


def test_a_later_visit_does_not_open_the_dialog_again(page, base):
    open_dialog(page, base, "guide")
    page.locator(".wl-hit").first.click()
    page.wait_for_url(f"{base}guide/")
    page.goto(base, wait_until="networkidle")

    expect(page.get_by_role("dialog")).to_have_count(0)


@pytest.mark.parametrize(
    ("dates", "message", "count"),
    [
        ({"since": "yesterday"}, "since=yesterday is not a valid date", 3),
        ({"until": "2026-02-30"}, "until=2026-02-30 is not a valid date", 3),
        ({"since": "2026-03-05", "until": "2026-03-01"}, "first date is after the last", 0),
    ],
)
def test_a_date_that_cannot_be_meant_says_so(page, base, dates, message, count):
    assert len(search(page, base, "queue", **dates)) == count
    expect(page.get_by_role("status")).to_contain_text(message)


def test_only_developers_with_something_to_find_are_offered(page, base):
    options = page.get_by_label("Developer").locator("option")
    open_search(page, base, "queue")
    expect(options).to_have_text(["Everyone", "ada", "李, 雷"])

    page.get_by_role("searchbox").fill("retries")
    expect(options).to_have_text(["Everyone", "ada"])


def test_a_damaged_index_file_is_not_shown_as_nothing_found(page, base):
    damaged = gzip.compress(b"pagefind_dcd\x81\x98")
    page.context.route("**/*.pf_index", lambda route: route.fulfill(body=damaged))
    page.goto(f"{base}search/?q=queue")

    expect(page.get_by_role("status")).to_contain_text("could not be loaded")


def test_the_total_is_withdrawn_as_soon_as_the_query_changes(page, base):
    open_search(page, base, "queue")
    total = page.get_by_role("searchbox").evaluate("""box => {
        box.value = "plenty";
        box.dispatchEvent(new InputEvent("input", {bubbles: true}));
        return document.querySelector("#search-results").dataset.total;
    }""")

    assert total is None
    expect(page.locator(DONE)).to_have_attribute("data-total", "45")


def test_excerpts_are_the_original_text_with_the_match_marked(page, base):
    open_search(page, base, "指数退避")
    expect(page.locator(".wl-hit__excerpt")).to_have_text("queue 使用指数退避策略。")
    expect(page.locator(".wl-hit mark")).to_have_text(["指数退避"])

    open_search(page, base, "cafe <b>bold")
    expect(page.locator(".wl-hit__title")).to_have_text(MARKUP)
    expect(page.locator(".wl-hit__excerpt mark")).to_have_text(["Café", "<b>bold"])
    expect(page.locator(".wl-search :is(img, b)")).to_have_count(0)


def test_an_input_method_is_left_to_finish(page, base):
    open_dialog(page, base, "queue")
    page.get_by_role("searchbox").select_text()
    input_method = page.context.new_cdp_session(page)
    letters = {"text": "tuibi", "selectionStart": 5, "selectionEnd": 5}
    input_method.send("Input.imeSetComposition", letters)
    for key in ("Enter", "Escape", "ArrowDown"):
        page.get_by_role("searchbox").dispatch_event("keydown", {"key": key, "isComposing": True})

    expect(page.get_by_role("searchbox")).to_be_focused()
    assert page.locator("#search-results").get_attribute("data-total") == "3"
    input_method.send("Input.insertText", {"text": "退避"})
    assert all_results(page, base) == ["b/"]


@pytest.mark.parametrize(
    ("query", "message"),
    [("a" * 201, "at most 200 characters"), ("?!", "this has none"), ("", "Type words")],
    ids=["too long", "no words", "empty"],
)
def test_a_query_that_cannot_be_searched_says_why(page, base, query, message):
    assert search(page, base, query) == []
    expect(page.get_by_role("status")).to_contain_text(message)


@pytest.mark.parametrize(
    "broken", ["version.json", "*/head.bin", "*/words/*", "*/parts/*", "*/text/*"]
)
def test_a_failed_fetch_is_not_shown_as_nothing_found(page, base, broken):
    page.context.route(f"**/pagefind/{broken}", lambda route: route.fulfill(status=503))
    page.goto(f"{base}search/?q=queue")
    expect(page.get_by_role("status")).to_contain_text("could not be loaded")
    assert page.locator("#search-results").get_attribute("data-total") is None

    page.context.unroute_all()
    page.keyboard.press("Enter")

    assert len(all_results(page, base)) == 3
    assert any("503" in problem for problem in page.problems)
    page.problems.clear()


def test_a_site_without_an_index_says_so_in_its_language(page, tmp_path):
    pages = {"search.md": f"---\nindex: 'off'\n---\n{SEARCH_PAGE}"}
    with serve_folder(build_material_site(tmp_path, pages, language="zh")) as base:
        open_search(page, base, "queue")
        expect(page.get_by_role("status")).to_have_text("本站构建时未生成搜索索引。")


def test_both_languages_have_every_string(page, base):
    page.goto(base)
    english, chinese = page.evaluate("""async () => {
        const {languages} = await import("./assets/worklore/strings.js");
        return Object.values(languages).map((all) => Object.keys({...all, ...all.kinds}));
    }""")

    assert english == chinese


def test_it_shares_a_site_with_materials_search_and_instant_navigation(page, tmp_path):
    options = {"plugins": ["search"], "features": ["navigation.instant"]}
    site = build_material_site(tmp_path, PAGES, DOCUMENTS, **options)
    with serve_with_instant_navigation(site) as base:
        page.goto(base, wait_until="networkidle")
        page.evaluate("window.notReloaded = true")
        page.keyboard.press("Control+k")
        page.get_by_role("searchbox").fill("queue")
        page.locator(".wl-hit").first.click()
        expect(page.locator("h1")).to_contain_text("Queue guide")
        expect(page.locator("dialog")).to_have_count(0)

        page.keyboard.press("/")
        expect(page.locator(".md-search__input")).to_be_focused()
        page.keyboard.press("Control+k")
        page.get_by_role("link", name="Open as a page").click()

        expect(page.locator("#wl-search-page .wl-hit")).to_have_count(3)
        assert page.evaluate("window.notReloaded")

        page.reload()
        assert len(all_results(page, base)) == 3
        assert page.url == f"{base}search/?q=queue"
        expect(page.locator(".wl-search__input")).to_be_focused()
        expect(page.locator("[data-md-toggle=search]")).not_to_be_checked()


@pytest.mark.parametrize(("scheme", "width"), [("light", 360), ("dark", 1280)])
def test_search_is_accessible_and_fits(browser, base, scheme, width):
    viewport = {"width": width, "height": 740}
    with watched_page(browser, color_scheme=scheme, viewport=viewport) as page:
        open_search(page, base, "cafe", kind="note")
        assert not scrolls_sideways(page)
        assert serious_violations(page, within=".wl-search") == []
        open_dialog(page, base, "queue")
        assert serious_violations(page, within=".wl-dialog") == []
