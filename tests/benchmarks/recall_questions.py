"""How many questions have their answer in the top five.

    python tests/benchmarks/recall_questions.py QUESTIONS.tsv WORKSPACES [--index]

The file has a header, and the columns `repo`, `question` and `answers`. `repo` names a folder in
WORKSPACES. `answers` lists each id that answers, with spaces between, or none.
"""

import argparse
import csv
import re
import sqlite3
import sys
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import worklore
from worklore.model.folding import CJK_RUN
from worklore.recall.meaning.indexing import embed_workspace
from worklore.repo.root import ROOT_NAMES
from worklore.workspace.reader import read_workspace


class Question(NamedTuple):
    root: worklore.Root
    text: str
    answers: set[str]


Engine = Callable[[Question], list[str]]


def read_questions(file: Path, workspaces: Path) -> list[Question]:
    @cache
    def root_of(name: str) -> worklore.Root:
        for pattern in (name, f"{name}/*"):
            for root_name in ROOT_NAMES:
                for folder in workspaces.glob(f"{pattern}/{root_name}"):
                    return worklore.find_root(folder)
        sys.exit(f"There is no workspace in {workspaces / name}.")

    with file.open(encoding="utf-8-sig", newline="") as lines:
        rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE, restval="")
        return [Question(root_of(r["repo"]), r["question"], {*r["answers"].split()}) for r in rows]


def plain_bm25(question: Question) -> list[str]:
    """FTS5's porter tokenizer and default BM25, with Chinese by character and the words OR-ed."""
    words = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", _spaced(question.text)))
    query = "SELECT id FROM pages WHERE pages MATCH ? ORDER BY rank LIMIT 5"
    return [row[0] for row in _plain_index(question.root).execute(query, (words,))]


@cache
def _plain_index(root: worklore.Root) -> sqlite3.Connection:
    db = sqlite3.connect(":memory:")
    db.execute("CREATE VIRTUAL TABLE pages USING fts5 (id UNINDEXED, text, tokenize = porter)")
    for item in read_workspace(root).items:
        text = "\n".join([item.title, *(part.text for part in item.parts if part.role != "title")])
        db.execute("INSERT INTO pages VALUES (?, ?)", (item.id, _spaced(text)))
    return db


def _spaced(text: str) -> str:
    return CJK_RUN.sub(lambda run: f" {' '.join(run[0])} ", text)


def search(mode: str) -> Engine:
    return lambda q: [hit["id"] for hit in worklore.search(q.root, q.text, limit=5, mode=mode)]


def evidence(mode: str) -> Engine:
    return lambda q: [e["source_id"] for e in worklore.find_evidence(q.root, q.text, mode=mode)]


def answered(engine: Engine, questions: Iterable[Question]) -> int:
    return sum(not each.answers.isdisjoint(engine(each)) for each in questions)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path)
    parser.add_argument("workspaces", type=Path)
    parser.add_argument("--index", action="store_true", help="Embed, and measure with vectors too.")
    args = parser.parse_args()
    questions = read_questions(args.questions, args.workspaces.resolve())
    engines = {
        "Plain BM25": plain_bm25,
        "`search`, words only": search("words"),
        "`evidence`, words only": evidence("words"),
    }
    if args.index:
        for root in {each.root for each in questions}:
            embed_workspace(root)
        engines["`search`, with vectors"] = search("auto")
        engines["`evidence`, with vectors"] = evidence("auto")
    known = [each for each in questions if each.answers]
    unknown = [each for each in questions if not each.answers]
    print(f"| | Answered, of {len(known)} | Not silent, of {len(unknown)} with no answer |")
    print("|---|---|---|")
    for name, engine in engines.items():
        spoke = sum(bool(engine(each)) for each in unknown) if "evidence" in name else ""
        print(f"| {name} | {answered(engine, known)} | {spoke} |", flush=True)


if __name__ == "__main__":
    main()
