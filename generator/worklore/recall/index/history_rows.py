"""Keeps the cache's commits, landings and clues in step with git."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from worklore.checks.review import review_wiki
from worklore.model.commit import commit_id
from worklore.model.git_sources import CommitSource
from worklore.model.sources import Item
from worklore.model.text import Part
from worklore.recall.index.cache import read_state
from worklore.recall.why.clues import find_clues
from worklore.recall.why.story import Clue
from worklore.workspace.workspace import Workspace


def state(workspace: Workspace) -> dict[str, Any]:
    """What the cache notes of git. `commits_since` is set if `history.max_commits` cuts it off."""
    clone, recent = workspace.history.clone, workspace.history.recent
    is_cut = recent and recent[-1].parents and len(recent) == workspace.settings.history.max_commits
    since = recent[-1].authored_at[:10] if is_cut else None
    return {"git": clone.state, "clone": clone.stamp, "gap": clone.gap, "commits_since": since}


def commit_changes(
    db: sqlite3.Connection, workspace: Workspace
) -> tuple[list[int], list[CommitSource]]:
    """The keys of the commits to take out, and the commits to put in, oldest first.

    A commit never changes, unless the clone has come to know more of it.
    """
    stored = dict(db.execute("SELECT id, key FROM items WHERE kind = 'commit'").fetchall())
    recent = {commit.id: commit for commit in reversed(workspace.history.recent)}
    is_same_clone = read_state(db).get("clone") == workspace.history.clone.stamp
    kept = stored.keys() & recent.keys() if is_same_clone else set()
    prefix = workspace.root.prefix
    new = [
        CommitSource.of(commit, prefix) for own_id, commit in recent.items() if own_id not in kept
    ]
    return [key for own_id, key in stored.items() if own_id not in kept], new


def commit_relations(db: sqlite3.Connection, workspace: Workspace) -> list[tuple[Any, ...]]:
    """Each commit's row in `relations`."""
    tasks = {commit_id(hash_): task for hash_, task in workspace.task_work.of_commits.items()}
    rows = db.execute("SELECT key, id FROM items WHERE kind = 'commit'")
    owned = ((key, tasks.get(own_id)) for key, own_id in rows)
    return [(key, None, t and t.id, t and t.name, None, False, None, None) for key, t in owned]


def landings(workspace: Workspace) -> dict[Item, str]:
    """By session, as JSON: for each listed hash that landed, its commit's full hash, and how."""
    by_session: dict[Item, str] = {}
    for session in workspace.sessions:
        found = ((hash_, workspace.history.landing(session, hash_)) for hash_ in session.commits)
        if landed := {hash_: (each.commit.hash, each.by) for hash_, each in found if each}:
            by_session[session] = json.dumps(landed)
    return by_session


def write_links(
    db: sqlite3.Connection,
    workspace: Workspace,
    keys: Mapping[Item, int],
    parts_of: Callable[[Item], Iterable[Part]],
) -> None:
    history = workspace.history
    recorded = {(h, keys[s]) for h, sessions in history.recorded_by.items() for s in sessions}
    _mirror(db, "recorded", ("hash", "key"), recorded)
    clues = set(find_clues(workspace, history.recent, review_wiki(workspace), parts_of))
    # Commits are filed under present names. These rows let `--path` take an earlier one.
    moves = history.renames.present_names().items()
    clues.update(Clue(f"renamed:{then}", now, "touched-as", 0) for then, now in moves)
    _mirror(db, "clues", ("subject", "id", "how", "weight", "time", "detail", "quote"), clues)


def _mirror(db: sqlite3.Connection, table: str, columns: tuple[str, ...], wanted: set[Any]) -> None:
    """Makes `table` hold just the rows `wanted`, writing only what differs."""
    cursor = db.cursor()
    cursor.row_factory = None
    stored = set(cursor.execute(f"SELECT * FROM {table}"))
    is_row = " AND ".join(f"{column} = ?" for column in columns)
    db.executemany(f"DELETE FROM {table} WHERE {is_row}", stored - wanted)
    # In the order of the key, each page is written once.
    new = sorted(wanted - stored)
    db.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(columns))})", new)
