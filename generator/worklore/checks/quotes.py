"""Finds quoted words in a source, white space aside."""

import re
from itertools import islice
from typing import NamedTuple
from weakref import WeakKeyDictionary

from worklore.model.sources import Source
from worklore.model.text import Part

_squeezed: WeakKeyDictionary[Source, list[tuple[Part, str]]] = WeakKeyDictionary()


class Passage(NamedTuple):
    """`part.text[start:end]` is the quote as the source has it."""

    part: Part
    start: int
    end: int

    @property
    def line(self) -> int:
        return self.part.line_at(self.start)


def find_quote(source: Source, quote: str) -> Passage | None:
    if source not in _squeezed:
        parts = (*source.parts, *source.files)
        _squeezed[source] = [(part, "".join(part.text.split())) for part in parts]
    # A citation may escape the quotation marks in it, and must escape `|` in a table.
    for spelling in dict.fromkeys((quote, re.sub(r'\\(["|\\])', r"\1", quote))):
        words = "".join(spelling.split())
        for part, squeezed in _squeezed[source] if words else ():
            if passage := _find_in(part, squeezed, words):
                return passage
    return None


def _find_in(part: Part, squeezed: str, words: str) -> Passage | None:
    at = squeezed.find(words)
    visible, skipped = re.finditer(r"\S", part.text), 0
    while at >= 0:
        first, *others = islice(visible, at - skipped, at - skipped + len(words))
        start, end = first.start(), (others[-1] if others else first).end()
        if not _splits_number(part.text, start) and not _splits_number(part.text, end):
            return Passage(part, start, end)
        skipped = at + len(words)
        at = squeezed.find(words, skipped)
    return None


def _splits_number(text: str, offset: int) -> bool:
    """A source that now says "130 days" no longer says "30 days"."""
    return 0 < offset < len(text) and text[offset - 1 : offset + 1].isdecimal()
