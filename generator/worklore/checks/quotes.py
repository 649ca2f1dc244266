"""Finds quoted words in a source, white space aside."""

import re
from bisect import bisect
from itertools import accumulate, islice
from typing import NamedTuple
from weakref import WeakKeyDictionary

from worklore.model.sources import Source
from worklore.model.text import Part

_CHUNK = 256
_VISIBLE = re.compile(r"\S")
# A source that now says "130 days" or "2.5 days" no longer says "30 days" or "5 days".
_INSIDE_NUMBER = re.compile(r"(?<=\d)(?:\d|\.\d|,\d{3}(?!\d))|(?<=\d\.)\d|(?<=\d,)\d{3}(?!\d)")
_NUMBER = re.compile(r"\d*+")


class Passage(NamedTuple):
    """`part.text[start:end]` is the quote as the source has it."""

    part: Part
    start: int
    end: int

    @property
    def line(self) -> int:
        return self.part.line_at(self.start)


class _Squeezed:
    """A part's text without its white space, and the way back to offsets in the part."""

    def __init__(self, part: Part) -> None:
        starts = range(0, len(part.text), _CHUNK)
        chunks = ["".join(part.text[start : start + _CHUNK].split()) for start in starts]
        self._part, self._text = part, "".join(chunks)
        self._before = [0, *accumulate(map(len, chunks))]

    def find(self, words: str) -> Passage | None:
        text, at = self._part.text, self._text.find(words)
        while at >= 0:
            start, end = self._offset(at), self._offset(at + len(words) - 1) + 1
            if not _INSIDE_NUMBER.match(text, start) and not _INSIDE_NUMBER.match(text, end):
                return Passage(self._part, start, end)
            # No later digit of the same number can start the quote either.
            digits = _NUMBER.match(text, start)
            at = self._text.find(words, at + max(1, len(digits[0]) if digits else 0))
        return None

    def _offset(self, at: int) -> int:
        chunk = bisect(self._before, at) - 1
        visible = _VISIBLE.finditer(self._part.text, chunk * _CHUNK)
        return next(islice(visible, at - self._before[chunk], None)).start()


class _Searched:
    """A source's text, and what has been looked for in it. A preview asks again after each edit."""

    def __init__(self, source: Source) -> None:
        self._parts = (*source.parts, *source.files)
        self._squeezed: dict[int, _Squeezed] = {}
        self._found: dict[str, Passage | None] = {}

    def find(self, words: str) -> Passage | None:
        if words not in self._found:
            passages = (self._part(index).find(words) for index in range(len(self._parts)))
            self._found[words] = next(filter(None, passages), None)
        return self._found[words]

    def _part(self, index: int) -> _Squeezed:
        if index not in self._squeezed:
            self._squeezed[index] = _Squeezed(self._parts[index])
        return self._squeezed[index]


_searched: WeakKeyDictionary[Source, _Searched] = WeakKeyDictionary()


def find_quote(source: Source, quote: str) -> Passage | None:
    if source not in _searched:
        _searched[source] = _Searched(source)
    # A citation may escape the quotation marks in it, and must escape `|` in a table.
    for spelling in dict.fromkeys((quote, re.sub(r'\\(["|\\])', r"\1", quote))):
        words = "".join(spelling.split())
        if passage := words and _searched[source].find(words):
            return passage
    return None
