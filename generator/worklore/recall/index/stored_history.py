"""Reads what the cache holds of git history. Light, since warm commands import it."""

import sqlite3

from worklore.recall.index.cache import Warn, read_state
from worklore.recall.why.story import Clue

_GAP_NOTICES = {
    "absent": "There is no git history here, so commits are left out.",
    "shallow": "This clone is shallow, so older commits are left out. Run `git fetch --unshallow`.",
    "partial": "This is a partial clone, so renames, authors of lines and squashes may be missed.",
}
# `0` is the character after `/`.
_BELOW = "SELECT * FROM clues WHERE subject = ?1 OR (subject > ?2 || '/' AND subject < ?2 || '0')"


def clues_about(db: sqlite3.Connection, subject: str) -> list[Clue]:
    return list(map(Clue._make, db.execute("SELECT * FROM clues WHERE subject = ?", (subject,))))


def clues_below(db: sqlite3.Connection, path: str) -> list[Clue]:
    """Those about a file, or about a folder and all in it. `.` is the whole repository."""
    if path == ".":
        rows = db.execute("SELECT * FROM clues WHERE subject GLOB 'file:*'")
    else:
        rows = db.execute(_BELOW, [f"file:{path}"] * 2)
    return list(map(Clue._make, rows))


def warn_of_gap(db: sqlite3.Connection, warn: Warn, *, even_without_git: bool = True) -> None:
    """Says so if the clone lacks history, and an answer may therefore be short."""
    if warn and (gap := read_state(db)["gap"]) and (even_without_git or gap != "absent"):
        warn(f"note: {_GAP_NOTICES[gap]}")
