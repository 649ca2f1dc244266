"""Adds and removes skills and marked blocks. Each edit takes a file's text and gives the new."""

import re
from pathlib import Path
from typing import NamedTuple

from worklore.diagnostics import WorkloreError
from worklore.model.ids import digest

_TEXTS = Path(__file__).parent.with_name("texts")
_SEAL = "\n<!-- Written by `worklore connect`, which leaves it alone once edited: {} -->\n"
_SEALED = re.compile(r"(?s)(.*)\n<!-- Written by `worklore connect[^\n]*: (\w+) -->\s*")


class Block(NamedTuple):
    """Worklore's part of a file that is otherwise the user's, between two marks."""

    start: str
    end: str

    def put(self, text: str, content: str, path: str) -> str:
        block = f"{self.start}\n{content}{self.end}"
        if span := self._span(text, path):
            return text[: span[0]] + block + text[span[1] :]
        if not text:
            return f"{block}\n"
        # Ending as the file did lets removal give back the very same text.
        return f"{text}\n{block}\n" if text.endswith("\n") else f"{text}\n\n{block}"

    def take_out(self, text: str, path: str) -> str:
        if not (span := self._span(text, path)):
            return text
        before, after = text[: span[0]], text[span[1] :]
        if not after:
            return before.removesuffix("\n").removesuffix("\n")
        return (before[:-1] if before.endswith("\n\n") else before) + after.removeprefix("\n")

    def _span(self, text: str, path: str) -> tuple[int, int] | None:
        marks = list(re.finditer(f"^(?:{self.start}|{self.end})(?=[ \t]*$)", text, re.MULTILINE))
        if [mark[0] for mark in marks] == [self.start, self.end]:
            return marks[0].start(), marks[1].end()
        if marks:
            line = text.count("\n", 0, marks[-1].start()) + 1
            raise WorkloreError(
                f"{path}:{line}: Worklore's block needs one `{self.start}` and then one "
                f"`{self.end}`. Repair or delete the block."
            )
        return None


_INSTRUCTIONS = Block("<!-- worklore:start -->", "<!-- worklore:end -->")


def skill_names() -> list[str]:
    return sorted(file.stem for file in _TEXTS.glob("worklore*.md"))


def with_skill(text: str, name: str) -> str | None:
    """None if the user has edited the skill, as its checksum shows."""
    skill = (_TEXTS / f"{name}.md").read_text("utf-8")
    return skill + _SEAL.format(digest(skill, length=12)) if _is_unedited(text) else None


def without_skill(text: str) -> str | None:
    return "" if _is_unedited(text) else None


def with_instructions(text: str, path: str) -> str:
    return _INSTRUCTIONS.put(text, (_TEXTS / "agents.md").read_text("utf-8"), path)


def without_instructions(text: str, path: str) -> str:
    return _INSTRUCTIONS.take_out(text, path)


def _is_unedited(skill: str) -> bool:
    sealed = _SEALED.fullmatch(skill)
    return not skill or bool(sealed and sealed[2] == digest(sealed[1], length=12))
