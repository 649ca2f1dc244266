"""Scores items and passages by a query's words: BM25, and a scan for what lies inside words."""

import json
import math
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import closing
from functools import cached_property

from worklore.model.control_characters import harmless
from worklore.model.folding import CJK_RUN
from worklore.recall.index.passage_rows import PER_ITEM
from worklore.recall.index.queries import item_count, select_keys
from worklore.recall.index.words import PASSAGE_WORDS_TABLE, fold_line, spaced
from worklore.recall.search.query import SHORTEST_HASH, Query, Term

# By the key of an item or a passage.
Scores = dict[int, float]
# How strongly each holds each term, before the term's weight counts.
Matches = dict[Term, Scores]

_IN_ITEMS = (
    "SELECT rowid, bm25(words, 3, 2, 1), bm25(words, 1, 1, 0) < 0 FROM words WHERE words MATCH ?"
)
# A huge weight takes BM25 to its ceiling, so the ratio is free of FTS5's own measure of rarity.
_IN_PASSAGES = (
    "SELECT rowid, 2.2 * bm25(passage_words) / bm25(passage_words, 1e9) FROM passage_words"
    " WHERE passage_words MATCH ?"
)
_OF_ITEMS = f" AND rowid / {PER_ITEM} IN (SELECT value FROM json_each(?))"
# BM25 levels off, so that without this a long page that repeats a word ties with one about it.
_IN_TITLE_OR_LEAD = 1.0
_INSIDE_A_WORD = 0.3
# In a longer query, a word found only inside another is more likely chance than meaning.
_FEW_TERMS = 3
_SHORTEST_FRAGMENT = 4
_WILDCARDS = str.maketrans({sign: f"[{sign}]" for sign in "*?["})
# In a small workspace every word is in a large share of the items, and is no less telling for it.
IMAGINED_ITEMS = 30


class Scorer:
    """One query, with the items that hold each of its terms, and what each term is worth."""

    def __init__(self, db: sqlite3.Connection, query: Query, *, fragments: bool) -> None:
        self.query = query
        self._db = db
        self._fragments = fragments and len(query.terms) <= _FEW_TERMS
        self._total = item_count(db)
        # For each term that was scanned for, the items that hold it as typed.
        self._literal: dict[str, set[int]] = {}
        self.matches = {term: self._in_items(term) for term in query.terms}
        # A word that names a subject is repeated where it occurs, and gets into titles. A word of
        # the asker's own phrasing may be just as rare, but occurs once here and there.
        weights = {
            term: term.weight
            * rarity(len(found), self._total + IMAGINED_ITEMS)
            * _topicality(found)
            for term, found in self.matches.items()
        }
        self._weights = {term: weight / sum(weights.values()) for term, weight in weights.items()}
        # A character is worth half of its commonest pair, which is the likeliest to be a word.
        self._worth: dict[str, float] = {}
        for term, found in self.matches.items():
            for slot in term.slots:
                share = term.weight * math.sqrt(rarity(len(found), self._total)) / len(term.slots)
                self._worth[slot] = min(share, self._worth.get(slot, share))

    def relevance(self, matches: Matches) -> Scores:
        """About 1 for holding every term once. Single characters alone make no match."""
        total: Scores = defaultdict(float)
        for term, found in sorted(matches.items(), key=lambda each: not each[0].slots):
            weight = self._weights[term]
            for key in found if term.slots else found.keys() & total.keys():
                total[key] += weight * found[key]
        return dict(total)

    def coverage(self, matches: Matches, key: int) -> float:
        """The share of the query that `key` accounts for, with rare words worth more."""
        return self._share(term for term, found in matches.items() if key in found)

    @cached_property
    def unknown_share(self) -> float:
        """The share of the query that occurs nowhere in the workspace."""
        return 1 - self._share(term for term, found in self.matches.items() if found)

    @cached_property
    def complete(self) -> set[int]:
        """The items that hold all that was typed."""
        return self.with_all(self.query.chunks)

    @cached_property
    def verbatim(self) -> set[int]:
        """The items that hold the query as typed."""
        # Only the words at its ends can be parts of words, so the others narrow the scan.
        inner = self.query.chunks[1:-1]
        found = [keys for term, keys in self.matches.items() if term.text in inner]
        among = set(found[0]).intersection(*found) if found else self.complete
        return self.holding(self.query.text, among)

    def in_passages(self, items: Collection[int]) -> Matches:
        """The matches in the passages of these items."""
        among = json.dumps([*items])
        return {
            term: self._passages(term, among) if found.keys() & items else {}
            for term, found in self.matches.items()
        }

    def in_texts(self, texts: list[str]) -> Matches:
        """The matches in texts that the cache does not hold, by their places in the list."""
        folded = [*map(fold_line, texts)]
        with closing(sqlite3.connect(":memory:")) as db:
            db.execute(PASSAGE_WORDS_TABLE)
            insert = "INSERT INTO passage_words (rowid, text) VALUES (?, ?)"
            db.executemany(insert, enumerate(map(spaced, texts)))
            worded = {t: dict(db.execute(_IN_PASSAGES, (fts_phrase(t),))) for t in self.matches}
        return {
            term: _with_literal(term, found, (n for n, t in enumerate(folded) if term.text in t))
            if term.text in self._literal
            else found
            for term, found in worded.items()
        }

    def holding(self, text: str, among: Collection[int] | None = None) -> set[int]:
        """The items that hold `text` anywhere, as Ctrl-F would find it."""
        if text in self._literal:
            return self._literal[text] if among is None else self._literal[text].intersection(among)
        # GLOB is up to twice as quick as instr(), but a NUL would end its pattern.
        query = "SELECT key FROM folded WHERE text GLOB ?"
        values = [f"*{harmless(text).translate(_WILDCARDS)}*"]
        if among is not None:
            query += " AND key IN (SELECT value FROM json_each(?))"
            values.append(json.dumps([*among]))
        return select_keys(self._db, query, *values)

    def with_all(self, chunks: Iterable[str]) -> set[int]:
        """The items that hold every chunk, as typed or in another form of the word."""
        forms = {term.text: found for term, found in self.matches.items()}
        keys: set[int] | None = None
        for chunk in sorted(chunks, key=lambda chunk: (chunk not in forms, -len(chunk))):
            known = forms.get(chunk, {}).keys()
            if keys is None:
                keys = self.holding(chunk) | known
            else:
                keys = (keys & known) | self.holding(chunk, keys - known)
        return keys or set()

    def _share(self, terms: Iterable[Term]) -> float:
        slots = {slot for term in terms for slot in term.slots}
        return math.fsum(self._worth[slot] for slot in slots) / math.fsum(self._worth.values())

    def _in_items(self, term: Term) -> Scores:
        rows = self._db.execute(_IN_ITEMS, (fts_phrase(term),)).fetchall()
        # FTS5 counts a word in half the rows as worthless, which in a small workspace is most
        # words. So its measure of rarity is divided out here, for one that stays positive.
        theirs = math.log((self._total - len(rows) + 0.5) / (len(rows) + 0.5))
        divisor = -theirs if theirs > 0 else -1e-6
        worded = {key: score / divisor + lead * _IN_TITLE_OR_LEAD for key, score, lead in rows}
        if CJK_RUN.fullmatch(term.text) and term.inflects:
            return worded
        is_fragment = self._fragments or (not worded and len(term.text) >= _SHORTEST_FRAGMENT)
        if term.is_word and not is_fragment:
            return worded
        self._literal[term.text] = self.holding(term.text)
        return _with_literal(term, worded, self._literal[term.text])

    def _passages(self, term: Term, among: str) -> Scores:
        return dict(
            map(tuple, self._db.execute(_IN_PASSAGES + _OF_ITEMS, (fts_phrase(term), among)))
        )


def rarity(holders: int, total: int) -> float:
    return math.log(1 + (total - holders + 0.5) / (holders + 0.5))


def _topicality(found: Scores) -> float:
    return math.sqrt((math.fsum(found.values()) + 1) / (len(found) + 1))


def _with_literal(term: Term, worded: Scores, holders: Iterable[int]) -> Scores:
    """Other forms of a word match it. Anything else, such as `C++`, must be there as typed."""
    literal = {key: worded.get(key, _INSIDE_A_WORD) for key in holders}
    return literal | worded if term.is_word else literal


def fts_phrase(term: Term) -> str:
    """The term in FTS5's syntax. A hash may have been recorded at any shorter length."""
    if term.is_hash:
        ends = range(SHORTEST_HASH, len(term.text))
        return " OR ".join([*(f'"{term.text[:end]}"' for end in ends), f'"{term.text}"*'])
    words = " ".join(term.text) if CJK_RUN.fullmatch(term.text) else spaced(term.text)
    return '"{}"'.format(words.replace('"', " ").replace("\0", " "))
