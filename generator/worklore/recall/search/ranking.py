"""Orders items: exact matches first, then by their words, best passage and meaning together."""

import json
import math
import sqlite3
from bisect import bisect
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from worklore.recall.index.passage_rows import PER_ITEM
from worklore.recall.index.queries import ROUTINE_KEYS, select_keys
from worklore.recall.search.scoring import Scores
from worklore.recall.search.wordings import Wording

# A tier adds more than any score, so that scores order only the items within one.
_TIER = 1000.0
# Scores that differ by less are equal, and then the newer item comes first.
_ROUNDING = 1e-6
# Against closeness in meaning, whose unit is the spread among unrelated texts.
WORDS_WEIGHT = 2.0
# An item's own score also counts its title and summary, so it runs higher than a passage's.
_WHOLE_ITEM_WEIGHT = 0.6
# The more passages an item has, the likelier that one matches by chance. So later ones count less.
_PLACE_DECAY = 0.1
# Captured records and commits were not written to explain anything.
_UNWRITTEN_WORDS, _UNWRITTEN_MEANING = 0.7, 0.9
_UNWRITTEN = (
    "SELECT key FROM items WHERE kind = 'commit'"
    " UNION ALL SELECT key FROM items WHERE kind = 'session' AND is_captured"
)
# How close in meaning an item must be if it has none of the words, times `Closeness.crowding`.
# A query of one word says less to the model than a sentence, so its matches must be closer.
_CLOSE, _CLOSE_TO_A_WORD = 0.13, 0.24
_ITEMS_REREAD = 100
_LEAST_POOL = 300
# Of any five hits in a row, at most two are of one task, while others match as well.
_WINDOW, _PER_TASK = 5, 2


class Ranked(NamedTuple):
    """A matching item, with what orders it. `passage` is the key of its best one, if known."""

    key: int
    id: str
    task_id: str | None
    time: float
    tier: int
    score: float
    passage: int | None = None


def rank(
    db: sqlite3.Connection,
    wordings: Sequence[Wording],
    condition: tuple[str, Sequence[Any]],
    count: int,
    *,
    by_keywords: bool = True,
) -> list[Ranked]:
    """The items that pass the SQL `condition`, best first: at least `count`, or all if it is 0.

    With `by_keywords`, those that hold a short query as typed, then all its terms, come first.
    """
    tiers = _tiers(db, wordings, by_keywords=by_keywords and len(wordings) == 1)
    unwritten = select_keys(db, _UNWRITTEN)
    first = [_first_scores(wording, unwritten) for wording in wordings]
    scores = dict.fromkeys(tiers, 0.0) | fuse(first)
    successors = read_successors(db)
    pool = _pool(db, scores, tiers, condition, count and max(_LEAST_POOL, count * 2), successors)
    if not all(wording.scorer.query.is_lookup for wording in wordings):
        pool[:_ITEMS_REREAD] = _reread(pool[:_ITEMS_REREAD], wordings, first, unwritten)
    spread = _spread(sorted(pool, key=_order))
    return [spread[place] for place in below_successors([row.id for row in spread], successors)]


def fuse(wordings: Sequence[Scores]) -> Scores:
    """One score from several wordings.

    A wording that matches strongly does not drown the others, and one good match, such as that of
    a translation, beats several poor ones.
    """
    if len(wordings) == 1:
        return wordings[0]
    squares: Scores = {}
    for scores in wordings:
        best = max(scores.values(), default=0) or 1
        for key, score in scores.items():
            squares[key] = squares.get(key, 0) + score**2 / best
    return {key: math.sqrt(total) for key, total in squares.items()}


def read_successors(db: sqlite3.Connection) -> dict[str, list[str]]:
    query = (
        "SELECT id, successors FROM relations CROSS JOIN items USING (key) WHERE successors > ''"
    )
    return {row[0]: json.loads(row[1]) for row in db.execute(query)}


def below_successors(order: list[str], successors: dict[str, list[str]]) -> list[int]:
    """The places in `order`, with each superseded id held back until its successors have come."""
    last = {source_id: place for place, source_id in enumerate(order)}

    def held_until(place: int) -> tuple[int, int, int]:
        newer = _newer(order[place], successors)
        return max([place, *(last.get(each, 0) for each in newer)]), len(newer), place

    return sorted(range(len(order)), key=held_until) if successors else list(range(len(order)))


def _newer(item_id: str, successors: dict[str, list[str]]) -> set[str]:
    newer: set[str] = set()
    waiting = list(successors.get(item_id, ()))
    while waiting:
        if (each := waiting.pop()) not in newer:
            newer.add(each)
            waiting += successors.get(each, ())
    return newer


def _tiers(
    db: sqlite3.Connection, wordings: Sequence[Wording], *, by_keywords: bool
) -> dict[int, int]:
    """From the top: the item with that id, the query as typed, all terms, its identifiers."""
    scorer = wordings[0].scorer
    query = scorer.query
    tiers: dict[int, int] = {}
    for each, _ in wordings:
        tiers |= dict.fromkeys(each.with_all(each.query.identifiers), 1)
    # Any long page has all the words of a question somewhere, which says nothing about it.
    is_keywords = by_keywords and not query.is_question
    if is_keywords or query.is_lookup:
        tiers |= dict.fromkeys(scorer.complete, 2)
    tiers |= dict.fromkeys(scorer.complete if query.is_exact else scorer.verbatim, 3)
    if len(query.chunks) == 1 and scorer.complete:
        named = "SELECT key FROM items WHERE id = ?1 COLLATE NOCASE OR id = ?2"
        tiers |= dict.fromkeys(select_keys(db, named, query.text, query.typed), 4)
    return tiers


def _first_scores(wording: Wording, unwritten: Collection[int]) -> Scores:
    """By each item as a whole, and by its closest passage in meaning."""
    scorer, closeness = wording
    weight = WORDS_WEIGHT * _WHOLE_ITEM_WEIGHT
    scores = {
        key: weight * score * (_UNWRITTEN_WORDS if key in unwritten else 1)
        for key, score in scorer.relevance(scorer.matches).items()
        # Part of a word or a name would only mislead.
        if not scorer.query.is_lookup or key in scorer.complete
    }
    if closeness is None:
        return scores
    close = closeness.of_items()
    enough = (_CLOSE_TO_A_WORD if scorer.query.is_lookup else _CLOSE) * max(closeness.crowding, 2)
    # An item with no vector yet is given the same rank by meaning as it has by words.
    by_words, by_meaning = sorted(scores.values()), sorted(close.values(), reverse=True)
    for key in scores.keys() - close.keys():
        place = len(by_words) - bisect(by_words, scores[key])
        close[key] = by_meaning[place] if place < len(by_meaning) else 0
    return {
        key: scores.get(key, 0) + max(value, 0) * (_UNWRITTEN_MEANING if key in unwritten else 1)
        for key, value in close.items()
        if key in scores or value > enough
    }


def _pool(
    db: sqlite3.Connection,
    scores: Scores,
    tiers: dict[int, int],
    condition: tuple[str, Sequence[Any]],
    size: int,
    successors: dict[str, list[str]],
) -> list[Ranked]:
    """The best `size` or so that pass `condition`, in order. Reading every match would be slow."""
    routine = select_keys(db, ROUTINE_KEYS)

    def read(column: str, wanted: Collection[int | str]) -> list[Ranked]:
        rows = db.execute(
            "SELECT key, id, task_id, time FROM items CROSS JOIN relations USING (key)"
            f" WHERE {column} IN (SELECT value FROM json_each(?)) AND {condition[0]}",
            [json.dumps([*wanted]), *condition[1]],
        )
        return [
            Ranked(key, item_id, task_id, time or 0, tier(key), scores[key])
            for key, item_id, task_id, time in rows
            if key in scores
        ]

    def tier(key: int) -> int:
        """A bot's commit, a merge and the like come last among their equals."""
        return tiers.get(key, 0) * 2 - (key in routine)

    heights = scores | {
        key: scores[key] + tier(key) * _TIER for key in (tiers.keys() | routine) & scores.keys()
    }
    ladder, reach = sorted(heights.values(), reverse=True), size or len(scores)
    while True:
        lowest = ladder[reach] - _ROUNDING if reach < len(ladder) else -math.inf
        pool = read("key", [key for key, height in heights.items() if height >= lowest])
        if len(pool) >= size or reach >= len(ladder):
            break
        reach *= 8
    newer = {each for row in pool if row.id in successors for each in _newer(row.id, successors)}
    return sorted({*pool, *read("id", newer)}, key=_order)


def _reread(
    best: list[Ranked], wordings: Sequence[Wording], first: list[Scores], unwritten: Collection[int]
) -> list[Ranked]:
    """Adds each item's best passage, which tells words that stand together from scattered ones."""
    keys = {row.key for row in best}
    totals, passages = [], []
    for (scorer, closeness), scores in zip(wordings, first, strict=True):
        found = scorer.relevance(scorer.in_passages(keys))
        gains: Scores = {}
        for passage, score in found.items():
            key, place = divmod(passage, PER_ITEM)
            gains[key] = max(gains.get(key, 0), WORDS_WEIGHT * score / (place + 1) ** _PLACE_DECAY)
        totals.append(
            {
                key: scores[key] + gains.get(key, 0) * (_UNWRITTEN_WORDS if key in unwritten else 1)
                for key in keys & scores.keys()
            }
        )
        passages.append(blend(found, closeness.of_passages(keys) if closeness else {}))
    by_worth = sorted(fuse(passages).items(), key=lambda each: (round(each[1], 6), -each[0]))
    best_passages, fused = {key // PER_ITEM: key for key, _ in by_worth}, fuse(totals)
    return [
        row._replace(
            score=max(row.score, fused.get(row.key, 0)), passage=best_passages.get(row.key)
        )
        for row in best
    ]


def blend(words: Scores, meaning: Scores) -> Scores:
    """One score for each passage, from its words and its closeness in meaning."""
    return {
        key: WORDS_WEIGHT * words.get(key, 0) + max(meaning.get(key, 0), 0)
        for key in words.keys() | meaning.keys()
    }


def _order(row: Ranked) -> tuple[Any, ...]:
    return -row.tier, -round(row.score, 6), -row.time, row.id


def _spread(rows: list[Ranked]) -> list[Ranked]:
    """Keeps a task and its sessions from filling the list."""
    shown: list[Ranked] = []
    waiting = rows[:_ITEMS_REREAD]
    while waiting:
        recent = [row.task_id for row in shown[1 - _WINDOW :] if row.task_id]
        fitting = (
            place
            for place, row in enumerate(waiting)
            if row.tier == waiting[0].tier and recent.count(row.task_id or "") < _PER_TASK
        )
        shown.append(waiting.pop(next(fitting, 0)))
    return shown + rows[_ITEMS_REREAD:]
