"""A text as its reader sees it, with the way back to the text as it is written."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from html import unescape
from typing import Literal, NamedTuple

from worklore.markdown.parse import parse, plain_text

# To Python this is white space, and no text has it.
CELL_BREAK = "\x1f"
# Stands in for each character that the author took back. Folding drops it.
GONE = "\u2060"

_PIECE = re.compile(
    r"<sup[^>]*footnote-ref.*?</sup>|<a [^>]*data-footnote-backref.*?</a>"
    r'|<p class="markdown-alert-title">.*?</p>'
    r"|<(?P<closing>/?)(?P<tag>\w+)(?P<attributes>[^>]*)>|(?P<text>[^<]+)"
)
_LINE = re.compile(r'data-sourcepos="(\d+):')
_BLOCKS = frozenset(["p", "li", "tr", "pre", "h1", "h2", "h3", "h4", "h5", "h6"])
_CELL_LINE_BREAK = re.compile(r"<br ?/?>")
# GitHub strikes through what lies between the two ranges in "3~5, 7~9". No author means that.
_RANGE_TILDE = re.compile(r"~(?<=[^\W_]~)(?=\d)")
_TYPED_WITHDRAWAL = re.compile(
    r"(?P<comment><!--.*?(?:-->|(?P<unclosed>\Z)))"
    r"|<(?P<tag>del|s|strike)(?: [^<>]*+)?>(?:(?!<(?P=tag)[ >]).)*?</(?P=tag)>",
    re.DOTALL | re.IGNORECASE,
)
_LINE_OPENING = re.compile(r"(?:[ \t>]*+(?:[-+*]|\d++[.)])[ \t])*+(?:[ \t]*+(?:```|~~~).*)?")
_SYNTAX = re.compile(
    r"\]\((?:[^()\n]|\([^()\n]*+\))*+\)|\]\[[^\]\n]*+\]|!\[[^\]\n]*+\]|\[\^[^\]\n]*+\]|\[[xX]\]"
    r"|\[\[[^\]|\n]*+\||\[ ?src[^\]]{0,2000}+\]|<br ?/?>|(?:&|(?<=&))#?\w++;|[\W_]"
)
_LONGEST_SYNTAX = 4_000
# Past this, a block's offsets stay where they are: its quotes are still found, and soon.
_MOST_MISSES = 100


class Withdrawn(NamedTuple):
    """Words that a text holds but does not say."""

    start: int
    end: int
    how: Literal["struck", "comment"]


class Reading:
    """Plain text, which reads as it is `written`. Offsets are in `text` unless said otherwise."""

    def __init__(self, written: str) -> None:
        self.written = self.text = written
        self.withdrawn: list[Withdrawn] = []

    def written_span(self, start: int, end: int) -> tuple[int, int]:
        return start, end

    def span_of_written(self, start: int, end: int) -> tuple[int, int] | None:
        """None if nothing there is shown, as in a link's address."""
        return start, end

    def before(self, at: int, length: int) -> str:
        return self.text[max(0, at - length * 10) : at].replace(GONE, "")[-length:]

    def after(self, at: int, length: int) -> str:
        return self.text[at : at + length * 10].replace(GONE, "")[:length]


class MarkdownReading(Reading):
    """Markdown with no syntax and no citations. A blank line parts one block from the next."""

    def __init__(self, written: str) -> None:
        super().__init__(written)
        self._markdown = _RANGE_TILDE.sub("～", written) if written.count("~") > 1 else written
        # Where each block starts in `text`, and on which line of the Markdown.
        self._starts, self._lines = [0], [1]
        self._offsets: dict[int, Sequence[int]] = {}
        pieces = list(self._pieces())
        self._shown = "".join(text for text, _ in pieces)
        if "<" in self._shown:
            prose = "".join(" " * len(text) if is_code else text for text, is_code in pieces)
            self.withdrawn += (
                Withdrawn(*found.span(), "comment" if found["comment"] else "struck")
                for found in _TYPED_WITHDRAWAL.finditer(prose)
                # A comment that never closes is one only if it opens a line.
                if found["unclosed"] is None or f"\n{prose}"[found.start()] == "\n"
            )
        self.withdrawn.sort()
        self.text = _without(self._shown, self.withdrawn)
        if self._markdown is not written:
            self.text = self.text.replace("～", "~")

    def written_span(self, start: int, end: int) -> tuple[int, int]:
        first = self._written_offset(start)
        return first, max(first, self._written_offset(end - 1)) + 1

    def span_of_written(self, start: int, end: int) -> tuple[int, int] | None:
        places, inside = self._block_places, []
        first = max(0, bisect_right(places, (start, len(places))) - 1)
        for _, block in places[first : bisect_left(places, (end, 0))]:
            offsets, base = self._block_offsets(block), self._starts[block]
            span = range(base + bisect_left(offsets, start), base + bisect_left(offsets, end))
            inside += [at for at in span if not self._shown[at].isspace()]
        return (min(inside), max(inside) + 1) if inside else None

    def _pieces(self) -> Iterator[tuple[str, bool]]:
        """Each stretch of the text, with whether it is code."""
        parsed = parse(self._markdown, positions=True)
        length, struck_from, in_code, in_row, has_text = 0, [], False, False, False
        for piece in _PIECE.finditer(parsed.html):
            tag, opens, text = piece["tag"], not piece["closing"], ""
            is_layout = piece["text"] == "\n" and (in_row or not has_text)
            if piece["text"] and not is_layout:
                text = plain_text(piece["text"], parsed.marks)
                text = _CELL_LINE_BREAK.sub(" ", text) if in_row and not in_code else text
                has_text = True
            elif tag in _BLOCKS:
                text, in_row, has_text = "\n\n" * has_text, tag == "tr" and opens, False
                line = _LINE.search(piece["attributes"])
                if line and int(line[1]) != self._lines[-1]:
                    self._starts.append(length + len(text))
                    self._lines.append(int(line[1]))
            elif tag in ("td", "th") and opens and has_text:
                text = CELL_BREAK
            elif tag == "code":
                in_code = opens
            elif tag == "del" and opens:
                struck_from.append(length)
            elif tag == "del":
                self.withdrawn.append(Withdrawn(struck_from.pop(), length, "struck"))
            length += len(text)
            yield text, in_code

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(end.end() for end in re.finditer(r"\r\n?|\n|\Z", self._markdown))]

    @cached_property
    def _block_places(self) -> list[tuple[int, int]]:
        """Each block's offset in the Markdown and its number, in the order written."""
        return sorted((self._line_starts[line - 1], n) for n, line in enumerate(self._lines))

    def _written_offset(self, at: int) -> int:
        block = bisect_right(self._starts, at) - 1
        return self._block_offsets(block)[at - self._starts[block]]

    def _block_offsets(self, block: int) -> Sequence[int]:
        if block not in self._offsets:
            places, start = self._block_places, self._line_starts[self._lines[block] - 1]
            following = bisect_right(places, (start, len(places)))
            end = places[following][0] if following < len(places) else len(self._markdown)
            stop = self._starts[block + 1] if block + 1 < len(self._starts) else None
            shown = self._shown[self._starts[block] : stop]
            self._offsets[block] = list(_align(shown, self._markdown, start, end))
        return self._offsets[block]


def _without(text: str, withdrawn: list[Withdrawn]) -> str:
    pieces, kept_from = [], 0
    for start, end, _ in withdrawn:
        if end > kept_from:
            pieces += [text[kept_from:start], GONE * (end - max(start, kept_from))]
            kept_from = end
    return "".join(pieces) + text[kept_from:]


def _align(shown: str, markdown: str, at: int, end: int) -> Iterator[int]:
    """The offset in `markdown` of each character shown. A parser gives only the block's."""
    opening = _LINE_OPENING.match(markdown, at, end)
    if opening and not shown.lstrip().startswith(opening[0].strip()):
        at = opening.end()
    misses = 0
    for character in shown:
        found = -1 if character.isspace() or misses > _MOST_MISSES else at
        while found >= 0 and not markdown.startswith(character, found, end):
            if syntax := _SYNTAX.match(markdown, found, end):
                if syntax[0][0] == "&" and character in unescape(syntax[0]):
                    break
                found = syntax.end()
            else:
                found = markdown.find(character, found, min(end, found + _LONGEST_SYNTAX))
                misses += found < 0
        yield found if found >= 0 else at
        at = max(at, found + 1)
