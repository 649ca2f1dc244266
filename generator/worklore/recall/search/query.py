"""Turns a query into terms. Nothing in a query is syntax, except quotes around a phrase."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from worklore.diagnostics import WorkloreError
from worklore.model.folding import CJK_RUN, unify
from worklore.model.limits import MAX_QUERY_CHARS
from worklore.recall.index.words import fold_line

_CHUNK = re.compile(r'(?<!\S)["“]([^"“”]+)["”][?.,]?(?!\S)|\S+')
_CJK_PUNCTUATION = re.compile("[,。?!、;《》「」【】]")
_WORD = re.compile(r"[^\W\d_]+(?:[-_'][^\W\d_]+)*")
_FILLER_WORDS = """
    a about after again all also am an and any anyone anything are as at be because been before
    being but by can could did didn't do does doesn't doing don't each ever for from get gets got
    had happen happened happens has have he her his how i if in into is isn't it its just many may
    me much must my no not of on or our she should so some someone something still such than that
    the their them then there these they this those to too us was we were what when where whether
    which while who whom whose why will with would you your
"""
_FILLER = frozenset(_FILLER_WORDS.split())
# Everyday words that seldom name a subject, however rare they are in a workspace's terse prose.
_LIGHT_WORDS = """
    actually already always another anybody back come else enough even ever every everything go goes
    going instead keep keeps know let like look looked looking made make makes more most need needs
    never new nobody nothing now off once one ones only other others out over own really same say
    says see seem seems several somebody take tell thing things though time times try up us use used
    using very want wants way well went whole yet
"""
_LIGHT = frozenset(_LIGHT_WORDS.split())
_LIGHT_WEIGHT = 0.2
SHORTEST_HASH = 7
_HASH = re.compile(rf"(?=\d*[a-f]|.{{20}})(?=[a-f]*\d)[0-9a-f]{{{SHORTEST_HASH},64}}")
# `add_session`, `main.py`, `getUser`, `#415` and `ERR-4012`, but not `e.g`, `macOS` or `GPT-5`.
_IDENTIFIER = re.compile(
    r"[a-zA-Z\d]_[a-zA-Z\d]|\w\w\.[a-z]{2}|\b[a-z]{2,}[A-Z][a-z]|^#\d|^[A-Z]+-?\d{3}", re.ASCII
)
_LATIN = re.compile(r"[!-~]+")
# A capital inside a sentence, or Latin letters among Chinese.
_NAME = re.compile(r"(?<=[^.?!] )[a-z]?[A-Z]\w+", re.ASCII)
# So many words are a sentence, with or without a question mark.
_SENTENCE_WORDS = 6
_QUESTION = re.compile(r"[?？]$|^(?:why|what|how|when|where|which|who) ")
_AFTER_HOW = re.compile(r"\bhow (long|often|far|soon)\b")
_CJK_FILLER = re.compile(
    "为什么|为何|什么时候|什么|怎么办|怎么样|怎么|怎样|如何|哪些|哪个|哪里|多少|多久|是否|是不是|有没有"
    "|能不能|我们|你们|他们|请问|可以|应该|一个|这个|那个|会不会|要不要|时候|以后|之后"
    "|[的了吗呢吧啊是谁哪被把和]"
)
# A run this short is a word to look up, not a sentence to take apart.
_LONGEST_CJK_WORD = 4
_CHARACTER_WEIGHT = 0.3


class Term(NamedTuple):
    """One word, phrase or pair of characters to look for.

    `slots` names the pieces of the query that a match accounts for: words, or characters.
    """

    text: str
    slots: tuple[str, ...]
    # Whether other forms of it match too: `retry` and `retries`, but not `C++` and `C`.
    inflects: bool
    weight: float = 1.0

    @property
    def is_hash(self) -> bool:
        return _HASH.fullmatch(self.text) is not None

    @property
    def is_word(self) -> bool:
        return self.inflects or self.text.isdecimal() or self.is_hash


class Query(NamedTuple):
    """A query, folded and taken apart.

    `chunks` is what was typed between spaces; a page that has them all ranks first. `identifiers`
    are the terms that need an exact match: names from code, hashes and quoted phrases.
    """

    typed: str
    text: str
    chunks: list[str]
    terms: list[Term]
    identifiers: list[str]

    @property
    def length(self) -> float:
        """In words that say something, taking two CJK characters as one."""
        slots = {slot for term in self.terms for slot in term.slots}
        return sum(0.5 if CJK_RUN.fullmatch(slot) else 1 for slot in slots)

    @property
    def is_question(self) -> bool:
        return _QUESTION.search(self.text) is not None or self.length >= _SENTENCE_WORDS

    @property
    def is_exact(self) -> bool:
        """Only identifiers, which have no meaning that a model would know."""
        return all(term.text in self.identifiers for term in self.terms)

    @property
    def names(self) -> set[str]:
        """The words that look like the name of a product or a person."""
        pattern = _LATIN if CJK_RUN.search(self.text) else _NAME
        return {_trimmed(name).lower() for name in pattern.findall(self.typed)}

    @property
    def is_lookup(self) -> bool:
        """One word, identifier or phrase, of which a partial match would only mislead."""
        return len(self.chunks) == 1 and (
            len(self.terms) == 1 or len(self.chunks[0]) <= _LONGEST_CJK_WORD
        )


def parse_query(typed: str) -> Query:
    if len(typed) > MAX_QUERY_CHARS:
        raise WorkloreError(f"The query is over the limit of {MAX_QUERY_CHARS:,} characters.")
    # Bytes that were not UTF-8 on the command line stop here, with the usual message.
    typed.encode()
    text = fold_line(typed)
    if not text:
        raise WorkloreError("The query is empty. Give a word, an identifier or a question.")
    chunks, terms = [], []
    exact = {_trimmed(w).lower() for w in _LATIN.findall(unify(typed)) if _IDENTIFIER.search(w)}
    for match in _CHUNK.finditer(text):
        if phrase := (match[1] or "").strip():
            chunks.append(phrase)
            exact.add(phrase)
            terms.append(Term(phrase, (phrase,), inflects=False))
        else:
            chunks.append(_trimmed(match[0]) or match[0])
            terms += _terms(chunks[-1])
    filler = _FILLER.union(_AFTER_HOW.findall(text))
    telling = [term for term in terms if term.text not in filler]
    fallback = [Term(chunk, (chunk,), inflects=False) for chunk in chunks]
    # Of two terms with one text, the one that accounts for more of the query is kept.
    by_slots = sorted(telling or terms or fallback, key=lambda term: len(term.slots))
    unique = {term.text: term for term in by_slots}
    identifiers = [each for each, term in unique.items() if each in exact or term.is_hash]
    return Query(typed.strip(), text, [*dict.fromkeys(chunks)], [*unique.values()], identifiers)


def _trimmed(chunk: str) -> str:
    """Without the sentence's punctuation. `#415`, `C++`, `.env` and `run()` keep theirs."""
    chunk = chunk.lstrip("`'\"“‘").rstrip("?!.,;:`'\"”’？！。，；：").removesuffix("'s")
    if chunk.startswith("(") or "(" not in chunk:
        chunk = chunk.removeprefix("(").removesuffix(")")
    return chunk


def _terms(chunk: str) -> Iterator[Term]:
    for piece in _CJK_PUNCTUATION.split(chunk) if CJK_RUN.search(chunk) else [chunk]:
        for other in filter(None, map(_trimmed, CJK_RUN.split(piece))):
            if other == chunk or any(map(str.isalnum, other)):
                weight = _LIGHT_WEIGHT if other in _LIGHT else 1.0
                yield Term(other, (other,), _WORD.fullmatch(other) is not None, weight)
        for run in CJK_RUN.findall(piece):
            for words in _CJK_FILLER.split(run) if len(chunk) > _LONGEST_CJK_WORD else [run]:
                yield from _cjk_terms(words)


def _cjk_terms(run: str) -> Iterator[Term]:
    """With no dictionary, each pair of neighbours stands in for a word."""
    if len(run) == 1:
        yield Term(run, (run,), inflects=True, weight=_CHARACTER_WEIGHT)
        return
    for at in range(len(run) - 1):
        yield Term(run[at : at + 2], tuple(run[at : at + 2]), inflects=True)
    for character in run:
        yield Term(character, (), inflects=True, weight=_CHARACTER_WEIGHT)
