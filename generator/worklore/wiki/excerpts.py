"""Chooses what a batch shows of each source. The rest is left for `read_source`."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from worklore.markdown.claims import find_claims
from worklore.markdown.parse import parse
from worklore.model.sources import Source
from worklore.model.text import Part, shorten
from worklore.workspace.workspace import Workspace

# The most characters shown of one source, even of one that is wanted whole.
WHOLE_CHARS = 40_000
# The room for an included document or a deliberate session, and for any other session or a task.
_INCLUDED_CHARS, _WORK_CHARS = 6_000, 400
# Summaries and outcomes get this much, however little room their source has.
_ESSENCE_CHARS = 4_000
# The room that all the spec's pages share, and the least that one of them gets.
_SPEC_CHARS, _SPEC_PAGE_CHARS = 48_000, 1_200
_OUTLINE_CHARS, _SHORTEST_CUT = 300, 200
_BOILERPLATE_COPIES = 3
_GAP = "[…]"

_ESSENTIAL_ROLES = ("decision", "summary", "description", "problem", "outcome")
_ESSENTIAL_HEADING = re.compile(
    r"\W*(?:\d[\d.]*\s*)?(?:(?:key |design |final )?decisions?\b|outcome|conclusion"
    r"|.{0,4}(?:决策|决定|结论))",
    re.IGNORECASE,
)
_ROUTINE_HEADING = re.compile(
    r"acceptance|definition of done|checklist|validation|verification|tests required"
    r"|验收|验证|清单",
    re.IGNORECASE,
)
_STATES_A_RULE = re.compile(
    r"^(?:rule|why)\b|\b(?:must|never|always|do not|don't|because|root cause)\b"
    r"|必须|禁止|不得|不要|一律|因为|根因",
    re.IGNORECASE,
)


class Excerpt(NamedTuple):
    """What is shown of a source. `outline` names sections that were left out."""

    source: Source
    text: str
    partial: bool = False
    outline: str = ""


class _Worth(IntEnum):
    """Why a passage is shown, the best reason first."""

    ESSENCE, OPENING, RULE, OTHER = range(4)


class _Passage(NamedTuple):
    """A paragraph, item or row that an excerpt may take, with any line that leads into it.

    Its text is `part.text[start:end]`, and it stands under `headings`.
    """

    part: Part
    start: int
    end: int
    worth: _Worth
    headings: tuple[str, ...] = ()

    @property
    def section(self) -> str:
        """The outermost heading below the title."""
        return self.headings[:2][-1] if self.headings else ""


class Excerpts:
    """Makes each excerpt of a workspace once. The sources in `whole` are not abridged."""

    def __init__(self, workspace: Workspace, whole: Iterable[Source] = ()) -> None:
        self._workspace, self._whole = workspace, set(whole)
        self._made: dict[Source, Excerpt] = {}

    def of(self, source: Source) -> Excerpt:
        if source not in self._made:
            self._made[source] = self._make(source)
        return self._made[source]

    def _make(self, source: Source) -> Excerpt:
        # The brief has the title already, and hashes or branch names are not worth distilling.
        parts = (
            p for p in source.wording if p.role not in ("title", "fact") or source in self._whole
        )
        text, allowance = _labelled((p, p.text) for p in parts), self._allowance(source)
        if len(text) <= allowance or allowance == WHOLE_CHARS:
            return Excerpt(source, text[:WHOLE_CHARS], len(text) > WHOLE_CHARS)
        passages = list(self._passages(source))
        shown = _choose(passages, allowance)
        sections = dict.fromkeys(passage.section for passage in passages if passage.section)
        left_out = sections.keys() - {passage.section for passage in shown}
        outline = "; ".join(section for section in sections if section in left_out)
        # The sections of a task's working notes have the same names every time.
        outline = shorten(outline, _OUTLINE_CHARS) if allowance > _WORK_CHARS else ""
        return Excerpt(source, _labelled(_with_gaps(shown)), True, outline)

    def _allowance(self, source: Source) -> int:
        added = source.path.startswith(f"{self._workspace.root.prefix}sources/")
        if added or source in self._whole or source.is_decision_record:
            return WHOLE_CHARS
        if source.is_deliberate:
            return _INCLUDED_CHARS
        if source.kind == "spec":
            share = _SPEC_CHARS // len(self._workspace.spec)
            return min(_INCLUDED_CHARS, max(_SPEC_PAGE_CHARS, share))
        return _INCLUDED_CHARS if source.kind == "document" else _WORK_CHARS

    def _passages(self, source: Source) -> Iterator[_Passage]:
        # A task's `prd.md` says what it is for, and its other files how the work went.
        parts = sorted(
            source.wording, key=lambda p: (p.role == "document", not p.path.endswith("/prd.md"))
        )
        opening = True
        for part in parts:
            if part.role in _ESSENTIAL_ROLES:
                yield _Passage(part, 0, len(part.text), _Worth.ESSENCE)
            elif not source.is_markdown:
                yield _Passage(part, 0, len(part.text), _Worth.OPENING)
            elif part.role in ("changes", "notes", "document"):
                for passage in _blocks(part):
                    if not self._is_boilerplate(source, passage):
                        worth = min(passage.worth, _Worth.OPENING) if opening else passage.worth
                        yield passage._replace(worth=worth)
                        opening = False

    def _is_boilerplate(self, source: Source, passage: _Passage) -> bool:
        """Text that several sources share is shown with the first of them only."""
        last_line = passage.part.text[passage.start : passage.end].rpartition("\n")[2]
        holders = self._holders.get(last_line.strip(), [])
        return len(holders) >= _BOILERPLATE_COPIES and holders[0] is not source

    @cached_property
    def _holders(self) -> dict[str, list[Source]]:
        holders = defaultdict(list)
        for source in self._workspace.sources.values():
            lines = {line.strip() for part in source.wording for line in part.text.split("\n")}
            for line in lines:
                holders[line].append(source)
        return holders


def _blocks(part: Part) -> Iterator[_Passage]:
    """Paragraphs, list items and table rows. Code is in none of them."""
    starts = [0, *accumulate(len(line) + 1 for line in part.text.split("\n"))]
    label_line = None
    for block in find_claims(parse(part.text, positions=True)):
        if not block.asserts:
            label_line = None if block.is_heading else label_line or block.line
            continue
        # A label may be followed by code, and then does not belong to this block.
        is_near = label_line is not None and block.line - label_line <= 4
        first, label_line = label_line if label_line and is_near else block.line, None
        if any(map(_ESSENTIAL_HEADING.match, block.headings)):
            worth = _Worth.ESSENCE
        elif any(map(_ROUTINE_HEADING.search, block.headings[1:] or block.headings)):
            continue
        else:
            worth = _Worth.RULE if _STATES_A_RULE.search(block.text) else _Worth.OTHER
        end = starts[min(block.end_line, len(starts) - 1)] - 1
        yield _Passage(part, starts[first - 1], end, worth, block.headings)


def _choose(passages: list[_Passage], allowance: int) -> list[_Passage]:
    """The worthiest that fit, in reading order."""
    chosen: dict[int, _Passage] = {}
    used = 0
    for at in _by_worth(passages):
        passage = passages[at]
        size = passage.end - passage.start
        if passage.part.role == "decision":
            room = WHOLE_CHARS - used
        elif passage.worth == _Worth.ESSENCE:
            room = max(allowance, _ESSENCE_CHARS) - used
        else:
            room = allowance - used
        if size <= room or (passage.worth <= _Worth.OPENING and room >= _SHORTEST_CUT):
            chosen[at] = passage._replace(end=passage.start + min(size, room))
            used += min(size, room)
        elif passage.worth == _Worth.OTHER:
            break  # Scraps from further on would make no sense by themselves.
    return [chosen[at] for at in sorted(chosen)]


def _by_worth(passages: list[_Passage]) -> list[int]:
    """Each section gets to show one rule before any shows a second."""
    rules: Counter[str] = Counter()
    keys = []
    for at, passage in enumerate(passages):
        is_rule = passage.worth == _Worth.RULE
        rules[passage.section] += is_rule
        keys.append((passage.worth, rules[passage.section] * is_rule, at))
    return [at for _, _, at in sorted(keys)]


def _with_gaps(passages: list[_Passage]) -> Iterator[tuple[Part, str]]:
    """A mark stands wherever text is left out, so that nobody quotes across the gap."""
    above: tuple[str, ...] = ()
    for passage, following in zip(passages, [*passages[1:], None], strict=False):
        part = passage.part
        new = [each for each in passage.headings[1:] or passage.headings if each not in above]
        heading, above = f"## {' > '.join(new)}\n" if new else "", passage.headings
        until = following.start if following and following.part is part else len(part.text)
        skipped = part.text[passage.end : until].split("\n")
        gap = f"\n{_GAP}" if any(line.strip() and line[0] != "#" for line in skipped) else ""
        yield part, heading + part.text[passage.start : passage.end] + gap


def _labelled(pieces: Iterable[tuple[Part, str]]) -> str:
    """With a label wherever the kind of text changes."""
    lines, last = [], None
    for part, text in pieces:
        label = part.path.rpartition("/")[2] if part.role == "document" else part.role
        lines += [f"[{label}]", text] if label != last else [text]
        last = label
    return "\n".join(lines)
