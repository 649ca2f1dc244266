"""Cuts an item into excerpts, which can be quoted, and joins those into passages, which are ranked.

A paragraph alone often says too little to be found, and a whole document says too much.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from worklore.model.text import Part

_LONGEST = 500
# In UTF-8, so that a passage of Chinese and one of English say about as much.
_PASSAGE_BYTES = 800
_HEADING = re.compile(r"#{1,6}[ \t]")
_NO_WORDS = re.compile(r"\s*+(?:(?:```|~~~).{0,30}|[-=*_>\s]*+)")
# Reading a citation drops the `>` that continues a quote, so such a line has to start an excerpt.
_QUOTED = re.compile(r"\s*+>")
# A comment, or text that is struck out. Neither is something that the source says.
_UNSAID = re.compile(r"^<!--(?s:.{0,2000}?)-->|(?<!~)~~(?![~\s]).{1,500}?~~", re.MULTILINE)
# Where such text was, and the start of a citation, since a citation cannot hold another.
_UNQUOTABLE = re.compile(r"\0+|\[(?=[ \t]?(?i:src)[ \t]?[:：])")
_BREAKS = tuple(
    re.compile(rf"(?s).{{{_LONGEST // 4},}}{ending}")
    for ending in (r"(?:[.!?;]\s|[。！？；])", r"[\s，、]", r"[^\w.]", r"\D")
)
_ONE_PLAIN_LINE = re.compile(rf"\w[^\n\[~]{{0,{_LONGEST - 2}}}+(?<!\s)")


class Excerpt(NamedTuple):
    """A paragraph or less, which fits in a citation as it stands.

    It begins `start` characters into the item's part of that `number`, and stands under `heading`.
    """

    number: int
    start: int
    text: str
    heading: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_heading(self) -> bool:
        return self.text == self.heading.strip()


Passage = list[Excerpt]


def excerpts(parts: Iterable[Part]) -> Iterator[Excerpt]:
    for number, part in enumerate(parts):
        # Most parts of a record are such lines, and this halves the time that cutting takes.
        if _ONE_PLAIN_LINE.fullmatch(part.text) and part.text[0] != "_":
            yield Excerpt(number, 0, part.text, "")
            continue
        said = _UNSAID.sub(lambda found: "\0" * len(found[0]), part.text)
        for start, end, heading in _blocks(said):
            for at, text in _pieces(said, start, end):
                yield Excerpt(number, at, text, heading.replace("\0", ""))


def passages(parts: Sequence[Part]) -> list[Passage]:
    """At least one. A heading stays with its text, and starts a passage once one is half full."""
    found: list[Passage] = [[]]
    filled = 0
    for excerpt in excerpts(parts):
        size = 0 if parts[excerpt.number].role == "title" else len(excerpt.text.encode())
        is_full = filled and filled + size > _PASSAGE_BYTES and not found[-1][-1].is_heading
        if is_full or (excerpt.is_heading and filled * 2 > _PASSAGE_BYTES):
            found.append([])
            filled = 0
        found[-1].append(excerpt)
        filled += size
    return found


def prose(title: str, parts: Sequence[Part], passage: Passage) -> str:
    """What the model reads: the passage under its title and heading, less hashes and the like.

    Vectors are kept under this text, so a change to it makes every user embed everything again.
    """
    said = (each.text for each in passage if parts[each.number].role != "fact" or " " in each.text)
    lines = (title, passage[0].heading.strip() if passage else "", *said)
    return "\n".join(filter(None, dict.fromkeys(line.lstrip("# ") for line in lines)))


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
        if inner := _UNQUOTABLE.search(text, start, stop):
            stop = inner.start()
        piece = text[start:stop]
        if piece.strip():
            yield start + len(piece) - len(piece.lstrip()), piece.strip()
        start = inner.end() if inner else stop
