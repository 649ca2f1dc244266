"""Prepares text for matching: folded for substrings, split into words for ranking."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

WORDS_TABLE = (
    "CREATE VIRTUAL TABLE words USING fts5"
    " (title, lead, body, content = '', tokenize = 'porter unicode61 remove_diacritics 2')"
)
# Scripts written without spaces: kana, Han, and Hangul, whose words carry their particles.
_CJK = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U000323af"
CJK_RUN = re.compile(f"[{_CJK}]+")
# A word of its own, so that two characters with punctuation between them are not neighbours.
_RUN_END = "ǂ"
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_HAS_HUMP = re.compile(r"[a-z][A-Z]")
_LEAD_ROLES = frozenset({"summary", "decision", "description", "problem", "outcome"})


def fold(text: str) -> str:
    """Case, composition and the kind and amount of white space no longer matter."""
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


def spaced(text: str) -> str:
    """Each CJK character becomes a word, and `getUserName` also gives its three."""
    if _HAS_HUMP.search(text):
        text += "".join(
            f" {_HUMP.sub(' ', word)}" for word in text.split() if _HAS_HUMP.search(word)
        )
    if text.isascii():
        return text
    return CJK_RUN.sub(lambda run: f" {' '.join(run[0])} {_RUN_END} ", text)


def folded_text(item_id: str, title: str, parts: Iterable[Sequence[Any]]) -> bytes:
    return fold(" ".join([item_id, title, *(part[2] for part in parts)])).encode()


def word_columns(item_id: str, title: str, parts: Iterable[Sequence[Any]]) -> tuple[str, str, str]:
    """The title, the lead, and the rest. `parts` are Parts, or the lists that JSON made of them."""
    lead: list[str] = []
    body = [item_id]
    for _, _, text, role, _ in parts:
        if role != "title":
            (lead if role in _LEAD_ROLES else body).append(text)
    return spaced(title), spaced("\n".join(lead)), spaced("\n".join(body))
