"""Judges which items are worth offering for a prompt or a file, and says why."""

import json
import re
import sqlite3
from collections.abc import Collection
from typing import NamedTuple

from worklore.model.folding import CJK_RUN
from worklore.model.text import Part, shorten
from worklore.recall.index.passage_rows import read_passages
from worklore.recall.index.queries import (
    WHOLE_ITEMS,
    clues_below,
    find_item,
    public_id,
    select_keys,
    stored_parts,
)
from worklore.recall.search.overlap import Overlap, find_overlaps
from worklore.recall.search.query import SHORTEST_HASH, Query
from worklore.recall.search.snippets import snippet
from worklore.recall.why.answer import stored_story
from worklore.recall.why.story import commit_weight

_RULES = "SELECT key FROM items WHERE kind = 'wiki' OR kind = 'document' AND status IS NOT NULL"
_WITHDRAWN = ("resolved", "superseded", "deprecated", "rejected")
# What an item may be, from the most pressing. A wiki page of any other kind is never offered.
_CONFLICT, _DECISION, _RULE, _FIX, _WORK = range(5)
_PAGES = {
    "conflict": (_CONFLICT, "an open conflict"),
    "open_question": (_CONFLICT, "an open question"),
    "rule": (_RULE, "a rule"),
}
_FIXES = re.compile(
    r"(?<!not )(?<!n't )"
    r"\b(?:(?:hot|bug)?fix\w*|bugs?|regressions?|crash\w*|revert\w*|prevent\w*|work ?around)\b"
    "|修复|修正|崩溃|回滚",
    re.IGNORECASE,
)
# About the strength of two shared rare words that make up half of the prompt.
_STRONG_ENOUGH = 0.33
# As a share of the best item's strength, so that no weak match is shown beside a strong one.
_NEARLY_AS_STRONG = 0.7
# What a team decided is worth a mention on less evidence than what it merely did.
_BINDING_BONUS = 1.5
_CAPTURED_WEIGHT = 0.85
_STORY_READ = 60
# A fix to more files than this, such as one for a linter, says nothing about any of them.
_SWEEPING_FILES = 20
_SENTENCE_END = re.compile(r"(?<=[.!?])\s|(?<=[。；])|\n(?=\s*[-*|#\n│├└])")
_DEMAND = re.compile(
    r"\b(?:must|never|always|should|do not|don't|avoid|keep|use)\b|必须|不得|不要|禁止|应当|只能",
    re.IGNORECASE,
)
# The ways in which an item of a file's story may itself have changed the file.
_CHANGED = ("changed", "touched", "touched-as", "recorded", "lists")


class Lead(NamedTuple):
    """An item to offer. `work` names its task and commits, since one item for each is enough."""

    key: int
    id: str
    work: set[str]
    urgency: int
    reason: str
    snippet: str


def about_prompt(db: sqlite3.Connection, query: Query, ignore: Collection[str]) -> list[Lead]:
    weighed = []
    for overlap in find_overlaps(db, query, select_keys(db, _RULES)):
        if overlap.strength * _BINDING_BONUS < _STRONG_ENOUGH or _is_one_word(overlap, query):
            continue
        row = db.execute(f"SELECT * FROM {WHOLE_ITEMS} WHERE key = ?", (overlap.key,)).fetchone()
        if public_id(row) in ignore or not (nature := _nature(row)):
            continue
        parts = stored_parts(db, overlap.key)
        decision = _best_decision(parts, overlap)
        urgency, what = (_DECISION, "a decision") if decision else nature
        # Spec pages are long and general, so they match often enough without help.
        is_binding = urgency <= _RULE and row["kind"] != "spec"
        if (strength := overlap.strength * (_BINDING_BONUS if is_binding else 1)) < _STRONG_ENOUGH:
            continue
        if row["is_captured"]:
            strength *= _CAPTURED_WEIGHT
        reason = f"{what} about {', '.join(overlap.words[:4])}"
        said = decision or _summary(parts) or _passage_snippet(db, overlap, query)
        weighed.append((round(strength, 6), _lead(row, urgency, reason, said)))
    weighed.sort(key=lambda each: (-each[0], each[1].id))
    return [lead for strength, lead in weighed if strength >= weighed[0][0] * _NEARLY_AS_STRONG]


def _is_one_word(overlap: Overlap, query: Query) -> bool:
    """One word in common is chance, unless it is an identifier or four Chinese characters."""
    return len(overlap.words) < 2 and not any(
        word in query.identifiers or (len(word) > 3 and CJK_RUN.fullmatch(word))
        for word in overlap.words
    )


def about_file(db: sqlite3.Connection, path: str, ignore: Collection[str]) -> list[Lead]:
    """Decisions, rules, conflicts and fixes. Most other work on a file is not worth a mention."""
    focused = commit_weight(_SWEEPING_FILES, None)
    changes = (clue for clue in clues_below(db, path) if clue.how == "changed")
    sweeping = {_short_commit(clue.id) for clue in changes if clue.weight < focused}
    leads = []
    for place, telling in enumerate(stored_story(db, path)):
        is_quoted = telling.how in ("decides", "cites")
        if telling.id.removeprefix("wiki/") in ignore or (place >= _STORY_READ and not is_quoted):
            continue
        row = find_item(db, telling.id)
        if not row or not (nature := _nature(row)):
            continue
        urgency, what = (_DECISION, "a decision") if telling.how == "decides" else nature
        if urgency <= _RULE:
            said = telling.detail if is_quoted else _mention(db, row, path)
            if said or row["kind"] != "spec":
                leads.append(_lead(row, urgency, f"{what} that bears on {path}", said))
        elif urgency == _FIX and telling.how in _CHANGED:
            is_unwritten = row["kind"] == "commit" or row["is_captured"]
            summary = _summary(stored_parts(db, row["key"]))
            lead = _lead(row, _WORK if is_unwritten else _FIX, f"{what} in {path}", summary)
            leads += [] if lead.work & sweeping else [lead]
    return leads


def _nature(row: sqlite3.Row) -> tuple[int, str] | None:
    """How pressing the item is, and what to call it. None if it no longer holds."""
    kind = row["kind"]
    is_withdrawn = kind in ("wiki", "document") and row["status"] in _WITHDRAWN
    if row["successors"] or is_withdrawn or kind == "note":
        return None
    if kind == "wiki":
        return _PAGES.get(json.loads(row["fields"])["page_kind"])
    if kind == "spec":
        return _RULE, "a rule"
    if kind == "document":
        return (_DECISION, "a decision record") if row["status"] else (_WORK, "a document")
    if _FIXES.search(row["title"]):
        return _FIX, "an earlier fix"
    return None if kind == "commit" else (_WORK, "earlier work")


def _best_decision(parts: list[Part], overlap: Overlap) -> str:
    """The session's decision that has most of the shared words, if any has one."""
    decisions = [part.text for part in parts if part.role == "decision"]

    def shared(decision: str) -> int:
        return sum(word[:5] in decision.lower() for word in overlap.words)

    return max(filter(shared, decisions), key=shared, default="")


def _passage_snippet(db: sqlite3.Connection, overlap: Overlap, query: Query) -> str:
    [stored] = read_passages(db, [overlap.passage])
    return snippet(stored.as_parts(), query)


def _summary(parts: list[Part]) -> str:
    """A summary or an outcome. A task's description says what was wanted, not what was learnt."""
    return next((part.text for part in parts if part.role in ("summary", "outcome")), "")


def _mention(db: sqlite3.Connection, row: sqlite3.Row, path: str) -> str:
    """The first sentence that names the file. In a spec page, only one that demands something."""
    name, parts = path.rpartition("/")[2], stored_parts(db, row["key"])
    sentences = (each for part in parts for each in _SENTENCE_END.split(part.text))
    is_wanted = _DEMAND.search if row["kind"] == "spec" else bool
    return next((each for each in sentences if name in each and is_wanted(each)), "")


def _short_commit(name: str) -> str:
    return name.removeprefix("commit:")[:SHORTEST_HASH].lower()


def _lead(row: sqlite3.Row, urgency: int, reason: str, said: str) -> Lead:
    item_id = public_id(row)
    work = {item_id}
    if urgency > _RULE:
        listed = [each["hash"] for each in json.loads(row["fields"]).get("commits", ())]
        commits = [item_id] if row["kind"] == "commit" else listed
        work |= {row["task_id"] or item_id, row["title"], *map(_short_commit, commits)}
    return Lead(row["key"], item_id, work, urgency, reason, shorten(said, 200))
