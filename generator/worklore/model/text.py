"""Pieces of text that know where they were written."""

import json
import re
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
_GAP_CHARS = 10_000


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

    def values(self, key: str, values: Iterable[str | None], role: Role) -> Iterator["Part"]:
        """The strings stored under `key` in this JSON or YAML text, each with its own line."""
        offset, line, start, reach = -1, 0, 0, len(self.text)
        for value in filter(None, values):
            if offset < 0:
                offset = _key_offset(self.text, key)
                line, start = self.line_at(offset), offset + len(key)
            found = _value_offset(self.text, value, start, start + reach)
            if found > offset:
                line += self.text.count("\n", offset, found)
                offset, start = found, found + len(value)
            # A value lies close after the one before, so a long list is not searched end to end.
            reach = _GAP_CHARS + 12 * len(value)
            yield Part(self.path, line, value, role, encoded=True)


def _key_offset(text: str, key: str) -> int:
    in_json = text.find(f'"{key}":')
    if in_json < 0 and (spaced := re.search(rf'"{re.escape(key)}"\s++:', text)):
        in_json = spaced.start()
    # The body of a file with YAML front matter may quote JSON.
    in_yaml = text.find(f"\n{key}:", 0, len(text) if in_json < 0 else in_json) + 1
    return in_yaml or max(in_json, 0)


def _value_offset(text: str, value: str, start: int, end: int) -> int:
    opening = value[:80]
    offset = text.find(f'"{value}"' if opening == value else f'"{opening}', start, end)
    if offset < 0:
        offset = text.find(json.dumps(opening, ensure_ascii=False)[1:-1], start, end)
    return offset if offset >= 0 else text.find(json.dumps(opening)[1:-1], start, end)


def shorten(text: str, limit: int) -> str:
    """One line of at most `limit` characters."""
    line = " ".join(text[: limit * 4].split())
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"
