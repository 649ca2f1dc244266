"""Compares the wording of claims, in English and Chinese, with case and punctuation aside."""

import re

from worklore.model.folding import CJK, CJK_RUN, fold
from worklore.model.wiki_page import DETAIL_PREFIXES, SKELETON_SLUGS

_SLUG = rf"\b(?:(?:{'|'.join(DETAIL_PREFIXES.values())})[a-z0-9-]+|{'|'.join(SKELETON_SLUGS)})\b"
_WORD = re.compile(
    rf"{_SLUG}|(?:(?<![^\s(])-)?\d+(?:[.,:]\d+)*|[{CJK}]"
    rf"|[^\W\d_{CJK}]+(?:'[a-z]+)?|!=|[<>=≤≥≠%+$€£¥]"
)
_NEGATION = re.compile(
    r"no|not|never|none|nor|neither|nobody|nothing|cannot|\w+n't|without|except|unless|rarely"
    r"|seldom|hardly|false|untrue|wrong(?:ly)?|incorrect(?:ly)?|myth|formerly|previously|obsolete"
    r"|outdated|[不没无非未别勿否错误禁曾废]"
)
# A longer addition to a claim is a claim of its own.
_ASIDE_WORDS = 10


def words(text: str) -> list[str]:
    # Folded, Chinese punctuation would join the numbers on its two sides.
    return _WORD.findall(fold(text.replace("，", "、").replace("：", "、")))


def length(found: list[str]) -> float:
    """In English words. Two Chinese characters make one, and the slug of a link is none."""
    prose = (word for word in found if not re.fullmatch(_SLUG, word))
    return sum(0.5 if CJK_RUN.match(word) else 1 for word in prose)


def numbers(found: list[str]) -> set[str]:
    return {word for word in found if word.lstrip("-")[:1].isdecimal()}


def surroundings(claim: str, text: str) -> list[str] | None:
    """The words of `text` around those of `claim`, or None if `claim` is not whole in there."""
    inner, outer = (f" {' '.join(words(each))} " for each in (claim, text))
    before, found, after = outer.partition(inner)
    return f"{before} {after}".split() if found else None


def is_aside(added: list[str]) -> bool:
    """Whether words such as "According to the policy" can go without a citation of their own."""
    return length(added) <= _ASIDE_WORDS and not numbers(added) and not _negates(added)


def negates(claim: str, text: str) -> bool:
    """Whether a sentence of `text` that holds part of `claim` adds a negation to it."""
    inner = words(claim)
    sentences = [words(each) for each in re.split(r"(?<=[.!?])\s|(?<=[。！？])", text)]
    outer = [(word, at) for at, sentence in enumerate(sentences) for word in sentence]
    for start in range(len(outer) - len(inner) + 1 if inner else 0):
        end = start + len(inner)
        if outer[start][0] == inner[0] and [word for word, _ in outer[start:end]] == inner:
            shared = (outer[start][1], outer[end - 1][1])
            return _negates([word for word, at in outer[:start] + outer[end:] if at in shared])
    return False


def _negates(found: list[str]) -> bool:
    return any(map(_NEGATION.fullmatch, found))
