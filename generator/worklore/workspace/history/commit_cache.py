"""Remembers what git said about each commit, since a commit never changes."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from typing import Any

from worklore.fingerprint import code_stamp
from worklore.repo.root import Root

_FILE_NAME = "history.sqlite"
_PATIENCE_SECONDS = 2
_TABLE = "CREATE TABLE IF NOT EXISTS facts (topic, key, value, PRIMARY KEY (topic, key))"
# One JSON object is far quicker to decode than a value from each row.
_LOOKUP = (
    "SELECT group_concat(json_quote(key) || ':' || value) FROM facts"
    " WHERE topic = ? AND key IN (SELECT value FROM json_each(?))"
)
_encode = json.JSONEncoder(check_circular=False, separators=(",", ":")).encode


class CommitCache:
    """A store of JSON values by topic and key. If `.cache` cannot be used, git is asked again.

    `clone` is whatever else the values depend on. When it differs, all are forgotten.
    """

    def __init__(self, root: Root, clone: object) -> None:
        self._root, self._file = root, root.cache / _FILE_NAME
        self._version = f"{code_stamp()} {clone}"

    def recall(
        self, topic: str, keys: Iterable[str], work_out: Callable[[list[str]], Mapping[str, Any]]
    ) -> dict[str, Any]:
        """The value of each key. `work_out` gets the keys not known yet, and may leave some out."""
        wanted = list(dict.fromkeys(keys))
        known: dict[str, Any] = {}
        if wanted:
            with suppress(OSError, ValueError, sqlite3.Error), self._open() as db:
                [members] = db.execute(_LOOKUP, (topic, json.dumps(wanted))).fetchone()
                known = json.loads(f"{{{members or ''}}}")
        missing = [key for key in wanted if key not in known]
        if found := missing and work_out(missing):
            with suppress(OSError, sqlite3.Error), self._open() as db:
                new = ((topic, key, _encode(value)) for key, value in sorted(found.items()))
                db.executemany("REPLACE INTO facts VALUES (?, ?, ?)", new)
            known.update(found)
        return known

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        """A connection is never kept, since threads and forked workers share this object."""
        if not self._root.path.is_dir() or not self._root.holds(self._file):
            raise FileNotFoundError(self._file)
        self._root.make_cache()
        try:
            with closing(sqlite3.connect(self._file, timeout=_PATIENCE_SECONDS)) as db, db:
                db.execute(_TABLE)
                # With the inode in it, a cache that was copied or committed is never trusted.
                version = ("version", f"{self._version} {self._file.stat().st_ino}")
                if not db.execute(
                    "SELECT 1 FROM facts WHERE topic = ? AND key = ?", version
                ).fetchone():
                    db.execute("DELETE FROM facts")
                    db.execute("INSERT INTO facts VALUES (?, ?, '')", version)
                yield db
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                self._file.unlink()
            raise
