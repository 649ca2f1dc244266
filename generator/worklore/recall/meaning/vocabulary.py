"""Turns text into a model's token ids, without loading its whole vocabulary for one question.

A multilingual tokenizer takes one or two seconds and 300 MB to load. But a text can only be cut
into pieces that occur in it, so a tokenizer that knows just those cuts it in the same way.
"""

import json
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from tokenizers import Tokenizer

_SCHEMA = """
    CREATE TABLE settings (json TEXT);
    CREATE TABLE pieces (text TEXT PRIMARY KEY, id INTEGER, score REAL, merges TEXT) WITHOUT ROWID;
    CREATE TABLE alphabet (text TEXT, id INTEGER, score REAL, merges TEXT);
"""
# Longer pieces are rules of dashes or runs of spaces, which mean no less when cut in two.
_LONGEST_PIECE = 32


class _Piece(NamedTuple):
    """One token. `merges` is JSON: the rank of each pair that makes it, and where the two meet."""

    text: str
    id: int
    score: float
    merges: str


class Vocabulary:
    """A tokenizer made from some of a model's pieces, or from all of them."""

    def __init__(self, settings: dict[str, Any], pieces: Iterable[Iterable[Any]]) -> None:
        self._pieces = [*{piece.id: piece for piece in map(_Piece._make, pieces)}.values()]
        self._markers: list[int] = settings["markers"]
        places = {piece.text: place for place, piece in enumerate(self._pieces)}
        model = settings["tokenizer"]["model"] | {"vocab": places}
        if model["type"] == "Unigram":
            model["vocab"] = [(piece.text, piece.score) for piece in self._pieces]
            model["unk_id"] = places[settings["unknown"]]
        elif model["type"] == "BPE":
            merges = sorted(
                (rank, piece.text[:cut], piece.text[cut:])
                for piece in self._pieces
                for rank, cut in json.loads(piece.merges)
            )
            model["merges"] = [pair for _, *pair in merges]
        described = json.dumps(settings["tokenizer"] | {"model": model})
        self._tokenizer = Tokenizer.from_str(described).compile()

    def ids(self, text: str, longest: int) -> list[int]:
        """At most `longest`, with the model's markers of a text's start and end."""
        start, end = self._markers
        return [start, *(piece.id for piece in self._cut(text)[: longest - 2]), end]

    def spelling(self, text: str) -> str:
        """`text` as the pieces spell it: normalized, and perhaps with a character for each byte."""
        return "".join(piece.text for piece in self._cut(text))

    def _cut(self, text: str) -> list[_Piece]:
        return [self._pieces[place] for place in self._tokenizer.encode(text).ids]


def load_vocabulary(file: Path, texts: Iterable[str] | None = None) -> Vocabulary:
    """A vocabulary that is good for `texts`, or for any text."""
    with closing(sqlite3.connect(f"{file.as_uri()}?immutable=1", uri=True)) as db:
        settings = json.loads(db.execute("SELECT json FROM settings").fetchone()[0])
        # WordPiece marks the pieces inside a word, and is small enough to load whole.
        if texts is None or settings["tokenizer"]["model"]["type"] == "WordPiece":
            return Vocabulary(settings, db.execute("SELECT * FROM pieces"))
        alphabet = db.execute("SELECT * FROM alphabet").fetchall()
        wanted = {
            spelt[start : start + length]
            for spelt in map(Vocabulary(settings, alphabet).spelling, texts)
            for start in range(len(spelt))
            for length in range(1, _LONGEST_PIECE + 1)
        }
        query = "SELECT * FROM pieces WHERE text IN (SELECT value FROM json_each(?))"
        found = db.execute(query, (json.dumps([*wanted]),)).fetchall()
        return Vocabulary(settings, alphabet + found)


def store_vocabulary(tokenizer_json: Path, file: Path) -> None:
    """Writes a `tokenizer.json` to the SQLite `file`, where single pieces can be looked up."""
    whole = Tokenizer.from_file(str(tokenizer_json))
    start, end = whole.compile().encode("", padding=None).ids
    tokenizer = json.loads(whole.to_str())
    # In a record, `<s>` is text. The real markers are added by their ids.
    tokenizer |= {"added_tokens": [], "post_processor": None, "padding": None, "truncation": None}
    model = tokenizer["model"]
    pieces = _pieces(model.pop("vocab"), model.pop("merges", []))
    unknown = pieces[model["unk_id"]].text if "unk_id" in model else model.get("unk_token")
    settings = {"tokenizer": tokenizer, "markers": [start, end], "unknown": unknown}
    with closing(sqlite3.connect(file)) as db, db:
        db.executescript(_SCHEMA)
        db.execute("INSERT INTO settings VALUES (?)", (json.dumps(settings),))
        kept = sorted(piece for piece in pieces if len(piece.text) <= _LONGEST_PIECE)
        db.executemany("INSERT OR IGNORE INTO pieces VALUES (?, ?, ?, ?)", kept)
        letters = [piece for piece in kept if len(piece.text) == 1 or piece.text == unknown]
        db.executemany("INSERT INTO alphabet VALUES (?, ?, ?, ?)", letters)


def _pieces(vocabulary: dict[str, int] | list[Any], merges: list[list[str]]) -> list[_Piece]:
    if isinstance(vocabulary, list):
        return [_Piece(text, at, score, "[]") for at, (text, score) in enumerate(vocabulary)]
    made_by: dict[str, list[list[int]]] = {}
    for rank, (left, right) in enumerate(merges):
        made_by.setdefault(left + right, []).append([rank, len(left)])
    return [_Piece(text, at, 0, str(made_by.get(text, []))) for text, at in vocabulary.items()]
