"""Builds the index in a process of its own, so that a preview's server stays quick meanwhile."""

import json
import os
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import cast

import cbor2

from worklore.diagnostics import WorkloreError
from worklore.site.search.cache import Files, build_search_index
from worklore.site.search.document import SearchDocument


def build_in_background(documents: Iterable[SearchDocument], cache_dir: Path) -> Files:
    """Like `build_search_index`, and it waits too, but without holding this interpreter."""
    done = subprocess.run(
        # -P keeps the user's folder, which may hold a `worklore`, off the import path.
        [sys.executable, "-P", "-X", "utf8", "-m", __name__, str(cache_dir)],
        input="".join(f"{json.dumps(document)}\n" for document in documents).encode(),
        capture_output=True,
        check=False,
    )
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise WorkloreError(said or "Indexing was interrupted. Save a file to start it again.")
    return cast(Files, cbor2.loads(done.stdout))


def _main() -> None:
    if sys.platform != "win32":
        os.nice(15)
    documents = (SearchDocument(*json.loads(line)) for line in sys.stdin)
    try:
        cbor2.dump(build_search_index(documents, Path(sys.argv[1])), sys.stdout.buffer)
    except WorkloreError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    _main()
