"""Ranked search over sources, the wiki and notes."""

import json
import sqlite3
from collections.abc import Collection
from typing import Any

from worklore.diagnostics import WorkloreError
from worklore.model.ids import KINDS
from worklore.model.text import Part, shorten
from worklore.recall.filters import Filters, where
from worklore.recall.index.cache import Warn, ask
from worklore.recall.search.query import Query, parse_query
from worklore.recall.search.ranking import Score, Scorer, below_successors, holding, read_successors
from worklore.recall.search.snippets import snippet
from worklore.repo.root import Root

_UNSCORED = Score(0.0, 0.0)


def search(
    root: Root,
    query: str,
    filters: Filters | None = None,
    *,
    kinds: Collection[str] = (),
    limit: int = 10,
    offset: int = 0,
    warn: Warn = None,
) -> list[dict[str, Any]]:
    """The best matches first. A `limit` of 0 gives all.

    Pages that hold the query as typed come first, then those with all its terms, then the rest.
    A question is ranked by relevance alone.
    """
    parsed = parse_query(query)
    if unknown := [kind for kind in kinds if kind not in KINDS]:
        raise WorkloreError(f"`{unknown[0]}` is not a kind. Use one of {', '.join(KINDS)}.")

    def question(db: sqlite3.Connection) -> list[dict[str, Any]]:
        condition, values = where(db, root, filters)
        if kinds:
            condition += f" AND +kind IN ({', '.join('?' * len(kinds))})"
        ranked = _ranked(db, parsed, condition, [*values, *kinds])
        return [_hit(db, parsed, *each) for each in ranked[offset:][: limit or None]]

    return ask(root, question, warn)


def hits_text(hits: list[dict[str, Any]]) -> str:
    """What `search` gives, for reading."""
    entries = []
    for hit in hits:
        facts = [hit["kind"], hit["date"], hit["developer"]]
        facts += [] if hit["citable"] else ["not citable"]
        facts += [f"superseded by {newer}" for newer in hit["superseded_by"]]
        facts += [] if hit["all_terms"] else ["some terms"]
        heading = f"{hit['id']}  {shorten(hit['title'], 120)}  ({', '.join(filter(None, facts))})"
        entries.append(f"{heading}\n    {hit['snippet']}".rstrip())
    return "\n".join(entries)


def _ranked(
    db: sqlite3.Connection, query: Query, condition: str, values: list[Any]
) -> list[tuple[int, bool]]:
    """Each match's key, and whether it has all terms."""
    scorer = Scorer(db, query, fragments=True)
    scores = scorer.scores(scorer.matches)
    complete = _with_all_terms(db, query, scorer)
    verbatim = scorer.literal.get(query.text) or holding(db, [query.text], complete)
    favoured = complete
    if query.is_question:
        # Any long page has all the words of a question somewhere, which says nothing about it.
        favoured = set()
        complete |= {key for key, score in scores.items() if score.coverage == 1}
    keys = complete if query.is_lookup else complete | scores.keys()
    rows = db.execute(
        "SELECT key, id, time FROM items CROSS JOIN relations USING (key)"
        f" WHERE key IN (SELECT value FROM json_each(?)) AND {condition}",
        [json.dumps(list(keys)), *values],
    ).fetchall()

    def rank(row: sqlite3.Row) -> tuple[Any, ...]:
        key, item_id, time = row
        relevance, coverage = scores.get(key, _UNSCORED)
        tier = (item_id.casefold() != query.text, key not in verbatim, key not in favoured)
        return *tier, -round(relevance * (1 + coverage), 6), -(time or 0), item_id

    rows.sort(key=rank)
    places = below_successors([row["id"] for row in rows], read_successors(db))
    return [(rows[place]["key"], rows[place]["key"] in complete) for place in places]


def _with_all_terms(db: sqlite3.Connection, query: Query, scorer: Scorer) -> set[int]:
    """The rows that hold every chunk, as typed or in another form of the word."""
    forms = {term.text: found for term, found in scorer.matches.items()}
    keys: set[int] | None = None
    for chunk in sorted(query.chunks, key=lambda chunk: (chunk not in forms, -len(chunk))):
        known = forms.get(chunk, {}).keys()
        if keys is None:
            keys = set(known) if chunk in scorer.literal else holding(db, [chunk]) | known
        else:
            keys = (keys & known) | holding(db, [chunk], keys - known)
    return keys or set()


def _hit(db: sqlite3.Connection, query: Query, key: int, all_terms: bool) -> dict[str, Any]:
    row = db.execute(
        "SELECT items.*, successors, parts FROM items"
        " JOIN relations USING (key) JOIN details USING (key) WHERE key = ?",
        (key,),
    ).fetchone()
    return {
        "id": row["id"].removeprefix("wiki/") if row["kind"] == "wiki" else row["id"],
        "kind": row["kind"],
        "title": row["title"],
        "snippet": snippet([Part(*part) for part in json.loads(row["parts"])], query),
        "citable": bool(row["citable"]),
        "all_terms": all_terms,
        "superseded_by": json.loads(row["successors"] or "[]"),
        **{name: row[name] for name in ("developer", "date", "path", "url")},
    }
