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
from worklore.repo.root import Root
from worklore.workspace.trellis.task_names import NameKind, find_task, folder_name_in

_TAGGED = "key IN (SELECT key FROM tags WHERE name = '{}' AND {})"


class Filters(NamedTuple):
    """A result must pass every filter that is set. Dates are YYYY-MM-DD, and inclusive."""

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


def plain_date(text: str) -> str:
    try:
        return datetime.datetime.fromisoformat(text.strip()).date().isoformat()
    except ValueError:
        raise WorkloreError(f"`{text[:40]}` is not a date. Write it as YYYY-MM-DD.") from None


def task_id(db: sqlite3.Connection, name: str) -> str | None:
    """The id of the one task that `name` means."""

    def tasks_with(kind: NameKind, value: str) -> list[str]:
        condition = "id = ?" if kind == "id" else _TAGGED.format(kind, "value = ?")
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
        named = _TAGGED.format("task", "value IN (?, 'task-' || ?)")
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
        yield _TAGGED.format("commit", "same_commit(value, ?)"), filters.commit.strip()
    if filters.path:
        keys = _touching(db, root, _spellings(root, filters.path))
        yield "key IN (SELECT value FROM json_each(?))", json.dumps(keys)
    if filters.issue:
        yield _TAGGED.format("issue", "value = ?"), plain_issue(filters.issue)
    if filters.since:
        yield "date >= ?", plain_date(filters.since)
    if filters.until:
        yield "date <= ?", plain_date(filters.until)


def _spellings(root: Root, typed: str) -> set[str]:
    """The path as seen from the top of the repository, and from the current folder."""
    path = plain_path(typed)
    here = Path.cwd() / path
    for full in (Path(os.path.normpath(here)), here.resolve()):
        if full.is_relative_to(root.repository):
            relative = plain_path(root.relative(full))
            return {relative} if here.exists() or typed.startswith(".") else {relative, path}
    return {path}


def _touching(db: sqlite3.Connection, root: Root, wanted: set[str]) -> list[int]:
    from worklore.repo.git.log import commit_facts

    folders = tuple("" if path == "." else f"{path}/" for path in wanted)
    tagged = "SELECT key, value FROM tags WHERE name = ?"
    touched = [(key, path) for key, path in db.execute(tagged, ("path",))]
    # git is asked each time, since a fetch can resolve a commit without changing any file.
    commits = db.execute(tagged, ("pathless-commit",)).fetchall()
    facts = commit_facts(root.repository, (hash_ for _, hash_ in commits))
    for key, hash_ in commits:
        touched += [(key, normal(path)) for path in facts[hash_].paths] if hash_ in facts else []
    return [key for key, path in touched if f"{path}/".startswith(folders)]
