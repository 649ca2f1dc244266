"""Finds what the sources say, word for word."""

import json
import math
import re
import sqlite3
from collections import Counter
from collections.abc import Collection
from contextlib import closing
from typing import Any, NamedTuple

from worklore.model.text import Part
from worklore.recall.index.cache import Warn, ask
from worklore.recall.index.passages import Excerpt, excerpts
from worklore.recall.index.words import WORDS_TABLE, fold_line, spaced
from worklore.recall.reading import find_source
from worklore.recall.search.query import Query, Term, parse_query
from worklore.recall.search.ranking import (
    Matches,
    Scorer,
    below_successors,
    holding,
    read_successors,
)
from worklore.repo.root import Root

_SOURCES_READ = 30
_PASSAGES_PER_SOURCE = 2
_LABEL_WEIGHT = 0.4


class _Candidate(NamedTuple):
    """`prior` is how well its source matches as a whole."""

    source: sqlite3.Row
    part: Part
    passage: Excerpt
    prior: float

    @property
    def is_label(self) -> bool:
        return self.part.role in ("title", "fact") or self.passage.is_heading


def find_evidence(
    root: Root, query: str, *, sources: Collection[str] = (), limit: int = 5, warn: Warn = None
) -> list[dict[str, Any]]:
    """Verbatim passages, best first; none if nothing is relevant. A `limit` of 0 gives all.

    Each has `source_id`, `path`, `start_line`, `end_line`, `text`, `citation`, `title` and
    `superseded_by`. `sources` holds ids to look within. The wiki is never looked in.
    """
    parsed = parse_query(query)

    def question(db: sqlite3.Connection) -> list[dict[str, Any]]:
        scorer = Scorer(db, parsed, fragments=False)
        within = {find_source(db, root, source_id)["key"] for source_id in sources}
        count = limit and max(limit, _SOURCES_READ)
        candidates = [
            _Candidate(source, parts[passage.number], passage, math.sqrt(score))
            for source, score in _best_sources(db, scorer, _enough(parsed), within, count)
            for parts in [[Part(*part) for part in json.loads(source["parts"])]]
            for passage in excerpts(parts)
        ]
        ranked = _varied(_relevant(candidates, parsed, scorer))
        successors = read_successors(db)
        places = below_successors([each.source["id"] for each in ranked], successors)
        return [_evidence(ranked[place], successors) for place in places[: limit or None]]

    return ask(root, question, warn)


def evidence_text(found: list[dict[str, Any]]) -> str:
    """What `find_evidence` gives, for reading."""
    entries = []
    for each in found:
        lines = "-".join(map(str, sorted({each["start_line"], each["end_line"]})))
        stale = "".join(f"  (superseded by {newer})" for newer in each["superseded_by"])
        entries.append(f"{each['source_id']}  {each['path']}:{lines}{stale}\n{each['text']}")
    return "\n\n".join(entries)


def citation(source_id: str, text: str) -> str:
    quote = re.sub(r'(["\\])', r"\\\1", " ".join(text.split()))
    return f'[src: {source_id} "{quote}"]'


def _enough(query: Query) -> float:
    """The share of the query that a passage must exceed, with its title and heading.

    The longer a question is, the more of it is the asker's own wording.
    """
    return max(0.33, min(0.5, 1.7 / query.length))


def _best_sources(
    db: sqlite3.Connection, scorer: Scorer, enough: float, within: set[int], count: int
) -> list[tuple[sqlite3.Row, float]]:
    scores = {
        key: round(score.relevance * score.coverage, 6)
        for key, score in scorer.scores(scorer.matches).items()
        if score.coverage > enough and (key in within or not within)
    }
    citable = "SELECT key, id FROM items WHERE citable AND key IN (SELECT value FROM json_each(?))"
    rows = db.execute(citable, (json.dumps(list(scores)),)).fetchall()
    rows.sort(key=lambda row: (-scores[row["key"]], row["id"]))
    query = "SELECT id, title, parts FROM items JOIN details USING (key) WHERE key = ?"
    return [(db.execute(query, (key,)).fetchone(), scores[key]) for key, _ in rows[: count or None]]


def _relevant(candidates: list[_Candidate], query: Query, scorer: Scorer) -> list[_Candidate]:
    own, verbatim = _match([each.passage.text for each in candidates], query, scorer)
    labels = [f"{each.source['title']}\n{each.passage.heading}" for each in candidates]
    around, _ = _match(labels, query, scorer)
    together = scorer.scores({term: around[term] | own[term] for term in own})
    ranks, enough = [], _enough(query)
    for key, alone in scorer.scores(own).items():
        passage, coverage = candidates[key], together[key].coverage
        if key in verbatim or (coverage > enough and not (query.is_lookup and alone.coverage < 1)):
            worth = (alone.relevance + together[key].relevance) * (alone.coverage + coverage)
            worth *= candidates[key].prior * (2 if key in verbatim else 1)
            ranks.append((-round(worth * (_LABEL_WEIGHT if passage.is_label else 1), 6), key))
    ranked = [candidates[key] for _, key in sorted(ranks)]
    # A label is evidence only where its source has nothing better.
    with_prose = {each.source["id"] for each in ranked if not each.is_label}
    return [e for e in ranked if not (e.is_label and e.source["id"] in with_prose)]


def _match(texts: list[str], query: Query, scorer: Scorer) -> tuple[dict[Term, Matches], set[int]]:
    """By place in `texts`: the matches of each term, and those that hold the query as typed."""
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute(WORDS_TABLE)
        db.execute("CREATE TABLE folded (key INTEGER PRIMARY KEY, text BLOB)")
        words = enumerate(map(spaced, texts))
        db.executemany("INSERT INTO words (rowid, body) VALUES (?, ?)", words)
        folded = enumerate(fold_line(text).encode() for text in texts)
        db.executemany("INSERT INTO folded VALUES (?, ?)", folded)
        return scorer.match(db), holding(db, [query.text])


def _varied(ranked: list[_Candidate]) -> list[_Candidate]:
    """No source repeats itself, or crowds out another that may disagree with it."""
    seen: set[tuple[str, str]] = set()
    counts: Counter[str] = Counter()
    first: list[_Candidate] = []
    rest: list[_Candidate] = []
    for each in ranked:
        source_id = each.source["id"]
        if (said := (source_id, each.passage.text.lstrip("# "))) not in seen:
            seen.add(said)
            counts[source_id] += 1
            (first if counts[source_id] <= _PASSAGES_PER_SOURCE else rest).append(each)
    return first + rest


def _evidence(candidate: _Candidate, successors: dict[str, list[str]]) -> dict[str, Any]:
    source, part, passage, _ = candidate
    return {
        "source_id": source["id"],
        "path": part.path,
        "start_line": part.line_at(passage.start),
        "end_line": part.line_at(passage.start + len(passage.text)),
        "text": passage.text,
        "citation": citation(source["id"], passage.text),
        "title": source["title"],
        "superseded_by": successors.get(source["id"], []),
    }
