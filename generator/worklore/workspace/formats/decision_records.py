"""Reads the status and successors of architecture decision records (ADRs).

adr-tools writes a `## Status` section, MADR a key in the front matter, and log4brains a list item.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, pairwise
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
_FIELD = re.compile(
    r"[*_]?(status|状态|date|日期)[*_]?\s*+(?:[:：|][*_]?|$)\s*+(.*)", re.IGNORECASE
)
_UNDERLINED = re.compile(r"(?<=\n\n)(\w.*)\n-{3,}[ \t]*$", re.MULTILINE)
_HEADING = re.compile(r"^(?:#{2,6}|#(?= +(?:status|状态)\W*$)) +(?:\d+\. *)?(.*)", re.I | re.M)
_DECISION_HEADING = re.compile(
    r"(?:the )?decisions?(?: outcome)?|决[策定](?:结果|内容)?", re.IGNORECASE
)
_LIST_ITEM = re.compile(r"[\s>]*+(?:[-*+]\s|\||\*\*)")
_SENTENCE_END = re.compile(r"(?<=\w)\. +(?=Super[sc]ede)")
_PAST_THE_FIELDS = re.compile(r"(?<=\n\n)(?![\w -]{1,20}[:：])\w.*", re.DOTALL)
_BEFORE_A_LIST = re.compile(r"\A\w.*\w(?=\n+[-*+] )")
_LINK_TEXT = re.compile(r"\[[^\[\]]*+\](?=\()")
_NEXT_CLAUSE = re.compile(r"[;；。]|\.\s|\ssee\s", re.IGNORECASE)
_IN_PART = re.compile(r"(?<![\w/-])(?:part(?:s|ly|ially)?|sections?)(?![\w/-])|部分", re.IGNORECASE)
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
    head, sections = _sections(document.files[0].text)
    fields = _fields(head, sections)
    said = [each for line in fields.get("status", []) for each in _SENTENCE_END.split(line)]
    status = _latest_status(said)
    # Elsewhere, a numbered file may be a chapter or a meeting's notes.
    if not is_placed and status not in _STATUSES:
        return document
    # Further down, a sentence that is wrapped may have any words at the start of a line.
    openings = (line for text in sections.values() for line in _openings(text))
    lines = dict.fromkeys([*said, *_plain_lines(_HEADING.split(head)[0]), *openings])
    relations = [*filter(None, map(_RELATION.match, lines))]
    replaced_by = [name for r in relations if r["by"] for name in _named(r["others"], document)]
    replaces = [name for r in relations if not r["by"] for name in _named(r["others"], document)]
    [day, *_] = fields.get("date") or [re.sub(r"^(\d{4})(\d\d)(\d\d)", r"\1-\2-\3", name)]
    decision = DecisionRecord(
        status,
        valid_date(day),
        tuple(replaced_by),
        tuple(replaces),
        summary=_summary(head, sections),
    )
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


def _sections(text: str) -> tuple[str, dict[str, str]]:
    """What comes before the first `##`, and each section's text by its heading.

    Code, comments and struck-out words are left out: a status there is an example, or has ended.
    """
    code = code_lines(text)
    prose = "\n".join(line for at, line in enumerate(text.split("\n"), 1) if at not in code)
    prose = _UNDERLINED.sub(r"## \1", _UNSAID.sub("", prose))
    _, *pieces = _HEADING.split(prose)
    sections: dict[str, str] = {}
    for heading, section in zip(pieces[::2], pieces[1::2], strict=True):
        sections.setdefault(heading.strip("#*:： \t"), section.strip())
    return prose.partition("\n## ")[0], sections


def _fields(head: str, sections: dict[str, str]) -> dict[str, list[str]]:
    """The lines that give the `status` and the `date`, each as a field or under a heading."""
    fields: dict[str, list[str]] = {}
    for label, text in (*((line, "") for line in _plain_lines(head)), *sections.items()):
        if field := _FIELD.match(label):
            key = "status" if field[1].lower() in ("status", "状态") else "date"
            # What follows a colon may be on the next line.
            value = field[2].strip("\"' |") or re.sub(r"(?<=[:：])\s++(?:[-*+] )?", " ", text)
            fields[key] = fields.get(key) or _plain_lines(value)
    return fields


def _plain_lines(text: str) -> list[str]:
    return [plain for line in text.split("\n") if (plain := _DECORATION.sub("", line).strip())]


def _openings(section: str) -> Iterator[str]:
    """The first line of each paragraph and list item."""
    for before, line in pairwise(["", *section.split("\n")]):
        if not before.strip() or _LIST_ITEM.match(line):
            yield from _plain_lines(line)


def _summary(head: str, sections: dict[str, str]) -> str | None:
    """What was decided, else the first text that is more than a status or a date."""
    said = {title: text for title, text in sections.items() if text and not _FIELD.match(title)}
    decided = (text for title, text in said.items() if _DECISION_HEADING.fullmatch(title))
    summary = next(chain(decided, said.values(), _PAST_THE_FIELDS.findall(head)), None)
    # MADR writes "Chosen option: x, because" above a list. A colon ties the two together.
    return summary and _BEFORE_A_LIST.sub(r"\g<0>:", summary)


def _latest_status(said: list[str]) -> str | None:
    """A section may keep the earlier statuses too, in either order."""
    statuses = [*map(_status, said)] or [None]
    later = ["superseded", "deprecated"]
    if statuses[0] in ("proposed", "draft"):
        later += ["accepted", "rejected"]
    return next((each for each in later if each in statuses), statuses[0])


def _status(said: str) -> str | None:
    """One of the usual words, else the status as written. A template's choice of many is none."""
    words = re.sub(r"^(?:[\W_]|\d{4}-\d\d-\d\d)+", "", plain_text(parse(said).html)).strip().lower()
    if not words or " | " in words:
        return None
    usual = (status for status, forms in _STATUSES.items() if re.match(forms, words))
    return next(usual, shorten(words, 40))


def _named(text: str, document: Document) -> Iterator[str]:
    """The records that `text` links to, or else numbers, as `_names_of` spells them.

    Only its first clause counts. A record that is replaced in part still stands.
    """
    text = _NEXT_CLAUSE.split(_LINK_TEXT.sub("[_]", text))[0]
    if _IN_PART.search(text):
        return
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
