"""Recall@5 for questions, beside plain BM25: `python tests/benchmarks/recall_questions.py`."""

import argparse
import re
import sqlite3
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).parent.parent))

import worklore
from benchmarks.recall_workspace import HAN, generate, rows
from worklore.workspace.reader import read_workspace

Engine = Callable[[str], list[str]]


class Question(NamedTuple):
    text: str
    answers: set[str]
    held_out: bool


def questions() -> list[Question]:
    return [
        Question(text, set(answers.split()) - {"-"}, number % 2 == 1)
        for number, (text, answers) in enumerate(rows("recall_questions.txt"))
    ]


def plain_bm25(root: worklore.Root, *, split_chinese: bool) -> Engine:
    """FTS5's porter tokenizer and default BM25 over the same text, with the words OR-ed."""

    def prepared(text: str) -> str:
        return HAN.sub(lambda run: f" {' '.join(run[0])} ", text) if split_chinese else text

    workspace, db = read_workspace(root), sqlite3.connect(":memory:")
    db.execute("CREATE VIRTUAL TABLE pages USING fts5 (id UNINDEXED, text, tokenize = porter)")
    for item in (*workspace.sources.values(), *workspace.notes, *workspace.pages.values()):
        text = "\n".join([item.title, *(p.text for p in item.parts if p.role != "title")])
        db.execute("INSERT INTO pages VALUES (?, ?)", (item.id, prepared(text)))

    def top(question: str) -> list[str]:
        words = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", prepared(question)))
        query = "SELECT id FROM pages WHERE pages MATCH ? ORDER BY rank LIMIT 5"
        return [row[0] for row in db.execute(query, (words,))]

    return top


def engines(root: worklore.Root) -> dict[str, Engine]:
    return {
        "worklore search": lambda text: [hit["id"] for hit in worklore.search(root, text, limit=5)],
        "porter BM25": plain_bm25(root, split_chinese=False),
        "porter BM25, Chinese by character": plain_bm25(root, split_chinese=True),
        "worklore evidence": lambda text: [
            passage["source_id"] for passage in worklore.find_evidence(root, text, limit=5)
        ],
    }


def answered(engine: Engine, asked: list[Question]) -> set[str]:
    """The questions that have a right source in the top five."""
    return {each.text for each in asked if each.answers.intersection(engine(each.text))}


def report(root: worklore.Root) -> str:
    asked = [question for question in questions() if question.answers]
    groups = {
        "All": asked,
        "English": [each for each in asked if not HAN.search(each.text)],
        "Chinese": [each for each in asked if HAN.search(each.text)],
        "Held out": [each for each in asked if each.held_out],
    }
    names = " | ".join(f"{name} ({len(group)})" for name, group in groups.items())
    lines = [f"| Recall@5 | {names} |", "|---" * (len(groups) + 1) + "|"]
    for name, engine in engines(root).items():
        right = answered(engine, asked)
        shares = (
            sum(each.text in right for each in group) / len(group) for group in groups.values()
        )
        lines.append(f"| {name} | {' | '.join(f'{share:.2f}' for share in shares)} |")
    unanswerable = [question for question in questions() if not question.answers]
    silent = sum(not worklore.find_evidence(root, each.text) for each in unanswerable)
    lines += ["", f"Evidence is empty for {silent} of {len(unanswerable)} unanswerable questions."]
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--distractors", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        print(report(worklore.find_root(generate(Path(folder), args.distractors, args.seed))))


if __name__ == "__main__":
    main()
