"""Finds the tasks and sources that a new record names, reading as little as it can."""

import glob
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from worklore.diagnostics import WorkloreError
from worklore.model.ids import normal
from worklore.model.session import Session
from worklore.model.sources import Source
from worklore.recording.developer import developer_folders
from worklore.repo.root import Root
from worklore.workspace.contents import ContentsReader
from worklore.workspace.exclusion import Exclusion
from worklore.workspace.reader import read_workspace
from worklore.workspace.settings import cautious_settings
from worklore.workspace.source_ids import source_id_problem
from worklore.workspace.trellis.task_names import NameKind, find_task, folder_name_in
from worklore.workspace.trellis.tasks import task_fields_in
from worklore.workspace.workspace import Workspace

_FILE_NAME = re.compile(r"[^./\\:\0][^/\\:\0]{0,199}")
_SUFFIX = re.compile(r"-[0-9a-f]{6}$")


class NamedTask(NamedTuple):
    """The task that a new record names.

    `name` is its folder's name, or its path if another task has that name too.
    """

    name: str
    package: str


class References:
    """Looks up what a new record names.

    Tries the file that an id points at, and reads the workspace only if that fails.
    """

    def __init__(self, root: Root) -> None:
        self._root = root

    def source_id(self, given: str) -> str:
        """The id of the real source that `given` names. Raises WorkloreError."""
        if self.direct(given) or self._is_task_id(given):
            return given
        if source := self._workspace.source(given):
            return source.id
        found = source_id_problem(self._workspace, given, "", 1)
        raise WorkloreError(f"A decision must rest on real sources. {found and found.message}")

    def session(self, given: str) -> Session:
        """The session that `given` names. Raises WorkloreError."""
        found = self.direct(given) or self._workspace.source(given)
        if isinstance(found, Session):
            return found
        raise WorkloreError(
            f"`{given}` cannot be superseded, since no session here has that id. "
            "Find it with `worklore list`."
        )

    def direct(self, source_id: str) -> Source | None:
        """The record or document that is in the file named after `source_id`."""
        if not _FILE_NAME.fullmatch(source_id):
            return None
        stems = [f"workspace/{each.name}/sessions/" for each in developer_folders(self._root)]
        names = [f"{stem}{source_id}.{suffix}" for stem in stems for suffix in ("md", "json")]
        for name in (*names, f"sources/{source_id}.md", f"sources/{source_id}.txt"):
            if self._has(self._root.path / name):
                for item in ContentsReader(self._root).file(name).found:
                    if isinstance(item, Source) and item.id == source_id:
                        return item
        return None

    def task(self, given: str) -> NamedTask | None:
        """None unless `given` names exactly one task."""
        folder = find_task(given, self._tasks_with)
        if folder is None:
            return None
        has_twin = len([*self._task_folders(folder.name)]) > 1
        name = folder.relative_to(self._root.path).as_posix() if has_twin else folder.name
        return NamedTask(normal(name), task_fields_in(self._root, folder).package)

    def is_excluded(self, session: Session) -> bool:
        """Whether `[publish] exclude` keeps it off the site."""
        if not cautious_settings(self._root).publish.exclude:
            return False
        return session.id in Exclusion(self._workspace).hidden_ids

    def successor(self, session: Session) -> Source | None:
        """The record that has superseded it already."""
        return next(reversed(self._workspace.superseded_by.get(session.id, [])), None)

    def task_of(self, session: Session) -> str | None:
        """The name of its task. In a journal block that is free text, so the link is used."""
        if session.record.origin is None:
            return session.record.task
        link = self._workspace.task_links.get(session.id)
        task = link and self.task(link.task.place)
        return task and task.name

    def _tasks_with(self, kind: NameKind, value: str) -> list[Path]:
        if kind == "place":
            alike = self._task_folders(folder_name_in(value))
            return [folder for folder in alike if folder == self._root.path / value]
        everywhere = (file.parent for file in self._root.path.glob("tasks/**/task.json"))
        if kind == "alias":
            named = ((folder, task_fields_in(self._root, folder)) for folder in everywhere)
            return [folder for folder, task in named if value and value in (task.id, task.name)]
        if (name := value.removeprefix("task-")) == value:
            return []
        if len(folders := [*self._task_folders(name)]) == 1:
            return folders
        # Only the workspace knows which of several tasks with one name has which id.
        if task := self._workspace.sources.get(value) if folders or _SUFFIX.search(name) else None:
            return [self._root.repository / task.path]
        return [each for each in everywhere if each.name == name]

    @cached_property
    def _workspace(self) -> Workspace:
        return read_workspace(self._root)

    def _is_task_id(self, given: str) -> bool:
        name = given.removeprefix("task-")
        folders = self._task_folders(name) if name != given else ()
        return any(each.name == name and self._has(each / "task.json") for each in folders)

    def _task_folders(self, name: str) -> Iterator[Path]:
        if _FILE_NAME.fullmatch(name) and name != "archive":
            tasks = self._root.path / "tasks"
            for pattern in (glob.escape(name), f"archive/*/{glob.escape(name)}"):
                yield from (each for each in sorted(tasks.glob(pattern)) if each.is_dir())

    def _has(self, file: Path) -> bool:
        try:
            return file.is_file() and self._root.holds(file)
        except OSError:  # A name too long for this disk.
            return False
