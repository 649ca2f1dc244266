"""The files of one shard, which `search/shard.js` reads.

A shard's documents are numbered, and their words take consecutive positions: each document's
title, then its text. Its folder is named after its content, and holds:

    head.bin          what every search needs: each document's length, kind, developer and date
    words/N.pf_index  Pagefind's index: the positions of each word, in alphabetical order
    parts/N.bin       the words that hold three given letters, for matches inside a word
    text/N.bin        the documents that start at about position N, for titles and excerpts

A `.bin` file is gzipped JSON, since a static host may not compress.
"""

import gzip
import hashlib
import json
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from worklore.site.search import tokens
from worklore.site.search.document import SearchDocument
from worklore.site.search.pagefind import index_words
from worklore.site.search.word_parts import WordParts

POSITIONS_PER_TEXT_FILE = 1000


def shard_files(documents: Sequence[SearchDocument]) -> dict[str, bytes]:
    """By path, starting with the shard's folder."""
    token, parts = cache(tokens.token), WordParts()
    texts: defaultdict[int, dict[int, tuple[str, ...]]] = defaultdict(dict)
    lines, lengths, title_lengths, position = [], [], [], 0
    for number, document in enumerate(documents):
        title = tokens.pieces(tokens.fold(document.title))
        # No phrase can span two gaps, so none runs on into the text or the next document.
        pieces = [*title, *tokens.BREAK, *tokens.pieces(tokens.fold(document.text)), *tokens.BREAK]
        parts.add(number, pieces)
        lines.append(" ".join(map(token, pieces)))
        lengths.append(len(pieces))
        title_lengths.append(len(title))
        shown = document.url, document.title, document.text
        texts[position // POSITIONS_PER_TEXT_FILE][number] = shown
        position += len(pieces)
    words = index_words("\n".join(lines), position)
    part_files = [_packed(content) for content in parts.files()]
    head = {
        "lengths": lengths,
        "titleLengths": title_lengths,
        "positionsPerTextFile": POSITIONS_PER_TEXT_FILE,
        "chunkStarts": words.starts,
        "partSizes": [len(content) // 1000 for content in part_files],
        "demoted": [number for number, document in enumerate(documents) if document.demoted],
        "captured": [number for number, document in enumerate(documents) if document.captured],
        "kinds": _column([document.kind for document in documents]),
        "developers": _column([document.developer for document in documents]),
        "dates": _column([document.date for document in documents]),
    }
    files = {
        "head.bin": _packed(_json(head)),
        **{f"words/{number}.pf_index": content for number, content in enumerate(words.chunks)},
        **{f"parts/{number}.bin": content for number, content in enumerate(part_files)},
        **{f"text/{number}.bin": _packed(_json(content)) for number, content in texts.items()},
    }
    name = hashlib.sha256(b"".join(files.values())).hexdigest()[:12]
    return {f"{name}/{path}": content for path, content in files.items()}


def _column(values: list[str]) -> dict[str, object]:
    """Each value once, and for each document the number of its own."""
    numbers = {value: number for number, value in enumerate(dict.fromkeys(values))}
    return {"values": list(numbers), "chosen": [numbers[value] for value in values]}


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _packed(text: str) -> bytes:
    return gzip.compress(text.encode(errors="replace"), compresslevel=4, mtime=0)
