"""Where Trellis keeps a task, and the names by which people mean one. Light for every command."""

import re
from collections.abc import Callable, Collection
from typing import Literal, TypeVar

from worklore.model.ids import normal

T = TypeVar("T")
NameKind = Literal["place", "id", "alias"]

_ARCHIVE = r"archive/(?:\d{4}-\d\d/)?+"
# Finished tasks move from `tasks/NAME` to `tasks/archive/YYYY-MM/NAME`.
TASK_FOLDER = re.compile(rf"(?<![^/])tasks/(?P<archive>{_ARCHIVE})?+(?P<name>[^/]+)")


def before_archiving(path: str) -> str:
    """`tasks/archive/2026-03/a/prd.md` was `tasks/a/prd.md`."""
    return re.sub(rf"(?<=tasks/){_ARCHIVE}", "", path, count=1)


def place_in(name: str) -> str:
    """Where a name or path says that a task's folder is, from `tasks/` on."""
    path = normal(name).strip().replace("\\", "/").removesuffix("/task.json").rstrip("/")
    return "tasks/" + f"/{path}".rpartition("/tasks/")[2].lstrip("/")


def folder_name_in(name: str) -> str:
    """The task's folder name, from that name or from a path to the folder or its task.json."""
    return place_in(name).rpartition("/")[2]


def find_task(name: str, tasks_with: Callable[[NameKind, str], Collection[T]]) -> T | None:
    """The one task with this source id, folder name, path, or `id` or `name` in its task.json.

    Of tasks with one folder name, that name means the open one. `tasks_with` looks in whatever
    the caller has at hand: a workspace, the cache or the disk.
    """
    lookups: list[tuple[NameKind, str]] = [
        ("place", place_in(name)),
        ("id", normal(name)),
        ("id", f"task-{folder_name_in(name)}"),
        ("alias", name),
    ]
    for kind, value in lookups:
        if len(found := tasks_with(kind, value)) == 1:
            return next(iter(found))
    return None
