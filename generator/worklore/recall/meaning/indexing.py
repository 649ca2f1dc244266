"""Gives a vector to each passage that has none."""

import os
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from filelock import FileLock, Timeout

from worklore.diagnostics import WorkloreError
from worklore.recall.index.cache import Warn, ask, read_state
from worklore.recall.index.passage_rows import EMBEDDABLE, PER_ITEM, read_passages
from worklore.recall.index.passages import prose
from worklore.recall.meaning.setup import (
    DEFAULT_MODEL,
    Model,
    how_to_get_extra,
    model_folder,
    ready_model,
)
from worklore.repo.root import Root

# Told how many passages are done, and how many there are to do.
Report = Callable[[int, int], None]

# What a kill can lose: a second or so of work.
_BATCH = 64


def embed_workspace(
    root: Root, *, report: Report | None = None, warn: Warn = None
) -> dict[str, Any]:
    """Gets the model if need be, and embeds what is new. Gives `{passages, embedded, model}`."""
    try:
        from worklore.recall.meaning.conversion import convert_model
        from worklore.recall.meaning.vectors import stored_digests
    except ImportError as error:
        raise WorkloreError(
            f"Search by meaning cannot run: {error}. {how_to_get_extra()}"
        ) from None

    name = ask(root, read_state)["model"] or DEFAULT_MODEL
    home = model_folder(root, name).parent
    home.mkdir(parents=True, exist_ok=True)
    lock = FileLock(home / "index.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        if warn:
            warn("Waiting for another `worklore index` in this repository.")
        lock.acquire()
    try:
        if not (model := ready_model(root, name)):
            if warn:
                warn(f"Getting the model {name} ready.")
            model = convert_model(root, name)
        total, waiting = ask(root, partial(backlog, done=stored_digests(model)), warn)
        if waiting:
            embed(model, waiting, report)
    except sqlite3.OperationalError as error:
        raise WorkloreError(f"Cannot write in {home}: {error}. What was done is kept.") from None
    finally:
        lock.release()
    return {"passages": total, "embedded": len(waiting), "model": name}


def backlog(db: sqlite3.Connection, done: set[int]) -> tuple[int, list[tuple[int, str]]]:
    """How many texts there are, and the digest and text of each that has no vector.

    Every item's opening comes before any item's second passage, and newer items first, so that an
    unfinished run is already of use. Commits come last: they say least.
    """
    rows = db.execute(
        f"SELECT passage.key, digest FROM (SELECT key, digest FROM {EMBEDDABLE}) AS passage"
        f" JOIN items ON items.key = passage.key / {PER_ITEM}"
        f" ORDER BY kind = 'commit', passage.key % {PER_ITEM}, coalesce(date, 'now') DESC, id"
    )
    keys: dict[int, int] = {}
    for key, digest in rows:
        keys.setdefault(digest, key)
    waiting = {digest: key for digest, key in keys.items() if digest not in done}
    stored = read_passages(db, waiting.values())
    texts = {each.key: prose(each.title, each.parts, each.excerpts) for each in stored}
    return len(keys), [(digest, texts[key]) for digest, key in waiting.items()]


def embed(model: Model, waiting: list[tuple[int, str]], report: Report | None) -> None:
    from worklore.recall.meaning.encoder import Encoder
    from worklore.recall.meaning.vectors import add_vectors
    from worklore.recall.meaning.vocabulary import load_vocabulary

    encoder = Encoder(model)
    few = [model.passage_prompt + text for _, text in waiting] if len(waiting) <= _BATCH else None
    encode = partial(encoder.passage, vocabulary=load_vocabulary(model.vocabulary, few))
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as threads:
        for start in range(0, len(waiting), _BATCH):
            if report:
                report(start, len(waiting))
            digests, texts = zip(*waiting[start : start + _BATCH], strict=True)
            add_vectors(model, digests, [*threads.map(encode, texts)])
    if report:
        report(len(waiting), len(waiting))
