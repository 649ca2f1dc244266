"""Finds quoted words in a source as its reader sees it, or says what the source has instead."""

import re
from bisect import bisect
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

from worklore.checks.quote_edges import is_csv_row, left_out
from worklore.markdown.marks import Citation, has_marks
from worklore.markdown.outline import marks_outside_code
from worklore.markdown.parse import parse
from worklore.markdown.reading import GONE, MarkdownReading, Reading
from worklore.model.folding import UNSPACED, Squeezed, squeeze, unify
from worklore.model.limits import MAX_QUOTE_TRIES
from worklore.model.per_item import per_item
from worklore.model.sources import Item, Source
from worklore.model.text import Part, shorten

if TYPE_CHECKING:
    from worklore.checks.dead_code import Comments

# White space does not count, except where it tells "now here" from "nowhere", or "1 5" from "15".
_WORD_OR_NUMBER = re.compile(rf"(?:(?<![0-9A-Za-z])-)?\d+(?:\.\d+|,\d{{3}})*|[^\W\d_{UNSPACED}]+")
_SENTENCE_END = re.compile(
    r"""[.!?]["'”’)]*+[ \n]++(?![a-z\d])|[。！？]|\n[ \t]*+\n|\n(?=[ \t]*+(?:[-*+•]|\d+[.)])\s)"""
)
_ROW_END = re.compile("\n")
_LINK_AS_COMMENT = re.compile(r"[ \t]*\[[^\]\n]*\]:[ \t]*(?:#|<>)[ \t]")
_ONLY = {
    "struck": "It has these words only struck through.",
    "comment": "It has these words only in a comment.",
    "dead code": "It has this code only commented out. To cite that, quote the comment's mark too.",
}
_CONTEXT_CHARS = 300
_LONGEST_SENTENCE = 2_000
_NEARBY = 5_000

Span = tuple[int, int]


class Passage(NamedTuple):
    """A quote that was found. `part.text[start:end]` is how the source writes it.

    The rest is as a reader sees it: the quote's `words`, some text on either side, and the whole
    `sentence` or table row.
    """

    part: Part
    start: int
    end: int
    before: str
    words: str
    after: str
    sentence: str

    @property
    def line(self) -> int:
        return self.part.line_at(self.start)


class _Searched:
    """One part of a source, made ready for search when first asked."""

    def __init__(self, part: Part, is_markdown: bool, is_code: bool = False) -> None:
        self._part, self._is_markdown, self._is_code = part, is_markdown, is_code

    @cached_property
    def reading(self) -> Reading:
        return (MarkdownReading if self._is_markdown else Reading)(self._part.text)

    @cached_property
    def shown(self) -> Squeezed:
        return Squeezed(self.reading.text)

    def occurrences(self, quote: str) -> Iterator[Passage | str]:
        """Each is a passage, or a sentence that says why these words there are no quote."""
        # What a reader sees of a Markdown file is in the source's parts already.
        if not (self._is_markdown and self._part.role == "file"):
            for span in _spans(self.shown, quote):
                yield self._vetted(self.reading, span, self.reading.written_span(*span))
        if self._is_markdown:
            for start, end in _spans(self._written, quote):
                yield self._with_markdown(start, end)

    @cached_property
    def _written(self) -> Squeezed:
        return Squeezed(self._part.text)

    @cached_property
    def _comments(self) -> "Comments":
        # Pygments is slow to import, and most wikis cite no code.
        from worklore.checks.dead_code import Comments

        return Comments(self._part.path, self._part.text)

    def _with_markdown(self, start: int, end: int) -> Passage | str:
        reading, text = self.reading, self._part.text
        span = reading.span_of_written(start, end)
        if span is None and _LINK_AS_COMMENT.match(text, text.rfind("\n", 0, start) + 1):
            return _ONLY["comment"]
        earlier = bisect(reading.withdrawn, span[0], key=lambda each: each.start) if span else 0
        for first, last, how in reading.withdrawn[:earlier]:
            if span and last <= span[0]:
                continue
            # A quote that holds the opening `~~` or `<!--` hides nothing from its reader.
            if not re.search("[~<]", text[start : reading.written_span(first, first + 1)[1]]):
                return _ONLY[how]
        if span and squeeze(reading.text[slice(*span)]):
            return self._vetted(reading, span, (start, end))
        return self._vetted(Reading(text), (start, end), (start, end))

    def _vetted(self, reading: Reading, span: Span, written: Span) -> Passage | str:
        start, end = span
        words = reading.text[start:end].replace(GONE, "").strip()
        lead, tail = left_out(reading, start, end)
        if lead or tail:
            return f'It has "{shorten(lead + shorten(words, 80) + tail, 160)}".'
        if self._is_code and self._comments.hold_as_code(*written):
            return _ONLY["dead code"]
        before, after = reading.before(start, _CONTEXT_CHARS), reading.after(end, _CONTEXT_CHARS)
        return Passage(self._part, *written, before, words, after, _sentence(reading, start, end))


def _spans(text: Squeezed, quote: str) -> Iterator[Span]:
    wanted, words = squeeze(quote), _WORD_OR_NUMBER.findall(unify(quote))
    for at in islice(text.places(wanted), MAX_QUOTE_TRIES):
        start, end = text.original_span(at, at + len(wanted))
        if _WORD_OR_NUMBER.findall(unify(text.original[start:end])) == words:
            yield start, end


def _sentence(reading: Reading, start: int, end: int) -> str:
    ends = _ROW_END if is_csv_row(reading.text, start) else _SENTENCE_END
    # The quote's first letter tells whether a full stop before it ends a sentence.
    before = reading.before(start + 1, _LONGEST_SENTENCE)
    rest = reading.after(end - 1, _LONGEST_SENTENCE)
    opening, closing = ends.split(before)[-1][:-1], ends.search(rest)
    whole = opening + reading.text[start : end - 1] + (rest[: closing.end()] if closing else rest)
    return whole.replace(GONE, "").strip()


def _first(parts: list[_Searched], quote: str) -> Passage | str:
    """The first passage, else the first refusal, else nothing."""
    refusal = ""
    # A citation may escape the quotation marks in it, and must escape `|` in a table.
    plain = re.sub(r'\\(["|\\])', r"\1", quote)
    # A CSV cell doubles them.
    for spelling in dict.fromkeys((quote, plain, plain.replace('"', '""'))):
        for part in parts if squeeze(spelling) else ():
            for found in part.occurrences(spelling):
                if isinstance(found, Passage):
                    return found
                refusal = refusal or found
    return refusal


# Not kept with the source, since it is several times as large and would be saved with it.
_searched: WeakKeyDictionary[Source, list[list[_Searched]]] = WeakKeyDictionary()


def _look_up(source: Source, quote: str) -> Passage | str:
    if quote not in (found := _looked_up(source)):
        if source not in _searched:
            _searched[source] = [
                [_Searched(part, source.has_markdown_in(part), source.is_code) for part in parts]
                for parts in (source.parts, source.files)
            ]
        parts, files = _searched[source]
        # A file repeats its parts, with escapes that would hide what was refused there.
        found[quote] = _first(parts, quote) or _first(files, quote)
    return found[quote]


@per_item
def _looked_up(source: Source) -> dict[str, Passage | str]:
    """By quote. A preview asks again after each edit, and so does the next build."""
    return {}


@per_item
def citations_in(item: Item) -> list[Citation]:
    """Those that its page shows as citations."""
    return [
        mark
        for part in (item.wording if has_marks(item) else ())
        if item.has_markdown_in(part)
        for mark in marks_outside_code(parse(part.text))
        if isinstance(mark, Citation)
    ]


def find_quote(source: Source, quote: str) -> Passage | None:
    found = _look_up(source, quote)
    return found if isinstance(found, Passage) else None


def can_be_quoted(part: Part, start: int, end: int) -> bool:
    """Whether this stretch would be found, as Markdown and as plain text alike.

    It is for those who have a part but not its source. Only the text nearby is read.
    """
    nearby = part._replace(text=part.text[max(0, start - _NEARBY) : end + _NEARBY])
    return all(
        isinstance(_first([_Searched(nearby, is_markdown)], part.text[start:end]), Passage)
        for is_markdown in (False, True)
    )


def why_not_found(source: Source, quote: str) -> str:
    """A sentence on what the source has instead. Empty if it does not have these words at all."""
    found = _look_up(source, quote)
    return "" if isinstance(found, Passage) else found
