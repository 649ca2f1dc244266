"""Links a session to a task, only on evidence that points at exactly one."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from worklore.model.ids import same_commit
from worklore.model.session import Session
from worklore.model.task import Task
from worklore.workspace.trellis.task_names import find_task, folder_name_in, place_in

Reason = Literal["reference", "title", "folder", "branch", "commit"]

_SHARED_BRANCHES = frozenset({"main", "master", "develop", "dev", "trunk"})
_FOLDER_MENTION = re.compile(r"(?<![\w-])\d\d-\d\d-[\w-]+|(?<=tasks/)[\w-]+", re.ASCII)
_SHORT_HASH = 7


class TaskLink(NamedTuple):
    task: Task
    reason: Reason


class TaskIndex:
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

    def link(self, session: Session) -> TaskLink | None:
        record = session.record
        if not self._tasks:
            return None
        if record.task and (task := self._meant(record.task, session.date)):
            return TaskLink(task, "reference")
        if record.task and record.origin is None:
            return None  # It names a task that is not here; a guess would contradict it.
        for reason, values in _clues(session):
            task = self._only(reason, values)
            if task and (reason != "commit" or _share_a_commit(task, session)):
                return TaskLink(task, reason)
        return None

    def _meant(self, name: str, day: str | None) -> Task | None:
        """A folder name may be used again later, and the folder that a path names may move."""
        twins = self._tasks.get(("folder", folder_name_in(name)), ())
        if len(twins) < 2:
            return self.named(name)
        begun = [task for task in twins if task.fields.created_at[:10] <= (day or "")] or twins
        if "/" not in name:
            # A record says the path if the name was in use twice, so this one came first.
            return min(begun, key=lambda task: (task.id != f"task-{name}", task.path))
        return max(begun, key=lambda task: (task.place == place_in(name), task.path))

    def _only(self, kind: str, values: Iterable[str]) -> Task | None:
        tasks = [found for value in values if (found := self._tasks.get((kind, value)))]
        if not tasks or any(len(found) > 1 or found != tasks[0] for found in tasks):
            return None
        return next(iter(tasks[0]))


def _share_a_commit(task: Task, session: Session) -> bool:
    return any(same_commit(one, other) for one in task.commits for other in session.commits)


def _keys(task: Task) -> Iterator[tuple[str, str]]:
    yield from (("id", task.id), ("alias", task.fields.id), ("alias", task.fields.name))
    yield from (("title", task.title), ("folder", task.name), ("place", task.place))
    branch = task.branch or ""
    if branch not in _SHARED_BRANCHES and branch != task.fields.base_branch:
        yield "branch", branch
    if task.fields.commit or task.finish:
        yield from (("commit", hash_[:_SHORT_HASH]) for hash_ in task.commits)


def _clues(session: Session) -> Iterator[tuple[Reason, list[str]]]:
    record = session.record
    yield "title", [record.title, record.task or ""]
    text = f"{record.title}\n{record.summary}\n{session.body.text}"
    yield "folder", [record.title, *_FOLDER_MENTION.findall(text)]
    yield "branch", [record.branch or ""]
    yield "commit", [commit.hash[:_SHORT_HASH].lower() for commit in record.commits]
