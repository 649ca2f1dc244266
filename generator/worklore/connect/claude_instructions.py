"""Adds and removes the skill and the block in AGENTS.md, from a file's text to its new text."""

import re
from pathlib import Path

from worklore.diagnostics import WorkloreError
from worklore.model.ids import digest

_TEXTS = Path(__file__).with_name("claude_texts")
_START = "<!-- worklore:start -->"
_END = "<!-- worklore:end -->"
_SEAL = "\n<!-- Written by `worklore connect claude`, which leaves it alone once edited: {} -->\n"


def with_skill(text: str) -> str | None:
    return _sealed((_TEXTS / "skill.md").read_text("utf-8")) if _is_sealed(text) else None


def without_skill(text: str) -> str | None:
    return "" if _is_sealed(text) else None


def with_block(text: str, path: str) -> str:
    block = f"{_START}\n{(_TEXTS / 'agents.md').read_text('utf-8')}{_END}"
    if span := _block_span(text, path):
        return text[: span[0]] + block + text[span[1] :]
    if not text:
        return f"{block}\n"
    # Ending as the file did lets removal give back the very same text.
    return f"{text}\n{block}\n" if text.endswith("\n") else f"{text}\n\n{block}"


def without_block(text: str, path: str) -> str:
    if not (span := _block_span(text, path)):
        return text
    before, after = text[: span[0]], text[span[1] :]
    if not after:
        return before.removesuffix("\n").removesuffix("\n")
    return (before[:-1] if before.endswith("\n\n") else before) + after.removeprefix("\n")


def _block_span(text: str, path: str) -> tuple[int, int] | None:
    marks = list(re.finditer(f"^(?:{_START}|{_END})(?=[ \t]*$)", text, re.MULTILINE))
    if [mark[0] for mark in marks] == [_START, _END]:
        return marks[0].start(), marks[1].end()
    if marks:
        line = text.count("\n", 0, marks[-1].start()) + 1
        raise WorkloreError(
            f"{path}:{line}: Worklore's block needs one `{_START}` and then one `{_END}`. "
            "Repair or delete the block."
        )
    return None


def _sealed(text: str) -> str:
    return text + _SEAL.format(digest(text, length=12))


def _is_sealed(text: str) -> bool:
    own = text.rpartition(_SEAL.partition("{")[0])[0]
    return not text or text.rstrip() == _sealed(own).rstrip()
