"""A question in each of its wordings, with what each matches by words and by meaning."""

import sqlite3
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple, get_args

from worklore.diagnostics import WorkloreError
from worklore.model.limits import MAX_WORDINGS
from worklore.recall.index.cache import Warn, read_state
from worklore.recall.meaning.setup import (
    DEFAULT_MODEL,
    how_to_get_extra,
    missing_extra,
    ready_model,
)
from worklore.recall.search.query import Query, parse_query
from worklore.recall.search.scoring import Scorer
from worklore.repo.root import Root

if TYPE_CHECKING:
    from worklore.recall.meaning.closeness import Closeness

Mode = Literal["auto", "words", "meaning"]
MODES = get_args(Mode)

# Below this share of passages with a vector, it is time to run `index` again.
_UP_TO_DATE = 0.8


class Wording(NamedTuple):
    """One way of putting the question. `closeness` is None where only its words count."""

    scorer: Scorer
    closeness: "Closeness | None" = None


class Asked(NamedTuple):
    """What a caller asked: the query, then its other wordings."""

    queries: list[Query]
    mode: Mode

    def wordings(
        self, db: sqlite3.Connection, root: Root, *, fragments: bool, hint: Warn
    ) -> list[Wording]:
        """`hint` is told, at most once, why vectors that could have helped are missing."""
        scorers = [Scorer(db, query, fragments=fragments) for query in self.queries]
        prose = [query for query in self.queries if not query.is_exact]
        found: dict[str, Closeness] = {}
        if prose and self.mode != "words":
            found, advice = _by_meaning(db, root, [query.typed for query in prose])
            if advice and hint and (self.mode == "meaning" or self.queries[0].is_question):
                hint(f"hint: {advice}")
        return [Wording(scorer, found.get(scorer.query.typed)) for scorer in scorers]


def parse_asked(query: str, also: Sequence[str], mode: Mode) -> Asked:
    if mode not in MODES:
        raise WorkloreError(f"`{mode}` is not a mode. Use one of {', '.join(MODES)}.")
    others = [each for each in ([also] if isinstance(also, str) else also) if each.strip()]
    if len(others) > MAX_WORDINGS:
        raise WorkloreError(f"A query can have at most {MAX_WORDINGS} other wordings.")
    queries: dict[str, Query] = {}
    for parsed in map(parse_query, [query, *others]):
        queries.setdefault(parsed.text, parsed)
    return Asked([*queries.values()], mode)


def _by_meaning(
    db: sqlite3.Connection, root: Root, texts: list[str]
) -> tuple[dict[str, "Closeness"], str | None]:
    words_only = "This search matched words only. To match meaning too,"
    if remedy := missing_extra():
        return {}, f"{words_only} run `worklore index`, which needs an extra. {remedy}"
    model = ready_model(root, read_state(db)["model"] or DEFAULT_MODEL)
    if model and model.vectors.is_file():
        try:
            from worklore.recall.meaning.closeness import measure_closeness
        except ImportError as error:
            return {}, f"This search matched words only: {error}. {how_to_get_extra()}"
        if found := measure_closeness(db, model, texts):
            share = found[0].embedded_share
            behind = f"Only {share:.0%} of the text can be found by meaning. Run `worklore index`."
            return dict(zip(texts, found, strict=True)), behind if share < _UP_TO_DATE else None
    return {}, f"{words_only} run `worklore index`."
