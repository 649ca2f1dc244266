"""The filters that `list` and `search` share, as SQL over `items` joined with `relations`."""

import datetime
import json
import os
import posixpath
import re
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from worklore.diagnostics import WorkloreError
from worklore.model.ids import normal, same_commit
from worklore.recall.index.queries import clues_below, names_now, tagged
from worklore.repo.checkouts import checkout_at
from worklore.repo.git.questions import as_hash
from worklore.repo.root import Root
from worklore.workspace.trellis.task_names import NameKind, find_task, folder_name_in

DATE_SPAN = re.compile(r"(\d{1,9})([dwDW])")


class Filters(NamedTuple):
    """A result must pass every filter that is set. Dates are inclusive: YYYY-MM-DD, 7d or 2w."""

    developer: str | None = None
    task: str | None = None
    branch: str | None = None
    commit: str | None = None
    path: str | None = None
    issue: str | None = None
    since: str | None = None
    until: str | None = None


def where(db: sqlite3.Connection, root: Root, filters: Filters | None) -> tuple[str, list[Any]]:
    """A condition and its parameters."""
    conditions = list(_conditions(db, root, filters or Filters()))
    sql = " AND ".join(f"({condition})" for condition, *_ in conditions) or "1"
    return sql, [value for _, *values in conditions for value in values]


def plain_path(path: str) -> str:
    return posixpath.normpath(normal(path).strip().replace("\\", "/"))


def plain_issue(issue: str) -> str:
    """`#12`, `12` and a link to issue 12 are the same."""
    return re.sub(r"^#|^https?://.*/(?=\d+$)", "", issue.strip().rstrip("/").lower())


def plain_date(text: str, today: str | None = None) -> str:
    """YYYY-MM-DD, from a date or from a span back from today, such as `7d` or `2w`."""
    try:
        if span := DATE_SPAN.fullmatch(text.strip()):
            end = datetime.date.fromisoformat(today) if today else datetime.date.today()
            days = int(span[1]) * (7 if span[2] in "wW" else 1)
            return datetime.date.fromordinal(max(1, end.toordinal() - days)).isoformat()
        return datetime.datetime.fromisoformat(text.strip()).date().isoformat()
    except ValueError:
        remedy = "Write it as YYYY-MM-DD, or as days or weeks back: 7d, 2w."
        raise WorkloreError(f"`{text[:40]}` is not a date. {remedy}") from None


def task_id(db: sqlite3.Connection, name: str) -> str | None:
    """The id of the one task that `name` means."""

    def tasks_with(kind: NameKind, value: str) -> list[str]:
        condition = "id = ?" if kind == "id" else tagged(kind, "value = ?")
        query = f"SELECT id FROM items WHERE +kind = 'task' AND {condition}"
        return [row["id"] for row in db.execute(query, (value,))]

    return find_task(name, tasks_with)


def _conditions(db: sqlite3.Connection, root: Root, filters: Filters) -> Iterator[tuple[Any, ...]]:
    if filters.developer:
        name = normal(filters.developer).casefold()
        known = db.execute("SELECT DISTINCT developer FROM items WHERE developer IS NOT NULL")
        spellings = [each for (each,) in known if each.casefold() == name]
        yield "developer IN (SELECT value FROM json_each(?))", json.dumps(spellings)
    if filters.task:
        # A record may name a task whose folder is on another branch.
        named = tagged("task", "value IN (?, 'task-' || ?)")
        folder = folder_name_in(filters.task)
        yield (
            f"task_id = ? OR task_id IS NULL AND {named}",
            task_id(db, filters.task),
            *[folder.removeprefix("task-")] * 2,
        )
    if filters.branch:
        yield "branch = ?", filters.branch
    if filters.commit:
        db.create_function("same_commit", 2, same_commit, deterministic=True)
        listing = tagged("commit", "same_commit(value, ?)")
        landed = "key IN (SELECT key FROM recorded WHERE same_commit(hash, ?))"
        yield f"{listing} OR {landed}", *[_hash_of(root, filters.commit)] * 2
    if filters.path:
        paths = path_spellings(root, filters.path)
        if not any(os.path.lexists(root.repository / path) for path in paths):
            paths |= {now for path in paths for now in names_now(db, path)}
        keys = _touching(db, paths)
        yield "key IN (SELECT value FROM json_each(?))", json.dumps(keys)
    if filters.issue:
        yield tagged("issue", "value = ?"), plain_issue(filters.issue)
    if filters.since:
        yield "date >= ?", plain_date(filters.since)
    if filters.until:
        yield "date <= ?", plain_date(filters.until)


def path_spellings(root: Root, typed: str) -> set[str]:
    """The path as seen from the top of the repository, and from the current folder."""
    path = plain_path(typed)
    here = Path.cwd() / path
    for full in (Path(os.path.normpath(here)), here.resolve()):
        if full.is_relative_to(root.repository):
            relative = plain_path(root.relative(full))
            return {relative} if here.exists() or typed.startswith(".") else {relative, path}
    return {path}


def _hash_of(root: Root, typed: str) -> str:
    return as_hash(checkout_at(Path.cwd(), root.repository), typed.strip().removeprefix("commit:"))


def _touching(db: sqlite3.Connection, wanted: set[str]) -> list[int]:
    """What lists these files or folders, or changed them under any of their names."""
    folders = tuple("" if path == "." else f"{path}/" for path in wanted)
    listed = db.execute("SELECT key, value FROM tags WHERE name = 'path'")
    clues = (clue for path in wanted for clue in clues_below(db, path))
    ids = {clue.id for clue in clues if clue.how in ("changed", "touched", "touched-as", "lists")}
    query = "SELECT key FROM items WHERE id IN (SELECT value FROM json_each(?))"
    keys = [key for (key,) in db.execute(query, (json.dumps(list(ids)),))]
    return keys + [key for key, path in listed if f"{path}/".startswith(folders)]
