"""Finds the record that an earlier try with the same idempotency key wrote."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path

from worklore.diagnostics import WorkloreError
from worklore.model.ids import digest, session_id
from worklore.repo.files import write_file
from worklore.repo.root import Root

_DAYS_SEARCHED = 368
_WAIT_SECONDS = 120


class RetryKey:
    """One developer's idempotency key.

    It decides the id's suffix, so a retry only has to try each recent date. The branch is part of
    the suffix: otherwise two branches that chose the same key would add different files at one
    path, and conflict. A note in the cache finds the record from any branch that has it.
    """

    def __init__(self, root: Root, key: str, developer: str, branch: str | None) -> None:
        self.suffix = digest(developer, key, branch or "", length=12)
        self._note = root.make_cache() / "retries" / digest(developer, key)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Two tries on either side of midnight would not otherwise collide on a file name."""
        from filelock import FileLock, Timeout

        self._note.parent.mkdir(exist_ok=True)
        try:
            with FileLock(self._note.with_name("lock"), timeout=_WAIT_SECONDS):
                yield
        except Timeout:
            raise WorkloreError("Another `worklore record` is still writing. Try again.") from None

    def earlier(self, folder: Path, today: date) -> Path | None:
        noted = [self._note.read_text("ascii", "ignore")] if self._note.is_file() else []
        # Tomorrow too, for a first try in a time zone further east.
        last = min(today.toordinal() + 1, date.max.toordinal())
        days = map(date.fromordinal, range(last, max(last - _DAYS_SEARCHED, 0), -1))
        ids = (*noted, *(session_id(day.isoformat(), self.suffix) for day in days))
        return next((file for id_ in ids if (file := folder / f"{id_}.md").is_file()), None)

    def remember(self, record_id: str) -> None:
        write_file(self._note, record_id)
