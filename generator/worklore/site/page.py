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
    url: str
    number: int
    last: int
    total: int

    @property
    def nearby(self) -> list[int]:
        """The first, the last, and those around this one."""
        around = range(max(1, self.number - 2), min(self.last, self.number + 2) + 1)
        return sorted({1, *around, self.last})


def paged(
    url: str,
    items: Sequence[Any],
    render: Callable[[Sequence[Any], Pager], Page],
    size: int = PAGE_SIZE,
) -> Iterator[Route]:
    """An empty list still has a page."""
    count = max(1, -(-len(items) // size))
    for index in range(count):
        pager = Pager(url, index + 1, count, len(items))
        share = items[index * size : (index + 1) * size]
        yield urls.page(url, index + 1), partial(render, share, pager)


def listing(
    site: Site,
    url: str,
    title: str,
    template: str,
    items: Sequence[Any],
    size: int = PAGE_SIZE,
    **values: Any,
) -> Iterator[Route]:
    """A list whose template gets `title`, its share of `items`, and `pager`."""

    def render(share: Sequence[Any], pager: Pager) -> Page:
        return Page(title, site.render(template, title=title, items=share, pager=pager, **values))

    return paged(url, items, render, size)
