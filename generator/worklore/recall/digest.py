"""Says what happened in a period: sessions by task, and the commits that no record covers."""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from worklore.diagnostics import WorkloreError, plural
from worklore.model.commit import commit_id
from worklore.model.text import shorten
from worklore.recall.filters import Filters, plain_date, where
from worklore.recall.index.cache import Warn, ask, read_state
from worklore.recall.index.queries import NEWEST_FIRST, WHOLE_ITEMS, public_id, warn_of_gap
from worklore.recall.listing import describe_session, select_sessions
from worklore.repo.root import Root

DEFAULT_SINCE = "7d"

_ITEMS = f"SELECT * FROM {WHOLE_ITEMS}"
_MOST_PRINTED = 30


def digest(
    root: Root,
    since: str | None = None,
    until: str | None = None,
    developer: str | None = None,
    *,
    warn: Warn = None,
) -> dict[str, Any]:
    """`{sessions, commits, tasks, decisions, wiki_pages}`, each newest first, and the period.

    `commits` are those that no record covers. Routine ones are only counted, in `routine_commits`.
    Without `since`, the period is the seven days up to `until`, or up to today.
    """
    last = plain_date(until) if until else None
    first = plain_date(since) if since else plain_date(DEFAULT_SINCE, today=last)
    if last and first > last:
        raise WorkloreError(f"The period would start on {first}, after its end on {last}.")

    def question(db: sqlite3.Connection) -> dict[str, Any]:
        warn_of_gap(db, warn)
        if warn and first <= (reach := read_state(db)["commits_since"] or ""):
            warn(
                f"note: Commits before {reach} are left out. Raise `history.max_commits` for them."
            )
        period = {"since": first, "until": last}
        return period | _happenings(db, root, Filters(developer, since=first, until=last))

    return ask(root, question, warn)


def _happenings(db: sqlite3.Connection, root: Root, filters: Filters) -> dict[str, Any]:
    condition, values = where(db, root, filters)

    def rows(only: str) -> list[sqlite3.Row]:
        return db.execute(
            f"{_ITEMS} WHERE {only} AND {condition} {NEWEST_FIRST}", values
        ).fetchall()

    session_rows = select_sessions(db, condition, values, 0)
    sessions = [*map(describe_session, session_rows)]
    recorded = {commit_id(hash_) for (hash_,) in db.execute("SELECT hash FROM recorded")}
    commits, routine = [], Counter[str]()
    for row in rows("kind = 'commit'"):
        if row["id"] not in recorded:
            if why := json.loads(row["fields"]).get("routine"):
                routine[why] += 1
            else:
                commits.append(_brief(row, "developer", "task_id"))
    decisions = [
        {"id": row["id"], "date": row["date"], "developer": row["developer"], **item}
        for row in session_rows
        if not row["successors"]
        for item in json.loads(row["fields"])["confirmed_items"]
    ]
    decisions += [
        {"id": row["id"], "date": row["date"], "text": row["title"], "status": row["status"]}
        for row in rows("kind = 'document' AND json_type(fields, '$.superseded_by') IS NOT NULL")
    ]
    return {
        "sessions": sessions,
        "commits": commits,
        "tasks": _tasks(db, rows("kind = 'task'"), sessions, commits),
        "decisions": decisions,
        "wiki_pages": [_brief(row, "status") for row in rows("kind = 'wiki'") if _is_written(row)],
        "routine_commits": dict(routine),
    }


def _tasks(
    db: sqlite3.Connection,
    dated: list[sqlite3.Row],
    sessions: list[dict[str, Any]],
    commits: list[dict[str, Any]],
) -> list[dict[str, Any]]:
    """Those that were worked on, then those that were only created or finished."""
    work: dict[str, dict[str, list[str]]] = defaultdict(lambda: {"sessions": [], "commits": []})
    for name, entries in (("sessions", sessions), ("commits", commits)):
        for entry in (entry for entry in entries if entry["task_id"]):
            work[entry["task_id"]][name].append(entry["id"])
    worked_on = [db.execute(f"{_ITEMS} WHERE id = ?", (each,)).fetchone() for each in work]
    rows = {row["id"]: row for row in (*worked_on, *sorted(dated, key=lambda r: r["date"])[::-1])}
    return [_brief(row, "developer", "status") | work[row["id"]] for row in rows.values()]


def _brief(row: sqlite3.Row, *more: str) -> dict[str, Any]:
    return {"id": public_id(row), **{name: row[name] for name in ("title", "date", *more, "url")}}


def _is_written(row: sqlite3.Row) -> bool:
    """A skeleton page that nobody has written in is no news."""
    fields = json.loads(row["fields"])
    return bool(fields["source_ids"]) or fields["page_kind"] == "topic"


def digest_text(found: Mapping[str, Any]) -> str:
    """What `digest` gives, as Markdown."""
    blocks = [f"## {heading}\n" + "\n".join(lines) for heading, lines in _sections(found) if lines]
    if routine := found["routine_commits"]:
        counts = ", ".join(f"{count} {why}" for why, count in sorted(routine.items()))
        blocks.append(f"Not listed: {plural(sum(routine.values()), 'routine commit')} ({counts}).")
    title = f"# From {found['since']} to {found['until'] or 'today'}"
    return "\n\n".join([title, *(blocks or ["Nothing happened in this period."])])


def _sections(found: Mapping[str, Any]) -> Iterator[tuple[str, list[str]]]:
    lines = {each["id"]: _line(each) for each in (*found["sessions"], *found["commits"])}
    idle = []
    for task in found["tasks"]:
        own = [lines.pop(each) for each in task["sessions"]]
        own += [f"{lines.pop(each)} (no record)" for each in task["commits"]]
        facts = ", ".join(filter(None, (task["id"], task["status"])))
        yield f"{shorten(task['title'], 120)} ({shorten(facts, 200)})", _cut(own)
        idle += [] if own else [_line(task)]
    for heading, key in (
        ("Sessions with no task", "sessions"),
        ("Commits with no record", "commits"),
    ):
        yield heading, _cut([lines[each["id"]] for each in found[key] if each["id"] in lines])
    yield "Tasks created or finished", _cut(idle)
    yield "Decisions", _cut([_line({**each, "title": each["text"]}) for each in found["decisions"]])
    yield "Wiki pages", _cut([_line(page) for page in found["wiki_pages"]])


def _line(entry: Mapping[str, Any]) -> str:
    facts = ", ".join(shorten(entry[key], 40) for key in ("date", "developer") if entry.get(key))
    said = entry.get("summary") if entry.get("summary") != entry["title"] else None
    return f"- {entry['id']} ({facts}) {shorten(entry['title'], 160)}" + (
        f": {shorten(said, 200)}" if said else ""
    )


def _cut(lines: list[str]) -> list[str]:
    more = len(lines) - _MOST_PRINTED
    return [*lines[:_MOST_PRINTED], f"- and {more:,} more, listed by --json"] if more > 0 else lines
