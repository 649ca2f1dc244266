"""Ranked search over sources, the wiki and notes."""

import json
import sqlite3
from collections.abc import Collection, Sequence
from typing import Any

from worklore.diagnostics import WorkloreError
from worklore.model.ids import KINDS
from worklore.model.text import shorten
from worklore.recall.filters import Filters, where
from worklore.recall.index.cache import Warn, ask
from worklore.recall.index.passage_rows import read_passages
from worklore.recall.index.queries import public_id, stored_parts, warn_of_gap
from worklore.recall.search.query import Query
from worklore.recall.search.ranking import Ranked, rank
from worklore.recall.search.scoring import Scorer
from worklore.recall.search.snippets import snippet
from worklore.recall.search.wordings import Mode, Wording, parse_asked
from worklore.repo.root import Root


def search(
    root: Root,
    query: str,
    filters: Filters | None = None,
    *,
    kinds: Collection[str] = (),
    limit: int = 10,
    offset: int = 0,
    also: Sequence[str] = (),
    mode: Mode = "auto",
    warn: Warn = None,
    hint: Warn = None,
) -> list[dict[str, Any]]:
    """The best matches first. A `limit` of 0 gives all.

    Pages that hold the query as typed come first, then those with all its terms, then the rest.
    A question is ranked by relevance alone. `also` holds other wordings of it, such as keywords
    or a translation. `mode` says whether vectors count, and `hint` is told why they could not.
    """
    asked = parse_asked(query, also, mode)
    if unknown := [kind for kind in kinds if kind not in KINDS]:
        raise WorkloreError(f"`{unknown[0]}` is not a kind. Use one of {', '.join(KINDS)}.")

    def question(db: sqlite3.Connection) -> list[dict[str, Any]]:
        # A workspace with no git at all is told so only when it asks for commits.
        warn_of_gap(db, warn, even_without_git="commit" in kinds)
        condition, values = where(db, root, filters)
        if kinds:
            condition += f" AND +kind IN ({', '.join('?' * len(kinds))})"
        wordings = asked.wordings(db, root, fragments=True, hint=hint)
        by_keywords = mode != "meaning" or not wordings[0].closeness
        count = limit and offset + limit
        ranked = rank(db, wordings, (condition, [*values, *kinds]), count, by_keywords=by_keywords)
        return [_hit(db, wordings, each) for each in ranked[offset : count or None]]

    return ask(root, question, warn)


def hits_text(hits: list[dict[str, Any]]) -> str:
    """What `search` gives, for reading."""
    entries = []
    for hit in hits:
        facts = [hit["kind"], hit["date"], hit["developer"]]
        facts += [] if hit["citable"] else ["not citable"]
        newer = [f"superseded by {each}" for each in hit["superseded_by"]]
        facts += newer or ([hit["status"]] if hit["kind"] == "document" else [])
        facts += [] if hit["all_terms"] else ["some terms"]
        heading = f"{hit['id']}  {shorten(hit['title'], 120)}  ({', '.join(filter(None, facts))})"
        entries.append(f"{heading}\n    {hit['snippet']}".rstrip())
    return "\n".join(entries)


def describe_hit(
    db: sqlite3.Connection, key: int, snippet_text: str, *, all_terms: bool
) -> dict[str, Any]:
    row = db.execute(
        "SELECT items.*, successors FROM items JOIN relations USING (key) WHERE key = ?", (key,)
    ).fetchone()
    return {
        "id": public_id(row),
        "kind": row["kind"],
        "title": row["title"],
        "snippet": snippet_text,
        "citable": bool(row["citable"]),
        "all_terms": all_terms,
        "superseded_by": json.loads(row["successors"] or "[]"),
        **{name: row[name] for name in ("developer", "date", "status", "path", "url")},
    }


def _hit(db: sqlite3.Connection, wordings: list[Wording], found: Ranked) -> dict[str, Any]:
    scorers = [wording.scorer for wording in wordings]
    best = max(scorers, key=lambda scorer: scorer.coverage(scorer.matches, found.key))
    all_terms = any(_has_all_terms(scorer, found.key) for scorer in scorers)
    return describe_hit(db, found.key, _snippet(db, found, best.query), all_terms=all_terms)


def _has_all_terms(scorer: Scorer, key: int) -> bool:
    if scorer.query.is_question:
        return scorer.coverage(scorer.matches, key) == 1 or key in scorer.verbatim
    return key in scorer.complete


def _snippet(db: sqlite3.Connection, found: Ranked, query: Query) -> str:
    """From the best passage, unless the match is an exact one, which may lie anywhere."""
    if found.passage is not None and found.tier <= 0:
        [stored] = read_passages(db, [found.passage])
        if text := snippet(stored.as_parts(), query):
            return text
    return snippet(stored_parts(db, found.key), query)
