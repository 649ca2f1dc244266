"""Runs Pagefind, and takes from its output what the site publishes.

The formats read here and in `search/pagefind.js` are Pagefind's own, which is why its minor
version is pinned.
"""

import gzip
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from math import isqrt
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import cbor2
from pagefind_bin import get_executable

from worklore.diagnostics import WorkloreError

_SIGNATURE = b"pagefind_dcd"
_RUNTIME_FILES = ("pagefind.js", "wasm.unknown.pagefind")
# Pagefind refuses a site without a word. No token is a lone q.
_LAST_WORD = "q"


class WordIndex(NamedTuple):
    """Pagefind's index files in alphabetical order, and the letters with which each starts."""

    chunks: list[bytes]
    starts: list[str]


def index_words(tokens: str, count: int) -> WordIndex:
    """Indexes `count` tokens as one page, which takes Pagefind half the time of many small ones."""
    # A query fetches one file for each word, and the list of all files. This balances the two.
    with _bundle(tokens, chunk_size=100 + isqrt(count)) as bundle:
        (meta,) = bundle.glob("*.pf_meta")
        content = gzip.decompress(meta.read_bytes()).removeprefix(_SIGNATURE)
        _version, ((_page, counted, *_),), chunks, *_ = cbor2.loads(content)
        if counted != count + 1:
            raise _failure(f"it counted {counted - 1} words in place of {count}")
        files = [(bundle / f"index/{name}.pf_index").read_bytes() for _, _, name in chunks]
        return WordIndex(files, [start for start, _, _ in chunks])


def runtime_files() -> dict[str, bytes]:
    """Pagefind's own script and WebAssembly, whose addresses are public."""
    with _bundle("", chunk_size=1) as bundle:
        return {name: (bundle / name).read_bytes() for name in _RUNTIME_FILES}


@contextmanager
def _bundle(tokens: str, chunk_size: int) -> Iterator[Path]:
    with TemporaryDirectory(prefix="worklore-") as scratch:
        Path(scratch, "site").mkdir()
        page = f"<html><body>{tokens} {_LAST_WORD}</body></html>"
        Path(scratch, "site/index.html").write_bytes(page.encode("ascii"))
        _run(scratch, chunk_size)
        try:
            yield Path(scratch, "bundle")
        except (OSError, ValueError, EOFError, cbor2.CBORError) as error:
            raise _failure(f"its output is incomplete ({error})") from error


def _run(folder: str, chunk_size: int) -> None:
    # Pagefind takes settings from the environment, and the user's are meant for another site.
    env = {name: value for name, value in os.environ.items() if not name.startswith("PAGEFIND_")}
    env["PAGEFIND_UNSTABLE_INDEX_CHUNK_SIZE"] = str(chunk_size)
    # No stemmer exists for `zz`, so words are indexed as they are.
    options = ["--site=site", "--output-path=bundle", "--force-language=zz", "--silent"]
    try:
        done = subprocess.run(
            [get_executable(), *options],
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


def _failure(cause: str) -> WorkloreError:
    return WorkloreError(
        f"Pagefind could not build the search index: {cause}. Check that the disk has room and "
        "that pagefind-bin is installed for this platform, or build with --no-search."
    )
