"""Tells code that has been commented out from a comment's prose, which is fair to quote."""

import re
from bisect import bisect
from contextlib import suppress
from functools import cached_property

from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name, get_lexer_for_filename
from pygments.token import Comment, Keyword, Name, Operator, _TokenType
from pygments.util import ClassNotFound

from worklore.model.folding import UNSPACED

# Some lexers take quadratic time. A file past these sizes is data, or generated.
_LONGEST_FILE = 500_000
_LONGEST_LINE = 2_000
_NEARBY_CHARS = 300

_MARKERS = re.compile(r"^\s*(?:<!--|/\*+|\(\*|\{[-#]|//+!?|--+|[#;%*!]+)|(?:-->|\*[/)]|[-#]\})\s*$")
_STRING = re.compile(r""""[^"]*"|(?<!\w\w)'[^']*'|`[^`]*`|\w+://\S+""")
_SYNTAX = re.compile(r"=+|(?<=\w)[(\[](?!s\))|[;{]$|&&|\|\|")
_PROSE = re.compile(rf"(?<!\S)[^\W\d_]+:?(?= +[^\W\d_]+[,.:?!]?(?!\S))|[{UNSPACED}]|\w\.$")


class Comments:
    """The comments of one file of code, which is lexed when first asked."""

    def __init__(self, path: str, text: str) -> None:
        self._path, self._text = path, text

    def hold_as_code(self, start: int, end: int) -> bool:
        """Whether this stretch begins in commented-out code, and leaves out the comment's mark."""
        text, comment = self._text, self._comment_at(start)
        if comment is None or not text[comment[0] : start].strip():
            return False
        first = max(comment[0], text.rfind("\n", 0, start) + 1)
        whole_lines = text[first:end] + text[end : comment[1]].partition("\n")[0]
        lines = [_MARKERS.sub("", line).strip() for line in whole_lines.split("\n")]
        return sum(map(self._leaning, lines)) > 0 or self._is_replaced(lines[0], start)

    def _leaning(self, line: str) -> int:
        """Above zero for code: it has more syntax than words that follow one another."""
        syntax, pieces = 0, []
        for _, kind, piece in self._lexer.get_tokens_unprocessed(_STRING.sub('""', line) + "\n"):
            is_syntax = _is_of(kind, Name.Tag, Comment.Preproc)
            syntax += is_syntax
            # `static final int` is no phrase.
            if is_syntax or _is_of(kind, Keyword, Operator.Word):
                pieces.append("_")
            elif not _is_comment(kind):
                pieces.append(piece)
        code = "".join(pieces).strip()
        # An assignment outweighs the two words that declare it, as in `Duration wait = 30`.
        syntax += len(_SYNTAX.findall(code)) + ("=" in code)
        return syntax - len(_PROSE.findall(code))

    def _is_replaced(self, line: str, at: int) -> bool:
        """Whether live code nearby differs only in its last word, as `sleep 60` does."""
        *opening, _ = line.split() or [""]
        words = r"[ \t]+".join([*map(re.escape, opening), r"\S+"])
        twin = rf"^[ \t]*({words})[ \t]*(?:$|[#/])"
        nearby = max(0, at - _NEARBY_CHARS), at + _NEARBY_CHARS
        twins = re.compile(twin, re.MULTILINE).finditer(self._text, *nearby) if opening else ()
        return any(self._comment_at(each.start(1)) is None for each in twins)

    def _comment_at(self, at: int) -> tuple[int, int] | None:
        before = bisect(self._spans, at, key=lambda span: span[0])
        return self._spans[before - 1] if before and at < self._spans[before - 1][1] else None

    @cached_property
    def _spans(self) -> list[tuple[int, int]]:
        text = self._text
        if len(text) > _LONGEST_FILE or max(map(len, text.split("\n"))) > _LONGEST_LINE:
            return []
        spans: list[tuple[int, int]] = []
        end = 0
        for _, kind, piece in self._lexer.get_tokens_unprocessed(text + "\n"):
            start, end = end, end + len(piece)
            if _is_comment(kind):
                # A lexer may give one comment in pieces.
                goes_on = spans and spans[-1][1] == start
                is_new_line = text[start - 1 : start] == "\n" and kind is not Comment.Multiline
                spans.append((spans.pop()[0] if goes_on and not is_new_line else start, end))
        return spans

    @cached_property
    def _lexer(self) -> Lexer:
        with suppress(ClassNotFound):
            if (lexer := get_lexer_for_filename(self._path, self._text)).name != "Text only":
                return lexer
        # Scripts with no suffix, and most files of settings, have INI's `#` comments.
        return get_lexer_by_name("ini")


def _is_comment(kind: _TokenType) -> bool:
    """Pygments counts `#define` and `#!` as comments, though they take effect."""
    directives = Comment.Preproc, Comment.PreprocFile, Comment.Hashbang
    return _is_of(kind, Comment) and not _is_of(kind, *directives)


def _is_of(kind: _TokenType, *families: _TokenType) -> bool:
    return any(kind[: len(family)] == family for family in families)
