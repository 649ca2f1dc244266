"""Prepares text for matching: folded for substrings, split into words for ranking."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from worklore.model.folding import CJK, CJK_RUN, fold

_OPTIONS = "content = '', tokenize = 'porter unicode61 remove_diacritics 2'"
WORDS_TABLE = f"CREATE VIRTUAL TABLE words USING fts5 (title, lead, body, {_OPTIONS})"
PASSAGE_WORDS_TABLE = f"CREATE VIRTUAL TABLE passage_words USING fts5 (text, {_OPTIONS})"
# A word of its own, so that two characters with punctuation between them are not neighbours.
_RUN_END = "ǂ"
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_HAS_HUMP = re.compile(r"[a-z][A-Z]")
# Chinese has no spaces, so emphasis often starts or ends in the middle of a phrase.
_INNER_EMPHASIS = re.compile(rf"[*`](?<=[{CJK}].)\*{{0,2}}(?=[{CJK}])")
_LEAD_ROLES = frozenset({"summary", "decision", "description", "problem", "outcome"})


def fold_line(text: str) -> str:
    """Folded, and the kind and amount of white space no longer matter either."""
    return " ".join(_as_read(text).split())


def spaced(text: str) -> str:
    """Each CJK character becomes a word, and `getUserName` also gives its three."""
    if _HAS_HUMP.search(text):
        text += "".join(
            f" {_HUMP.sub(' ', word)}" for word in text.split() if _HAS_HUMP.search(word)
        )
    if text.isascii():
        return text
    return CJK_RUN.sub(lambda run: f" {' '.join(run[0])} {_RUN_END} ", _as_read(text))


def _as_read(text: str) -> str:
    return fold(text) if text.isascii() else _INNER_EMPHASIS.sub("", fold(text))


def folded_text(item_id: str, title: str, parts: Iterable[Sequence[Any]]) -> bytes:
    return fold_line(" ".join([item_id, title, *(part[2] for part in parts)])).encode()


def word_columns(item_id: str, title: str, parts: Iterable[Sequence[Any]]) -> tuple[str, str, str]:
    """The title, the lead, and the rest. `parts` are Parts, or the lists that JSON made of them."""
    lead: list[str] = []
    body = [item_id]
    for _, _, text, role, _ in parts:
        if role != "title":
            (lead if role in _LEAD_ROLES else body).append(text)
    return spaced(title), spaced("\n".join(lead)), spaced("\n".join(body))
