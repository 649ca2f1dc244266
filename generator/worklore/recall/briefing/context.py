"""The briefing that an agent starts from."""

import sqlite3
from typing import Any

from worklore.diagnostics import WorkloreError
from worklore.model.masking import mask
from worklore.model.text import shorten
from worklore.recall.briefing.budget import fit, render
from worklore.recall.briefing.sections import sections, task_line
from worklore.recall.filters import task_id
from worklore.recall.index.cache import Later, Warn, ask, error_notice, read_state
from worklore.recall.index.queries import tagged
from worklore.repo.git.questions import current_branch
from worklore.repo.root import Root
from worklore.repo.unseen import unseen_files
from worklore.workspace.trellis.active_task import active_task

DEFAULT_BUDGET = 6_000

_TITLE = "# Worklore briefing\n"
_NOTHING = "Nothing is recorded yet.\n"
# From the fullest to the shortest. None takes more than a quarter of the budget.
_GUIDES = (
    """
## To look further
- `worklore search "words or a question"`, then `worklore show ID` to read one source
- `worklore why FILE[:LINE]`: who wrote it, and why. `worklore digest`: the last week
- `worklore evidence "question"`: exact words to cite. Cite sources, never the wiki
- `worklore wiki read SLUG`: how the team understands a topic
- When you finish: `worklore record --title … --summary … --commit HASH --next-step …`
""",
    "\nMore: `worklore search WORDS`, `worklore show ID`, `worklore evidence WORDS`\n",
    "\nMore: `worklore search WORDS`\n",
)


def get_context(
    root: Root,
    *,
    budget: int = DEFAULT_BUDGET,
    task: str | None = None,
    warn: Warn = None,
    refresh_later: Later = None,
) -> dict[str, Any]:
    """`text` is the briefing, of at most `budget` characters. `sections` has the ids in it.

    `task` names the task at hand, where neither Trellis nor the branch does.
    """
    if budget < 1:
        raise WorkloreError("The budget should be a positive number of characters.")
    branch = current_branch(root.repository)
    branch = branch and mask(branch)

    def question(db: sqlite3.Connection) -> dict[str, Any]:
        current = _current_task(db, root, branch, task)
        current_id = current["id"] if current else None
        found, errors = sections(db, root, branch, current_id), read_state(db)["errors"]
        guide = next((guide for guide in _GUIDES if len(guide) * 4 <= budget), "")
        lines = [
            _TITLE,
            f"Branch: {shorten(branch, 200)}\n" if branch else "",
            f"Task: {task_line(current)}\n" if current else "",
            f"{error_notice(errors)}\n" if errors else "",
            *(f"{unseen.message}\n" for unseen in unseen_files(root)),
            "" if current or any(section.entries for section in found) else _NOTHING,
        ]
        head = ""
        for line in lines:
            head += line if len(head + line + guide) <= budget else ""
        chosen = fit(found, budget - len(head + guide))
        return {
            "branch": branch,
            "task_id": current_id,
            "budget": budget,
            "errors": errors,
            "sections": {name: [entry.id for entry in entries] for name, entries in chosen.items()},
            "text": head + "".join(render(each, chosen[each.name]) for each in found) + guide,
        }

    return ask(root, question, warn, refresh_later)


def _current_task(
    db: sqlite3.Connection, root: Root, branch: str | None, named: str | None
) -> sqlite3.Row | None:
    if named and not task_id(db, named):
        raise WorkloreError(
            f"No single task is called `{shorten(named, 120)}`. Give its folder name or id."
        )
    name = named or active_task(root)
    found = (name and task_id(db, name)) or _task_of_branch(db, branch)
    row: sqlite3.Row | None = db.execute("SELECT * FROM items WHERE id = ?", (found,)).fetchone()
    return row


def _task_of_branch(db: sqlite3.Connection, branch: str | None) -> str | None:
    """The one open task that names this branch, or that this branch's sessions belong to."""
    of_sessions = "id IN (SELECT task_id FROM items JOIN relations USING (key) WHERE branch = ?)"
    for condition in ("branch = ?", of_sessions) if branch else ():
        query = f"SELECT id FROM items WHERE {tagged('active')} AND {condition} LIMIT 2"
        if len(rows := db.execute(query, (branch,)).fetchall()) == 1:
            return str(rows[0]["id"])
    return None
