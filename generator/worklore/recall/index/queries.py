"""The ways of reading the cache that several commands share. Warm commands import this."""

import json
import sqlite3

from worklore.model.text import Part
from worklore.recall.index.cache import Warn, read_state
from worklore.recall.why.story import Clue

# For a FROM clause: all that the cache holds of each item. SQLite keeps the order of a CROSS JOIN.
WHOLE_ITEMS = "items CROSS JOIN relations USING (key) CROSS JOIN details USING (key)"
NEWEST_FIRST = "ORDER BY time DESC, position DESC, id DESC"
# Merges, bots' commits and the like.
ROUTINE_KEYS = "SELECT key FROM tags WHERE name = 'routine'"

_GAP_NOTICES = {
    "absent": "There is no git history here, so commits are left out.",
    "shallow": "This clone is shallow, so older commits are left out. Run `git fetch --unshallow`.",
    "partial": "This is a partial clone, so renames, authors of lines and squashes may be missed.",
}
# `0` is the character after `/`.
_BELOW = "SELECT * FROM clues WHERE subject = ?1 OR (subject > ?2 || '/' AND subject < ?2 || '0')"


def tagged(name: str, condition: str = "1") -> str:
    """SQL for the items that have a tag of this name, whose `value` meets `condition`."""
    return f"key IN (SELECT key FROM tags WHERE name = '{name}' AND {condition})"


def select_keys(db: sqlite3.Connection, query: str, *values: str) -> set[int]:
    """The column `key` of a query, read as one value: a row for each takes far longer."""
    [keys] = db.execute(f"SELECT json_group_array(key) FROM ({query})", values).fetchone()
    return set(json.loads(keys))


def item_count(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT count(*) FROM words_docsize").fetchone()[0])


def public_id(row: sqlite3.Row) -> str:
    """A wiki page that is named like a source is stored as `wiki/SLUG`, but shown by its slug."""
    return str(row["id"].removeprefix("wiki/") if row["kind"] == "wiki" else row["id"])


def find_item(db: sqlite3.Connection, name: str) -> sqlite3.Row | None:
    """`name` is a source's id, or `wiki/SLUG` for any wiki page, as in a clue."""
    query = f"SELECT * FROM {WHOLE_ITEMS} WHERE id IN (?, ?) AND (kind = 'wiki') = ?"
    values = name, name.removeprefix("wiki/"), name.startswith("wiki/")
    row: sqlite3.Row | None = db.execute(query, values).fetchone()
    return row


def stored_parts(db: sqlite3.Connection, key: int) -> list[Part]:
    [parts] = db.execute("SELECT parts FROM details WHERE key = ?", (key,)).fetchone()
    return [Part(*part) for part in json.loads(parts)]


def clues_about(db: sqlite3.Connection, subject: str) -> list[Clue]:
    return list(map(Clue._make, db.execute("SELECT * FROM clues WHERE subject = ?", (subject,))))


def clues_below(db: sqlite3.Connection, path: str) -> list[Clue]:
    """Those about a file, or about a folder and all in it. `.` is the whole repository."""
    if path == ".":
        rows = db.execute("SELECT * FROM clues WHERE subject GLOB 'file:*'")
    else:
        rows = db.execute(_BELOW, [f"file:{path}"] * 2)
    return list(map(Clue._make, rows))


def names_now(db: sqlite3.Connection, path: str) -> set[str]:
    """What the files that were moved away from this path, or out of this folder, are called."""
    return {row["id"] for row in db.execute(_BELOW, [f"renamed:{path}"] * 2)}


def warn_of_gap(db: sqlite3.Connection, warn: Warn, *, even_without_git: bool = True) -> None:
    """Says so if the clone lacks history, and an answer may therefore be short."""
    if warn and (gap := read_state(db)["gap"]) and (even_without_git or gap != "absent"):
        warn(f"note: {_GAP_NOTICES[gap]}")
