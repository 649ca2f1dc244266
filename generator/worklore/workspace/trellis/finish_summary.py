"""Derives a finish summary for an archived task that has none. Nothing in it is guessed."""

import re

from worklore.markdown.outline import code_lines
from worklore.model.ids import distinct_commits
from worklore.model.task import FinishSummary, Task
from worklore.workspace.workspace import Workspace

_GOAL = re.compile(
    r"^#{1,3} *(?:\d+\. *)?(?:Goal|Problem|Background|目标|问题|背景)[^\n]*+\n\s*+"
    r"([^#\n].*+(?:\n[^#\n].*+)*+)",
    re.MULTILINE | re.IGNORECASE,
)


def finish_summary(workspace: Workspace, task: Task) -> FinishSummary | None:
    """The task's own summary; else, once it is archived, one whose `backfill` lists the gaps."""
    if task.finish or not task.archived:
        return task.finish
    sessions = workspace.task_sessions.get(task.id, [])
    paths = {path for session in sessions for path in workspace.touched_paths(session)}
    commits = [*task.commits, *(hash_ for session in sessions for hash_ in session.commits)]
    found: dict[str, dict[str, object]] = {
        "git": {
            "base_branch": task.fields.base_branch,
            "branch": task.branch,
            "commits": distinct_commits(commits),
            "changed_paths": sorted(paths),
        },
        "github": {"pr_url": task.fields.pr_url},
        "index": {
            "problem": task.fields.description or _goal(task),
            "outcome": next(filter(None, (each.summary for each in reversed(sessions))), ""),
        },
    }
    backfill = {
        "generated": True,
        "missing_fields": [
            f"{section}.{key}"
            for section, fields in found.items()
            for key, value in fields.items()
            if not value
        ],
        "source_artifacts": [
            *(file.path.removeprefix(f"{task.path}/") for file in task.files),
            *(session.id for session in sessions),
        ],
    }
    return FinishSummary.model_validate({**found, "backfill": backfill})


def _goal(task: Task) -> str:
    goals = (
        goal[1]
        for document in task.documents
        for goal in _GOAL.finditer(document.text)
        if document.text.count("\n", 0, goal.start()) + 1 not in code_lines(document.text)
    )
    return next(goals, "")
