"""A generated page, and how long lists are cut into several."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from worklore.markdown.outline import Heading
from worklore.model import urls
from worklore.site.site import Site

PAGE_SIZE = 50


class Page(NamedTuple):
    title: str
    html: str
    description: str = ""
    headings: Sequence[Heading] = ()


# A URL, and how to render the page there. Nothing is rendered until it is asked for.
Route = tuple[str, Callable[[], Page]]


class Pager(NamedTuple):
    """Where a page stands in its list. `previous` and `next` are page numbers, or 0 for none.

    In a list that is newest first, only page 1 knows `last` and `total`.
    """

    url: str
    number: int
    previous: int
    next: int
    last: int = 0
    total: int = 0
    newest_first: bool = False

    @property
    def nearby(self) -> list[int]:
        """The first, the last, and those around this one."""
        around = range(max(1, self.number - 2), min(self.last, self.number + 2) + 1)
        return sorted({1, *around, self.last})


_Share = tuple[Sequence[Any], Pager]


def paged(
    url: str,
    items: Sequence[Any],
    render: Callable[[Sequence[Any], Pager], Page],
    size: int = PAGE_SIZE,
    *,
    newest_first: bool = False,
) -> Iterator[Route]:
    """An empty list still has a page. Say `newest_first` for a list that grows at its start."""
    cut = _cut_from_the_end if newest_first else _cut_from_the_start
    for share, pager in cut(url, items, size, _page_count(len(items), size)):
        yield urls.page(url, pager.number), partial(render, share, pager)


def listing(
    site: Site,
    url: str,
    title: str,
    template: str,
    items: Sequence[Any],
    size: int = PAGE_SIZE,
    *,
    newest_first: bool = False,
    **values: Any,
) -> Iterator[Route]:
    """A list whose template gets `title`, its share of `items`, and `pager`."""

    def render(share: Sequence[Any], pager: Pager) -> Page:
        return Page(title, site.render(template, title=title, items=share, pager=pager, **values))

    return paged(url, items, render, size, newest_first=newest_first)


def page_holding(index: int, total: int, size: int = PAGE_SIZE) -> int:
    """The number of the page that shows item `index` of a list that is newest first."""
    number = (total - 1 - index) // size + 2
    return number if number <= _page_count(total, size) else 1


def _page_count(total: int, size: int) -> int:
    return max(1, -(-total // size))


def _cut_from_the_start(url: str, items: Sequence[Any], size: int, last: int) -> Iterator[_Share]:
    for number in range(1, last + 1):
        pager = Pager(url, number, number - 1, number + 1 if number < last else 0, last, len(items))
        yield items[(number - 1) * size : number * size], pager


def _cut_from_the_end(url: str, items: Sequence[Any], size: int, last: int) -> Iterator[_Share]:
    """Page 2 has the oldest items, page 3 the next, and so on, so a new item shifts none of them.

    Page 1 has what is left over. It also repeats the last full page, so that it is never short.
    """
    total = len(items)
    pager = Pager(url, 1, 0, last - 1 if last > 2 else 0, last, total, newest_first=True)
    yield items[: total - max(0, last - 2) * size], pager
    for number in range(2, last + 1):
        newer, older = number + 1 if number + 1 < last else 1, number - 1 if number > 2 else 0
        end = total - (number - 2) * size
        yield items[end - size : end], Pager(url, number, newer, older, newest_first=True)
