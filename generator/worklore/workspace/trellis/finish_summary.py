"""Derives a finish summary for an archived task that has none. Nothing in it is guessed."""

import re
from collections.abc import Sequence

from worklore.model.session import Session
from worklore.model.task import FinishSummary, Task
from worklore.workspace.trellis.task_links import task_branch, task_commits

_GOAL = re.compile(
    r"^#{1,3} *(?:\d+\. *)?(?:Goal|Problem|Background|目标|问题|背景)[^\n]*+\n\s*+"
    r"([^#\n].*+(?:\n[^#\n].*+)*+)",
    re.MULTILINE | re.IGNORECASE,
)


def finish_summary(task: Task, sessions: Sequence[Session]) -> FinishSummary | None:
    """The task's own summary; else, once it is archived, one whose `backfill` lists the gaps."""
    if task.finish or not task.archived:
        return task.finish
    records = [session.record for session in sessions]
    goal = next(filter(None, (_GOAL.search(document.text) for document in task.documents)), None)
    commits = [*task_commits(task), *(c.hash for record in records for c in record.commits)]
    found: dict[str, dict[str, object]] = {
        "git": {
            "base_branch": task.fields.base_branch,
            "branch": task_branch(task),
            "commits": [*{hash_[:7]: hash_ for hash_ in commits}.values()],
            "changed_paths": sorted({path for record in records for path in record.paths}),
        },
        "github": {"pr_url": task.fields.pr_url},
        "index": {
            "problem": task.fields.description or (goal[1] if goal else ""),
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
