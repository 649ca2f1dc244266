"""Highlights code with the class names that Pygments' styles, and Material's, colour."""

from functools import cache, lru_cache
from html import escape

from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import STANDARD_TYPES, Error, Name, Punctuation, Text, _TokenType
from pygments.util import ClassNotFound

# Some lexers take quadratic time, and nobody reads a pasted log for its colours.
_MAX_HIGHLIGHTED_CHARS = 20_000
_MAX_HIGHLIGHTED_LINE = 1_000


def highlight(code: str, language: str) -> str:
    """`code` as HTML. An unknown language gets no colours."""
    lexer = _lexer(language.lower()) if len(code) <= _MAX_HIGHLIGHTED_CHARS else None
    if lexer is None or max(map(len, code.split("\n"))) > _MAX_HIGHLIGHTED_LINE:
        return escape(code, quote=False)
    return "".join(
        f'<span class="{name}">{escape(text, quote=False)}</span>'
        if (name := _class_name(token))
        else escape(text, quote=False)
        for _, token, text in lexer.get_tokens_unprocessed(code)
    )


@lru_cache(maxsize=256)
def _lexer(language: str) -> Lexer | None:
    try:
        lexer = get_lexer_by_name(language)
    except ClassNotFound:
        return None
    return None if lexer.name == "Raw token data" else lexer


@cache
def _class_name(token: _TokenType) -> str:
    if token in (Name, Error) or {Text, Punctuation} & set(token.split()):
        return ""
    known = next(kind for kind in reversed(token.split()) if kind in STANDARD_TYPES)
    return STANDARD_TYPES[known]
