"""Stores each item's passages in the cache, and reads them back."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from worklore.model.ids import digest
from worklore.model.text import Part
from worklore.recall.index.passages import Excerpt, Passage, passages, prose
from worklore.recall.index.queries import ROUTINE_KEYS, stored_parts
from worklore.recall.index.words import spaced

# A passage's key is its item's key times this, plus its place in the item.
PER_ITEM = 1 << 20
# For a FROM clause: the passages that are worth a vector.
EMBEDDABLE = f"passages WHERE key / {PER_ITEM} NOT IN ({ROUTINE_KEYS})"
# `json.dumps` would make an encoder for each call.
as_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


class StoredPassage(NamedTuple):
    """A passage, with the title and the parts of its item."""

    key: int
    title: str
    parts: list[Part]
    excerpts: Passage

    def as_parts(self) -> list[Part]:
        """Just its own text."""
        return [self.parts[each.number]._replace(text=each.text) for each in self.excerpts]


def insert_passages(
    db: sqlite3.Connection, items: Iterable[tuple[int, str, Sequence[Part]]]
) -> None:
    """`items` has the key, title and parts of each."""
    rows, words = [], []
    for key, title, parts in items:
        for passage_key, passage in enumerate(passages(parts), key * PER_ITEM):
            spans = [(each.number, each.start, len(each.text), each.heading) for each in passage]
            text_digest = int(digest(prose(title, parts, passage), length=15), 16)
            rows.append((passage_key, text_digest, as_json(spans)))
            words.append((passage_key, _words(title, parts, passage)))
    db.executemany("INSERT INTO passages VALUES (?, ?, ?)", rows)
    db.executemany("INSERT INTO passage_words (rowid, text) VALUES (?, ?)", words)


def delete_passages(db: sqlite3.Connection, key: int) -> None:
    """Call it while the item's own rows are still there."""
    keys = passage_keys(db, key)
    # `passage_words` keeps no text, so it must be told which words to forget.
    stored = read_passages(db, keys)
    words = [(each.key, _words(each.title, each.parts, each.excerpts)) for each in stored]
    forget = "INSERT INTO passage_words (passage_words, rowid, text) VALUES ('delete', ?, ?)"
    db.executemany(forget, words)
    db.executemany("DELETE FROM passages WHERE key = ?", [(each,) for each in keys])


def passage_keys(db: sqlite3.Connection, item_key: int) -> range:
    first = item_key * PER_ITEM
    query = "SELECT max(key) FROM passages WHERE key < ?"
    return range(first, db.execute(query, (first + PER_ITEM,)).fetchone()[0] + 1)


def read_passages(db: sqlite3.Connection, keys: Iterable[int]) -> Iterator[StoredPassage]:
    """In the order of their keys."""
    item_key, title, parts = None, "", []
    for key in sorted(keys):
        if key // PER_ITEM != item_key:
            item_key = key // PER_ITEM
            [title] = db.execute("SELECT title FROM items WHERE key = ?", (item_key,)).fetchone()
            parts = stored_parts(db, item_key)
        [spans] = db.execute("SELECT spans FROM passages WHERE key = ?", (key,)).fetchone()
        cut = [
            Excerpt(number, start, parts[number].text[start : start + length], heading)
            for number, start, length, heading in json.loads(spans)
        ]
        yield StoredPassage(key, title, parts, cut)


def _words(title: str, parts: Sequence[Part], passage: Passage) -> str:
    said = [each.text for each in passage if parts[each.number].role != "title"]
    heading = passage[0].heading if passage and not passage[0].is_heading else ""
    return spaced("\n".join([title, heading, *said]))
