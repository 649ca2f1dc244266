"""Scores rows against a query: BM25 for words, a plain scan for everything inside or between them.

It works on any database with the tables `words` and `folded`: the cache, or one of passages.
"""

import json
import math
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from worklore.model.folding import CJK_RUN
from worklore.recall.index.words import spaced
from worklore.recall.search.query import Query, Term

# By row: how strongly it holds a term, before the term's rarity counts.
Matches = dict[int, float]

_BM25 = (
    "SELECT rowid, bm25(words, 3, 2, 1), bm25(words, 1, 1, 0) < 0 FROM words WHERE words MATCH ?"
)
# BM25 levels off, so that without this a long page that repeats a word ties with one about it.
_IN_TITLE_OR_LEAD = 1.0
_INSIDE_A_WORD = 0.3
# In a longer query, a word found only inside another is more likely chance than meaning.
_FEW_TERMS = 3
_SHORTEST_FRAGMENT = 4


class Score(NamedTuple):
    """`coverage` is the share of the query that a row accounts for, with rare words worth more."""

    relevance: float
    coverage: float


class Scorer:
    """Holds how rare each term of a query is in the workspace."""

    def __init__(self, db: sqlite3.Connection, query: Query, *, fragments: bool) -> None:
        self._fragments = fragments and len(query.terms) <= _FEW_TERMS
        self._terms = query.terms
        # The workspace's rows that hold a term as typed, for the terms that were scanned for.
        self.literal: dict[str, set[int]] = {}
        self.matches = self.match(db)
        total = _row_count(db)
        self._rarity = {
            term: math.log(1 + (total - len(found) + 0.5) / (len(found) + 0.5))
            for term, found in self.matches.items()
        }
        # A character is worth half of its commonest pair, which is the likeliest to be a word.
        self._worth: dict[str, float] = {}
        for term, rarity in self._rarity.items():
            for slot in term.slots:
                share = term.weight * math.sqrt(rarity) / len(term.slots)
                self._worth[slot] = min(share, self._worth.get(slot, share))

    def match(self, db: sqlite3.Connection) -> dict[Term, Matches]:
        total = _row_count(db)
        return {term: self._match(db, term, total) for term in self._terms}

    def scores(self, matches: dict[Term, Matches]) -> dict[int, Score]:
        strength: dict[int, float] = defaultdict(float)
        covered: dict[int, frozenset[str]] = {}
        for term, found in matches.items():
            weight, slots = term.weight * self._rarity[term], frozenset(term.slots)
            for key, value in found.items():
                strength[key] += weight * value
            for key in found if slots else ():
                covered[key] = covered[key] | slots if key in covered else slots
        shares = {slots: self.coverage(slots) for slots in set(covered.values())}
        return {key: Score(strength[key], shares[slots]) for key, slots in covered.items()}

    def coverage(self, slots: Iterable[str]) -> float:
        return math.fsum(self._worth[slot] for slot in slots) / math.fsum(self._worth.values())

    def _match(self, db: sqlite3.Connection, term: Term, total: int) -> Matches:
        worded = _as_words(db, term.text, total)
        if CJK_RUN.fullmatch(term.text) and term.inflects:
            return worded
        is_word = term.inflects or term.text.isdecimal()
        is_fragment = self._fragments or (not worded and len(term.text) >= _SHORTEST_FRAGMENT)
        if is_word and not is_fragment:
            return worded
        keys = holding(db, [term.text])
        self.literal.setdefault(term.text, keys)
        literal = {key: worded.get(key, _INSIDE_A_WORD) for key in keys}
        return literal | worded if is_word else literal


def holding(
    db: sqlite3.Connection, texts: Collection[str], among: Collection[int] | None = None
) -> set[int]:
    """The rows that hold each of `texts` anywhere, as Ctrl-F would find it."""
    conditions = ["instr(text, ?)"] * len(texts)
    values: list[str | bytes] = [text.encode() for text in sorted(texts, key=len, reverse=True)]
    if among is not None:
        conditions.append("key IN (SELECT value FROM json_each(?))")
        values.append(json.dumps(list(among)))
    rows = db.execute(f"SELECT key FROM folded WHERE {' AND '.join(conditions)}", values)
    return {row[0] for row in rows}


def _as_words(db: sqlite3.Connection, text: str, total: int) -> Matches:
    words = " ".join(text) if CJK_RUN.fullmatch(text) else spaced(text)
    phrase = '"{}"'.format(words.replace('"', " ").replace("\0", " "))
    rows = db.execute(_BM25, (phrase,)).fetchall()
    # FTS5 counts a word in half the rows as worthless, which in a small workspace is most words.
    # So its measure of rarity is divided out here, and Scorer applies one that stays positive.
    rarity = math.log((total - len(rows) + 0.5) / (len(rows) + 0.5))
    divisor = -rarity if rarity > 0 else -1e-6
    return {key: score / divisor + in_lead * _IN_TITLE_OR_LEAD for key, score, in_lead in rows}


def _row_count(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT count(*) FROM words_docsize").fetchone()[0])


def below_successors(order: list[str], successors: dict[str, list[str]]) -> list[int]:
    """The places in `order`, with each superseded id held back until its successors have come."""
    last = {source_id: place for place, source_id in enumerate(order)}

    def rank(place: int) -> tuple[int, int, int]:
        newer: set[str] = set()
        waiting = list(successors.get(order[place], ()))
        while waiting:
            if (each := waiting.pop()) not in newer:
                newer.add(each)
                waiting += successors.get(each, ())
        return max([place, *(last.get(each, 0) for each in newer)]), len(newer), place

    return sorted(range(len(order)), key=rank) if successors else list(range(len(order)))


def read_successors(db: sqlite3.Connection) -> dict[str, list[str]]:
    query = (
        "SELECT id, successors FROM relations CROSS JOIN items USING (key) WHERE successors > ''"
    )
    return {row[0]: json.loads(row[1]) for row in db.execute(query)}
