import pytest

from worklore.site.page import page_holding, paged


def pages_of(count):
    """URL → (items, pager) for a list of the numbers below `count`, the newest first."""
    routes = paged("list/", range(count)[::-1], lambda *page: page, 10, newest_first=True)
    return {url: render() for url, render in routes}


@pytest.mark.parametrize("count", [0, 1, 10, 11, 20, 21, 30, 47])
def test_following_older_shows_every_item_once_and_newer_leads_back(count):
    pages = {pager.number: (list(items), pager) for items, pager in pages_of(count).values()}
    seen, number, before = [], 1, 0
    while number:
        items, pager = pages[number]
        assert pager.previous == before
        seen, before, number = seen + items, number, pager.next

    assert seen == list(range(count))[::-1]
    assert len(pages[1][0]) >= min(count, 10)
    assert all(item in pages[page_holding(n, count, 10)][0] for n, item in enumerate(seen))


def test_the_addresses_are_those_of_a_list_cut_from_its_start():
    assert list(pages_of(47)) == [url for url, _ in paged("list/", range(47), print, 10)]


def test_a_new_item_changes_only_the_pages_near_the_start():
    def changed(count):
        before, after = pages_of(count), pages_of(count + 1)
        return {url for url in after if after[url] != before.get(url)}

    assert changed(95) == {"list/"}
    assert changed(100) == {"list/", "list/page/9/", "list/page/11/"}
