"""Where a text holds secrets. All text passes through here, so text without any costs little."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from worklore.model.secrets.contexts import CONTEXTS
from worklore.model.secrets.shapes import SHAPE_KINDS, shaped
from worklore.model.secrets.values import looks_generated

SECRET_KINDS = tuple(dict.fromkeys((*SHAPE_KINDS, *(context.kind for context in CONTEXTS))))
_CUES = {cue: [c for c in CONTEXTS if cue in c.cues] for each in CONTEXTS for cue in each.cues}
_ASCII_CUES = [cue for cue in _CUES if cue.isascii()]
_OTHER_CUES = [cue for cue in _CUES if not cue.isascii()]
_SHORTEST_TEXT = 8
_REREAD_CHARS = 60


class Span(NamedTuple):
    """`text[start:end]` is a secret of this kind."""

    start: int
    end: int
    kind: str


# A file is searched for secrets, masked, and masked again as JSON, one after the other.
@lru_cache(maxsize=4)
def secret_spans(text: str) -> list[Span]:
    """In order. Spans that overlap are joined, under the kind that says most."""
    if len(text) < _SHORTEST_TEXT:
        return []
    as_ascii = text.encode("ascii", "replace")  # Quicker to search, with the same offsets.
    found = [
        Span(start, end, kind)
        for start, end, kind, random in shaped(text, as_ascii)
        if random is None or looks_generated(random)
    ]
    spans: list[Span] = []
    for span in sorted([*found, *_in_context(text, as_ascii.decode().lower())]):
        if spans and span.start < spans[-1].end:
            last = spans.pop()
            kind = min(last.kind, span.kind, key=_vagueness)
            span = Span(last.start, max(last.end, span.end), kind)
        spans.append(span)
    return spans


def _vagueness(kind: str) -> int:
    # A private key's lines may hold any shape by chance.
    return -1 if kind == "private-key" else SECRET_KINDS.index(kind)


def _in_context(text: str, lowered: str) -> Iterator[Span]:
    for cues, searched in ((_ASCII_CUES, lowered), (_OTHER_CUES, text)):
        for cue in cues:
            if cue in searched:
                yield from _after_cue(text, cue, searched)


def _after_cue(text: str, cue: str, searched: str) -> Iterator[Span]:
    start = 0
    while (at := searched.find(cue, start)) >= 0:
        start = at + 1
        for context in _CUES[cue]:
            match = context.match(text, at)
            if match and context.confirms(match):
                yield Span(*match.span("hide"), context.kind)
                start = max(start, match.end("hide"))
                break
            if match:
                # Reading a long value again from each cue in it would take quadratic time.
                start = max(start, match.end() - _REREAD_CHARS)
