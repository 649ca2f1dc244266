"""What a citation shows: its source, and the quoted words in their context."""

import re
from typing import NamedTuple

from worklore.checks.review import Support
from worklore.model.sources import Source
from worklore.site.references import quote_anchor
from worklore.site.site import Site

_CONTEXT_CHARS = 140
_BLOCK_EDGE = re.compile(r"\n\s*\n|\n(?=\s*(?:[-*+>|#]|\d+\.)\s)")
_LEADING_SYNTAX = re.compile(r"^\s*(?:[-*+>|]|#+|\d+\.)\s+(?:\[[ xX]\] )?")


class Evidence(NamedTuple):
    """Everything is empty for a source that is kept off the site."""

    source: Source | None = None
    source_id: str = ""
    url: str = ""
    before: str = ""
    quote: str = ""
    after: str = ""
    flaw: str | None = None


def evidence_for(site: Site, support: Support) -> Evidence:
    if not site.references.shows(support):
        return Evidence(flaw=support.flaw)
    source, passage = support.source, support.passage
    url = source.url if source else ""
    found = Evidence(source, support.reference.source_id, url, flaw=support.flaw)
    if source is None or passage is None:
        return found._replace(quote=support.reference.quote or "")
    # Only the wiki's quotes get an anchor on the source's page.
    if (anchor := quote_anchor(passage)) in site.references.passages.get(source.id, ()):
        url = f"{url}#{anchor}"
    text, start, end = passage.part.text, passage.start, passage.end
    *earlier, before = _BLOCK_EDGE.split(text[max(0, start - _CONTEXT_CHARS) : start])
    after, *later = _BLOCK_EDGE.split(text[end : end + _CONTEXT_CHARS])
    if not earlier and start > _CONTEXT_CHARS:
        before = "…" + re.sub(r"^[!-~]*", "", before)
    if not later and len(text) > end + _CONTEXT_CHARS:
        after = re.sub(r"[!-~]*$", "", after) + "…"
    before = _LEADING_SYNTAX.sub("", before)
    return found._replace(url=url, before=before, quote=text[start:end], after=after)
