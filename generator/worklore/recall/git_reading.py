"""Shows a commit or a tracked file. Either is read when it is asked for, however old."""

import json
import sqlite3
from typing import Any

from worklore.diagnostics import WorkloreError
from worklore.model.git_sources import CommitSource, cited_hash
from worklore.model.ids import same_commit
from worklore.recall.listing import select_sessions
from worklore.repo.root import Root
from worklore.workspace.history.cited import Cited
from worklore.workspace.history.history import History

_MOST_PRINTED_PATHS = 200


def describe_git_source(db: sqlite3.Connection, root: Root, source_id: str) -> dict[str, Any]:
    """As `show_source` gives it. Raises WorkloreError."""
    cited = Cited(History(root, (), 0))
    source = cited.source(source_id) or cited.source(_successor(db, source_id))
    if source is None:
        raise WorkloreError(" ".join(cited.why_missing(source_id)[1:]))
    found = {name: getattr(source, name) for name in ("id", "kind", "title", "path", "url")}
    found |= {"citable": True, "files": [], "text": source.files[0].text}
    if not isinstance(source, CommitSource):
        return found | {"files": [{"path": source.path, "line": 1}]}
    commit = source.commit
    recording = "key IN (SELECT key FROM recorded WHERE hash = ?)"
    sessions = select_sessions(db, recording, [commit.hash], 0)
    query = "SELECT task_id FROM items JOIN relations USING (key) WHERE id = ?"
    row = db.execute(query, (source.id,)).fetchone()
    changes = [
        f"{status} {old_path} -> {path}" if old_path else f"{status} {path}"
        for status, path, old_path in commit.changes[:_MOST_PRINTED_PATHS]
    ]
    if (more := len(commit.changes) - len(changes)) > 0:
        changes.append(f"and {more:,} more")
    return found | {
        "hash": commit.hash,
        "developer": source.developer,
        "date": source.date,
        "routine": source.routine,
        "task_id": row and row["task_id"],
        "sessions": [session["id"] for session in reversed(sessions)],
        "paths": [change.path for change in commit.changes],
        "text": "\n".join([commit.message, "", "==> Files changed <==", *changes]),
    }


def _successor(db: sqlite3.Connection, source_id: str) -> str:
    """The id of the commit that holds the work of a lost one, if a session lists that."""
    if hash_ := cited_hash(source_id):
        for (landings,) in db.execute("SELECT landings FROM relations WHERE landings NOT NULL"):
            for listed, (landed_as, _) in json.loads(landings).items():
                if same_commit(listed, hash_):
                    return f"commit:{landed_as}"
    return source_id
