"""Compares the wording of claims, in English and Chinese, with case and punctuation aside."""

import re
from collections.abc import Iterator
from typing import NamedTuple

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
_FILLER_WORDS = re.compile(
    r"a|an|the|and|or|but|if|so|as|at|by|for|from|in|into|of|on|to|with|is|are|was|were|be|been"
    r"|it|its|this|that|these|we|our|you|they|has|have|had|do|does|will|can|may|must|should|now"
    r"|not|no|all|each|after|before|when|than|then|also|only|[的了是在和与及或为把被将从到]"
)
_CHANGE = re.compile(
    r"\b(?:chang|replac|revers|switch|mov|migrat|renam|remov|dropp|retir|deprecat|super[sc]ed|rais"
    r"|lower|increas|decreas|reduc|shorten|lengthen|extend|bump|updat|upgrad|downgrad|revis|amend"
    r"|revert|restor|revok|abandon|abolish|discontinu|stopp|swapp|delet|doubl|halv|tighten|relax"
    r"|correct|overrid|lift)(?:ed|es|ing)\b"
    r"|\b(?:change|replace|switch|move|migrate|rename|remove|drop|raise|increase|reduce|shorten"
    r"|extend|bump|upgrade|revert|swap)s?\b"
    r"|\b(?:no longer|any ?more|instead|used to|previously|formerly|from now on|withdr[ae]wn?|undid"
    r"|undone|roll(?:ed|s)? ?back|(?:went|goes|back) (?:back )?to|cut (?:\w+ ){0,4}(?:from|to))\b"
    r"|(?<!for )(?<!right )(?<!until )\bnow\b|\d\s*\w*\s*(?:->|→)\s*\d|\bfrom \d[\w. ]{0,20} to \d"
    r"|改[为成用回到至走由名]|[更修]改|变[更为成]|替[换代]|取代"
    r"|换[成为用回]|切换|迁移|重命名|回[滚退]|撤[销回]"
    r"|恢复|还原|不再|废[弃除止]|弃用|停用|移除|删除|去掉|取消|下线|退役"
    r"|收紧|放宽|上调|下调|调整|[升降]级|缩短|延长|提高|降低|现已"
    r"|[增减升降][加少]?[到至为]"
)
# Words that deny a change, or only wish for one, when they stand just before it.
_NO_CHANGE = re.compile(
    r"(?:\b(?:not|never|nothing|no|without|should|could|might|whether|if|\w+n't|propos\w+"
    r"|consider\w*|suggest\w*|plan\w*|wants?)\b(?: \w+){0,2} "
    r"|(?:[不未没勿]|无需|是否|建议|考虑|计划).?.?)$"
)
_POINTS_BACK = re.compile(r"\b(?:it|this|that|these|those|them)\b|[这该此其它]")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s|(?<=[。！？])")
# A longer addition to a claim is a claim of its own.
_ASIDE_WORDS = 10
# "One" is left out, since it seldom counts anything.
_SPELT = {
    word: str(value)
    for language in ("two three four five six seven eight nine ten", "两 三 四 五 六 七 八 九 十")
    for value, word in enumerate(language.split(), 2)
}


class Quantity(NamedTuple):
    """A number, and the word that says what it counts."""

    amount: str
    unit: str

    def may_count_the_same(self, other: "Quantity") -> bool:
        """`s` may be `seconds`, and a Chinese unit may be any English one."""
        if bool(CJK_RUN.match(self.unit)) != bool(CJK_RUN.match(other.unit)):
            return True
        return self.unit.startswith(other.unit) or other.unit.startswith(self.unit)


def words(text: str) -> list[str]:
    # Folded, Chinese punctuation would join the numbers on its two sides.
    return _WORD.findall(fold(text.replace("，", "、").replace("：", "、")))


def length(found: list[str]) -> float:
    """In English words. Two Chinese characters make one, and the slug of a link is none."""
    prose = (word for word in found if not re.fullmatch(_SLUG, word))
    return sum(0.5 if CJK_RUN.match(word) else 1 for word in prose)


def numbers(found: list[str]) -> set[str]:
    """Each in its plainest form: 1000 for "1,000", and 8 for "08:00"."""
    digits = (word for word in found if word.lstrip("-")[:1].isdecimal())
    return {re.sub(r",(?=\d{3}\b)|^0(?=\d)|:00$", "", word) for word in digits}


def in_digits(text: str) -> str:
    return " ".join(_SPELT.get(word, word) for word in words(text))


def quantities(text: str) -> Iterator[Quantity]:
    """A number counts the word after it or, at the end as in "Port 80", the one before."""
    # The digits in a name, such as `sha256`, count nothing.
    found = words(re.sub(r"(?<=[A-Za-z])\d[\d.]*", "", text))
    telling = [word for word in found if not (_FILLER_WORDS.fullmatch(word) or numbers([word]))]
    for at, word in enumerate(found):
        unit = found[at + 1 : at + 2] or telling[-1:]
        if unit and unit[0] in telling:
            yield from (Quantity(amount, unit[0]) for amount in numbers([word]))


def subjects(text: str, *, with_numbers: bool = True) -> set[str]:
    """What `text` is about: the stems of its English words, and its pairs of Chinese characters."""
    telling = [word for word in words(text) if not _FILLER_WORDS.fullmatch(word)]
    stems = {word.removesuffix("s")[:5] for word in telling if not CJK_RUN.match(word)}
    runs = CJK_RUN.findall(fold(text))
    pairs = {run[at : at + 2] for run in runs for at in range(max(1, len(run) - 1))}
    return (stems if with_numbers else stems - numbers(list(stems))) | pairs


def tells_of_change(quote: str, claim: str) -> bool:
    """Whether `quote` says that what `claim` is about was changed, replaced or reverted."""
    return any(
        not _NO_CHANGE.search(sentence[: change.start()][-40:])
        for sentence in map(fold, _SENTENCE_END.split(quote))
        if _may_be_about(sentence, claim)
        for change in _CHANGE.finditer(sentence)
    )


def _may_be_about(sentence: str, claim: str) -> bool:
    """Words cannot tell across languages, or where the sentence only says "that"."""
    if bool(CJK_RUN.search(sentence)) != bool(CJK_RUN.search(claim)):
        return True
    return bool(_POINTS_BACK.search(sentence) or subjects(sentence) & subjects(claim))


def has_negation(text: str) -> bool:
    return _negates(words(text))


def drops_negation(claim: str, sentence: str) -> bool:
    """Whether `sentence` has the words of `claim` only with a negation that `claim` lacks.

    An added negation proves nothing: its source may be a list under the heading "Forbidden".
    """
    ours, theirs = [word for word, _ in _gist(claim)], _gist(sentence)
    stretches = (theirs[at : at + len(ours)] for at in range(len(theirs)))
    same = (each for each in stretches if [word for word, _ in each] == ours)
    verdicts = {any(denied for _, denied in each) for each in same}
    return verdicts == {True} and not has_negation(claim)


def _gist(text: str) -> list[tuple[str, bool]]:
    """Each telling word, with whether a negation stands before it."""
    gist, denied = [], False
    for word in words(text):
        if _NEGATION.fullmatch(word):
            denied = True
        elif not _FILLER_WORDS.fullmatch(word):
            gist.append((word.removesuffix("s"), denied))
            denied = False
    return gist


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
    sentences = [words(each) for each in _SENTENCE_END.split(text)]
    outer = [(word, at) for at, sentence in enumerate(sentences) for word in sentence]
    for start in range(len(outer) - len(inner) + 1 if inner else 0):
        end = start + len(inner)
        if outer[start][0] == inner[0] and [word for word, _ in outer[start:end]] == inner:
            shared = (outer[start][1], outer[end - 1][1])
            return _negates([word for word, at in outer[:start] + outer[end:] if at in shared])
    return False


def _negates(found: list[str]) -> bool:
    return any(map(_NEGATION.fullmatch, found))
