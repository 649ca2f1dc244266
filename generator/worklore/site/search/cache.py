"""Keeps finished shards, each in a file named after all that went into it."""

import hashlib
import json
import os
import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import cast

import cbor2

from worklore.diagnostics import WorkloreError
from worklore.fingerprint import code_digest
from worklore.site.sealed import read_sealed, write_sealed
from worklore.site.search.document import SearchDocument
from worklore.site.search.pagefind import runtime_files
from worklore.site.search.shard import shard_files
from worklore.site.search.sharding import Placing, shards_of

# Of each shard, so that the preview or another branch finds its own again.
KEPT_VERSIONS = 2

_RUNTIME = "runtime"

Files = dict[str, bytes]


def build_search_index(documents: Iterable[SearchDocument], cache_dir: Path) -> Files:
    """Every file of the site's `pagefind/` folder. Only shards that the cache lacks are built."""
    cache = ShardCache(cache_dir)
    shards = shards_of(documents, lambda each: Placing(each.date, each.url, len(each.text)))
    files = cache.runtime()
    for label, shard in shards.items():
        files |= cache.shard(label, shard)
    cache.prune(shards)
    return files | listing_of(files)


def listing_of(paths: Iterable[str]) -> Files:
    """The file that tells a browser which shards there are, from the paths of theirs."""
    names = sorted(path.split("/")[-2] for path in paths if path.endswith("/head.bin"))
    return {"version.json": json.dumps(names).encode()}


class ShardCache:
    """`search-index/` in the cache. Files appear whole, so processes can share it."""

    def __init__(self, cache_dir: Path) -> None:
        self._folder = cache_dir / "search-index"

    def shard(self, label: str, documents: Sequence[SearchDocument]) -> Files:
        return self._files(label, json.dumps(documents), partial(shard_files, documents))

    def runtime(self) -> Files:
        return self._files(_RUNTIME, "", runtime_files)

    def prune(self, labels: Iterable[str]) -> None:
        """Keeps the latest versions of the shards with these labels, and nothing else."""
        room = Counter(dict.fromkeys([*labels, _RUNTIME], KEPT_VERSIONS))
        # Another process may be doing the same. Hidden files are what it is still writing.
        with suppress(OSError):
            for file in sorted(self._folder.glob("[!.]*"), key=lambda f: -f.stat().st_mtime_ns):
                room[file.stem] -= 1
                if room[file.stem] < 0:
                    shutil.rmtree(file) if file.is_dir() else file.unlink()

    def _files(self, label: str, content: str, build: Callable[[], Files]) -> Files:
        key = hashlib.sha256(f"{code_digest()}{content}".encode()).hexdigest()[:24]
        file = self._folder / f"{label}.{key}"
        try:
            if stored := read_sealed(file, key):
                os.utime(file)
                return cast(Files, cbor2.loads(stored))
            files = build()
            write_sealed(file, cbor2.dumps(files), key)
        except OSError as error:
            raise WorkloreError(
                f"The search index could not be written in {self._folder}: "
                f"{error.strerror or error}. "
                "Make that folder writable and free some space, or build with --no-search."
            ) from error
        return files
