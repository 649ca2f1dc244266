"""Keeps finished search indexes, each in a folder named after all that went into it."""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from worklore.diagnostics import WorkloreError
from worklore.fingerprint import code_digest
from worklore.site.search.bundle import write_bundle
from worklore.site.search.document import SearchDocument

# An index that was just replaced may still be being served or copied.
KEPT_INDEXES = 3


def build_search_index(documents: Iterable[SearchDocument], cache_dir: Path) -> Path:
    """A complete folder to publish as `pagefind/`. It is built only if the cache lacks it.

    The cache is `search-index/` inside `cache_dir`. Threads and processes take turns in it.
    """
    ordered = sorted(documents, key=lambda document: (document.date, document))
    key = _fingerprint(ordered)
    home = cache_dir / "search-index"
    index = home / f"index-{key}"
    try:
        home.mkdir(parents=True, exist_ok=True)
        with FileLock(home / "lock"):
            try:
                if not index.is_dir():
                    scratch = _new_scratch(home)
                    write_bundle(ordered, key, scratch, scratch / "out")
                    (scratch / "out").rename(index)
                os.utime(index)
            finally:
                _prune(home, keep=index)
    except OSError as error:
        raise WorkloreError(
            f"The search index could not be written in {home}: {error.strerror or error}. "
            "Make that folder writable and free some space, or build with --no-search."
        ) from error
    return index


def _fingerprint(documents: Sequence[SearchDocument]) -> str:
    digest = hashlib.sha256(code_digest("pagefind-bin").encode())
    for document in documents:
        digest.update(json.dumps(document).encode())
    return digest.hexdigest()[:24]


def _new_scratch(home: Path) -> Path:
    return Path(tempfile.mkdtemp(prefix="scratch-", dir=home))


def _prune(home: Path, keep: Path) -> None:
    """Remove the least recently used indexes, and what this run or a killed one left behind."""
    others = sorted(set(home.glob("index-*")) - {keep}, key=lambda path: -path.stat().st_mtime_ns)
    for old in others[KEPT_INDEXES - 1 :]:
        # Renamed first, so that a half-deleted index is never taken for a whole one.
        # Windows refuses while a file in it is open; it then waits for the next run.
        with suppress(PermissionError):
            old.rename(_new_scratch(home) / "old")
    for scratch in home.glob("scratch-*"):
        shutil.rmtree(scratch, ignore_errors=True)
