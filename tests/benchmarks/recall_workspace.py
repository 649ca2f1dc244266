"""The made-up workspace of the question benchmark: the example, more sessions, and distractors."""

import json
import random
import re
import shutil
from pathlib import Path

HERE = Path(__file__).parent
EXAMPLE = HERE.parent.parent / "site_src" / "example"
HAN = re.compile("[\u4e00-\u9fff]+")


def rows(name: str) -> list[list[str]]:
    lines = (HERE / name).read_text("utf-8").splitlines()
    return [line.split(" | ") for line in lines if line and not line.startswith("#")]


def generate(folder: Path, distractors: int, seed: int = 1) -> Path:
    """Write `folder/.worklore` and return it.

    A distractor is scraps of the real text, shuffled. It answers nothing, but has the same words
    and short phrases, so that no question can be answered by one rare word alone.
    """
    root = folder / ".worklore"
    shutil.copytree(EXAMPLE, root, ignore=shutil.ignore_patterns(".cache"))
    sessions = rows("recall_sessions.txt")
    texts = [text for _, *said in sessions for text in said]
    for file in sorted(root.glob("workspace/*/sessions/*.md")):
        texts += re.findall(r'"summary": "(.*)"', file.read_text("utf-8"))
    chinese = "".join(run for text in texts for run in HAN.findall(text))
    english = [word for text in texts for word in re.findall("[A-Za-z]+", text)]
    rng = random.Random(seed)

    def scraps(count: int, in_chinese: bool) -> str:
        stock, width = (chinese, 3) if in_chinese else (english, 2)
        starts = (rng.randrange(len(stock)) for _ in range(count))
        pieces = (stock[start : start + width] for start in starts)
        return "".join(pieces) if in_chinese else " ".join(map(" ".join, pieces))

    for number in range(distractors):
        sizes = (rng.randint(2, 3), rng.randint(8, 14), rng.choice([4, 8, 8, 16, 60]))
        sessions.append([f"d{number}", *(scraps(size, number % 5 < 2) for size in sizes)])
    for name, title, summary, notes in sessions:
        record = {"schema_version": 1, "id": name, "developer": "sam", "title": title}
        record |= {"created_at": "2026-04-01T09:00:00Z", "summary": summary, "body": notes}
        file = root / "workspace" / "sam" / "sessions" / f"{name}.json"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(record, ensure_ascii=False, indent=2), "utf-8")
    return root
