"""The vectors of one model, each under a hash of its passage's text.

Nothing here depends on a worktree, a branch or Worklore's version, so a text is embedded once.
"""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import Any

import numpy as np
from numpy.typing import NDArray

from worklore.recall.meaning.setup import Model
from worklore.recall.meaning.weights import Floats

Digests = NDArray[np.int64]

# A row holds many vectors, since a question reads them all and each row has its cost.
_TABLE = "CREATE TABLE IF NOT EXISTS batches (digests BLOB, scales BLOB, vectors BLOB)"
_ROWS_AT_ONCE = 64


def add_vectors(model: Model, digests: Sequence[int], rows: Sequence[Floats]) -> None:
    """One transaction, with a byte for each dimension."""
    vectors = np.stack(rows)
    scales = np.abs(vectors).max(axis=1) / 127
    rounded = np.round(vectors / scales[:, None]).astype("i1")
    columns = (
        np.array(digests, "<i8"),
        (1 / np.linalg.norm(rounded, axis=1)).astype("<f4"),
        rounded,
    )
    with closing(sqlite3.connect(model.vectors, timeout=60)) as db, db:
        db.execute("PRAGMA page_size = 32768")
        db.execute(_TABLE)
        db.execute("INSERT INTO batches VALUES (?, ?, ?)", [each.tobytes() for each in columns])


def stored_digests(model: Model) -> set[int]:
    # The vectors are read too, so that damage among them is found and repaired now.
    blobs = [digests for digests, _ in _columns(model, "digests, vectors")]
    return set(np.frombuffer(b"".join(blobs), "<i8").tolist() if model.vectors.is_file() else ())


def cosines(model: Model, questions: Floats) -> tuple[Digests, Floats]:
    """Each stored digest, and its row of cosines with `questions`."""
    digests, found = [np.zeros(0, np.int64)], [np.zeros((0, len(questions)), np.float32)]
    for keys, scales, vectors in _columns(model, "digests, scales, vectors"):
        digests.append(np.frombuffer(keys, "<i8"))
        matrix = np.frombuffer(vectors, "i1").reshape(len(digests[-1]), -1).astype(np.float32)
        # einsum does not start BLAS's threads, which cost more than they save here.
        products = np.einsum("pd,qd->pq", matrix, questions)
        found.append(products * np.frombuffer(scales, "<f4")[:, None])
    return np.concatenate(digests), np.concatenate(found)


def _columns(model: Model, names: str) -> Iterator[list[Any]]:
    """The named columns, each joined over several rows. A damaged file is given up."""
    if not model.vectors.is_file():
        return
    try:
        with closing(sqlite3.connect(model.vectors)) as db:
            cursor = db.execute(f"SELECT {names} FROM batches")
            while rows := cursor.fetchmany(_ROWS_AT_ONCE):
                yield [b"".join(column) for column in zip(*rows, strict=True)]
    except sqlite3.OperationalError:
        return  # It has no table yet, or cannot be opened now.
    except sqlite3.DatabaseError:
        model.vectors.unlink(missing_ok=True)
