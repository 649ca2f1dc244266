"""Writes a whole site into a folder."""

import functools
import gzip
import os
import shutil
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from worklore.site.feeds import sitemaps
from worklore.site.frame import Frame
from worklore.site.handwritten import Handwritten
from worklore.site.pages.diary import journals
from worklore.site.routes import Routes
from worklore.site.search import SearchDocument, build_search_index
from worklore.site.search_documents import search_documents, searchable_items
from worklore.site.site import Site
from worklore.site.workers import run_jobs
from worklore.store.reader import collector_paused

PAGES_LIMIT_BYTES = 1_000_000_000
_BATCH = 200


class Written(NamedTuple):
    pages: int
    size: int


def write_site(site: Site, frame: Frame, folder: Path, handwritten: Handwritten) -> Written:
    with collector_paused():
        pages, size = _write_pages(site, frame, folder, handwritten.urls)
        _write_sitemaps(site, folder, handwritten.page_urls)
        if site.host.search:
            size += _write_search_index(site, folder, handwritten.documents)
    return Written(pages, size)


def index_cache(site: Site) -> Path:
    """Where search indexes are kept. A read-only checkout gets a folder that lasts this run."""
    with suppress(OSError):
        if os.access(cache := site.whole.root.make_cache(), os.W_OK):
            return cache
    return Path(_scratch().name)


@functools.cache
def _scratch() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="worklore-", ignore_cleanup_errors=True)


def _write_pages(site: Site, frame: Frame, folder: Path, handwritten: Collection[str]) -> Written:
    routes = site.shared(Routes)
    urls = [url for url in routes.page_urls() if url not in handwritten]
    # Worked out before forking, so that each worker does not.
    _ = site.references, site.mentions, site.workspace.task_sessions, site.whole.numbers

    def write_pages(batch: Sequence[str]) -> int:
        pages = ((url, routes.page(url)) for url in batch)
        return sum(_write(f"{folder}/{url}index.html", frame.wrap(url, p)) for url, p in pages if p)

    jobs = [partial(write_pages, batch) for batch in _batches(site, urls)]
    size = sum(run_jobs(jobs, "Writing pages"))
    for path, content in routes.files().items():
        if path not in handwritten:
            size += _write(f"{folder}/{path}", content())
    return Written(len(urls), size)


def _write_sitemaps(site: Site, folder: Path, handwritten_pages: Collection[str]) -> None:
    urls = list(dict.fromkeys([*handwritten_pages, *site.shared(Routes).page_urls()]))
    for name, text in sitemaps(site.host.url or "/", urls).items():
        _write(f"{folder}/{name}", text)
        _write(f"{folder}/{name}.gz", gzip.compress(text.encode(), 6, mtime=0))


def _write_search_index(site: Site, folder: Path, more: list[SearchDocument]) -> int:
    """Returns its size in bytes."""
    items = searchable_items(site)
    batches = (items[start : start + _BATCH] for start in range(0, len(items), _BATCH))
    found = run_jobs([partial(search_documents, site, batch) for batch in batches], "Indexing")
    index = build_search_index(chain(*found, more), index_cache(site))
    sizes: list[int] = []

    def copy(source: str, target: str) -> None:
        shutil.copyfile(source, target)
        sizes.append(os.path.getsize(target))  # noqa: PTH202

    shutil.copytree(index, folder / "pagefind", copy_function=copy, dirs_exist_ok=True)
    return sum(sizes)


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
    with open(path, "wb") as file:  # noqa: PTH123
        return file.write(data)
