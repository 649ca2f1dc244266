"""Citation cards, link previews, the graph and diagrams. All text is made up."""

import json
from html import escape

import pytest
from playwright.sync_api import expect

from support.browser import scrolls_sideways, serious_violations, watched_page
from support.material_site import build_material_site, serve_with_instant_navigation

PHONE = {"width": 360, "height": 640}
CITATION = (
    '<span class="wl-cite"><a class="wl-cite__marker" href="../target/#q-1">1</a>'
    '<span class="wl-cite__card" role="note">Refunds close <mark>within 30 days</mark> of the day '
    'on which the parcel was delivered. <a href="../target/">Policy</a></span></span>'
)
GRAPH = {
    "nodes": [
        {"id": "a", "title": "Refund <b>window</b>", "kind": "rule", "url": "graph/"},
        {"id": "b", "title": "退款政策", "kind": "document", "url": "target/"},
        {"id": "c", "title": "Overview", "kind": "overview", "url": ""},
    ],
    "links": [["a", "b"], ["c", "a"], ["a", "unknown"]],
    "focus": "a",
}


def diagram(source):
    return f'<pre class="wl-mermaid"><code>{escape(source)}</code></pre>\n\n'


PAGES = {
    "index.md": "# Home\n\n[Drawn by hand](by-hand.md)",
    "target.md": "---\ndescription: Thirty days, &lt;b&gt;at most\n---\n# Refund policy\n",
    "cite.md": f"# Claims\n\nA claim{CITATION}.\n\n<table><tr><td>{'wide_' * 40}</td>"
    f"<td>Last{CITATION}</td></tr></table>",
    "links.md": "# Links\n\n[Policy](target.md) [Here](#links) [Data](graph.json) "
    f"[Outside](/elsewhere/) {CITATION}",
    "graph.md": f'# Graph\n\n<div class="wl-graph" data-graph="{escape(json.dumps(GRAPH))}"></div>',
    "whole.md": '# Whole\n\n<div class="wl-graph" data-src="../graph.json"></div>',
    "graph.json": json.dumps({**GRAPH, "focus": None}),
    "diagrams.md": "# Diagrams\n\n"
    + diagram("flowchart LR\n  A[下单] -->|then| B[\"<img src='/picture.png'>Pay\"]")
    + diagram("flowchart LR\n  A -->")
    + diagram('flowchart LR\n  A@{ img: "/picture.png" }'),
    "by-hand.md": "# By hand\n\n```mermaid\nflowchart LR\n  Start --> Stop\n```\n",
}


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reading")
    site = build_material_site(folder, PAGES, features=["navigation.instant"])
    with serve_with_instant_navigation(site) as url:
        yield url


def test_without_scripts_cards_open_and_the_graph_takes_no_room(browser, base):
    with watched_page(browser, java_script_enabled=False) as page:
        page.goto(f"{base}cite/")
        card, marker = page.locator(".wl-cite__card").first, page.locator(".wl-cite__marker").first
        expect(card).to_be_hidden()
        marker.hover()
        expect(card).to_be_visible()
        page.mouse.move(0, 0)
        marker.focus()
        expect(card).to_be_visible()

        page.goto(f"{base}graph/")
        assert page.locator(".wl-graph").bounding_box()["height"] == 0


def test_a_card_in_a_scrolling_table_stays_whole_and_on_screen(browser, base):
    with watched_page(browser, viewport=PHONE) as page:
        page.goto(f"{base}cite/")
        page.locator("td .wl-cite__marker").hover()
        card = page.locator("td .wl-cite__card")

        expect(card).to_be_in_viewport(ratio=1)
        assert not scrolls_sideways(page)
        card.get_by_role("link").click()
        page.wait_for_url(f"{base}target/")


def test_escape_closes_a_card_until_it_is_entered_again(page, base):
    page.goto(f"{base}cite/")
    card, marker = page.locator(".wl-cite__card").first, page.locator(".wl-cite__marker").first
    marker.focus()
    page.keyboard.press("Tab")
    expect(card.get_by_role("link")).to_be_focused()

    page.keyboard.press("Escape")

    expect(card).to_be_hidden()
    expect(marker).to_be_focused()
    marker.hover()
    expect(card).to_be_visible()


def test_the_first_tap_shows_a_card_and_the_second_follows_the_link(browser, base):
    with watched_page(browser, viewport=PHONE, has_touch=True, is_mobile=True) as page:
        page.goto(f"{base}cite/")
        marker = page.locator(".wl-cite__marker").first
        marker.tap()
        expect(page.locator(".wl-cite__card").first).to_be_visible()
        assert page.url == f"{base}cite/"

        marker.tap()
        page.wait_for_url(f"{base}target/#q-1")


@pytest.mark.parametrize("action", ["hover", "focus"])
def test_a_link_previews_its_page(page, base, action):
    page.goto(f"{base}links/")
    getattr(page.locator(".md-content p > a").first, action)()

    expect(page.get_by_role("tooltip")).to_have_text("Refund policyThirty days, <b>at most")
    page.keyboard.press("Escape")
    expect(page.get_by_role("tooltip")).to_have_count(0)


def test_other_links_have_no_preview(page, base):
    page.goto(f"{base}links/", wait_until="networkidle")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.clock.install()
    for name in ("Here", "Data", "Outside", "1"):
        page.get_by_role("link", name=name, exact=True).hover()
        page.clock.run_for(1000)
    page.locator(".md-content p > a").first.focus()
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Tab")

    expect(page.get_by_role("tooltip")).to_be_visible()
    assert requests == [f"{base}target/"]


@pytest.mark.parametrize(("path", "motion"), [("graph/", "no-preference"), ("whole/", "reduce")])
def test_a_graph_labels_its_nodes_and_opens_them(page, base, path, motion):
    page.emulate_media(reduced_motion=motion)
    page.goto(base + path)
    page.wait_for_selector(".wl-graph[data-settled]")

    expect(page.locator(".wl-graph__labels text")).to_have_text(
        ["Refund <b>window</b>", "Overview", "退款政策"]
    )
    page.get_by_role("link", name="退款政策 (Document)").click()
    page.wait_for_url(f"{base}target/")


def test_a_graph_can_be_zoomed_dragged_and_walked_by_keys(page, base):
    page.goto(f"{base}graph/")
    page.wait_for_selector(".wl-graph[data-settled]")
    node = page.locator(".wl-graph__node").last
    fitted = node.locator("circle").get_attribute("cx")
    page.get_by_role("button", name="Zoom in").click()
    assert node.locator("circle").get_attribute("cx") != fitted
    page.get_by_role("button", name="Show all").click()
    assert node.locator("circle").get_attribute("cx") == fitted

    before = node.bounding_box()
    node.hover()
    page.mouse.down()
    page.mouse.move(before["x"] + 60, before["y"], steps=3)
    page.mouse.up()
    assert node.bounding_box()["x"] > before["x"] + 40
    assert page.url == f"{base}graph/"

    page.locator(".wl-graph__node[tabindex='0']").press("ArrowLeft")
    page.keyboard.press("Enter")
    page.wait_for_url(f"{base}target/")


def test_diagrams_are_drawn_in_the_palette_or_keep_their_source(page, base):
    page.goto(f"{base}diagrams/")
    expect(page.locator(".wl-diagram__failure")).to_have_count(2)
    expect(page.locator(".wl-diagram svg")).to_contain_text("下单")
    sources = page.locator("pre.wl-mermaid").all()
    assert [source.is_visible() for source in sources] == [False, True, True]
    expect(page.locator(".wl-diagram img")).to_have_count(0)

    page.get_by_title("Dark").click()

    expect(page.locator(".wl-diagram .nodeLabel").first).to_have_css("color", "rgb(204, 204, 204)")


@pytest.mark.parametrize("instantly", [False, True])
def test_a_hand_written_diagram_uses_the_sites_own_mermaid(page, base, instantly):
    page.goto(base if instantly else f"{base}by-hand/", wait_until="networkidle")
    page.evaluate("window.notReloaded = true")
    if instantly:
        page.get_by_role("link", name="Drawn by hand").click()

    expect(page.locator(".wl-diagram svg")).to_contain_text("Stop")
    assert page.evaluate("window.notReloaded")


@pytest.mark.parametrize(("scheme", "width"), [("light", 360), ("dark", 1280)])
def test_graphs_and_diagrams_are_accessible_and_fit(browser, base, scheme, width):
    ready = {"graph/": ".wl-graph[data-settled]", "diagrams/": ".wl-diagram svg"}
    with watched_page(browser, color_scheme=scheme, viewport={**PHONE, "width": width}) as page:
        for path, selector in ready.items():
            page.goto(base + path)
            page.wait_for_selector(selector)
            assert serious_violations(page, within=".md-content") == []
            assert not scrolls_sideways(page)
