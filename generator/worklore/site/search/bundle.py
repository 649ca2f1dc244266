"""The published folder: Pagefind's word index, and our files that `search/bundle.js` reads.

    version.json     changes whenever anything else does
    manifest.bin     what every search needs
    facets.bin       each result's kind, developer and date; fetched once a filter is set
    text/N.bin       the documents, a few to a file, for titles and excerpts

A `.bin` file is gzipped JSON, since a static host may not compress.
"""

import gzip
import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from worklore.site.search.document import SearchDocument
from worklore.site.search.pagefind import WordIndex, index_words
from worklore.site.search.pages import index_pages

TEXT_FILE_CHARACTERS = 6000


def write_bundle(
    documents: Sequence[SearchDocument], version: str, scratch: Path, out: Path
) -> None:
    out.mkdir()
    index = index_words(index_pages(documents), scratch, out) if documents else WordIndex([], [])
    by_id = dict(zip(index.result_ids, documents, strict=True))
    manifest = {
        "chunkStarts": index.chunk_starts,
        "textFiles": _write_texts(by_id, out / "text"),
        "demoted": [result_id for result_id, document in by_id.items() if document.demoted],
        "kinds": sorted({document.kind for document in documents}),
        "developers": sorted({document.developer for document in documents} - {""}),
    }
    _write_packed(out / "manifest.bin", manifest)
    # In columns, which compress better than rows.
    facets = {
        "id": index.result_ids,
        "kind": [document.kind for document in documents],
        "developer": [document.developer for document in documents],
        "date": [document.date for document in documents],
    }
    _write_packed(out / "facets.bin", facets)
    (out / "version.json").write_text(json.dumps(version), encoding="ascii")


def _write_texts(by_id: dict[str, SearchDocument], folder: Path) -> int:
    """Spread the documents over files by their ids, and return the number to divide an id by."""
    count = 1 + sum(len(document.text) for document in by_id.values()) // TEXT_FILE_CHARACTERS
    files: defaultdict[int, dict[str, object]] = defaultdict(dict)
    for result_id, document in by_id.items():
        files[int(result_id.partition("_")[2][:7], 16) % count][result_id] = document._asdict()
    folder.mkdir()
    for number, content in files.items():
        _write_packed(folder / f"{number}.bin", content)
    return count


def _write_packed(path: Path, value: object) -> None:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    path.write_bytes(gzip.compress(text.encode(errors="replace"), compresslevel=6, mtime=0))
