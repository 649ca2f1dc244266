"""Keeps a search index up to date in the background, while a preview is served."""

import threading
from collections.abc import Callable, Iterable

from worklore.diagnostics import WorkloreError
from worklore.site.build.output import index_cache
from worklore.site.search import SearchDocument
from worklore.site.search.background import build_in_background
from worklore.site.site import Site

# Indexing competes with the page that the reader is waiting for, so it lets that go first.
_DELAY_SECONDS = 2.0

Documents = Callable[[], Iterable[SearchDocument]]


class LiveSearch:
    def __init__(self, warn: Callable[[str], None]) -> None:
        self._warn = warn
        self._building = threading.Lock()
        self._wanted: tuple[Site, Documents] | None = None
        self._built: tuple[Site, Documents] | None = None
        self._files: dict[str, bytes] = {}
        self._timer: threading.Timer | None = None

    def update(self, site: Site, documents: Documents) -> None:
        if self._timer:
            self._timer.cancel()
        self._wanted = site, documents
        self._timer = threading.Timer(_DELAY_SECONDS, self.files)
        self._timer.daemon = True
        self._timer.start()

    def stop(self) -> None:
        self._wanted = None
        if self._timer:
            self._timer.cancel()

    def files(self) -> dict[str, bytes]:
        """The current index by path, once it is built. Empty if it cannot be."""
        with self._building:
            wanted = self._wanted
            if wanted is not self._built and wanted:
                try:
                    self._files = build_in_background(wanted[1](), index_cache(wanted[0]))
                except WorkloreError as error:
                    self._files = {}
                    if wanted is self._wanted:
                        self._warn(str(error))
                self._built = wanted
            return self._files
