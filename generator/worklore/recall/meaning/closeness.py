"""How close in meaning each passage is to a question."""

import math
import sqlite3
from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from worklore.recall.index.passage_rows import EMBEDDABLE, PER_ITEM
from worklore.recall.meaning.encoder import Encoder
from worklore.recall.meaning.setup import Model
from worklore.recall.meaning.vectors import cosines
from worklore.recall.meaning.weights import Floats

# The more passages an item has, the likelier that one is close by chance.
_PLACE_PENALTY = 0.06


class Closeness:
    """One question against the passages that have a vector.

    Models' cosines are not comparable, so closeness is 0 at the model's mean cosine between
    unrelated texts, and counts in their standard deviations. An answer is usually at 1.5 or more.
    """

    def __init__(
        self,
        encoder: Encoder,
        question: Floats,
        keys: NDArray[np.int64],
        values: Floats,
        total: int,
    ) -> None:
        self._encoder, self._question = encoder, question
        self._keys, self._values = keys, self._scaled(values)
        self.embedded_share = len(keys) / total
        # How close the closest passage comes by mere chance grows about as this does.
        self.crowding = math.log(len(keys))

    def of_items(self) -> dict[int, float]:
        """Each item's closest passage."""
        items, places = np.divmod(self._keys, PER_ITEM)
        values = self._values - _PLACE_PENALTY * np.log1p(places)
        starts = np.flatnonzero(np.diff(items, prepend=-1))
        best = np.maximum.reduceat(values, starts)
        return dict(zip(items[starts].tolist(), best.tolist(), strict=True))

    def of_passages(self, items: Collection[int]) -> dict[int, float]:
        wanted = np.isin(self._keys // PER_ITEM, [*items])
        return dict(zip(self._keys[wanted].tolist(), self._values[wanted].tolist(), strict=True))

    def of_texts(self, texts: Sequence[str]) -> list[float]:
        """Runs the model on each, so give only a few."""
        return [*map(float, self._scaled(self._encoder.passages(texts) @ self._question))]

    def _scaled(self, cosine: Floats) -> Floats:
        mean, deviation = self._encoder.model.unrelated
        return np.asarray((cosine - mean) / deviation, np.float32)


def measure_closeness(db: sqlite3.Connection, model: Model, texts: list[str]) -> list[Closeness]:
    """One for each of `texts`, or none if no passage has a vector."""
    encoder = Encoder(model)
    questions = encoder.questions(texts)
    stored, values = cosines(model, questions)
    if not len(stored):
        return []
    # As two strings, since making a row of each passage would take longer than all the rest.
    columns = db.execute(f"SELECT group_concat(key), group_concat(digest) FROM {EMBEDDABLE}")
    keys, digests = (np.fromstring(each or "", np.int64, sep=",") for each in columns.fetchone())
    by_digest = np.argsort(stored)
    rows = by_digest[np.searchsorted(stored[by_digest], digests).clip(max=len(stored) - 1)]
    found = np.flatnonzero(stored[rows] == digests)
    found = found[np.argsort(keys[found])]
    return [
        Closeness(encoder, question, keys[found], values[rows[found], column], len(keys))
        for column, question in enumerate(questions if len(found) else ())
    ]
