"""Finds what the sources say, word for word."""

import json
import math
import re
import sqlite3
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import islice, product
from typing import Any, NamedTuple

from worklore.checks.quotes import can_be_quoted
from worklore.model.text import Part
from worklore.recall.index.cache import Warn, ask
from worklore.recall.index.passage_rows import PER_ITEM, passage_keys, read_passages
from worklore.recall.index.passages import Excerpt, excerpts
from worklore.recall.index.queries import ROUTINE_KEYS
from worklore.recall.index.words import fold_line
from worklore.recall.reading import find_source
from worklore.recall.search.confidence import Threshold
from worklore.recall.search.ranking import (
    Ranked,
    below_successors,
    blend,
    fuse,
    rank,
    read_successors,
)
from worklore.recall.search.scoring import Scorer, Scores
from worklore.recall.search.wordings import Mode, Wording, parse_asked
from worklore.repo.root import Root

_SOURCES_READ = 30
_PASSAGES_READ = 100
# In so many passages the model is run again, to find which paragraph is the answer.
_PASSAGES_NARROWED = 5
_EXCERPTS_PER_SOURCE = 2
_LABEL_WEIGHT = 0.4
_LENGTH_BONUS = 0.25
_WRAP = re.compile(r"[ \t]*\n?[ \t]*")
_CITABLE = f"citable AND key NOT IN ({ROUTINE_KEYS})"


class _Candidate(NamedTuple):
    """An excerpt that might be quoted, with the key of its passage."""

    source: Ranked
    title: str
    passage: int
    part: Part
    excerpt: Excerpt

    @property
    def is_label(self) -> bool:
        """A title, a heading, or a bare value such as a hash: it names, and says little."""
        return self.part.role in ("title", "fact") or self.excerpt.is_heading


def find_evidence(
    root: Root,
    query: str,
    *,
    sources: Collection[str] = (),
    limit: int = 5,
    also: Sequence[str] = (),
    mode: Mode = "auto",
    warn: Warn = None,
    hint: Warn = None,
) -> list[dict[str, Any]]:
    """Verbatim passages, best first; none if nothing is relevant. A `limit` of 0 gives all.

    Each has `source_id`, `path`, `start_line`, `end_line`, `text`, `citation`, `title` and
    `superseded_by`. `sources` holds ids to look within. The wiki is never looked in.
    `also`, `mode` and `hint` are as for `search`.
    """
    asked = parse_asked(query, also, mode)

    def question(db: sqlite3.Connection) -> list[dict[str, Any]]:
        within = [find_source(db, root, source_id)["key"] for source_id in sources]
        named = ("citable AND key IN (SELECT value FROM json_each(?))", [json.dumps(within)])
        wordings = asked.wordings(db, root, fragments=False, hint=hint)
        count = limit and max(limit, _SOURCES_READ)
        ranked = rank(db, wordings, named if within else (_CITABLE, ()), count, by_keywords=False)
        found = _varied(_best_excerpts(db, wordings, ranked[: count or None], limit))
        successors = read_successors(db)
        places = below_successors([each.source.id for each in found], successors)
        most = min(limit, len(places)) or None
        offered = islice(_quotable([found[place] for place in places]), most)
        return [_evidence(each, successors) for each in offered]

    return ask(root, question, warn)


def evidence_text(found: list[dict[str, Any]]) -> str:
    """What `find_evidence` gives, for reading."""
    entries = []
    for each in found:
        lines = "-".join(map(str, sorted({each["start_line"], each["end_line"]})))
        stale = "".join(f"  (superseded by {newer})" for newer in each["superseded_by"])
        entries.append(f"{each['source_id']}  {each['path']}:{lines}{stale}\n{each['text']}")
    return "\n\n".join(entries)


def citation(source_id: str, text: str) -> str:
    quote = re.sub(r'(["\\])', r"\\\1", " ".join(text.split()))
    return f'[src: {source_id} "{quote}"]'


def _best_excerpts(
    db: sqlite3.Connection, wordings: list[Wording], sources: list[Ranked], limit: int
) -> list[_Candidate]:
    by_key = {source.key: source for source in sources}
    thresholds = [Threshold(db, wording.scorer) for wording in wordings]
    worth, answering = _weigh_passages(wordings, thresholds, by_key)
    keys = sorted(worth, key=lambda key: (-round(worth[key], 6), by_key[key // PER_ITEM].id, key))
    keys = keys[: max(limit, _PASSAGES_READ) if limit else None]
    if any(scorer.query.identifiers or scorer.query.is_lookup for scorer, _ in wordings):
        # Only a scan finds `C++`, or part of a name, and the scan does not say in which passage.
        keys += [
            key for source in sources if source.tier > 0 for key in passage_keys(db, source.key)
        ]
    candidates = [
        _Candidate(by_key[key // PER_ITEM], title, key, parts[excerpt.number], excerpt)
        for key, title, parts, passage in read_passages(db, set(keys))
        for excerpt in passage
    ]
    own = fuse(
        [
            _by_words(candidates, wording.scorer, threshold.coverage)
            for wording, threshold in zip(wordings, thresholds, strict=True)
        ]
    )
    # A passage that the words already vouch for needs no second opinion.
    answering -= {candidates[place].passage for place in own if not candidates[place].is_label}
    unclaimed = [key for key in keys if key in answering]
    own |= dict.fromkeys(_by_meaning(candidates, unclaimed, wordings), 0.0)

    def order(at: int) -> tuple[Any, ...]:
        each = candidates[at]
        value = (worth.get(each.passage, 0) + own[at]) * (_LABEL_WEIGHT if each.is_label else 1)
        return -each.source.tier, -round(value, 6), each.source.id, at

    best = [candidates[at] for at in sorted(own, key=order)]
    # A label is evidence only where its source has nothing better.
    with_prose = {each.source.id for each in best if not each.is_label}
    return [each for each in best if not (each.is_label and each.source.id in with_prose)]


def _weigh_passages(
    wordings: list[Wording], thresholds: list[Threshold], sources: dict[int, Ranked]
) -> tuple[Scores, set[int]]:
    """Each passage's score with that of its source, and the passages that answer by meaning."""
    blended, answering = [], set()
    for (scorer, closeness), threshold in zip(wordings, thresholds, strict=True):
        matches = scorer.in_passages(sources)
        close = closeness.of_passages(sources) if closeness else {}
        blended.append(blend(scorer.relevance(matches), close))
        if closeness:
            answering |= threshold.close_enough(matches, close, closeness.crowding)
    worth = {key: sources[key // PER_ITEM].score + score for key, score in fuse(blended).items()}
    return worth, answering


def _by_words(candidates: list[_Candidate], scorer: Scorer, enough: float) -> Scores:
    """By place in `candidates`, the excerpts that hold enough of the query."""
    query = scorer.query
    own = scorer.in_texts([each.excerpt.text for each in candidates])
    around = scorer.in_texts([f"{each.title}\n{each.excerpt.heading}" for each in candidates])
    together = {term: around[term] | own[term] for term in own}
    scores = {}
    for at, relevance in scorer.relevance(own).items():
        is_verbatim = query.text in fold_line(candidates[at].excerpt.text)
        is_whole = not query.is_lookup or scorer.coverage(own, at) == 1
        if is_verbatim or (is_whole and scorer.coverage(together, at) > enough):
            scores[at] = relevance + scorer.coverage(own, at) + is_verbatim
    return scores


def _by_meaning(
    candidates: list[_Candidate], passages: list[int], wordings: list[Wording]
) -> list[int]:
    """The place in `candidates` of the excerpt that best stands for each of `passages`."""
    choices: dict[int, list[int]] = {key: [] for key in passages}
    for at, each in enumerate(candidates):
        if each.passage in choices and not each.is_label:
            choices[each.passage].append(at)
    narrowed = [*choices.values()][:_PASSAGES_NARROWED]
    doubtful = [at for places in narrowed if len(places) > 1 for at in places]
    closeness = next((each.closeness for each in wordings if each.closeness), None)
    texts = [candidates[at].excerpt.text for at in doubtful]
    close = (
        dict(zip(doubtful, closeness.of_texts(texts), strict=True)) if closeness and texts else {}
    )

    def worth(at: int) -> float:
        """A line of a few words is vaguely like any question, and answers none."""
        size = len(candidates[at].excerpt.text.encode())
        return close.get(at, 0) + _LENGTH_BONUS * math.log(size)

    return [max(places, key=worth) for places in choices.values() if places]


def _varied(ranked: list[_Candidate]) -> list[_Candidate]:
    """No source repeats itself, or crowds out another that may disagree with it."""
    seen: set[tuple[str, str]] = set()
    counts: Counter[str] = Counter()
    first: list[_Candidate] = []
    rest: list[_Candidate] = []
    for each in ranked:
        if (said := (each.source.id, each.excerpt.text.lstrip("# "))) not in seen:
            seen.add(said)
            counts[each.source.id] += 1
            (first if counts[each.source.id] <= _EXCERPTS_PER_SOURCE else rest).append(each)
    return first + rest


def _quotable(candidates: list[_Candidate]) -> Iterator[_Candidate]:
    """Only what `check` would accept. An excerpt cut off from its "not" gets it back."""
    seen = set()
    for each in candidates:
        part = each.part
        span = next((s for s in _widenings(part, each.excerpt) if can_be_quoted(part, *s)), None)
        if span and (part, span) not in seen:
            seen.add((part, span))
            widened = each.excerpt._replace(start=span[0], text=part.text[slice(*span)])
            yield each._replace(excerpt=widened)


def _widenings(part: Part, excerpt: Excerpt) -> Iterator[tuple[int, int]]:
    """Its own span, then those that take in the excerpts beside it in its paragraph."""
    start, end = excerpt.start, excerpt.end
    yield start, end
    others = list(excerpts([part]))
    before = [each for each in others if each.end <= start][-1:]
    after = [each for each in others if each.start >= end][:1]
    starts = [each.start for each in before if _WRAP.fullmatch(part.text, each.end, start)]
    ends = [each.end for each in after if _WRAP.fullmatch(part.text, end, each.start)]
    yield from islice(product([start, *starts], [end, *ends]), 1, None)


def _evidence(candidate: _Candidate, successors: dict[str, list[str]]) -> dict[str, Any]:
    source, title, _, part, excerpt = candidate
    return {
        "source_id": source.id,
        "path": part.path,
        "start_line": part.line_at(excerpt.start),
        "end_line": part.line_at(excerpt.end),
        "text": excerpt.text,
        "citation": citation(source.id, excerpt.text),
        "title": title,
        "superseded_by": successors.get(source.id, []),
    }
