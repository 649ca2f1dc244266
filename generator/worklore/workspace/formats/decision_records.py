"""Reads the status and successors of architecture decision records (ADRs).

adr-tools writes a `## Status` section, MADR a key in the front matter, and log4brains a list item.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from urllib.parse import unquote

from worklore.markdown.outline import code_lines, links
from worklore.markdown.parse import parse, plain_text
from worklore.model.ids import normal
from worklore.model.sources import DecisionRecord, Document
from worklore.model.text import shorten
from worklore.workspace.trellis.journal_splitting import valid_date

DECISION_FOLDER = re.compile(
    r"\.?adrs?|(?:architect(?:ure|ural)[-_ ])?decisions?(?:[-_ ](?:records?|logs?))?"
    r"|(?:架构)?决策(?:记录)?",
    re.IGNORECASE,
)
_NOT_A_DECISION = re.compile(
    r"(?:[\d_ -]|adr|madr|decisions?|record)*+(?:index|readme|toc|template|模板)"
    r"(?:[_ -](?:bare|minimal|full|short))*+",
    re.IGNORECASE,
)
_NUMBERED_NAME = re.compile(r"(?P<adr>adr[-_ ]?)?(?P<number>\d{1,8})(?!\d)", re.IGNORECASE)
_NUMBER = re.compile(r"(?:ADR[-_ ]?#?|#|^\s*|(?:,|\band)\s+)(\d{1,8})(?![\d-])", re.IGNORECASE)
_UNSAID = re.compile(r"<!--.*?(?:-->|\Z)|~~[^~\n]++~~", re.DOTALL)
_DECORATION = re.compile(r"^[\s>|]*+(?:[-*+]\s++)?|\*\*|__")
_FIELD = re.compile(r"(status|状态|date|日期)\s*+[:：|]\s*+(.*)", re.IGNORECASE)
_STATUS_HEADING = re.compile(r"#{1,4}\s++(?:\d+\.\s*+)?(?:status|状态)[\s:：#]*", re.IGNORECASE)
# adr-tools spells it with a c.
_RELATION = re.compile(
    r"\W*+(?:(?P<by>(?:super[sc]eded|replaced)[ _-]by\b|已?被(?=.*(?:取代|替代)))"
    r"|super[sc]edes\b|取代)[\s:：]*+(?P<others>.*)",
    re.IGNORECASE,
)
_STATUSES = {
    "superseded": r"super[sc]eded|replaced|已?(?:被.*)?(?:取代|替代)",
    "rejected": r"rejected|declined|已?(?:拒绝|否决)",
    "deprecated": r"deprecated|obsolete|已?(?:废弃|弃用)",
    "accepted": r"accepted|approved|adopted|已?(?:接受|采纳|通过)",
    "proposed": r"proposed|已?提议|提案",
    "draft": r"draft|草[案稿]",
}
# Such a record only means to supersede another.
_NOT_IN_FORCE = ("proposed", "draft", "rejected")


def read_decision(document: Document) -> Document:
    """`document`, with its `decision` filled in if it is a decision record."""
    *folders, name = document.path.split("/")
    stem, numbered = name.rpartition(".")[0], _NUMBERED_NAME.match(name)
    is_placed = any(map(DECISION_FOLDER.fullmatch, folders[-2:])) or (numbered and numbered["adr"])
    if not (is_placed or numbered) or _NOT_A_DECISION.fullmatch(stem):
        return document
    lines = _prose_lines(document.files[0].text)
    fields: dict[str, str] = {}
    for line in takewhile(lambda line: not line.startswith("## "), lines):
        if field := _FIELD.match(line):
            key = "status" if field[1].lower() in ("status", "状态") else "date"
            fields.setdefault(key, field[2].strip("\"' |"))
    said = fields.get("status") or _status_section(lines)
    status = _status(said)
    # Elsewhere, a numbered file may be a chapter or a meeting's notes.
    if not is_placed and status not in _STATUSES:
        return document
    relations = [
        found for line in dict.fromkeys([said, *lines]) if (found := _RELATION.match(line))
    ]
    replaced_by = [name for r in relations if r["by"] for name in _named(r["others"], document)]
    replaces = [name for r in relations if not r["by"] for name in _named(r["others"], document)]
    day = fields.get("date") or re.sub(r"^(\d{4})(\d\d)(\d\d)", r"\1-\2-\3", name)
    decision = DecisionRecord(status, valid_date(day), tuple(replaced_by), tuple(replaces))
    return replace(document, decision=decision)


def with_successors(documents: list[Document]) -> list[Document]:
    """Either record may say that one supersedes the other."""
    records = {document: document.decision for document in documents if document.decision}
    by_name = {name: each for each in reversed(records) for name in _names_of(each)}
    successors: dict[Document, dict[str, None]] = defaultdict(dict)
    for document, decision in records.items():
        for newer in filter(None, map(by_name.get, decision.replaced_by)):
            successors[document][newer.id] = None
        for older in filter(None, map(by_name.get, decision.replaces)):
            if decision.status not in _NOT_IN_FORCE:
                successors[older][document.id] = None

    def settled(document: Document) -> Document:
        ids = tuple(each for each in successors.get(document, ()) if each != document.id)
        if not ids:
            return document
        decision = records[document]._replace(status="superseded", superseded_by=ids)
        return replace(document, decision=decision)

    return [settled(document) for document in documents]


def _prose_lines(text: str) -> list[str]:
    """Less code, comments and struck-out words, where a status is an example or has ended."""
    code = code_lines(text)
    prose = "\n".join(line for at, line in enumerate(text.split("\n"), 1) if at not in code)
    return [_DECORATION.sub("", line).strip() for line in _UNSAID.sub("", prose).split("\n")]


def _status_section(lines: list[str]) -> str:
    start = next((at for at, line in enumerate(lines) if _STATUS_HEADING.fullmatch(line)), None)
    if start is None:
        return ""
    section = [
        *takewhile(lambda line: line[:1] != "#", [line for line in lines[start + 1 :] if line])
    ]
    # A section may keep the earlier statuses too.
    ended = (line for line in section if _status(line) in ("superseded", "deprecated"))
    return next(ended, section[0] if section else "")


def _status(said: str) -> str | None:
    """One of the usual words, else the status as written. A template's choice of many is none."""
    words = re.sub(r"^[\W_]+", "", plain_text(parse(said).html)).strip().lower()
    if not words or " | " in words:
        return None
    usual = (status for status, forms in _STATUSES.items() if re.match(forms, words))
    return next(usual, shorten(words, 40))


def _named(text: str, document: Document) -> Iterator[str]:
    """The records that `text` links to, or else numbers, as `_names_of` spells them."""
    folder = posixpath.dirname(document.path)
    linked = [unquote(link.destination) for link in links(parse(text, positions=True))]
    for path in (each.partition("#")[0] for each in linked):
        yield normal(posixpath.normpath(posixpath.join(folder, path))).lstrip("/")
    if not linked:
        yield from (f"{folder}#{int(number)}" for number in _NUMBER.findall(text))


def _names_of(document: Document) -> Iterator[str]:
    folder, name = posixpath.split(document.path)
    yield normal(document.path)
    if numbered := _NUMBERED_NAME.match(name):
        yield f"{folder}#{int(numbered['number'])}"
