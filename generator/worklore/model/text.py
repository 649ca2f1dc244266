"""Pieces of text that know where they were written."""

import json
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

Role = Literal[
    "file",
    "title",
    "summary",
    "changes",
    "tests",
    "next_steps",
    "decision",
    "commit",
    "notes",
    "document",
    "description",
    "problem",
    "outcome",
    "fact",
]


class Part(NamedTuple):
    """Text from the file `path`, starting at `line`.

    `encoded` text is a decoded JSON string: however many lines it has, the file holds it on one.
    """

    path: str
    line: int
    text: str
    role: Role
    encoded: bool = False

    def line_at(self, offset: int) -> int:
        return self.line if self.encoded else self.line + self.text.count("\n", 0, offset)

    def line_of_key(self, key: str) -> int:
        return self.line_at(_key_offset(self.text, key))

    def line_of_value(self, key: str, value: str) -> int:
        start = _key_offset(self.text, key)
        return self.line_at(max(start, _value_offset(self.text, value, start)))

    def values(self, key: str, values: Iterable[str | None], role: Role) -> Iterator["Part"]:
        """The strings stored under `key` in this JSON or YAML text, each with its own line."""
        offset, line = -1, 0
        for value in filter(None, values):
            if offset < 0:
                offset = _key_offset(self.text, key)
                line = self.line_at(offset)
            found = _value_offset(self.text, value, offset)
            if found > offset:
                line += self.text.count("\n", offset, found)
                offset = found
            yield Part(self.path, line, value, role, encoded=True)


def _key_offset(text: str, key: str) -> int:
    offset = text.find(f'"{key}":')
    return offset if offset >= 0 else text.find(f"\n{key}:") + 1


def _value_offset(text: str, value: str, start: int) -> int:
    opening = value[:80]
    offset = text.find(f'"{opening}', start)
    if offset < 0:
        offset = text.find(json.dumps(opening, ensure_ascii=False)[1:-1], start)
    return offset if offset >= 0 else text.find(json.dumps(opening)[1:-1], start)


def shorten(text: str, limit: int) -> str:
    """One line of at most `limit` characters."""
    line = " ".join(text[: limit * 4].split())
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"
