"""Lists and reads wiki pages. Nothing here is citable."""

import json
import sqlite3
from typing import Any

from worklore.diagnostics import WorkloreError
from worklore.model.text import shorten
from worklore.recall.cache import Warn, ask
from worklore.recall.reading import PAGE_CHARS, one_page
from worklore.store.root import Root

_PAGES = "SELECT * FROM items JOIN details USING (key) WHERE kind = 'wiki'"


def list_wiki_pages(root: Root, *, warn: Warn = None) -> list[dict[str, Any]]:
    """Each page as `{slug, kind, title, status, source_ids, citable}`, by slug."""
    return ask(root, lambda db: [*map(_listing, db.execute(f"{_PAGES} ORDER BY id"))], warn)


def read_wiki_page(
    root: Root, slug: str, *, page: int = 1, page_chars: int = PAGE_CHARS
) -> dict[str, Any]:
    """What `list_wiki_pages` says of it, with `page`, `pages` and that page's `text`."""

    def question(db: sqlite3.Connection) -> dict[str, Any]:
        row = db.execute(f"{_PAGES} AND id IN (?, 'wiki/' || ?)", (slug, slug)).fetchone()
        if row is None:
            is_source = db.execute("SELECT 1 FROM items WHERE id = ?", (slug,)).fetchone()
            remedy = "That is a source: read it as one." if is_source else "List the pages first."
            raise WorkloreError(f"The wiki has no page `{shorten(slug, 120)}`. {remedy}")
        body = json.loads(row["parts"])[-1][2]
        return _listing(row) | one_page(body, page, page_chars)

    return ask(root, question)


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
