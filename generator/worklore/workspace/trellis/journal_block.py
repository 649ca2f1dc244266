"""Reads the fields and sections of one journal block."""

import re
from dataclasses import dataclass, field

from worklore.model.placeholders import is_placeholder
from worklore.model.text import Part, Role
from worklore.workspace.trellis.journal_splitting import (
    CONFLICT_MARKER,
    fenced_lines,
    plain_heading,
    session_heading,
    valid_date,
)

_FIELD = re.compile(r"(?:[-*] )?\*\*([^*:：]{1,20})(?:\*\*[ \t]*[:：]|[:：]\*\*)(.*)")
_FIELDS = {
    "date": ("date", "日期"),
    "task": ("task", "feature", "任务", "功能"),
    "package": ("package", "包"),
    "branch": ("branch", "分支"),
}
_SECTIONS = {
    "summary": ("summary", "摘要", "总结", "概要"),
    "changes": ("mainchanges", "主要改动", "主要变更", "主要修改"),
    "commits": ("gitcommits", "commits", "git提交", "提交记录"),
    "tests": ("testing", "tests", "测试"),
    "status": ("status", "状态"),
    "next_steps": ("nextsteps", "下一步", "后续步骤"),
}
_FIELD_NAMES = {word: name for name, words in _FIELDS.items() for word in words}
_SECTION_NAMES = {word: name for name, words in _SECTIONS.items() for word in words}
_ROLES: dict[str, Role] = {
    "summary": "summary",
    "changes": "changes",
    "tests": "tests",
    "next_steps": "next_steps",
}
_RETRY_KEY = re.compile(r"<!-- trellis-session:.*-->\s*")
_HASH = r"[0-9a-fA-F]{7,64}"
_HASHES = re.compile(rf"`?{_HASH}`?(?:[ ,，/+]++`?{_HASH}`?)*+")
_LISTED_COMMIT = re.compile(rf"[-*] ++`?({_HASH})(?![\w.])`?[ :：—–-]*+(.*)")
_TABLE_RULE = re.compile(r"\|[ \t:|-]*-[ \t:|-]*")
_BULLET = re.compile(r"(?:[-*+]|\d{1,9}[.)])[ \t]+")
_BRANCH = re.compile(
    r"`(?P<quoted>[^`\s]++)`|(?P<bare>[^\s`(（，,→]++)(?:\s++(?:[(—–]|-)|\s*+[（，,→])"
)
_ANY_HEADING = re.compile(r"^#{1,6} ", re.M)


@dataclass
class Block:
    """What a block says. `parts` is all of it, in order, with placeholders left out."""

    title: str
    label: str
    date: str | None
    fields: dict[str, str] = field(default_factory=dict)
    status: str | None = None
    commits: list[tuple[str, str | None]] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)
    has_odd_spaces: bool = False

    @property
    def summary(self) -> str | None:
        text = next((part.text for part in self.parts if part.role == "summary"), "")
        return _ANY_HEADING.split(text, maxsplit=1)[0].strip() or None

    def items(self, role: Role) -> list[str]:
        """The list items, or else the paragraphs, of the sections with this role."""
        items: list[list[str]] = []
        for part in self.parts:
            starts_item = True
            for line in part.text.split("\n") if part.role == role else ():
                if bullet := _BULLET.match(line):
                    items.append([line[bullet.end() :]])
                elif line.strip() and starts_item and not (items and line[0] in " \t"):
                    items.append([line])
                elif line.strip():
                    items[-1].append(line)
                starts_item = not line.strip()
        texts = ("\n".join(lines).strip() for lines in items)
        return [text for text in texts if text.strip("-")]


def branch_name(written: str) -> str | None:
    """The name alone, from a field such as "`feat/a` (merged into `main`)"."""
    match = _BRANCH.match(written)
    return (match["quoted"] or match["bare"] if match else written.strip("-") and written) or None


def read_block(source: Part, *, as_typed: bool = False) -> Block | None:
    """None if the text does not start with a session heading.

    `as_typed` does not see through odd white space in headings. Ids are made from that reading.
    """
    lines = source.text.split("\n")
    heading = session_heading(lines[0])
    if heading is None:
        return None
    title = heading.title if as_typed else heading.title.strip()
    block = Block(title, heading.label, heading.date, has_odd_spaces=title != heading.title)
    block.parts.append(Part(source.path, source.line, title, "title"))
    _BlockReader(block, source, lines).read(as_typed=as_typed)
    block.date = valid_date(block.fields.get("date", "")) or block.date
    return block


class _BlockReader:
    """Fills a Block from its lines.

    Blanks each line that it takes as a fact; what is left of a section is its text.
    """

    def __init__(self, block: Block, source: Part, lines: list[str]) -> None:
        self.block, self.source, self.lines = block, source, lines
        has_code = "```" in source.text or "~~~" in source.text
        self.fenced = fenced_lines(lines) if has_code else set()

    def read(self, *, as_typed: bool) -> None:
        for index, line in enumerate(() if as_typed else self.lines):
            is_odd = "###" in line and not line.startswith("### ") and index not in self.fenced
            if is_odd and (plain := plain_heading(line)) != line:
                self.lines[index], self.block.has_odd_spaces = plain, True
        starts = [
            index
            for index, line in enumerate(self.lines)
            if line.startswith("### ") and index not in self.fenced
        ]
        for start, end in zip([0, *starts], [*starts, len(self.lines)], strict=True):
            word = "".join(self.lines[start][4:].lower().split()).rstrip(":：")
            self._section(_SECTION_NAMES.get(word, "custom") if start else "head", start, end)

    def _section(self, name: str, start: int, end: int) -> None:
        take = {"head": self._field, "commits": self._commit, "status": self._status}.get(name)
        for index in range(start + 1, end):
            line = self.lines[index]
            if not line.strip() or index in self.fenced:
                continue
            is_filler = (
                is_placeholder(line)
                or CONFLICT_MARKER.fullmatch(line)
                or _RETRY_KEY.fullmatch(line)
            )
            if is_filler or (take and take(index)):
                self.lines[index] = ""
        filled = [index for index in range(start + 1, end) if self.lines[index].strip()]
        if name == "custom" or (filled and name in ("commits", "status")):
            filled.insert(0, start)
        if filled:
            text = "\n".join(self.lines[filled[0] : filled[-1] + 1])
            self._keep(filled[0], text, _ROLES.get(name, "notes"))

    def _keep(self, index: int, text: str, role: Role) -> None:
        self.block.parts.append(Part(self.source.path, self.source.line + index, text, role))

    def _field(self, index: int) -> bool:
        match = _FIELD.match(self.lines[index])
        name = _FIELD_NAMES.get(match[1].strip().lower()) if match else None
        if match is None or name is None or name in self.block.fields:
            return False
        value = self.block.fields[name] = _unquoted(match[2])
        if name == "date":
            return valid_date(value) == value
        if value and value != self.block.title:
            self._keep(index, value, "fact")
        return True

    def _status(self, index: int) -> bool:
        line = self.lines[index].strip()
        if self.block.status is not None or not line:
            return False
        self.block.status = re.sub(r"^(?:[-#] )?(?:\[OK\] *)?|\*\*", "", line).strip()
        self._keep(index, line, "fact")
        return True

    def _commit(self, index: int) -> bool:
        line = self.lines[index].strip()
        if listed := _LISTED_COMMIT.fullmatch(line):
            cells = [listed[1], listed[2]]
        elif not line.startswith("|"):
            return False
        elif any(_TABLE_RULE.fullmatch(row.strip()) for row in self.lines[index : index + 2]):
            return True
        else:
            cells = line.removeprefix("|").removesuffix("|").split("|", 1)
        first, message = _unquoted(cells[0]), _unquoted(cells[1]) if cells[1:] else ""
        subject = None if is_placeholder(message) else message
        if _HASHES.fullmatch(first):
            self.block.commits += [(hash_, subject) for hash_ in re.findall(_HASH, first)]
        # Cells such as `pending` are no commits, but they are still shown.
        role: Role = "fact" if _HASHES.fullmatch(first) else "commit"
        for text in (first, subject):
            if text and text != "-" and not is_placeholder(text):
                self._keep(index, text, role)
        return True


def _unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1] if text.count("`") == 2 and text[0] == text[-1] == "`" else text
