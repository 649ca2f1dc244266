"""Marks the quoted words on a source's page, where a citation's link lands.

It works on the finished page, so it finds words wherever a template or a highlighter put them.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from html import escape, unescape
from itertools import islice, pairwise, takewhile
from operator import eq

from markupsafe import Markup

from worklore.checks.quotes import Passage
from worklore.model.folding import Squeezed, squeeze
from worklore.model.limits import MAX_QUOTE_TRIES
from worklore.site.page import Page
from worklore.site.prose.citation_cards import Excerpt, excerpt
from worklore.site.site import Site

# Tags, and whole elements whose text is not the source's own or is not shown as text.
_NOT_ITS_WORDS = re.compile(
    r'(<span class="wl-cite[ "].*?wl-cite__source.*?</span></span></span>'
    r'|<section class="wl-backlinks">.*?</section>|<pre class="wl-mermaid">.*?</pre>'
    r'|<p class="wl-crumbs">.*?</p>|<del>.*?</del>|<nav .*?</nav>|<math.*?</math>|<[^>]*>)',
    re.DOTALL,
)

Span = tuple[int, int]


def with_marked_quotes(site: Site, url: str, render: Callable[[], Page]) -> Page:
    page, passages = render(), site.references.passages.get(url)
    return page._replace(html=_marked_html(site, page.html, passages)) if passages else page


def _marked_html(site: Site, html: str, passages: Mapping[str, Passage]) -> Markup:
    """`passages` are by anchor. Those that the page does not show are added at its foot."""
    pieces = _NOT_ITS_WORDS.split(str(html))
    texts = [unescape(text) for text in pieces[::2]]
    page = Squeezed("".join(texts))
    spans: dict[str, Span] = {}
    unshown: dict[str, Excerpt] = {}
    for anchor, passage in passages.items():
        if span := _locate(page, passage):
            spans[anchor] = span
        else:
            unshown[anchor] = excerpt(passage)
    waiting, start = sorted(spans, key=spans.__getitem__, reverse=True), 0
    current: dict[str, Span] = {}
    for number, text in enumerate(texts):
        end = start + len(text)
        while waiting and spans[waiting[-1]][0] < end:
            anchor = waiting.pop()
            current[anchor] = spans[anchor]
        current = {anchor: span for anchor, span in current.items() if span[1] > start}
        # A line end between two tags may stand in a table or a list, where a mark cannot.
        if current and not (text.isspace() and "\n" in text):
            pieces[2 * number] = "".join(_marked(text, start, current))
        start = end
    foot = site.render("unshown_quotes.html", excerpts=unshown) if unshown else ""
    return Markup("".join(pieces)) + foot


def _locate(page: Squeezed, passage: Passage) -> Span | None:
    """Of the places that have these words, the one with the passage's surroundings."""
    words, before, after = map(squeeze, (passage.words, passage.before, passage.after))
    before = before[::-1]

    def likeness(at: int) -> int:
        lead = page.text[max(0, at - len(before)) : at][::-1]
        tail = page.text[at + len(words) : at + len(words) + len(after)]
        return _shared_length(lead, before) + _shared_length(tail, after)

    best = max(islice(page.places(words), MAX_QUOTE_TRIES), key=likeness, default=None)
    return None if best is None else page.original_span(best, best + len(words))


def _shared_length(one: str, other: str) -> int:
    return sum(takewhile(bool, map(eq, one, other)))


def _marked(text: str, start: int, spans: Mapping[str, Span]) -> Iterator[str]:
    """Quotes may overlap, so each stretch gets a mark for every quote that covers it."""
    end = start + len(text)
    edges = {start, end, *(at for span in spans.values() for at in span if start < at < end)}
    for left, right in pairwise(sorted(edges)):
        stretch = escape(text[left - start : right - start], quote=False)
        for anchor, (first, last) in spans.items():
            if first <= left < last:
                opens = f' id="{anchor}"' if first == left else ""
                stretch = f'<mark{opens} data-quote="{anchor}">{stretch}</mark>'
        yield stretch
