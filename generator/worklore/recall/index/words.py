"""Prepares text for matching: folded for substrings, split into words for ranking."""

import re
from collections.abc import Iterable

from worklore.model.folding import CJK, CJK_RUN, fold
from worklore.model.text import Part

_OPTIONS = "content = '', tokenize = 'porter unicode61 remove_diacritics 2'"
WORDS_TABLE = f"CREATE VIRTUAL TABLE words USING fts5 (title, lead, body, {_OPTIONS})"
PASSAGE_WORDS_TABLE = f"CREATE VIRTUAL TABLE passage_words USING fts5 (text, {_OPTIONS})"
# A word of its own, so that two characters with punctuation between them are not neighbours.
_RUN_END = "ǂ"
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_HAS_HUMP = re.compile(r"[a-z][A-Z]")
# Chinese has no spaces, so emphasis often starts or ends in the middle of a phrase.
# Not compiled here, since that takes 4 ms and most queries never need it.
_INNER_EMPHASIS = rf"[*`](?<=[{CJK}].)\*{{0,2}}(?=[{CJK}])"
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
    return fold(text) if text.isascii() else re.sub(_INNER_EMPHASIS, "", fold(text))


def folded_text(item_id: str, title: str, parts: Iterable[Part]) -> str:
    return fold_line(" ".join([item_id, title, *(part.text for part in parts)]))


def word_columns(item_id: str, title: str, parts: Iterable[Part]) -> tuple[str, str, str]:
    """The columns of `words`: the title, the lead (summary, decisions, outcome), and the rest."""
    lead: list[str] = []
    body = [item_id]
    for part in parts:
        if part.role != "title":
            (lead if part.role in _LEAD_ROLES else body).append(part.text)
    return spaced(title), spaced("\n".join(lead)), spaced("\n".join(body))
