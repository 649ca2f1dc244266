"""Finds words by letters inside them, which Pagefind's index cannot: `name` in `username`.

Each word is filed, with the documents that hold it, under every three letters after its first.
A query picks the smallest of the files for its own letters, and looks through the words there.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from math import isqrt
from operator import sub

from worklore.site.search.tokens import LONGEST_WORD

_LETTERS = 3
_HASH = re.compile(r"(?=.*\d)[0-9a-f]{7,}")


class WordParts:
    """Collects the words of a shard's documents, which must be added in order."""

    def __init__(self) -> None:
        self._documents: defaultdict[str, list[int]] = defaultdict(list)

    def add(self, document: int, words: Iterable[str]) -> None:
        documents = self._documents
        for word in set(words):
            documents[word].append(document)

    def files(self) -> list[str]:
        """JSON objects: each word with the steps from one of its documents to the next."""
        entries: defaultdict[str, list[str]] = defaultdict(list)
        size = 0
        for word in sorted(filter(_has_parts, self._documents)):
            documents = self._documents[word]
            entry = f'"{word}":{list(map(sub, documents, [0, *documents]))}'.replace(" ", "")
            for start in range(1, len(word) - _LETTERS + 1):
                entries[word[start : start + _LETTERS]].append(entry)
                size += len(entry)
        # More files make each smaller, and the list of their sizes longer.
        files: list[list[str]] = [[] for _ in range(1 + isqrt(size) // 4)]
        for letters, found in entries.items():
            files[_file_number(letters) % len(files)] += found
        return [f"{{{','.join(dict.fromkeys(found))}}}" for found in files]


def _has_parts(word: str) -> bool:
    return _LETTERS < len(word) <= LONGEST_WORD and word.isalnum() and not _HASH.fullmatch(word)


def _file_number(letters: str) -> int:
    first, second, third = map(ord, letters)
    return (first * 1009 + second) * 1009 + third
