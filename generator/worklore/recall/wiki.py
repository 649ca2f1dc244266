"""Lists and reads wiki pages. Nothing here is citable."""

import json
import sqlite3
from typing import Any

from worklore.recall.cache import Warn, ask
from worklore.recall.reading import PAGE_CHARS, one_page
from worklore.store.root import Root

_PAGES = "SELECT * FROM items JOIN details USING (key) WHERE kind = 'wiki' ORDER BY id"


def list_wiki_pages(root: Root, *, warn: Warn = None) -> list[dict[str, Any]]:
    """Each page as `{slug, kind, title, status, source_ids, citable}`, by slug."""
    return ask(root, lambda db: [*map(_listing, db.execute(_PAGES))], warn)


def read_wiki_page(
    root: Root, slug: str, *, page: int = 1, page_chars: int = PAGE_CHARS
) -> dict[str, Any]:
    """What `worklore wiki read` gives, with `page`, `pages`, and that page of its `text`."""
    # Backlinks and stale claims take the whole workspace, which listing never waits for.
    from worklore.recall.wiki_details import page_details
    from worklore.store.reader import read_workspace

    details = page_details(read_workspace(root), slug)
    return details | one_page(details["text"], page, page_chars)


def _listing(row: sqlite3.Row) -> dict[str, Any]:
    fields = json.loads(row["fields"])
    return {
        "slug": row["id"].removeprefix("wiki/"),
        "kind": fields["page_kind"],
        "title": row["title"],
        "status": row["status"],
        "source_ids": fields["source_ids"],
        "citable": False,
    }
