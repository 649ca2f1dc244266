"""Cuts a source into passages, each of which fits in a citation as it stands."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from worklore.model.text import Part

_LONGEST = 500
_HEADING = re.compile(r"#{1,6}[ \t]")
_NO_WORDS = re.compile(r"\s*+(?:(?:```|~~~).{0,30}|[-=*_>\s]*+)")
# Reading a citation drops the `>` that continues a quote, so such a line has to start a passage.
_QUOTED = re.compile(r"\s*+>")
# A citation cannot hold another.
_CITATION = re.compile(r"\[(?=[ \t]?(?i:src)[ \t]?[:：])")
_BREAKS = tuple(
    re.compile(rf"(?s).{{{_LONGEST // 4},}}{ending}")
    for ending in (r"(?:[.!?;]\s|[。！？；])", r"[\s，、]", r"\D")
)


class Passage(NamedTuple):
    """`heading` is the one that it stands under."""

    part: Part
    start_line: int
    end_line: int
    text: str
    heading: str

    @property
    def is_label(self) -> bool:
        """A title, a heading, or a bare value such as a hash: it names, and says little."""
        return self.part.role in ("title", "fact") or self.text == self.heading.strip()


def passages(parts: Iterable[Part]) -> Iterator[Passage]:
    for part in parts:
        line, counted = part.line, 0
        for start, end, heading in _blocks(part.text):
            for at, text in _pieces(part.text, start, end):
                line += 0 if part.encoded else part.text.count("\n", counted, at)
                counted = at
                last = line if part.encoded else line + text.count("\n")
                yield Passage(part, line, last, text, heading)


def citation(source_id: str, text: str) -> str:
    quote = re.sub(r'(["\\])', r"\\\1", " ".join(text.split()))
    return f'[src: {source_id} "{quote}"]'


def _blocks(text: str) -> Iterator[tuple[int, int, str]]:
    """Paragraphs, with long lists and tables divided between their lines."""
    start = end = 0
    heading = ""
    for line in text.split("\n"):
        after = end + len(line) + 1
        is_heading = _HEADING.match(line) is not None
        is_gap = _NO_WORDS.fullmatch(line) is not None
        if is_heading or is_gap or _QUOTED.match(line) or after - start > _LONGEST:
            yield start, end, heading
            start = end
        if is_heading:
            heading = line[:_LONGEST]
            yield start, after, heading
        if is_heading or is_gap:
            start = after
        end = after
    yield start, end, heading


def _pieces(text: str, start: int, end: int) -> Iterator[tuple[int, str]]:
    end = min(end, len(text))
    while start < end:
        stop = min(end, start + _LONGEST)
        if stop < end:
            cut = next(filter(None, (each.match(text, start, stop) for each in _BREAKS)), None)
            stop = cut.end() if cut else stop
        if inner := _CITATION.search(text, start, stop):
            stop = inner.start()
        piece = text[start:stop]
        if piece.strip():
            yield start + len(piece) - len(piece.lstrip()), piece.strip()
        start = stop + 1 if inner else stop
