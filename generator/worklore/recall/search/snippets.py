"""Picks the few words of a page that show why it matched."""

import re
from collections.abc import Sequence
from itertools import islice

from worklore.model.folding import fold_in_place
from worklore.model.text import Part, shorten
from worklore.recall.search.query import SHORTEST_HASH, Query

_WIDTH = 200
_LEAD_IN = 40
_MOST_MATCHES = 400
_ENDING = re.compile(r"(?<=[a-z]{3})(?:ing|ed|ies|es|s|e|y)$")
_HEADING_MARK = re.compile(r"^#{1,6}[ \t]", re.MULTILINE)
_CITATION = re.compile(r" ?\[src: [^\]]{0,2000}+\]")


def snippet(parts: Sequence[Part], query: Query) -> str:
    """Where only the title or id matched, this is the page's opening."""
    needles = {query.text, *query.chunks} & {query.text, *(term.text for term in query.terms)}
    needles |= {_ENDING.sub("", t.text) if t.inflects else t.text for t in query.terms if t.slots}
    needles |= {term.text[:SHORTEST_HASH] for term in query.terms if term.is_hash}
    pattern = re.compile("|".join(map(re.escape, sorted(needles, key=lambda n: (-len(n), n)))))

    def matches(text: str) -> bool:
        return pattern.search(fold_in_place(text)) is not None

    prose = [part.text for part in parts if part.role not in ("title", "fact")]
    facts = [part.text for part in parts if part.role == "fact" and matches(part.text)]
    text = " · ".join(_HEADING_MARK.sub("", each) for each in [*prose, *facts])
    text = " ".join(text.split())
    # A wiki page reads better without its citations, unless the match is in one.
    if matches(bare := _CITATION.sub("", text)) or not matches(text):
        text = bare
    start = _best_start(fold_in_place(text), pattern)
    return ("…" if start else "") + shorten(text[start:], _WIDTH)


def _best_start(text: str, pattern: re.Pattern[str]) -> int:
    """Just before the match that has the most different matches close behind it."""
    found = [(match.start(), match[0]) for match in islice(pattern.finditer(text), _MOST_MATCHES)]

    def worth(index: int) -> int:
        end = found[index][0] + _WIDTH - _LEAD_IN
        return sum(map(len, {word for at, word in found[index : index + 30] if at < end}))

    first = found[max(range(len(found)), key=worth)][0] if found else 0
    if first <= _LEAD_IN * 2:
        return 0
    return text.find(" ", first - _LEAD_IN, first) + 1 or first - _LEAD_IN
