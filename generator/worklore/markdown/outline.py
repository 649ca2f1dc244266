"""The headings and links of a Markdown text."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from worklore.markdown.marks import Mark
from worklore.markdown.parse import MARK_TOKEN, Parsed, parse, plain_text

HEADING = re.compile(r"<h([1-6])( [^>]*)?>(.*?)</h\1>", re.DOTALL)
_LINK = re.compile(r'<(a|img) data-sourcepos="(\d+):[^"]*" (?:href|src)="([^"]*)"')
_CHECKBOX = re.compile(r'<input type="checkbox"([^>]*)>')
_CODE_SPAN = re.compile(r'<pre [^>]*?data-sourcepos="(\d+):\d+-(\d+):(\d+)"')
_OPENING_HEADING = re.compile(r"\s*+#{1,2}[ \t]++(\S[^\n]{0,300})")
_NOT_IN_ANCHOR = re.compile(r"[^\w\- ]")
_COMMENT = re.compile(r"(<code[ >].*?</code>)|\s*&lt;!--.*?--&gt;")


class Heading(NamedTuple):
    level: int
    text: str
    anchor: str


class Link(NamedTuple):
    line: int
    destination: str
    is_image: bool


def heading_anchor(text: str) -> str:
    """The anchor that GitHub gives a heading."""
    return _NOT_IN_ANCHOR.sub("", text.strip().lower()).replace(" ", "-")


class Anchors:
    """Numbers repeated headings as GitHub does: `notes`, `notes-1`, `notes-2`."""

    def __init__(self) -> None:
        self._seen: dict[str, int] = {}

    def next_for(self, text: str) -> str:
        anchor = base = heading_anchor(text) or "section"
        while anchor in self._seen:
            anchor = f"{base}-{self._seen[base]}"
            self._seen[base] += 1
        self._seen[anchor] = 1
        return anchor


def without_comments(heading: str) -> str:
    """A heading's HTML, less notes to tools such as `<!-- omit in toc -->`."""
    return _COMMENT.sub(r"\1", heading) if "&lt;!--" in heading else heading


def headings(parsed: Parsed) -> list[Heading]:
    anchors, found = Anchors(), []
    for level, _, content in HEADING.findall(parsed.html):
        text = plain_text(without_comments(content), parsed.marks).strip()
        found.append(Heading(int(level), text, anchors.next_for(text)))
    return found


def links(parsed: Parsed) -> Iterator[Link]:
    """Ordinary links and images. `parsed` needs positions."""
    for tag, line, destination in _LINK.findall(parsed.html):
        yield Link(int(line), html.unescape(destination), tag == "img")


def checkboxes(text: str) -> list[bool]:
    """Whether each box of the task lists in `text` is ticked."""
    boxes = _CHECKBOX.findall(parse(text).html) if "] " in text else ()
    return ["checked" in attributes for attributes in boxes]


def code_lines(text: str) -> set[int]:
    """The lines of code blocks, fences included, counted from 1."""
    spans = _CODE_SPAN.findall(parse(text, positions=True).html)
    # A block that ends at column 0 ends with the line before.
    return {n for first, last, end in spans for n in range(int(first), int(last) + (end != "0"))}


def marks_outside_code(parsed: Parsed) -> list[Mark]:
    return [parsed.marks[int(number)] for number in MARK_TOKEN.findall(parsed.html)]


def opening_heading(text: str) -> str | None:
    """The words of the heading that `text` starts with."""
    match = _OPENING_HEADING.match(text)
    if match is None:
        return None
    parsed = parse(f"# {match[1]}")
    return plain_text(without_comments(parsed.html), parsed.marks).strip() or None
