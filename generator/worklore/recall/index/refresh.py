"""Brings the cache up to date, rewriting only the rows that differ."""

import json
import sqlite3
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from worklore.model.ids import digest
from worklore.model.sources import Item
from worklore.model.task import Task
from worklore.model.text import Part
from worklore.progress import progress
from worklore.recall.index import history_rows, item_columns
from worklore.recall.index.cache import fingerprint, read_state
from worklore.recall.index.error_count import count_errors
from worklore.recall.index.outlines import OutlineReader, Outlines
from worklore.recall.index.passage_rows import as_json, delete_passages, insert_passages
from worklore.recall.index.queries import stored_parts
from worklore.recall.index.words import PASSAGE_WORDS_TABLE, WORDS_TABLE, folded_text, word_columns
from worklore.repo.root import Root
from worklore.workspace.reader import collector_paused
from worklore.workspace.workspace import Workspace

_BATCH = 500


def refresh(db: sqlite3.Connection, root: Root, version: str) -> None:
    """Runs inside the caller's write transaction, so a kill leaves the earlier cache whole."""
    if read_state(db).get("version") != version:
        _create_tables(db)
    with collector_paused():
        rows = db.execute(
            "SELECT id, key, signature, path, developer FROM items WHERE kind != 'commit'"
        )
        stored = {row["id"]: row for row in rows}
        outlines = {row[0]: (row[1], row[2]) for row in db.execute("SELECT * FROM outlines")}
        reader = OutlineReader(root, outlines)
        workspace = reader.read()
        if any(
            item.path in reader.outlined
            and (item.id not in stored or stored[item.id]["path"] != item.path)
            for item in workspace.sources.values()
        ):
            # A clash changed the id of an outlined item, and indexing it again takes its text.
            reader = OutlineReader(root, {})
            workspace = reader.read()
        keys = _write_items(db, workspace, stored, reader.outlined)
        _write_commits(db, workspace)
        _write_relations(db, workspace, keys)

        def parts_of(item: Item) -> list[Part]:
            """An outline has no text of its own."""
            return stored_parts(db, keys[item])

        history_rows.write_links(db, workspace, keys, parts_of)
        _write_outlines(db, outlines, reader.outlines)
        errors, linked = count_errors(workspace, parts_of)
    scan = reader.scan
    assert scan
    settled = all(map(scan.is_settled, (*scan.files.values(), *scan.included.values())))
    state = {
        "version": version,
        "fingerprint": settled and fingerprint(root, scan, linked),
        **history_rows.state(workspace),
        "include": workspace.settings.sources.include,
        "model": workspace.settings.search.model,
        "errors": errors,
        "linked": linked,
    }
    values = [(name, json.dumps(value)) for name, value in state.items()]
    db.executemany("REPLACE INTO state VALUES (?, ?)", values)


def _create_tables(db: sqlite3.Connection) -> None:
    # Virtual tables go first, and take their shadow tables with them.
    tables = "SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY rootpage"
    for (name,) in db.execute(tables).fetchall():
        db.execute('DROP TABLE IF EXISTS "{}"'.format(name.replace('"', '""')))
    for statement in Path(__file__).with_name("schema.sql").read_text("utf-8").split(";\n"):
        db.execute(statement)
    db.execute(WORDS_TABLE)
    db.execute(PASSAGE_WORDS_TABLE)


def _write_items(
    db: sqlite3.Connection, workspace: Workspace, stored: dict[str, Any], outlined: set[str]
) -> dict[Item, int]:
    keys, kept, changed = {}, set(), []
    for item in workspace.items:
        earlier = stored.get(_row_id(workspace, item))
        if earlier and (item.path in outlined or earlier["signature"] == _signature(item)):
            keys[item] = earlier["key"]
            kept.add(earlier["key"])
            if earlier["developer"] != item.developer:
                # An earlier session, with the name in another case, came or went.
                respell = "UPDATE items SET developer = ? WHERE key = ?"
                db.execute(respell, (item.developer, earlier["key"]))
        else:
            changed.append(item)
    for row in stored.values():
        if row["key"] not in kept:
            _delete(db, row["key"])
    return keys | _insert(db, workspace, changed, "Indexing")


def _write_commits(db: sqlite3.Connection, workspace: Workspace) -> None:
    gone, new = history_rows.commit_changes(db, workspace)
    for key in gone:
        _delete(db, key)
    _insert(db, workspace, new, "Indexing commits")


def _row_id(workspace: Workspace, item: Item) -> str:
    """A document may be named like a wiki page. The source keeps the id, as in a citation."""
    return f"wiki/{item.id}" if item.kind == "wiki" and item.id in workspace.sources else item.id


def _signature(item: Item) -> str:
    # Another file may change these, as when one decision record supersedes another.
    derived = str((item.order, item.retired_as and item.details))
    files = (f"{file.path}\0{file.line}\0{file.text}" for file in item.files)
    return digest(item.kind, item.path, item.digest, derived, *files, length=32)


def _insert(
    db: sqlite3.Connection, workspace: Workspace, items: Sequence[Item], label: str
) -> dict[Item, int]:
    """Returns their keys. A statement for many rows costs far less than one for each."""
    first = db.execute("SELECT coalesce(max(key), 0) + 1 FROM items").fetchone()[0]
    waiting = enumerate(progress(items, label), first)
    while batch := list(islice(waiting, _BATCH)):
        _insert_batch(db, [(key, _row_id(workspace, item), item) for key, item in batch])
    return {item: key for key, item in enumerate(items, first)}


def _insert_batch(db: sqlite3.Connection, batch: list[tuple[int, str, Item]]) -> None:
    rows, details, tags, folded, words, texts = [], [], [], [], [], []
    for key, row_id, item in batch:
        parts = item.parts
        spans = [(file.path, file.line, file.text.count("\n") + 1) for file in item.files]
        own = {"key": key, "id": row_id, "signature": _signature(item)}
        rows.append(item_columns.columns(item) | own)
        details.append((key, *map(as_json, (item_columns.fields(item), spans, parts))))
        tags += [(key, *tag) for tag in item_columns.tags(item)]
        folded.append((key, folded_text(row_id, item.title, parts)))
        words.append((key, *word_columns(row_id, item.title, parts)))
        texts.append((key, item.title, parts))
    insert = f"INSERT INTO items ({', '.join(rows[0])}) VALUES ({', '.join('?' * len(rows[0]))})"
    db.executemany(insert, [[*row.values()] for row in rows])
    db.executemany("INSERT INTO details VALUES (?, ?, ?, ?)", details)
    db.executemany("INSERT OR IGNORE INTO tags VALUES (?, ?, ?)", tags)
    db.executemany("INSERT INTO folded VALUES (?, ?)", folded)
    db.executemany("INSERT INTO words (rowid, title, lead, body) VALUES (?, ?, ?, ?)", words)
    insert_passages(db, texts)


def _delete(db: sqlite3.Connection, key: int) -> None:
    delete_passages(db, key)
    row_id, title = db.execute("SELECT id, title FROM items WHERE key = ?", (key,)).fetchone()
    # `words` keeps no text, so it must be told which words to forget.
    db.execute(
        "INSERT INTO words (words, rowid, title, lead, body) VALUES ('delete', ?, ?, ?, ?)",
        (key, *word_columns(row_id, title, stored_parts(db, key))),
    )
    for table in ("items", "details", "tags", "relations", "folded"):
        db.execute(f"DELETE FROM {table} WHERE key = ?", (key,))


def _write_relations(db: sqlite3.Connection, workspace: Workspace, keys: dict[Item, int]) -> None:
    threads: dict[Item, str | None] = dict(workspace.threads)
    tasks: dict[Item, Task] = {task: task for task in workspace.tasks}
    landings = history_rows.landings(workspace)
    wanted = history_rows.commit_relations(db, workspace)
    for item, key in keys.items():
        source_id = item.id if item.citable else ""
        link, newer = workspace.task_links.get(source_id), workspace.superseded_by.get(source_id)
        task, number = link.task if link else tasks.get(item), workspace.numbers.get(source_id)
        successors = newer and json.dumps([session.id for session in newer])
        why_quiet = threads.get(item)
        is_open = item in threads and not why_quiet
        named = task and task.id, task and task.name
        wanted.append((key, number, *named, successors, is_open, why_quiet, landings.get(item)))
    stored = set(map(tuple, db.execute("SELECT * FROM relations")))
    changed = [row for row in wanted if row not in stored]
    db.executemany("REPLACE INTO relations VALUES (?, ?, ?, ?, ?, ?, ?, ?)", changed)


def _write_outlines(db: sqlite3.Connection, stored: Outlines, wanted: Outlines) -> None:
    gone = [(unit,) for unit in stored if unit not in wanted]
    db.executemany("DELETE FROM outlines WHERE unit = ?", gone)
    changed = [(unit, *row) for unit, row in wanted.items() if stored.get(unit) != row]
    db.executemany("REPLACE INTO outlines VALUES (?, ?, ?)", changed)
