"""Generate a seeded, made-up workspace: `python tests/benchmarks/workspace.py DIR --sessions N`."""

import argparse
import json
import random
import sys
from datetime import datetime, timedelta
from pathlib import Path

if __package__:
    from .git_history import History
    from .prose import Prose
else:
    from git_history import History
    from prose import Prose

DEVELOPERS = ["ada", "bruno", "chidi", "dana", "emil", "farah", "陈静", "王磊"]
SKELETON = ["overview", "source-intake", "glossary", "rules-and-conflicts", "open-questions"]
DETAIL_KINDS = ["term", "rule", "entity", "term", "conflict", "rule", "open_question"]
START = datetime.fromisoformat("2024-01-08T09:00:00+08:00")
SPAN = timedelta(days=730)
SESSIONS_PER_TASK = 5
CHINESE_SHARE = 0.2
COMMITS_PER_SESSION = 5
REBASED_SHARE = 0.25


def generate(
    folder: Path, sessions: int, *, wiki_pages: int = 200, seed: int = 1, history: bool = False
) -> Path:
    """Write `folder/.worklore`, which must not exist yet, and return it.

    With `history`, `folder` becomes a repository with code and five commits for each session:
    those that its record lists, the one that adds the record, and others that no record lists.
    """
    root = folder / ".worklore"
    root.mkdir(parents=True)
    writer = Writer(root, sessions, seed, History(folder, seed) if history else None)
    for first in range(0, sessions, SESSIONS_PER_TASK):
        writer.task_with_sessions(range(first, min(first + SESSIONS_PER_TASK, sessions)))
    if writer.history:
        writer.history.close()
    writer.wiki(wiki_pages)
    return root


def to_json(value: dict) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2)


class Writer:
    def __init__(self, root: Path, sessions: int, seed: int, history: History | None) -> None:
        self.root = root
        self.history = history
        self.uncommitted: dict[str, str] = {}
        self.sessions = sessions
        self.rng = random.Random(seed)
        self.prose = Prose(self.rng)
        self.paths = [
            f"src/{self.prose.names.draw(1)[0]}/{self.prose.identifier()}.py" for _ in range(1_500)
        ]
        self.quotable: list[tuple[str, str]] = []

    def write(self, path: str, text: str) -> None:
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(f"{text}\n".encode())
        if self.history:
            self.uncommitted[f"{self.root.name}/{path}"] = f"{text}\n"

    def write_page(self, path: str, front_matter: dict, blocks: list[str]) -> None:
        self.write(path, "\n\n".join([f"---\n{to_json(front_matter)}\n---", *blocks]))

    def time_of(self, number: int) -> datetime:
        return (START + SPAN * (number / self.sessions)).replace(microsecond=0)

    def task_with_sessions(self, numbers: range) -> None:
        chinese = self.rng.random() < CHINESE_SHARE
        started, ended = self.time_of(numbers[0]), self.time_of(numbers[-1])
        name = f"{self.prose.identifier('-')}-{numbers[0] // SESSIONS_PER_TASK + 1}"
        folder = f"{started:%m-%d}-{name}"
        # However long the history, only the last few tasks are still open.
        active = self.sessions - numbers[0] <= min(100, self.sessions // 2)
        task = {
            "id": name,
            "name": name,
            "title": self.prose.phrase(5, chinese),
            "description": self.prose.paragraph(1, chinese),
            "status": "in_progress" if active else "completed",
            "priority": self.rng.choice(["P1", "P2", "P3"]),
            "assignee": self.rng.choice(DEVELOPERS),
            "createdAt": f"{started:%Y-%m-%d}",
            "completedAt": None if active else f"{ended:%Y-%m-%d}",
            "branch": f"{self.rng.choice(['feat', 'fix'])}/{name}",
            "base_branch": "main",
        }
        place = f"tasks/{folder}" if active else f"tasks/archive/{ended:%Y-%m}/{folder}"
        self.write(f"{place}/task.json", to_json(task))
        self.write(f"{place}/prd.md", self.requirements(task["title"], active, chinese))
        for number in numbers:
            self.session(number, folder, task, chinese)

    def requirements(self, title: str, active: bool, chinese: bool) -> str:
        checklist = "\n".join(
            f"- [{self.rng.choice(' x') if active else 'x'}] {self.prose.phrase(7, chinese)}"
            for _ in range(self.rng.randint(3, 6))
        )
        goal = self.prose.paragraph(5, chinese)
        return f"# {title}\n\n## Goal\n\n{goal}\n\n## Acceptance\n\n{checklist}"

    def session(self, number: int, task_folder: str, task: dict, chinese: bool) -> None:
        rng, prose, time = self.rng, self.prose, self.time_of(number)
        # Multiplying by an odd number permutes 32-bit values, so ids look random and never clash.
        session_id = f"s-{time:%Y%m%d}-{(number + 1) * 0x9E3779B1 % 2**32:08x}"
        quote = prose.phrase(8, chinese)
        record = {
            "schema_version": 1,
            "id": session_id,
            "developer": task["assignee"],
            "title": prose.phrase(rng.randint(4, 7), chinese),
            "created_at": time.isoformat(),
            "status": "completed",
            "summary": quote + ("。" if chinese else ". ") + prose.paragraph(1, chinese),
            "changes": [prose.phrase(7, chinese) for _ in range(rng.randint(1, 3))],
            "tests": [f"pytest -k {prose.identifier()}: {rng.randint(1, 90)} passed"],
            "next_steps": [prose.phrase(6, chinese) for _ in range(rng.randint(0, 2))],
            "branch": task["branch"] if rng.random() < 0.8 else "main",
            "commits": [
                {"hash": f"{rng.getrandbits(40):010x}", "subject": prose.phrase(5, False)}
                for _ in range(rng.choice([0, 1, 1, 2, 3]))
            ],
            "paths": rng.sample(self.paths, rng.randint(1, 3)),
            "task": task_folder,
            "issues": [f"#{number // SESSIONS_PER_TASK + 1}"],
        }
        path = f"workspace/{task['assignee']}/sessions/{session_id}.md"
        if self.history:
            self.commit_code(record, time)
        self.write_page(path, record, self.notes(chinese))
        self.quotable.append((session_id, quote))
        if self.history:
            self.history.commit(self.uncommitted, f"Record {session_id}", task["assignee"], time)
            self.uncommitted.clear()

    def commit_code(self, record: dict, time: datetime) -> None:
        rng, prose, history = self.rng, self.prose, self.history
        for _ in range(COMMITS_PER_SESSION - 1 - len(record["commits"])):
            message = f"{prose.phrase(5, False)}\n\n{prose.paragraph(1, False)}"
            history.change(rng.sample(self.paths, 2), message, rng.choice(DEVELOPERS), time)
        for commit in record["commits"]:
            history.change(record["paths"], commit["subject"], record["developer"], time)
            # A rebased commit keeps its subject, while the record has a hash that is gone.
            if rng.random() >= REBASED_SHARE:
                commit["hash"] = history.latest_hash()[:12]

    def notes(self, chinese: bool) -> list[str]:
        blocks = [f"## {self.prose.phrase(3, chinese)}"]
        blocks += [self.prose.paragraph(3, chinese) for _ in range(self.rng.randint(1, 3))]
        if self.rng.random() < 0.3:
            blocks.append(self.prose.table(chinese))
        if self.rng.random() < 0.15:
            blocks.append(self.prose.code())
        return blocks

    def wiki(self, count: int) -> None:
        pages = {slug: slug for slug in SKELETON}
        for number in range(count - len(SKELETON)):
            kind = DETAIL_KINDS[number % len(DETAIL_KINDS)]
            pages[f"{kind.replace('_', '-')}-{self.prose.identifier('-')}-{number}"] = kind
        slugs = list(pages)
        for slug, following in zip(slugs, slugs[1:] + slugs[:1], strict=True):
            self.wiki_page(slug, pages[slug], following)

    def wiki_page(self, slug: str, kind: str, linked: str) -> None:
        chinese = self.rng.random() < CHINESE_SHARE
        cited = self.rng.choices(self.quotable, k=self.rng.randint(4, 10))
        claims = [
            f'{self.prose.phrase(16, chinese)} [src: {source} "{quote}"].'
            for source, quote in cited
        ]
        front_matter = {
            "title": self.prose.phrase(3, chinese),
            "kind": kind,
            "source_ids": sorted({source for source, _ in cited}),
            "last_maintained_at": (START + SPAN).isoformat(),
            "last_maintained_by": "manual",
        }
        blocks = [
            f"{self.prose.phrase(4, chinese)} [[{linked}]]. {claims[0]}",
            f"## {self.prose.phrase(2, chinese)}",
            "\n".join(f"- {claim}" for claim in claims[1:]),
        ]
        self.write_page(f"wiki/pages/{slug}.md", front_matter, blocks)


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--sessions", type=positive, default=10_000)
    parser.add_argument("--wiki-pages", type=positive, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--history", action="store_true", help="make DIR a repository with commits")
    args = parser.parse_args()
    options = {"wiki_pages": args.wiki_pages, "seed": args.seed, "history": args.history}
    try:
        print(generate(args.folder, args.sessions, **options))
    except FileExistsError as error:
        sys.exit(f"{error.filename} already exists. Delete it, or name another folder.")


if __name__ == "__main__":
    main()
