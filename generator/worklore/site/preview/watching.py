"""Notices when a workspace's files change."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress

from watchdog.events import FileSystemEvent, FileSystemEventHandler
from watchdog.observers import Observer

from worklore.repo.root import FOLDERS
from worklore.workspace.reader import Reader

_WRITES = ("created", "modified", "moved", "deleted")
_QUIET_SECONDS = 0.02
_MIN_POLL_SECONDS = 0.5
# Polling may take this share of one core.
_POLL_SHARE = 0.03


class Watcher(FileSystemEventHandler):
    """The system's events make it prompt. A slow poll catches what they miss: new folders,
    included documents, linked files and network disks."""

    def __init__(self, reader: Callable[[], Reader], on_change: Callable[[], None]) -> None:
        self._reader, self._on_change = reader, on_change
        self._woken, self._stopped = threading.Event(), False
        self._observer = Observer()
        self._watched: set[str] = set()
        threading.Thread(target=self._run, daemon=True).start()

    def stop(self) -> None:
        self._stopped = True
        self._woken.set()

    def on_any_event(self, event: FileSystemEvent) -> None:
        if event.event_type in _WRITES:
            self._woken.set()

    def _run(self) -> None:
        self._observer.start()
        pause = 0.0
        while not self._stopped:
            self._watch_new_folders()
            if self._woken.wait(pause):
                # An editor's save, or a checkout, is many events in a row.
                while self._woken.is_set() and not self._stopped:
                    self._woken.clear()
                    time.sleep(_QUIET_SECONDS)
                changed = not self._stopped
            else:
                started = time.thread_time()
                changed = self._reader().has_changed()
                pause = max(_MIN_POLL_SECONDS, (time.thread_time() - started) / _POLL_SHARE)
            if changed:
                self._on_change()
        self._observer.stop()

    def _watch_new_folders(self) -> None:
        for name in set(FOLDERS) - self._watched:
            if (folder := self._reader().root.path / name).is_dir():
                self._watched.add(name)
                with suppress(OSError):  # The system may be out of watches.
                    self._observer.schedule(self, str(folder), recursive=True)
