"""Links a session to a task, only on evidence that points at exactly one."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from worklore.model.commit import FEWEST_DIGITS, SHARED_BRANCHES
from worklore.model.ids import same_commit
from worklore.model.session import Session
from worklore.model.task import Task
from worklore.workspace.history.history import History
from worklore.workspace.trellis.task_names import (
    before_archiving,
    find_task,
    folder_name_in,
    place_in,
)

Reason = Literal["reference", "title", "commit", "folder", "branch"]

_FOLDER_MENTION = re.compile(r"(?<![\w-])\d\d-\d\d-[\w-]+|(?<=tasks/)[\w-]+", re.ASCII)
# Several times quicker to search for, and most texts lack it.
_DAY_IN_NAME = re.compile(r"-\d\d-")


class TaskLink(NamedTuple):
    """A session's task, and the evidence for it."""

    task: Task
    reason: Reason


class TaskIndex:
    """Finds tasks by their names, titles, branches and commits."""

    def __init__(self, tasks: Iterable[Task]) -> None:
        self._tasks: dict[tuple[str, str], set[Task]] = defaultdict(set)
        for task in tasks:
            for key in _keys(task):
                if key[1]:
                    self._tasks[key].add(task)
        self._named: dict[str, Task | None] = {}

    def named(self, name: str) -> Task | None:
        """The task with this id, folder name, folder path, or `id` or `name` in task.json."""
        if name not in self._named:
            self._named[name] = find_task(name, lambda *key: self._tasks.get(key, ()))
        return self._named[name]

    def meant(self, name: str, day: str | None) -> Task | None:
        """A folder name may be used again later, and the folder that a path names may move."""
        twins = self._tasks.get(("folder", folder_name_in(name)), ())
        if len(twins) < 2:
            return self.named(name)
        begun = [task for task in twins if task.fields.created_at[:10] <= (day or "")] or twins
        if "/" not in name:
            # A record says the path if the name was in use twice, so this one came first.
            return min(begun, key=lambda task: (task.id != f"task-{name}", task.path))
        return max(begun, key=lambda task: (task.place == place_in(name), task.path))

    def only(self, kind: str, values: Iterable[str]) -> Task | None:
        """The task that has any of these values, if no other task has one."""
        tasks = {task for value in values for task in self._tasks.get((kind, value), ())}
        return tasks.pop() if len(tasks) == 1 else None


class TaskLinks:
    """Which task each session and each commit belongs to. A mention is not a link."""

    def __init__(
        self, tasks: Sequence[Task], index: TaskIndex, sessions: Sequence[Session], history: History
    ) -> None:
        self._tasks, self._index, self._history = tasks, index, history
        self._sessions = sessions if tasks else ()
        self._folder = f"{history.root.prefix}tasks/"

    @cached_property
    def of_sessions(self) -> dict[str, TaskLink]:
        """By session id."""
        links: dict[str, TaskLink] = {}
        unlinked, on_branch = [], defaultdict(set)
        for session in self._sessions:
            named = session.record.task
            if named and (task := self._index.meant(named, session.date)):
                link: TaskLink | None = TaskLink(task, "reference")
            elif named and session.record.origin is None:
                continue  # It names a task that is not here; a guess would contradict it.
            else:
                link = next(self._by_own_work(session), None)
            if link:
                links[session.id] = link
                on_branch[session.branch].add(link.task)
            else:
                unlinked.append(session)
        for session in unlinked:
            task = self._index.only("branch", [session.branch or ""])
            if task and on_branch[session.branch] <= {task} and _was_open(task, session.date):
                links[session.id] = TaskLink(task, "branch")
        return links

    @cached_property
    def of_commits(self) -> dict[str, Task]:
        """By full hash: the task of the sessions that record a commit, else the one task that
        lists it, else the one whose folder it changes.
        """
        history, found = self._history, {}
        if not self._tasks or not history.clone.state.head:
            return {}
        for commit in history.recent:
            day = commit.authored_at[:10]
            if not commit.is_merge and (task := self._changed_in(commit.paths, day)):
                found[commit.hash] = task
        for task in self._tasks:
            for hash_ in task.commits:
                if self._listing([hash_]) and (landed := history.landed(hash_)):
                    found[landed.hash] = task
        for hash_, sessions in history.recorded_by.items():
            tasks = {link.task for each in sessions if (link := self.of_sessions.get(each.id))}
            if len(tasks) == 1:
                found[hash_] = tasks.pop()
        return found

    @cached_property
    def mentions(self) -> dict[str, list[Session]]:
        """By task id: the sessions that name its folder but are not its own, oldest first."""
        found = defaultdict(list)
        for session in self._sessions:
            link = self.of_sessions.get(session.id)
            text = f"{session.title}\n{session.record.summary}\n{session.body.text}"
            may_mention = "tasks/" in text or _DAY_IN_NAME.search(text)
            names = set(_FOLDER_MENTION.findall(text) if may_mention else ())
            for task in {self._index.only("folder", [name]) for name in names}:
                if task and not (link and link.task is task):
                    found[task.id].append(session)
        return found

    def _by_own_work(self, session: Session) -> Iterator[TaskLink]:
        titles = [session.title, session.record.task or ""]
        folded = map(str.casefold, titles)
        if task := self._index.only("title", folded) or self._index.only("folder", titles):
            yield TaskLink(task, "title")
        if task := self._listing(session.commits):
            yield TaskLink(task, "commit")
        if task := self._changed_in(self._history.paths(session), session.date):
            yield TaskLink(task, "folder")

    def _listing(self, hashes: Sequence[str]) -> Task | None:
        task = self._index.only("commit", [hash_[:FEWEST_DIGITS].lower() for hash_ in hashes])
        is_same = task and any(same_commit(one, other) for one in task.commits for other in hashes)
        return task if is_same else None

    def _changed_in(self, paths: Iterable[str], day: str | None) -> Task | None:
        """The task in whose folder some of `paths` are, unless others are in another's."""
        folders = set()
        for path in (path for path in paths if path.startswith(self._folder)):
            *steps, _ = before_archiving(path).removeprefix(self._folder).split("/")
            # A task may lie inside another. One that was deleted since still counts as a task.
            inner = [step for step in steps[1:] if self._index.only("folder", [step])]
            folders.update(inner[-1:] or steps[:1])
        return self._index.meant(f"tasks/{folders.pop()}", day) if len(folders) == 1 else None


def _was_open(task: Task, day: str | None) -> bool:
    """A finished task with no date of its end may have ended at any time."""
    start, end = task.fields.created_at[:10], task.fields.completed_at[:10]
    return day is not None and start <= day and (day <= end if end else task.active)


def _keys(task: Task) -> Iterator[tuple[str, str]]:
    yield from (("id", task.id), ("alias", task.fields.id), ("alias", task.fields.name))
    yield from (("title", task.title.casefold()), ("folder", task.name), ("place", task.place))
    branch = task.branch or ""
    if branch not in SHARED_BRANCHES and branch != task.fields.base_branch:
        yield "branch", branch
    if task.fields.commit or task.finish:
        yield from (("commit", hash_[:FEWEST_DIGITS]) for hash_ in task.commits)
