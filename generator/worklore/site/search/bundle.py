"""The published folder: Pagefind's word index, and our files that `search/bundle.js` reads.

    version.json     changes whenever anything else does
    manifest.bin     what every search needs
    facets.bin       each result's kind, developer and date; fetched once a filter is set
    text/*.bin       the documents, a few to a file, for titles and excerpts

A `.bin` file is gzipped JSON, since a static host may not compress.
"""

import gzip
import json
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from worklore.site.search.document import SearchDocument
from worklore.site.search.pagefind import index_shards
from worklore.site.search.pages import PageWriter

# Pagefind works mostly on one core and holds over 100 times its input in memory, so a large site
# is indexed in shards. Each further shard costs a reader one more file per token.
SHARD_CHARACTERS = 4_000_000
TEXT_FILE_CHARACTERS = 4000


def write_bundle(
    documents: Sequence[SearchDocument], version: str, scratch: Path, out: Path
) -> None:
    out.mkdir()
    size = sum(len(document.text) for document in documents)
    count = min(len(documents), 1 + size // SHARD_CHARACTERS)
    text_files = 1 + size // (TEXT_FILE_CHARACTERS * max(count, 1))
    shards = [documents[number::count] for number in range(count)]
    writer = PageWriter(documents)
    by_id: dict[str, SearchDocument] = {}
    chunk_starts: set[str] = set()
    pages = (map(writer.page, shard) for shard in shards)
    with closing(index_shards(pages, scratch, out)) as indexes:
        for shard, index in zip(shards, indexes, strict=True):
            in_shard = dict(zip(index.result_ids, shard, strict=True))
            _write_texts(in_shard, text_files, out / "text")
            by_id.update(in_shard)
            chunk_starts.update(index.chunk_starts)
    manifest = {
        "shards": count,
        "textFiles": text_files,
        "chunkStarts": sorted(chunk_starts),
        "demoted": [result_id for result_id, document in by_id.items() if document.demoted],
        "kinds": sorted({document.kind for document in documents}),
        "developers": sorted({document.developer for document in documents} - {""}),
    }
    _write_packed(out / "manifest.bin", manifest)
    _write_packed(out / "facets.bin", _facets(by_id))
    (out / "version.json").write_text(json.dumps(version), encoding="ascii")


def _facets(by_id: dict[str, SearchDocument]) -> dict[str, list[str]]:
    """In columns, which compress better than rows."""
    return {
        "id": list(by_id),
        "kind": [document.kind for document in by_id.values()],
        "developer": [document.developer for document in by_id.values()],
        "date": [document.date for document in by_id.values()],
    }


def _write_texts(by_id: dict[str, SearchDocument], count: int, folder: Path) -> None:
    """Spread a shard's documents over `count` files, so that an id tells which to fetch."""
    files: defaultdict[str, dict[str, object]] = defaultdict(dict)
    for result_id, document in by_id.items():
        shard, _, digest = result_id.partition("_")
        files[f"{shard}-{int(digest[:7], 16) % count}.bin"][result_id] = document._asdict()
    folder.mkdir(exist_ok=True)
    for name, content in files.items():
        _write_packed(folder / name, content)


def _write_packed(path: Path, value: object) -> None:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    path.write_bytes(gzip.compress(text.encode(errors="replace"), compresslevel=6, mtime=0))
