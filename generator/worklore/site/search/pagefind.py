"""Runs Pagefind, and reads what the browser needs to know from its output.

The two formats read here are Pagefind's own, which is why its minor version is pinned.
"""

import gzip
import json
import os
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import cbor2
from pagefind_bin import get_executable

from worklore.diagnostics import WorkloreError

# Positions per index file. A query fetches a file per token, so a fifth of the usual size.
CHUNK_SIZE = 4000
_SIGNATURE = b"pagefind_dcd"
_USED_IN_BROWSER = (
    "index",
    "pagefind.js",
    "pagefind-worker.js",
    "pagefind-entry.json",
    "pagefind.*.pf_meta",
    "wasm.unknown.pagefind",
)
# A language for which Pagefind has no stemmer: a query matches as it is typed.
_LANGUAGE = "zz"


class WordIndex(NamedTuple):
    result_ids: list[str]  # what Pagefind calls each page, in the order they were given
    chunk_starts: list[str]  # where each index file begins, in token order


def index_words(pages: Iterable[str], scratch: Path, out: Path) -> WordIndex:
    """Index one page or more into the folder `out`, working in the empty folder `scratch`."""
    (scratch / "pages").mkdir()
    count = 0
    for count, page in enumerate(pages, start=1):
        (scratch / f"pages/{count}.html").write_bytes(page.encode("ascii"))
    _run(scratch)
    bundle = scratch / "bundle"
    try:
        ids = _result_ids(bundle)
        index = WordIndex([ids[f"/{n}.html"] for n in range(1, count + 1)], _chunk_starts(bundle))
    except (LookupError, ValueError, EOFError, gzip.BadGzipFile, cbor2.CBORError) as error:
        raise _failure(f"its output is incomplete ({error})") from error
    for pattern in _USED_IN_BROWSER:
        for path in bundle.glob(pattern):
            shutil.move(path, out)
    return index


def _run(folder: Path) -> None:
    # Pagefind takes settings from the environment, and the user's are meant for another site.
    env = {name: value for name, value in os.environ.items() if not name.startswith("PAGEFIND_")}
    env["PAGEFIND_UNSTABLE_INDEX_CHUNK_SIZE"] = str(CHUNK_SIZE)
    options = ["--site=pages", "--output-path=bundle", f"--force-language={_LANGUAGE}"]
    try:
        done = subprocess.run(
            [get_executable(), *options, "--max-fragments=256", "--silent"],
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
