"""Writes a whole site into a folder."""

import functools
import gzip
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from worklore.checks.quotes import citations_in
from worklore.checks.run import prepare_checks
from worklore.fingerprint import code_digest
from worklore.model.ids import digest
from worklore.model.sources import Item
from worklore.site.build.fingerprints import Fingerprints
from worklore.site.build.frame import Frame
from worklore.site.build.handwritten import Handwritten
from worklore.site.build.reads import Reads
from worklore.site.build.reuse import Ledger, Made, Recipe, write_new
from worklore.site.build.workers import aside, run_jobs
from worklore.site.feeds import sitemaps
from worklore.site.page import Page
from worklore.site.pages.journals import journals, places
from worklore.site.prose.plain import describe
from worklore.site.routes import Routes
from worklore.site.search import SearchDocument
from worklore.site.search.cache import Files, ShardCache, listing_of
from worklore.site.search.collecting import search_documents, searched_items
from worklore.site.search.sharding import Placing, shards_of
from worklore.site.site import Site
from worklore.workspace.reader import collector_paused

PAGES_LIMIT_BYTES = 1_000_000_000
_BATCH = 200
_INDEX = "pagefind/"


class Written(NamedTuple):
    """How many generated pages there are, how many had to be rendered, and the site's bytes."""

    pages: int
    rendered: int
    size: int


def prepare_pages(item: Item) -> None:
    """Works out what many pages ask of an item, so that every process and the next build has it."""
    prepare_checks(item)
    citations_in(item)
    describe(item)
    Fingerprints().can_digest(item)


def write_site(
    site: Site,
    frame: Frame,
    folder: Path,
    handwritten: Handwritten,
    previous: Path | None = None,
    meanwhile: Callable[[], None] = lambda: None,
) -> Written:
    """What the site in `previous` holds and would come out the same is moved over from there.

    `meanwhile` is other work for the build's processes.
    """
    with collector_paused():
        reads, cache = Reads(site), index_cache(site)
        routes, shard_cache = Routes(reads.site), ShardCache(cache)
        frames = frame.html("", True), frame.html("", False)
        conditions = digest(code_digest(), repr(site.host), *frames)
        ledger = Ledger(cache / "builds" / digest(str(folder)), conditions, reads, previous)
        shards = _shard_recipes(reads.site, handwritten, shard_cache) if site.host.search else []

        def follow(recipes: list[Recipe]) -> list[Made]:
            return [ledger.follow(recipe, folder) for recipe in recipes]

        def write_the_rest() -> list[Made]:
            return [_write(folder, files) for files in _other_files(site, routes, handwritten)]

        # Listing the pages keeps only one core busy, so whatever needs no list starts now.
        early: list[Callable[[], object]] = [meanwhile, ledger.previous_files]
        early += [partial(follow, [shard]) for shard in shards]
        with aside(early, "Indexing", len(site.workspace.items) // _BATCH) as early_results:
            pages = _page_recipes(site, routes, frame, handwritten)
            # Worked out before forking, so that each worker does not.
            _ = site.references, site.mentions, site.whole.numbers, site.shared(places)
            jobs: list[Callable[[], list[Made]]] = [write_the_rest]
            jobs += [partial(follow, pages[n : n + _BATCH]) for n in range(0, len(pages), _BATCH)]
            batches = run_jobs(jobs, "Writing")
            _, previous_files, *indexed = early_results()
        made: list[Made] = list(chain(*indexed, *batches))
        if site.host.search:
            listing = listing_of(chain(*(each.paths for each in made[: len(shards)])))
            made.append(_write(folder, _in_index(shard_cache.runtime() | listing)))
            shard_cache.prune(shard.name for shard in shards)
        ledger.save(made)
        # Last, so that the previous site is whole if anything above fails.
        ledger.move_kept(made, previous_files, folder)
    kept = sum(each.is_kept for each in made[len(shards) :])
    return Written(len(pages), len(pages) - kept, sum(each.size for each in made))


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


def _page_recipes(
    site: Site, routes: Routes, frame: Frame, handwritten: Handwritten
) -> list[Recipe]:
    """A journal comes just before its sessions, whose bodies it has then rendered already."""

    def files(url: str, page: Page) -> Files:
        return {f"{url}index.html": frame.wrap(url, page)}

    renderers = {url: routes.renderer(url) for url in routes.page_urls()}
    together = (
        url
        for journal in chain(*site.shared(journals).values())
        for url in (journal.url, *(session.url for session in journal.sessions))
    )
    urls = dict.fromkeys([*together, *renderers])
    wanted = ((url, renderers.get(url)) for url in urls if url not in handwritten.urls)
    return [Recipe(url, render, files) for url, render in wanted if render]


def _shard_recipes(site: Site, handwritten: Handwritten, cache: ShardCache) -> list[Recipe]:
    def files(label: str, documents: list[SearchDocument]) -> Files:
        return _in_index(cache.shard(label, documents))

    everything: list[Item | SearchDocument] = [*searched_items(site), *handwritten.documents]
    shards = shards_of(everything, _placing)
    return [
        Recipe(label, partial(_documents, site, pages), files) for label, pages in shards.items()
    ]


def _placing(page: Item | SearchDocument) -> Placing:
    texts = page.files if isinstance(page, Item) else [page]
    return Placing(page.date or "", page.url, sum([len(each.text) for each in texts]))


def _documents(site: Site, pages: list[Item | SearchDocument]) -> list[SearchDocument]:
    handwritten = [page for page in pages if isinstance(page, SearchDocument)]
    return search_documents(site, [page for page in pages if isinstance(page, Item)]) + handwritten


def _in_index(files: Files) -> Files:
    return {_INDEX + path: content for path, content in files.items()}


def _other_files(site: Site, routes: Routes, handwritten: Handwritten) -> Iterator[Files]:
    """The feed, the images and the sitemaps, which every build writes anew."""
    for path, make in routes.files().items():
        if path not in handwritten.urls:
            content = make()
            yield {path: content.encode(errors="replace") if isinstance(content, str) else content}
    urls = list(dict.fromkeys([*handwritten.page_urls, *routes.page_urls()]))
    for name, text in sitemaps(site.host.url or "/", urls).items():
        content = text.encode(errors="replace")
        yield {name: content, f"{name}.gz": gzip.compress(content, 6, mtime=0)}


def _write(folder: Path, files: Files) -> Made:
    for path, content in files.items():
        write_new(f"{folder}/{path}", content)
    return Made("", list(files), sum(map(len, files.values())))
