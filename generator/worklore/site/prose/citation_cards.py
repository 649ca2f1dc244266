"""What a citation shows: its source, and the quoted words in their context."""

import re
from typing import NamedTuple

from worklore.checks.quotes import Passage
from worklore.checks.review import Support
from worklore.markdown.reading import CELL_BREAK
from worklore.model.sources import Source
from worklore.site.redaction import NOT_PUBLISHED
from worklore.site.references import quote_anchor
from worklore.site.site import Site

_CONTEXT_CHARS = 140
_STRAY_SPACE = re.compile(r" (?=[.,;](?:\s|$)|[。，；])")


class Excerpt(NamedTuple):
    """A quote, and as much of its paragraph or row as fits a card."""

    before: str
    quote: str
    after: str


class Evidence(NamedTuple):
    """What a citation's card shows. For a source that is not published, only its `flaw`."""

    source: Source | None = None
    source_id: str = ""
    url: str = ""
    before: str = ""
    quote: str = ""
    after: str = ""
    flaw: str | None = None


def evidence_for(site: Site, support: Support) -> Evidence:
    source, passage = support.source, support.passage
    if support.reference.source_id.startswith(NOT_PUBLISHED):
        return Evidence(flaw=support.flaw)
    url = source.url if source else ""
    found = Evidence(source, support.reference.source_id, url, flaw=support.flaw)
    if source is None or passage is None:
        return found._replace(quote=support.reference.quote or "")
    if (anchor := quote_anchor(passage)) in site.references.passages.get(url, ()):
        url = f"{url}#{anchor}"
    before, quote, after = excerpt(passage)
    return found._replace(url=url, before=before, quote=quote, after=after)


def excerpt(passage: Passage) -> Excerpt:
    # Of a file that has no page of its own text, such as code, only the cited lines are shown.
    edge = re.compile(r"\n" if passage.part.role == "file" else r"\n[ \t]*\n")
    before, after = edge.split(passage.before)[-1], edge.split(passage.after)[0]
    if len(before) > _CONTEXT_CHARS:
        before = "…" + re.sub(r"^[!-~]*", "", before[-_CONTEXT_CHARS:])
    if len(after) > _CONTEXT_CHARS:
        after = re.sub(r"[!-~]*$", "", after[:_CONTEXT_CHARS]) + "…"
    # A citation that was left out leaves a space before the full stop.
    pieces = (before.lstrip(), passage.words, after.rstrip())
    return Excerpt(*(_STRAY_SPACE.sub("", each).replace(CELL_BREAK, " · ") for each in pieces))
