"""Finds the task that was just finished: Trellis archives it before it records the session."""

from collections.abc import Callable
from datetime import date, timedelta
from pathlib import Path

from worklore.model.commit import SHARED_BRANCHES
from worklore.model.record import Record
from worklore.repo.git.graph import text_at
from worklore.repo.git.log import commits_after
from worklore.repo.git.questions import committed_paths, own_name
from worklore.repo.root import Root
from worklore.workspace.trellis.task_names import before_archiving
from worklore.workspace.trellis.tasks import task_fields_in

_MOST_ARCHIVE_COMMITS = 20


def just_archived(root: Root, record: Record, sessions: Path) -> list[Path]:
    """The tasks archived here since the last commit of other work, and the last of `sessions`.

    Finished tasks are often tidied away together, so of several, this keeps the one that the
    record's title or branch names, or that was in progress.
    """
    # Work may end just after midnight.
    first_day = date.today() - timedelta(days=1)
    months = {f"{day:%Y-%m}" for day in (first_day, date.today())}
    files = [f for month in months for f in root.path.glob(f"tasks/archive/{month}/*/task.json")]
    last_record = sessions.stat().st_mtime_ns if sessions.is_dir() else 0
    tasks = {
        root.relative(file): fields
        for file in sorted(files)
        if file.stat().st_mtime_ns > last_record
        and (fields := task_fields_in(root, file.parent)).completed_at >= first_day.isoformat()
    }
    base = tasks and _before_archive_commits(root)
    fresh = sorted(tasks.keys() - committed_paths(root.repository, tasks, base) if base else tasks)
    clues: tuple[Callable[[str], object], ...] = (
        lambda path: tasks[path].title == record.title,
        lambda path: tasks[path].branch == record.branch and record.branch not in SHARED_BRANCHES,
        lambda path: base and _was_in_progress(root, path, base),
    )
    for is_meant in clues:
        if len(fresh) > 1:
            fresh = [path for path in fresh if is_meant(path)] or fresh
    return [(root.repository / path).parent for path in fresh]


def _before_archive_commits(root: Root) -> str | None:
    """The newest commit that is someone else's, or that changes more than tasks."""
    tasks, me = f"{root.prefix}tasks/", own_name(root.repository)
    for commit in commits_after(root.repository, (), _MOST_ARCHIVE_COMMITS):
        if commit.author != me or not all(path.startswith(tasks) for path in commit.paths):
            return commit.hash
    return None


def _was_in_progress(root: Root, path: str, commit: str) -> bool:
    return '"in_progress"' in (text_at(root.repository, commit, before_archiving(path)) or "")
