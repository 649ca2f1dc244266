"""The SQLite cache that every question is answered from.

While no file has changed, nothing is parsed: keep this module's imports light.
"""

import hashlib
import json
import marshal
import os
import sqlite3
import sys
from collections.abc import Callable
from contextlib import closing, suppress
from typing import Any, TypeVar

from worklore.diagnostics import WorkloreError, plural
from worklore.fingerprint import code_stamp
from worklore.repo.git.graph import git_state
from worklore.repo.root import Root
from worklore.repo.scan import Scan
from worklore.repo.unseen import unseen_files

T = TypeVar("T")
# Is given each warning or note, as a line for the user.
Warn = Callable[[str], None] | None
# Starts a refresh in another process.
Later = Callable[[], object] | None

FILE_NAME = "recall.sqlite"
# Another process may be building the cache of a very large workspace.
_PATIENCE_SECONDS = 300
# About as many files as can be indexed in half a second.
_QUICK_FILES = 300
_DAMAGE = (sqlite3.DatabaseError, json.JSONDecodeError, UnicodeDecodeError, LookupError)
_UNWRITABLE = {
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
}


class ColdCacheError(WorkloreError):
    """A caller that would not wait found no cache to answer from."""


def ask(
    root: Root,
    question: Callable[[sqlite3.Connection], T],
    warn: Warn = None,
    refresh_later: Later = None,
) -> T:
    """Puts `question` to a cache that matches the files as they are now.

    A caller that cannot wait gives `refresh_later`, which is called in place of a long refresh.
    The answer then comes from the cache as it is, or else ColdCacheError is raised.
    """
    file = root.cache / FILE_NAME
    patience = 0.1 if refresh_later else _PATIENCE_SECONDS
    # A damaged file is deleted and made once more. Where that fails too, memory takes its place.
    attempts = 2 if root.path.is_dir() and root.holds(file) else 0
    for _ in range(attempts):
        try:
            root.make_cache()
            db = sqlite3.connect(file, timeout=patience, isolation_level=None)
            with closing(db):
                # With the inode in it, a cache that was copied or committed is never trusted.
                version = f"{_code_version()} {file.stat().st_ino}"
                return _answer(db, root, version, question, warn, refresh_later)
        except OSError:
            break
        except _DAMAGE as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF in _UNWRITABLE:
                break
            with suppress(OSError):
                file.unlink()
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as db:
        _require_fts5(db)
        return _answer(db, root, "memory", question, warn, refresh_later)


def read_state(db: sqlite3.Connection) -> dict[str, Any]:
    """What the last refresh left: `version`, `fingerprint`, `include`, `errors`, and more."""
    if not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'state'").fetchone():
        return {}
    return {name: json.loads(value) for name, value in db.execute("SELECT * FROM state")}


def fingerprint(root: Root, scan: Scan, linked: list[str]) -> str:
    """`linked` names the files outside ROOT whose absence would be an error in the wiki."""
    present = [os.path.exists(root.repository / path) for path in linked]  # noqa: PTH110
    seen = (scan.files, scan.included, list(map(str, scan.diagnostics)), present)
    # Version 2 writes equal values as equal bytes, and is far quicker than repr().
    return hashlib.sha256(marshal.dumps(seen, 2)).hexdigest()


def _answer(
    db: sqlite3.Connection,
    root: Root,
    version: str,
    question: Callable[[sqlite3.Connection], T],
    warn: Warn,
    refresh_later: Later,
) -> T:
    db.row_factory = sqlite3.Row
    # Large pages make the substring scan quicker. This takes effect only in a new file.
    db.execute("PRAGMA page_size = 16384")
    db.execute("BEGIN")
    state = read_state(db)
    scan = _scan_for(root, state, version)
    if not _is_current(root, state, scan):
        if refresh_later and not _is_quick(root, state, scan):
            refresh_later()
            if not scan:
                raise ColdCacheError("The workspace is still being indexed. Ask again shortly.")
        else:
            state = _refreshed(db, root, version, state)
    answer = question(db)
    if warn and state["errors"]:
        warn(f"warning: {error_notice(state['errors'])}")
    if warn:
        for unseen in unseen_files(root):
            warn(f"warning: {unseen.message}")
    return answer


def error_notice(count: int) -> str:
    return (
        f"The workspace has {plural(count, 'error')}, so something may be missing here. "
        "Run `worklore check`."
    )


def _refreshed(
    db: sqlite3.Connection, root: Root, version: str, stale: dict[str, Any]
) -> dict[str, Any]:
    from worklore.recall.index.refresh import refresh

    db.execute("COMMIT")
    db.execute("PRAGMA cache_size = -32000")
    db.execute("BEGIN IMMEDIATE")
    # Another process may have done the work while this one waited for the lock.
    latest = read_state(db)
    if latest == stale or not _is_current(root, latest, _scan_for(root, latest, version)):
        refresh(db, root, version)
    db.execute("COMMIT")
    db.execute("BEGIN")
    return read_state(db)


def _scan_for(root: Root, state: dict[str, Any], version: str) -> Scan | None:
    """The files to compare the cache with, or None if it is empty or other code wrote it."""
    return Scan(root, state["include"]) if state.get("version") == version else None


def _is_current(root: Root, state: dict[str, Any], scan: Scan | None) -> bool:
    return (
        scan is not None
        and state["fingerprint"] == fingerprint(root, scan, state["linked"])
        and tuple(state["git"]) == git_state(root.repository)
    )


def _is_quick(root: Root, state: dict[str, Any], scan: Scan | None) -> bool:
    """Whether a refresh has few files to read, and few commits that are new to the cache."""
    from worklore.repo.git.log import hashes_after

    known = filter(None, state["git"][:1]) if scan else ()
    new_commits = hashes_after(root.repository, known, _QUICK_FILES + 1)
    return len((scan or Scan(root)).files) + len(new_commits) <= _QUICK_FILES


def _code_version() -> str:
    """Changes with any upgrade of the code that fills the cache, even between releases."""
    return f"{code_stamp()} {sys.version} {sqlite3.sqlite_version}"


def _require_fts5(db: sqlite3.Connection) -> None:
    if not db.execute("SELECT sqlite_compileoption_used('ENABLE_FTS5')").fetchone()[0]:
        raise WorkloreError(
            "This Python's SQLite was built without FTS5, which recall needs. "
            "Use a Python from python.org, uv or conda-forge."
        )
