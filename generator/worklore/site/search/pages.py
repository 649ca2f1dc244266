"""The index-only pages that Pagefind reads. They are never published."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import chain

from worklore.site.search import tokens
from worklore.site.search.document import SearchDocument

SHORTEST_TAIL = 3
# Indexing every tail of every word is several times slower. Past this many characters of text,
# only the tails that begin with another of the site's words are indexed.
EVERY_TAIL_LIMIT = 3_000_000

_HASH = re.compile(r"(?=.*\d)[0-9a-f]{7,}")
_CAMEL_PART = re.compile(r"[A-Z](?<=[A-Za-z0-9].)[a-z]{2,}")
# Each block ends in a gap, or Pagefind would attach a full stop to its last token.
_PAGE = (
    '<html><body><h1 data-pagefind-meta="title">{title} .</h1><p>{text} .</p>'
    '<p data-pagefind-weight="0.2">{extras} .</p></body></html>'
)


def _vocabulary(documents: Sequence[SearchDocument]) -> set[str]:
    spaced = set(chain.from_iterable(f"{d.title} {d.text}".split() for d in documents))
    text = " ".join(spaced)
    return {*tokens.pieces(tokens.fold(text)), *map(str.lower, _CAMEL_PART.findall(text))}


class PageWriter:
    """Makes a page of tokens for any one of `documents`."""

    def __init__(self, documents: Sequence[SearchDocument]) -> None:
        is_small = sum(len(document.text) for document in documents) <= EVERY_TAIL_LIMIT
        self.vocabulary = None if is_small else _vocabulary(documents)
        self.token = cache(tokens.token)
        self.tails = cache(self._tails)

    def page(self, document: SearchDocument) -> str:
        title, text = tokens.fold(document.title), tokens.fold(document.text)
        title_pieces, text_pieces = tokens.pieces(title), tokens.pieces(text)
        words = dict.fromkeys(chain(title_pieces, text_pieces))
        tails = dict.fromkeys(chain.from_iterable(map(self.tails, words)))
        # A tail is repeated with what follows it, so `name_id` is found in `username_id`.
        runs = []
        for word, gap, following in dict.fromkeys(tokens.joined_words(f"{title} {text}")):
            for tail in self.tails(word):
                tails.pop(tail, None)
                runs.append(f"{tail} {tokens.GAP if gap else ''} {self.token(following)}")
        return _PAGE.format(
            title=" ".join(map(self.token, title_pieces)),
            text=" ".join(map(self.token, text_pieces)),
            extras=" ".join([*tails, tokens.whole_title_token(document.title), *runs]),
        )

    def _tails(self, word: str) -> list[str]:
        if not word.isalnum() or len(word) > tokens.LONGEST_WORD or _HASH.fullmatch(word):
            return []
        tails = (word[start:] for start in range(1, len(word) - SHORTEST_TAIL + 1))
        return [tokens.escape(tail) + tokens.TAIL_END for tail in tails if self._is_wanted(tail)]

    def _is_wanted(self, tail: str) -> bool:
        if self.vocabulary is None:
            return True
        ends = range(min(len(tail), SHORTEST_TAIL + 1), len(tail) + 1)
        return any(tail[:end] in self.vocabulary for end in ends)
