"""Finds the items that share rare words with a prompt.

Unlike a search, nobody asked: most prompts should find nothing, and a hook has little time.
"""

import math
import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from worklore.model.folding import CJK_RUN
from worklore.model.limits import MAX_QUERY_CHARS
from worklore.recall.index.passage_rows import PER_ITEM
from worklore.recall.index.queries import item_count, select_keys
from worklore.recall.search.query import Query, Term, parse_query
from worklore.recall.search.scoring import IMAGINED_ITEMS, fts_phrase, rarity
from worklore.recall.search.small_talk import ROUTINE_WORDS

_MOST_TERMS = 40
_CANDIDATES = 60
# A prompt with more rare words than this counts as having this many, or nothing could match it.
_LONG_PROMPT = 14
# With fewer items than this, a word is not rare just because only one item has it.
_TELLING_ITEMS = 100
_ROUTINE_WEIGHT = 0.3
# How much a word counts in an item's title, in its summary or decisions, and in its best passage.
_IN_TITLE, _IN_LEAD, _IN_PASSAGE = 1.0, 0.75, 0.45
# A rule or a decision record says its piece in its body.
_IN_RULE = 0.7
# A word in over a third of a large workspace tells nothing, and takes the longest to look up.
_COMMON_SHARE, _COMMON_COUNT = 0.35, 100
_FENCED = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)


class Overlap(NamedTuple):
    """The words that one item shares with a prompt.

    `strength` is about the number of rare words that they share, times the share of the prompt
    that those are. `passage` is the key of the item's best one.
    """

    key: int
    passage: int
    strength: float
    words: list[str]


class _Found(NamedTuple):
    """Where one term occurs. `worth` is 1 for a word that only one item has."""

    worth: float
    titles: set[int]
    leads: set[int]
    passages: set[int]


def parse_prompt(prompt: str) -> Query | None:
    """Its opening, where people say what they want, and without pasted code if there is more."""
    opening = prompt[: MAX_QUERY_CHARS * 20]
    said = " ".join(_FENCED.sub(" ", opening).split()) or opening.strip()
    cut = said[:MAX_QUERY_CHARS].encode(errors="replace").decode()
    return parse_query(cut) if any(map(str.isalnum, cut)) else None


def find_overlaps(db: sqlite3.Connection, query: Query, rules: set[int]) -> list[Overlap]:
    """The items that share most with the prompt. `rules` are those whose whole body counts."""
    terms = [
        term._replace(weight=_ROUTINE_WEIGHT) if term.text in ROUTINE_WORDS else term
        for term in query.terms
        if term.slots
    ]
    terms.sort(key=lambda term: query.text.find(term.text))
    found = dict(_look_up(db, terms[:_MOST_TERMS]))
    whole = min(_slot_total({term: each.worth for term, each in found.items()}), _LONG_PROMPT)
    rough: dict[int, float] = defaultdict(float)
    for each in found.values():
        for passage in each.passages:
            rough[passage] += each.worth * _prominence(each, passage, rules)
    best: dict[int, Overlap] = {}
    for passage, _ in sorted(rough.items(), key=lambda each: (-round(each[1], 6), each[0])):
        if (key := passage // PER_ITEM) not in best:
            shared = {
                term: each.worth * prominence
                for term, each in found.items()
                if (prominence := _prominence(each, passage, rules))
            }
            strength = _slot_total(shared) ** 2 / whole
            best[key] = Overlap(key, passage, strength, _words(query, shared))
        if len(best) == _CANDIDATES:
            break
    return [*best.values()]


def _look_up(db: sqlite3.Connection, terms: list[Term]) -> Iterator[tuple[Term, _Found]]:
    total = item_count(db) + IMAGINED_ITEMS
    for term in terms:
        phrase = f"({fts_phrase(term)})"
        [count] = db.execute("SELECT count(*) FROM words WHERE words MATCH ?", (phrase,)).fetchone()
        if count > max(total * _COMMON_SHARE, _COMMON_COUNT):
            continue
        worth = term.weight * rarity(max(count, 1), total) / rarity(1, max(total, _TELLING_ITEMS))
        in_column = "SELECT rowid AS key FROM words WHERE words MATCH ?"
        in_passage = "SELECT rowid AS key FROM passage_words WHERE passage_words MATCH ?"
        titles, leads = (select_keys(db, in_column, f"{c}: {phrase}") for c in ("title", "lead"))
        yield term, _Found(worth, titles, leads, select_keys(db, in_passage, phrase))


def _prominence(found: _Found, passage: int, rules: set[int]) -> float:
    key = passage // PER_ITEM
    if key in found.titles:
        return _IN_TITLE
    if key in found.leads:
        return _IN_LEAD
    return (_IN_RULE if key in rules else _IN_PASSAGE) if passage in found.passages else 0


def _slot_total(values: dict[Term, float]) -> float:
    """Their sum, counting once a character that two overlapping pairs share."""
    slots: dict[str, float] = {}
    for term, value in values.items():
        for slot in term.slots:
            slots[slot] = max(slots.get(slot, 0), value / len(term.slots))
    return math.fsum(slots.values())


def _words(query: Query, shared: dict[Term, float]) -> list[str]:
    """The shared terms as the prompt has them, with overlapping pairs of characters joined."""
    words: list[str] = []
    for term in shared:
        joined = words and words[-1] + term.text[1:]
        if (
            joined
            and CJK_RUN.fullmatch(joined)
            and joined.endswith(term.text)
            and joined in query.text
        ):
            words[-1] = joined
        elif term.weight == 1:
            words.append(term.text)
    return words
