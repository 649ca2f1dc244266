"""Splits a Trellis journal into session blocks, however it was damaged."""

import re
from datetime import date
from typing import NamedTuple

_DATE = r"\d{4}-\d\d-\d\d"
_DASH = r"[ \t]*+(?:[:：—–]++|-++(?=[ \t])|$)[ \t]*+"
_SESSION_HEADING = re.compile(
    rf"""\#\#[ \t]++(?:
        (?:Session|会话)[ \t]*+(?:[:：][ \t]*+)?(?P<dated>{_DATE})(?:{_DASH}|[ \t]++)
        | (?:Session|会话)[ \t]*+\#?(?P<label>\d[0-9A-Za-z.]{{0,12}}+(?:-\d{{1,6}}+)?)
          (?:[ \t]*+[(（][^)）]{{0,60}}+[)）])?{_DASH}
        | (?:Session|会话)[ \t]*+[:：][ \t]*+
        | (?P<day>{_DATE})(?:{_DASH}|[ \t]++)
    )(?P<title>.*)""",
    re.VERBOSE | re.IGNORECASE,
)
# Four spaces or a tab before it would make it code.
_LOOSE_HEADING = re.compile(r"[^\S\t]{0,3}+(#{2,3}+)(?!#)(.*)", re.DOTALL)
# Other ways to type `## Session 7: title`.
_IN_BOLD = re.compile(r"(?<=^## )\*\*(?=Session|会话)(.+?)\*\*", re.IGNORECASE)
_NOT_A_COLON = re.compile(r"(?i)^(## (?:Session|会话) ?#?\d++) ?(?:[.)|·] |[、．])")
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff"))
_HEADING_START = 8
_FENCE = re.compile(r"[ \t]*+(`{3,}+(?!.*`)|~{3,}+)(.*)")
_DATE_FIELD = re.compile(r"\*\*(?:Date|日期)")
_LATE_SECTION = re.compile(r"### (?:Git Commits|Status|Next Steps|Git ?提交|状态|下一步)\s*")
CONFLICT_MARKER = re.compile(r"(?:<{7}|>{7}|\|{7})(?: .*)?|={7}\s*")
_SEPARATOR = re.compile(rf"\s*|-{{3,}}\s*|{CONFLICT_MARKER.pattern}")
_STANDARD_HEADER = re.compile(
    r"# .*(?:Journal|日志).*"
    r"|> *(?:AI development session journal|Started[:：].*|Continuation from.*|开始.*)\s*"
)


class SessionHeading(NamedTuple):
    label: str
    date: str | None
    title: str


class Span(NamedTuple):
    line: int
    text: str


class Journal(NamedTuple):
    """A journal cut into blocks.

    `prose` is what stands before the first block, if that is more than the usual header.
    """

    prose: Span | None
    blocks: list[Span]
    conflicts: list[int]


class _Fence(NamedTuple):
    at: int
    marker: str
    info: str


def session_heading(line: str) -> SessionHeading | None:
    if "##" not in line[:_HEADING_START]:
        return None
    # The line as typed goes first, since a session's id is made from its title.
    match = _SESSION_HEADING.fullmatch(line.rstrip()) or _SESSION_HEADING.fullmatch(
        line := _NOT_A_COLON.sub(r"\1: ", _IN_BOLD.sub(r"\1", plain_heading(line)))
    )
    if match is None:
        return None
    day = valid_date(match["dated"] or match["day"] or "")
    return SessionHeading(match["label"] or "", day, match["title"] or line.strip("# \t"))


def is_plain_heading(line: str) -> bool:
    return _SESSION_HEADING.fullmatch(line.rstrip()) is not None


def plain_heading(line: str) -> str:
    """A heading as it was meant, whatever white space an editor or input method put in it."""
    match = _LOOSE_HEADING.fullmatch(line.translate(_INVISIBLE)) if "##" in line else None
    return f"{match[1]} {' '.join(match[2].split())}" if match else line


def valid_date(text: str) -> str | None:
    """The first date in `text`, as YYYY-MM-DD."""
    match = re.search(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)", text)
    try:
        return date(*map(int, match.groups())).isoformat() if match else None
    except ValueError:
        return None


def split_journal(text: str) -> Journal:
    lines = text.split("\n")
    fenced = fenced_lines(lines)
    outside = [index for index, line in enumerate(lines) if line and index not in fenced]
    starts = [index for index in outside if session_heading(lines[index])]
    ends = [*starts[1:], len(lines)]
    return Journal(
        prose=_prose(lines[: starts[0]] if starts else lines),
        blocks=[_span(lines, start, end) for start, end in zip(starts, ends, strict=False)],
        conflicts=[index + 1 for index in outside if lines[index].startswith("<<<<<<< ")],
    )


def open_fence(text: str) -> str | None:
    """The marker of the code fence that is still open at the end of `text`."""
    marker = None
    for fence in filter(None, map(_FENCE.match, text.split("\n"))):
        if marker is None:
            marker = fence[1]
        elif fence[1].startswith(marker) and not fence[2].strip():
            marker = None
    return marker


def fenced_lines(lines: list[str]) -> set[int]:
    """The indexes of the lines inside code fences that close."""
    events: list[_Fence | int] = []
    for index, line in enumerate(lines):
        if ("```" in line or "~~~" in line) and (match := _FENCE.match(line)):
            events.append(_Fence(index, match[1], match[2].strip()))
        elif session_heading(line):
            events.append(index)
    closers = {e.marker: at for at, e in enumerate(events) if isinstance(e, _Fence) and not e.info}
    fenced: set[int] = set()
    position = 0
    while position < len(events):
        opener = events[position]
        position += 1
        if isinstance(opener, _Fence):
            last = max((at for m, at in closers.items() if m.startswith(opener.marker)), default=0)
            position, closer = _follow(opener, position, last, events, lines)
            if closer is not None:
                fenced.update(range(opener.at, closer + 1))
    return fenced


def _follow(
    opener: _Fence, start: int, last_closer: int, events: list[_Fence | int], lines: list[str]
) -> tuple[int, int | None]:
    """Where to go on after `opener`, and the line that closes it.

    A fence left open would be closed by some later session's fence, hiding every session between.
    So a closer is not believed when it lies past a heading that looks real and either opens code
    itself (it names a language) or leaves another fence open. Nor is it when the fence would hold
    the end of one block and the start of the next.
    """
    heading: int | None = None
    looks_real = False
    for position in range(start, len(events)):
        event = events[position]
        if isinstance(event, int):
            if heading is None:
                heading = position
                held = lines[opener.at + 1 : event]
                looks_real = any(map(str.strip, held))
                overran = any(map(_LATE_SECTION.fullmatch, held)) and _is_dated(event, lines)
                if overran or position > last_closer:
                    return heading, None
        elif event.marker.startswith(opener.marker):
            if heading is not None and looks_real and _opens_code(position, heading, events, lines):
                return heading, None
            if not event.info:
                return position + 1, event.at
    return (len(events) if heading is None else heading), None


def _opens_code(position: int, heading: int, events: list[_Fence | int], lines: list[str]) -> bool:
    fences = []
    for later in range(position, len(events)):
        if isinstance(event := events[later], int):
            break
        fences.append(event)
        if fences[0].info:
            return True
    index = events[heading]
    dated = isinstance(index, int) and _is_dated(index, lines)
    return dated and len(fences) % 2 == 0 and not fences[1].info


def _is_dated(heading: int, lines: list[str]) -> bool:
    return any(map(_DATE_FIELD.match, lines[heading : heading + 6]))


def _span(lines: list[str], start: int, end: int) -> Span:
    """Separators after a block are not part of it, so that appending another leaves it the same."""
    while end > start + 1 and _SEPARATOR.fullmatch(lines[end - 1]):
        end -= 1
    return Span(start + 1, "\n".join(lines[start:end]).rstrip())


def _prose(lines: list[str]) -> Span | None:
    unusual = [
        index
        for index, line in enumerate(lines)
        if not _SEPARATOR.fullmatch(line) and not _STANDARD_HEADER.fullmatch(line)
    ]
    only_a_title = len(unusual) == 1 and lines[unusual[0]].startswith("# ")
    return _span(lines, unusual[0], len(lines)) if unusual and not only_a_title else None
