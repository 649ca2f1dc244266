"""Runs Pagefind, and reads what the browser needs to know from its output.

The two formats read here are Pagefind's own, which is why its minor version is pinned.
"""

import gzip
import json
import os
import shutil
import subprocess
from collections.abc import Generator, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import cbor2
from pagefind_bin import get_executable

from worklore.diagnostics import WorkloreError

# Positions per index file. A query fetches a file per token, so a tenth of the usual size.
CHUNK_SIZE = 2000
PARALLEL_SHARDS = 3
_SIGNATURE = b"pagefind_dcd"
_INDEX_FILES = ("index", "pagefind-entry.json", "pagefind.*.pf_meta")
_PROGRAM_FILES = ("pagefind.js", "wasm.unknown.pagefind")


class WordIndex(NamedTuple):
    result_ids: list[str]  # what Pagefind calls each page, in the order they were given
    chunk_starts: list[str]  # where each index file begins, in token order


def index_shards(
    shards: Iterable[Iterable[str]], scratch: Path, out: Path
) -> Generator[WordIndex, None, None]:
    """Index each shard of one page or more: the first into `out`, the rest into `out/shard-N`."""
    # The threads only wait for Pagefind. File work in them would crawl, queueing for the GIL.
    pool = ThreadPoolExecutor(PARALLEL_SHARDS)
    try:
        started = []
        for number, pages in enumerate(shards):
            folder = scratch / f"shard-{number}"
            count = _write_pages(pages, folder / "pages")
            # No stemmer exists for `zz`, so a query matches as typed. Result ids begin with the
            # language, so the number keeps those of two shards apart.
            started.append((pool.submit(_run, folder, f"zz-{number}"), folder, count))
        for number, (run, folder, count) in enumerate(started):
            run.result()
            index = _read_bundle(folder / "bundle", count)
            if number == 0:
                _move(_INDEX_FILES + _PROGRAM_FILES, folder / "bundle", out)
            else:
                _move(_INDEX_FILES, folder / "bundle", out / folder.name)
            shutil.rmtree(folder)
            yield index
    finally:
        pool.shutdown(cancel_futures=True)


def _write_pages(pages: Iterable[str], folder: Path) -> int:
    folder.mkdir(parents=True)
    count = 0
    for page in pages:
        (folder / f"{count}.html").write_bytes(page.encode("ascii"))
        count += 1
    return count


def _read_bundle(bundle: Path, count: int) -> WordIndex:
    try:
        ids = _result_ids(bundle)
        return WordIndex([ids[f"/{n}.html"] for n in range(count)], _chunk_starts(bundle))
    except (LookupError, ValueError, EOFError, gzip.BadGzipFile, cbor2.CBORError) as error:
        raise _failure(f"its output is incomplete ({error})") from error


def _move(patterns: Iterable[str], source: Path, target: Path) -> None:
    target.mkdir(exist_ok=True)
    for pattern in patterns:
        for path in source.glob(pattern):
            path.rename(target / path.name)


def _run(folder: Path, language: str) -> None:
    # Pagefind takes settings from the environment, and the user's are meant for another site.
    env = {name: value for name, value in os.environ.items() if not name.startswith("PAGEFIND_")}
    env["PAGEFIND_UNSTABLE_INDEX_CHUNK_SIZE"] = str(CHUNK_SIZE)
    options = ["--site=pages", "--output-path=bundle", f"--force-language={language}"]
    try:
        done = subprocess.run(
            [get_executable(), *options, "--max-fragments=32", "--silent"],
            cwd=folder,
            env=env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
    except OSError as error:
        raise _failure(f"it could not be started ({error})") from error
    if done.returncode != 0:
        said = " ".join((done.stderr or done.stdout).split())[-400:]
        raise _failure(f"it ended with status {done.returncode} ({said or 'no message'})")


def _result_ids(bundle: Path) -> dict[str, str]:
    ids = {}
    for path in bundle.glob("fragment/*"):
        content = json.loads(_unpack(path))
        fragments = {path.stem: content} if "url" in content else content
        ids.update({fragment["url"]: name for name, fragment in fragments.items()})
    return ids


def _chunk_starts(bundle: Path) -> list[str]:
    (meta,) = bundle.glob("*.pf_meta")
    _version, _pages, chunks, *_ = cbor2.loads(_unpack(meta))
    return [start for start, *_ in chunks]


def _unpack(path: Path) -> bytes:
    return gzip.decompress(path.read_bytes()).removeprefix(_SIGNATURE)


def _failure(cause: str) -> WorkloreError:
    return WorkloreError(
        f"Pagefind could not build the search index: {cause}. Check that the disk has room and "
        "that pagefind-bin is installed for this platform, or build with --no-search."
    )
