"""A site that follows its workspace as files change, for a preview."""

import gc
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from worklore.checks.run import prepare_checks
from worklore.model.settings import Settings
from worklore.repo.root import Root
from worklore.site.build.frame import Frame
from worklore.site.build.handwritten import Handwritten
from worklore.site.build.output import prepare_pages
from worklore.site.build.parsed import RememberingReader
from worklore.site.preview.live_search import LiveSearch
from worklore.site.preview.watching import Watcher
from worklore.site.search import SearchDocument
from worklore.site.search.collecting import search_documents, searched_items
from worklore.site.site import Host, Site
from worklore.workspace.reader import collector_paused


class Shown(NamedTuple):
    site: Site
    frame: Frame
    handwritten: Handwritten


class LiveSite:
    shown: Shown

    def __init__(
        self,
        root: Root,
        report: Callable[[Site], None],
        warn: Callable[[str], None],
        *,
        on_demand: bool,
    ):
        self.search = LiveSearch(warn)
        self._prepare = prepare_checks if on_demand else prepare_pages
        self.reader, self._report = RememberingReader(root, self._prepare), report
        self._lock = threading.RLock()
        self._watcher: Watcher | None = None

    def read(self, root: Root, host_for: Callable[[Settings], Host]) -> Site:
        with self._lock, collector_paused():
            if self.reader.root != root:
                self.reader = RememberingReader(root, self._prepare)
            is_first, workspace = self.reader.scan is None, self.reader.read()
            self._host_for = host_for
            self._latest = Site(workspace, host_for(workspace.settings))
            if is_first:
                # The workspace stays in memory, so collecting garbage need not look at it again.
                gc.freeze()
            return self._latest

    def show(self, frame: Frame, handwritten: Handwritten) -> None:
        """Shows the site that was read last."""
        with self._lock:
            site = self._latest
            self.shown = Shown(site, frame, handwritten)
            if site.host.search:
                self.search.update(site, partial(self._documents, site, handwritten))

    @contextmanager
    def undisturbed(self) -> Iterator[Shown]:
        """Waits for a change that is being read, then holds back the next one and the indexer."""
        with self._lock, collector_paused():
            yield self.shown

    def follow(self, on_pages: Callable[[], None], on_frame: Callable[[], None]) -> None:
        """Calls `on_pages` after each change, or `on_frame` if the host must render anew."""

        def refresh() -> None:
            with self._lock:
                before = self.shown
                site = self.read(self.reader.root, self._host_for)
                if site.host != before.site.host:
                    on_frame()
                    return
                self.show(before.frame, before.handwritten)
            on_pages()
            if site.diagnostics != before.site.diagnostics:
                self._report(site)

        self._watcher = Watcher(lambda: self.reader, refresh)

    def _documents(self, site: Site, handwritten: Handwritten) -> Iterator[SearchDocument]:
        with self._lock:
            items = searched_items(site)
        for item in items:
            # Stands still while the workspace is read or a page is made, which it would slow.
            with self._lock:
                documents = search_documents(site, [item])
            yield from documents
        yield from handwritten.documents

    def stop(self) -> None:
        self.search.stop()
        if self._watcher:
            self._watcher.stop()
