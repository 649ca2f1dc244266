"""Search beside a plain scan: `python tests/benchmarks/recall_substrings.py ROOT…`."""

import argparse
import random
import re
import sys
from collections.abc import Iterator
from typing import NamedTuple

import worklore
from worklore.workspace.reader import read_workspace

# What a query of each kind is cut from, and the shortest and longest cut.
KINDS = {
    "Chinese": (r"[\u4e00-\u9fff][\u4e00-\u9fff，。、：A-Za-z0-9 ]+", 1, 8),
    "English": (r"[A-Za-z][A-Za-z ,.'\"]{8,}", 3, 24),
    "identifiers": (r"[#\w]+(?:[_./:-]+\w+)+|[a-z]+[A-Z]\w+|#\d+", 3, 20),
    "hashes": (r"\b(?=[a-f]*\d)[0-9a-f]{7,40}\b", 4, 12),
}


class Outcome(NamedTuple):
    kind: str
    query: str
    expected: set[str]
    found: list[str]


def outcomes(root: worklore.Root, count: int, seed: int = 1) -> Iterator[Outcome]:
    workspace, rng = read_workspace(root), random.Random(seed)
    items = (*workspace.sources.values(), *workspace.notes, *workspace.pages.values())
    texts = {
        item.id: "\n".join([item.id, item.title, *(p.text for p in item.parts)]) for item in items
    }
    lowered = {name: text.lower() for name, text in texts.items()}
    everything = "\n".join(texts.values())
    stock = {kind: re.findall(KINDS[kind][0], everything, re.ASCII) for kind in KINDS}
    kinds = [kind for kind in KINDS if stock[kind]]
    for number in range(count):
        kind, query = kinds[number % len(kinds)], ""
        while not query:
            text, length = rng.choice(stock[kind]), rng.randint(*KINDS[kind][1:])
            start = 0 if kind == "hashes" else rng.randint(0, max(0, len(text) - length))
            query = text[start : start + length].strip()
        expected = {name for name, text in lowered.items() if query.lower() in text}
        found = [hit["id"] for hit in worklore.search(root, query, limit=0)]
        yield Outcome(kind, query, expected, found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("roots", nargs="+", metavar="ROOT")
    parser.add_argument("--queries", type=int, default=300)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    print(
        "| ROOT | Queries | Pages to find | Recall | Ranked above all others |\n" + "|---" * 5 + "|"
    )
    missed = []
    for name in args.roots:
        results = list(outcomes(worklore.find_root(name), args.queries, args.seed))
        wanted = sum(len(each.expected) for each in results)
        found = sum(len(each.expected.intersection(each.found)) for each in results)
        first = sum(len(e.expected.intersection(e.found[: len(e.expected)])) for e in results)
        print(
            f"| {name} | {len(results)} | {wanted} | {found / wanted:.4f} | {first / wanted:.4f} |"
        )
        missed += [each.query for each in results if each.expected.difference(each.found)]
    sys.exit(f"Missed: {missed}" if missed else 0)


if __name__ == "__main__":
    main()
