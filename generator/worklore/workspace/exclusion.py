"""The one place that decides what `[publish] exclude` keeps off the site."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from os.path import exists
from typing import TypeVar

from worklore.diagnostics import Diagnostic
from worklore.model.patterns import any_of, plain_pattern
from worklore.model.session import Session
from worklore.model.sources import Item
from worklore.model.task import Task, TaskFields
from worklore.workspace.trellis.task_names import before_archiving
from worklore.workspace.workspace import Workspace

T = TypeVar("T", bound=Item)


class Exclusion:
    """A pattern names ids, or paths from the repository or from ROOT. A folder means all in it."""

    def __init__(self, whole: Workspace, patterns: list[str] | None = None) -> None:
        self._whole = whole
        self._written = whole.settings.publish.exclude if patterns is None else patterns
        self._pattern = any_of(self._written)

    @cached_property
    def hidden_ids(self) -> frozenset[str]:
        return frozenset(item.id for item in self._hidden)

    @property
    def hides_nothing(self) -> bool:
        """Stops at the first match, since a preview asks for each pattern after each edit."""
        root = self._whole.root
        files = (file.path for task in self._whole.tasks for file in task.files)
        # Such as an image, or a folder that is still empty.
        others = (
            top / plain_pattern(p) for top in (root.path, root.repository) for p in self._written
        )
        return not (
            any(map(exists, others)) or any(self._named()) or any(map(self._matches_path, files))
        )

    def hides_path(self, path: str) -> bool:
        return path.startswith(self._task_folders) or self._matches_path(path)

    def workspace(self) -> Workspace:
        whole = self._whole
        if self._pattern is None:
            return whole
        return replace(
            whole,
            sessions=self._kept(whole.sessions),
            tasks=[self._without_hidden_files(task) for task in self._kept(whole.tasks)],
            spec=self._kept(whole.spec),
            documents=self._kept(whole.documents),
            notes=self._kept(whole.notes),
            pages={page.slug: page for page in self._kept(whole.pages.values())},
        )

    def diagnostics(self, diagnostics: list[Diagnostic]) -> list[Diagnostic]:
        """Those that say nothing of what is hidden. A message may quote a source."""
        if self._pattern is None:
            return diagnostics
        paths = {file.path for item in self._hidden for file in item.files}
        return [
            each
            for each in diagnostics
            if each.path not in paths
            and not self.hides_path(each.path)
            and self.hidden_ids.isdisjoint(re.findall("`([^`]*)`", each.message))
        ]

    @cached_property
    def _hidden(self) -> set[Item]:
        """A hidden journal block stays hidden when an edit gives it a new id or a new record."""
        pending = list(self._named()) if self._pattern else []
        hidden = set()
        while pending:
            if (item := pending.pop()) not in hidden:
                hidden.add(item)
                successors = self._whole.superseded_by.get(item.id, ())
                pending += (each for each in successors if each.is_history)
        return hidden

    @cached_property
    def _task_folders(self) -> tuple[str, ...]:
        return tuple(f"{task.path}/" for task in self._whole.tasks if task in self._hidden)

    def _named(self) -> Iterator[Item]:
        yield from filter(None, (self._whole.source(pattern.strip()) for pattern in self._written))
        yield from filter(self._matches, self._whole.items)

    def _matches_path(self, path: str) -> bool:
        """Archiving a task does not bring it back."""
        if self._pattern is None:
            return False
        paths = (path, path.removeprefix(self._whole.root.prefix))
        return any(map(self._pattern.match, (*paths, *map(before_archiving, paths))))

    def _matches(self, item: Item) -> bool:
        paths = [item.path]
        if isinstance(item, Session) and (origin := item.record.origin):
            # Migrating a hidden journal does not publish it.
            paths.append(f"{self._whole.root.prefix}workspace/{item.developer}/{origin.journal}")
        if isinstance(item, Task):
            paths.append(f"{item.path}/")
        return bool(self._pattern and self._pattern.match(item.id)) or any(
            map(self._matches_path, paths)
        )

    def _kept(self, items: Iterable[T]) -> list[T]:
        return [item for item in items if item.id not in self.hidden_ids]

    def _without_hidden_files(self, task: Task) -> Task:
        hidden = {file.path for file in task.files if self.hides_path(file.path)}
        if not hidden:
            return task
        fields = TaskFields() if f"{task.path}/task.json" in hidden else task.fields
        return replace(
            task,
            title=fields.title or task.name,
            fields=fields,
            finish=None if f"{task.path}/finish-summary.json" in hidden else task.finish,
            files=tuple(file for file in task.files if file.path not in hidden),
            documents=tuple(part for part in task.documents if part.path not in hidden),
        )
