"""Lists sessions and wiki pages."""

import json
import sqlite3
from collections.abc import Sequence
from typing import Any

from worklore.recall.filters import Filters, where
from worklore.recall.index.cache import Warn, ask
from worklore.recall.index.queries import NEWEST_FIRST, WHOLE_ITEMS, public_id, warn_of_gap
from worklore.repo.root import Root


def list_sessions(
    root: Root, filters: Filters | None = None, *, limit: int = 20, warn: Warn = None
) -> list[dict[str, Any]]:
    """Sessions, newest first. A `limit` of 0 gives all."""

    def question(db: sqlite3.Connection) -> list[dict[str, Any]]:
        if filters and (filters.commit or filters.path):
            warn_of_gap(db, warn)
        return [*map(describe_session, select_sessions(db, *where(db, root, filters), limit))]

    return ask(root, question, warn)


def list_wiki_pages(root: Root, *, warn: Warn = None) -> list[dict[str, Any]]:
    """Each page as `{slug, kind, title, status, source_ids, citable}`, by slug."""
    query = f"SELECT * FROM {WHOLE_ITEMS} WHERE kind = 'wiki' ORDER BY id"
    return ask(root, lambda db: [*map(_describe_page, db.execute(query))], warn)


def select_sessions(
    db: sqlite3.Connection, condition: str, values: Sequence[Any], limit: int
) -> list[sqlite3.Row]:
    query = (
        f"SELECT items.*, relations.*, fields FROM {WHOLE_ITEMS}"
        f" WHERE kind = 'session' AND ({condition}) {NEWEST_FIRST} LIMIT ?"
    )
    return db.execute(query, [*values, min(limit, 2**62) or -1]).fetchall()


def describe_session(row: sqlite3.Row) -> dict[str, Any]:
    fields = json.loads(row["fields"])
    landings = json.loads(row["landings"] or "{}")
    # A journal block's `Task` field is free text, so only a link says which task it means.
    own_task = None if fields["origin"] else fields["task"]
    return {
        **{name: row[name] for name in ("id", "number", "developer", "title", "date", "status")},
        "summary": fields["summary"],
        "branch": row["branch"],
        "commits": [_landed(commit, landings) for commit in fields["commits"]],
        "task": own_task or row["task_name"],
        "task_id": row["task_id"],
        **({"captured": fields["captured"]} if fields["captured"] else {}),
        "superseded_by": json.loads(row["successors"] or "[]"),
        "path": row["path"],
        "url": row["url"],
    }


def _landed(commit: dict[str, Any], landings: dict[str, list[str]]) -> dict[str, Any]:
    landed_as, landed_by = landings.get(commit["hash"], (None, None))
    shown = {key: value for key, value in commit.items() if key not in ("authored_at", "patch_id")}
    if not shown["repository"]:
        del shown["repository"]
    return shown | {"landed_as": landed_as, "landed_by": landed_by}


def _describe_page(row: sqlite3.Row) -> dict[str, Any]:
    fields = json.loads(row["fields"])
    return {
        "slug": public_id(row),
        "kind": fields["page_kind"],
        "title": row["title"],
        "status": row["status"],
        "source_ids": fields["source_ids"],
        "citable": False,
    }
