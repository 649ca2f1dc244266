"""What a briefing can say, section by section. Users' text is always set on one line."""

import json
import sqlite3
from collections.abc import Sequence
from itertools import chain, zip_longest
from typing import Any

from worklore.model.commit import SHARED_BRANCHES
from worklore.model.text import shorten
from worklore.recall.briefing.budget import Entry, Section
from worklore.recall.briefing.unrecorded_commits import unrecorded_commits
from worklore.recall.index.queries import find_item, public_id, tagged
from worklore.recall.listing import select_sessions
from worklore.repo.git.questions import default_branch
from worklore.repo.root import Root

_MOST = 8
_MOST_STEPS = 5
_OF_TASK = "key IN (SELECT key FROM relations WHERE task_id = ?)"
# On this branch, or of this task. Either may be NULL.
_HERE = f"(coalesce(branch = ?, 0) OR {_OF_TASK})"


def sections(
    db: sqlite3.Connection, root: Root, branch: str | None, task_id: str | None
) -> list[Section]:
    default, here = default_branch(root.repository), [branch, task_id]
    # On a branch that many tasks share, this task's sessions come first.
    near = [*_sessions(db, _OF_TASK, [task_id]), *_sessions(db, _HERE, here)]
    near = [*{row["id"]: row for row in near}.values()][:_MOST]
    others = _sessions(db, f"NOT {_HERE}", here, 5)
    # Whoever comes back to an old task or branch wants to know where it stopped.
    resumed = [None if branch in (*SHARED_BRANCHES, default) else branch, task_id]
    steps = [
        *_sessions(db, f"is_open AND {_HERE}", here, 4),
        *_sessions(db, f"quiet = 'old' AND {_HERE}", resumed, 2),
        *_sessions(db, f"is_open AND NOT {_HERE}", here, 4),
    ]
    steps.sort(key=lambda row: not task_id or row["task_id"] != task_id)
    decisions = [each for row in _sessions(db, tagged("decides")) for each in _decisions(row)]
    # In turn, so that neither kind crowds out the other.
    decisions = [*filter(None, chain(*zip_longest(decisions, _decision_records(db))))]
    commits = [
        Entry(hash_, f"{hash_} {shorten(subject, 100)}")
        for hash_, subject in unrecorded_commits(db, root, branch, default)
    ]
    threads = db.execute("SELECT count(*) FROM relations WHERE is_open").fetchone()[0]
    place = "this task and branch" if task_id else "this branch"
    recent = "Other recent sessions" if near else "Recent sessions"
    return [
        Section("sessions", f"Sessions on {place}", [_session(row, branch) for row in near], 3),
        Section("next_steps", "Open next steps", [_steps(r, branch) for r in steps], 3, threads),
        Section("decisions", "Recent decisions", decisions[:_MOST], 3),
        _open_pages(db),
        Section("overview", "Wiki overview (not citable)", _overview(db)),
        Section("commits", "Commits here that no record covers", commits[:_MOST], 3, len(commits)),
        _active_tasks(db, task_id),
        Section("other_sessions", recent, [_session(r, branch) for r in others], 2 if near else 4),
    ]


def _sessions(
    db: sqlite3.Connection, condition: str, values: Sequence[Any] = (), limit: int = _MOST
) -> list[sqlite3.Row]:
    """The newest that stand, with written records before captured ones, which say less.

    If the latest work of all was captured, it takes the third place.
    """
    current = f"successors IS NULL AND {condition}"
    written = select_sessions(db, f"{current} AND NOT is_captured", values, limit)
    captured = select_sessions(db, f"{current} AND is_captured", values, limit)
    is_latest = captured and written and captured[0]["time"] >= written[0]["time"]
    kept = 2 if is_latest else limit
    return [*written[:kept], *captured[:1], *written[kept:], *captured[1:]][:limit]


def _session(row: sqlite3.Row, branch: str | None) -> Entry:
    fields = json.loads(row["fields"])
    other_branch = row["branch"] != branch and row["branch"]
    facts = _facts([row["date"], row["developer"], other_branch, row["is_captured"] and "captured"])
    brief = f"{row['id']} {facts} {shorten(row['title'], 120)}"
    summary = fields["summary"]
    is_new = summary and summary != row["title"]
    return Entry(row["id"], f"{brief}: {shorten(summary, 280)}" if is_new else brief, brief)


def _steps(row: sqlite3.Row, branch: str | None) -> Entry:
    steps = json.loads(row["fields"])["next_steps"]
    where = row["task_id"] or (row["branch"] != branch and row["branch"])
    label = f"{row['id']} {_facts([row['date'], row['developer'], where])}"

    def worded(count: int, width: int) -> str:
        more = [f"(and {len(steps) - count} more)"] if len(steps) > count else []
        return "\n  - ".join([label, *(shorten(step, width) for step in steps[:count]), *more])

    return Entry(row["id"], worded(_MOST_STEPS, 200), worded(2, 100))


def _decisions(row: sqlite3.Row) -> list[Entry]:
    label = f"{row['id']} {_facts([row['date']])}"
    texts = (item["text"] for item in json.loads(row["fields"])["confirmed_items"])
    return [Entry(row["id"], *(f"{label} {shorten(t, n)}" for n in (300, 120))) for t in texts]


def _decision_records(db: sqlite3.Connection) -> list[Entry]:
    standing = tagged("standing-decision")
    query = f"SELECT * FROM items WHERE {standing} ORDER BY date DESC, path DESC LIMIT {_MOST}"
    entries = []
    for row in db.execute(query):
        facts = _facts([row["date"], row["status"] or "decision record"])
        entries.append(Entry(row["id"], f"{row['id']} {facts} {shorten(row['title'], 160)}"))
    return entries


def _open_pages(db: sqlite3.Connection) -> Section:
    query = "SELECT * FROM items WHERE kind = 'wiki' AND status = 'open' ORDER BY date DESC, id"
    rows = db.execute(query).fetchall()
    titles = {public_id(row): shorten(row["title"], 160) for row in rows[:_MOST]}
    entries = [Entry(slug, f"{slug} {title}") for slug, title in titles.items()]
    heading = "Open conflicts and questions in the wiki (not citable)"
    return Section("open_questions", heading, entries, 3, len(rows))


def _overview(db: sqlite3.Connection) -> list[Entry]:
    row = find_item(db, "wiki/overview")
    if text := row and json.loads(row["fields"]).get("opening"):
        return [Entry("overview", *(f"overview: {shorten(text, n)}" for n in (700, 160)))]
    return []


def _active_tasks(db: sqlite3.Connection, task_id: str | None) -> Section:
    rows = db.execute(
        f"SELECT * FROM items WHERE {tagged('active')} AND id IS NOT ?"
        " ORDER BY status IS NOT 'in_progress', date DESC, id",
        (task_id,),
    ).fetchall()
    entries = [Entry(row["id"], task_line(row)) for row in rows[:_MOST]]
    return Section("tasks", "Other open tasks" if task_id else "Open tasks", entries, 2, len(rows))


def task_line(row: sqlite3.Row) -> str:
    return f"{row['id']} {_facts([row['status'], row['developer']])} {shorten(row['title'], 120)}"


def _facts(facts: Sequence[Any]) -> str:
    return f"({', '.join(shorten(fact, 80) for fact in facts if fact) or 'no details'})"
