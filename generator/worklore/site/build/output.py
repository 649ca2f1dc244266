"""Writes a whole site into a folder."""

import functools
import gzip
import io
import os
import shutil
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from worklore.progress import announce
from worklore.site.build.frame import Frame
from worklore.site.build.handwritten import Handwritten
from worklore.site.build.reuse import Ledger, survey
from worklore.site.build.workers import run_jobs
from worklore.site.feeds import sitemaps
from worklore.site.pages.journals import journals, places
from worklore.site.routes import SECTIONS, Routes, section_of
from worklore.site.search import SearchDocument, build_search_index
from worklore.site.search.collecting import search_documents
from worklore.site.site import Site
from worklore.workspace.reader import collector_paused

PAGES_LIMIT_BYTES = 1_000_000_000
_BATCH = 200
_INDEX = "pagefind/"


class Written(NamedTuple):
    pages: int
    size: int


def write_site(
    site: Site, frame: Frame, folder: Path, handwritten: Handwritten, previous: Path | None = None
) -> Written:
    """Sections of the site in `previous` that would come out the same are moved over."""
    with collector_paused():
        urls = [url for url in site.shared(Routes).page_urls() if url not in handwritten.urls]
        ledger = Ledger(site, frame, handwritten, folder, index_cache(site))
        # A section that the host has written into is not ours alone to move.
        ours = [name for name in (*SECTIONS, _INDEX) if not (folder / name).exists()]
        found = {name: ledger.intact_size(previous / name) for name in ours} if previous else {}
        reused = {name: size for name, size in found.items() if size is not None}

        size = _write_pages(site, frame, folder, [u for u in urls if section_of(u) not in reused])
        for path, content in site.shared(Routes).files().items():
            if path not in handwritten.urls and section_of(path) not in reused:
                size += _write(f"{folder}/{path}", content())
        _write_sitemaps(site, folder, handwritten.page_urls)
        if site.host.search and _INDEX not in reused:
            size += _write_search_index(site, folder, handwritten.documents)

        ledger.save(folder / name for name in ours if (folder / name).is_dir())
        # Last, so that the previous site is whole if anything above fails.
        if previous:
            for name in reused:
                (previous / name).rename(folder / name)
    return Written(len(urls), size + sum(reused.values()))


def index_cache(site: Site) -> Path:
    """Where search indexes are kept. A read-only checkout gets a folder that lasts this run."""
    with suppress(OSError):
        root = site.whole.root
        if root.path.is_dir() and os.access(cache := root.make_cache(), os.W_OK):
            return cache
    return Path(_scratch().name)


@functools.cache
def _scratch() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="worklore-", ignore_cleanup_errors=True)


def _write_pages(site: Site, frame: Frame, folder: Path, urls: list[str]) -> int:
    routes = site.shared(Routes)
    # Worked out before forking, so that each worker does not.
    _ = site.references, site.mentions, site.whole.numbers, site.shared(places)

    def write_pages(batch: Sequence[str]) -> int:
        pages = ((url, routes.page(url)) for url in batch)
        return sum(_write(f"{folder}/{url}index.html", frame.wrap(url, p)) for url, p in pages if p)

    return sum(run_jobs([partial(write_pages, each) for each in _batches(site, urls)], "Writing"))


def _write_sitemaps(site: Site, folder: Path, handwritten_pages: Collection[str]) -> None:
    urls = list(dict.fromkeys([*handwritten_pages, *site.shared(Routes).page_urls()]))
    for name, text in sitemaps(site.host.url or "/", urls).items():
        _write(f"{folder}/{name}", text)
        _write(f"{folder}/{name}.gz", gzip.compress(text.encode(), 6, mtime=0))


def _write_search_index(site: Site, folder: Path, more: list[SearchDocument]) -> int:
    """Returns its size in bytes."""
    items = site.workspace.items
    batches = (items[start : start + _BATCH] for start in range(0, len(items), _BATCH))
    found = run_jobs([partial(search_documents, site, batch) for batch in batches], "Indexing")
    announce("Running Pagefind…")
    index = build_search_index(chain(*found, more), index_cache(site))
    shutil.copytree(index, folder / _INDEX, copy_function=shutil.copyfile, dirs_exist_ok=True)
    return survey(index)[1]


def _batches(site: Site, urls: list[str]) -> list[list[str]]:
    """A journal comes just before its sessions, whose bodies it has then rendered already."""
    wanted = set(urls)
    together = [
        url
        for journal in chain(*site.shared(journals).values())
        for url in (journal.url, *(session.url for session in journal.sessions))
        if url in wanted
    ]
    ordered = list(dict.fromkeys([*together, *urls]))
    return [ordered[start : start + _BATCH] for start in range(0, len(ordered), _BATCH)]


def _write(path: str, content: str | bytes) -> int:
    data = content.encode(errors="replace") if isinstance(content, str) else content
    parent = path.rpartition("/")[0]
    try:
        os.mkdir(parent)  # noqa: PTH102
    except FileNotFoundError:
        Path(parent).mkdir(parents=True, exist_ok=True)
    except FileExistsError:
        pass
    with open(path, "wb", io.DEFAULT_BUFFER_SIZE) as file:  # noqa: PTH123
        return file.write(data)
