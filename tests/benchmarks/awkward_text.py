"""Times `worklore check` on text that makes careless parsers quadratic.

    python tests/benchmarks/awkward_text.py [--size CHARS] [NAME...]

Each case runs at two sizes, the second four times the first. Linear time gives a ratio near 4, and
quadratic time near 16. Times are CPU seconds, less those of checking an empty workspace.

`many-quotes` grows the quotes and their source together. Each quote is a search through the source,
so that case is quadratic, which shows past the default size.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import psutil

WORST_RATIO = 8
# Below this, a ratio says more about the machine than about the parser.
NOISE_SECONDS = 1.5
TIMEOUT_SECONDS = 60
PAGE = {"title": "T", "kind": "rule", "last_maintained_at": None, "last_maintained_by": "manual"}
RECORD = {"schema_version": 1, "id": "s-1", "developer": "a", "title": "T"}
RECORD |= {"created_at": "2026-03-02"}
BLOCK = "\n## Session {0}: Work {0}\n\n**Date**: 2026-03-02\n\n### Summary\n\n"

# Each of these is repeated to the full size, in every kind of file at once.
RUNS = {
    "open-citations": "[src:",
    "unclosed-quotes": '[src: a "' + "word “ " * 20,
    "citations": '[src: a "needle"] ',
    "open-wikilinks": "[[",
    "wikilinks": "[[rule-a#x]] ",
    "one-line": "word 中文 ",
    "spaces": " ",
    "tabs-and-quotes": "\t>",
    "newlines": "\n",
    "backticks": "`",
    "backtick-runs": "`a ``b ```c ",
    "brackets": "[",
    "nested-images": "![a",
    "open-links": "[a](",
    "footnotes": "[^a]",
    "emphasis": "*a _b ",
    "angles": "<a ",
    "comments": "<!--",
    "bullets": "- ",
    "pipes": "|-",
    "fences": "```a\n",
    "headings": "# a\n",
    "addresses": "www.中",
    "schemes": "a://b:",
    "mail": "a@b.c_",
    "key-prefixes": "sk-ghp_AKIAeyJ.eyJxoxb-1glpat-hf_Bearer ",
    "key-openings": "-----BEGIN PRIVATE KEY----- ",
    "home-paths": "/home/a ",
    "backslashes": "C:\\Users\\\\",
    "digits": "1",
}


def front(fields, body=""):
    return f"---\n{json.dumps(fields, ensure_ascii=False, indent=1)}\n---\n\n{body}\n"


def page(body, source_ids=("a",)):
    return {"wiki/pages/rule-a.md": front(PAGE | {"source_ids": list(source_ids)}, body)}


def everywhere(text):
    # The link makes the check parse files that it would otherwise only scan.
    text = f"a{text}b [c](d) 中" if text.isspace() else f"{text}b [c](d) 中"
    return page(text) | {
        "sources/a.md": f"needle\n\n{text}",
        "workspace/a/journal-1.md": f"## Session 1: {text}{BLOCK.format(2)}{text}",
        "workspace/a/sessions/s-1.md": front(RECORD | {"summary": text}),
    }


def numbered(template, size):
    return "".join(template.format(n) for n in range(size // len(template.format(99999))))


def names(size):
    return [f"id-{n}" for n in range(size // 20)]


CASES: dict[str, Callable[[int], dict[str, str]]] = {
    name: lambda size, unit=unit: everywhere(unit * (size // len(unit)))
    for name, unit in RUNS.items()
} | {
    "deep-list": lambda size: everywhere(
        "".join("  " * n + "- a\n" for n in range(int(size**0.5)))
    ),
    "many-anchors": lambda size: page(numbered("# h{0}\n\n[[#h{0}]]\n\n", size)),
    "many-claims": lambda size: page(numbered("- Claim {0}\n", size)),
    "many-quotes": lambda size: (
        page(numbered('A claim that is about as long as most are [src: a "fact {0}."]\n\n', size))
        | {"sources/a.md": numbered("The source says, at about the same length: fact {0}.\n", size)}
    ),
    "split-numbers": lambda size: page('A [src: a "11"]') | {"sources/a.md": "1" * size},
    "many-source-ids": lambda size: page("", names(size)),
    "many-supersedes": lambda size: {
        "workspace/a/sessions/s-1.md": front(RECORD | {"supersedes": names(size)})
    },
    "many-decisions": lambda size: {
        "workspace/a/sessions/s-1.md": front(
            RECORD | {"confirmed_items": [{"text": n, "source_ids": [n]} for n in names(size // 3)]}
        )
    },
    "many-wrong-fields": lambda size: {
        "workspace/a/sessions/s-1.md": front(RECORD | {"changes": [{}] * (size // 6)}),
        "worklore.toml": numbered("key{0} = 1\n", size),
    },
    "deep-front-matter": lambda size: {
        "wiki/pages/rule-a.md": f"---\n{'[' * size}\n---\n",
        "wiki/pages/rule-b.md": f"---\na: {'[' * (size // 6)}\n---\n",
        "wiki/pages/rule-c.md": f"---\n{numbered('key{0}: 1' + chr(10), size // 6)}---\n",
    },
    "quoted-sessions": lambda size: {
        "workspace/a/journal-1.md": numbered(BLOCK + "````\nx\n```\n```\n", size)
    },
    "journal-50mb": lambda size: {
        "workspace/a/journal-1.md": numbered(BLOCK + "Some words 中文.\n" * 80, size * 41)
    },
}


def cpu_seconds(files):
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder, ".worklore")
        root.mkdir()
        for name, text in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(text.encode())
        command = [sys.executable, "-m", "worklore", "check", "--root", root]
        before = psutil.Process().cpu_times()
        try:
            done = subprocess.run(command, capture_output=True, timeout=TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            return float("inf")
        if done.stderr or done.returncode not in (0, 1):
            sys.exit(f"The check crashed ({done.returncode}):\n{done.stderr.decode()[-2000:]}")
        return psutil.Process().cpu_times().children_user - before.children_user


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=1_000_000, metavar="CHARS")
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(CASES))
    given = parser.parse_args()
    if unknown := set(given.names) - set(CASES):
        parser.error(f"no such case: {', '.join(unknown)}")
    start_up, slow = min(cpu_seconds({}) for _ in range(5)), []
    sizes = given.size // 4, given.size
    print(f"{'case':20}{'quarter':>9}{'full':>9}{'ratio':>7}")
    for name in given.names or CASES:
        small, large = (cpu_seconds(CASES[name](size)) - start_up for size in sizes)
        small, large = max(small, 0.01), max(large, 0.01)
        print(f"{name:20}{small:9.2f}{large:9.2f}{large / small:7.1f}", flush=True)
        if large > NOISE_SECONDS and not large / small < WORST_RATIO:
            slow.append(name)
    sys.exit(f"Not linear: {', '.join(slow)}" if slow else 0)


if __name__ == "__main__":
    main()
