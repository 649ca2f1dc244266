"""The one place that decides what `[publish] exclude` keeps off the site."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from os.path import exists
from typing import TypeVar

from worklore.model.commit import GitCommit
from worklore.model.git_sources import CommitSource, cited_path, file_id
from worklore.model.ids import normal, path_id
from worklore.model.patterns import any_of, plain_pattern
from worklore.model.sources import Document, Item, Source
from worklore.model.task import Task, TaskFields
from worklore.workspace.earlier_ids import is_path
from worklore.workspace.includes import readings
from worklore.workspace.trellis.task_names import before_archiving
from worklore.workspace.workspace import Workspace

T = TypeVar("T", bound=Item)

_TEXT_SUFFIX = re.compile(r"\.(?:md|markdown|txt)$", re.IGNORECASE)
# What `source add` appends when a new version of a file finds its id taken.
_VERSION = re.compile(r"-(?:[0-9a-f]{6}){1,2}(?=(?:\.\w+)?$)")


class Exclusion:
    """What a list of patterns hides.

    A pattern names ids, or paths from the repository or from ROOT. A folder means all in it.
    """

    def __init__(self, whole: Workspace, patterns: list[str] | None = None) -> None:
        self._whole = whole
        self.patterns = whole.settings.publish.exclude if patterns is None else patterns
        spelt = list(readings(whole.root, self.patterns))
        self._pattern = any_of(spelt)
        prefix = whole.root.prefix.lower()
        self._in_root = [plain_pattern(each).lower().removeprefix(prefix) for each in spelt]
        # An included file that git ignores is not read, so all that is known of it is its id.
        ignored = ["doc-*"] if patterns is None and whole.settings.sources.include else []
        ids = [each for pattern in self._in_root for each in _ids_of(pattern)]
        self._absent_ids = any_of([*spelt, *ids, *ignored])

    @cached_property
    def hidden_ids(self) -> frozenset[str]:
        return frozenset(item.id for item in self._hidden)

    @cached_property
    def hidden_files(self) -> frozenset[str]:
        """Those that hold something hidden. A journal may hold published sessions too."""
        return frozenset(file.path for item in self._hidden for file in item.files)

    @property
    def hides_nothing(self) -> bool:
        """Stops at the first match, since a preview asks for each pattern after each edit."""
        root = self._whole.root
        files = (file.path for task in self._whole.tasks for file in task.files)
        # Such as an image, or a folder that is still empty.
        others = (
            top / plain_pattern(p) for top in (root.path, root.repository) for p in self.patterns
        )
        return not (
            any(map(exists, others)) or any(self._named()) or any(map(self._matches_path, files))
        )

    @cached_property
    def renamed(self) -> list[Source]:
        """The sources that a pattern names by a path or an id that they no longer have."""
        whole, earlier = self._whole, self._whole.earlier_ids
        meant = [each for pattern in self.patterns for each in earlier.ids_meant_by(pattern)]
        found = [earlier.source(each) for each in meant if each not in earlier.aliases]
        found += [whole.cited.source(file_id(each)) for each in meant if is_path(each)]
        return [each for each in found if each and not self._matches_path(each.path)]

    @property
    def may_hide(self) -> bool:
        return self._absent_ids is not None

    @cached_property
    def may_hide_task_files(self) -> bool:
        return any(pattern.startswith(("tasks/", "*")) for pattern in self._in_root)

    @cached_property
    def document_names(self) -> frozenset[str]:
        """The file names of hidden documents, deleted ones too, that no published one shares."""
        hidden, kept = set(self._named_documents), set[str]()
        for document in self._whole.documents:
            name = document.path.rpartition("/")[2].lower()
            (hidden if document.id in self.hidden_ids else kept).add(name)
        return frozenset(hidden - kept)

    def hides_id(self, source_id: str) -> bool:
        """Deleting a file does not publish what was quoted from it."""
        if self._absent_ids is None:
            return False
        if path := cited_path(source_id):
            source = self._whole.source(source_id)
            return self.hides_path(path) or bool(source and self.hides_path(source.path))
        if found := self._whole.source(source_id) or self._whole.pages.get(source_id):
            if isinstance(found, CommitSource):
                return self.hides_commit(found.commit)
            return found.id in self.hidden_ids
        names = (source_id, _VERSION.sub("", source_id))
        return any(map(self._absent_ids.match, names)) or self.hides_path(source_id)

    def hides_commit(self, commit: GitCommit) -> bool:
        """Its message may tell of whatever it changes, or of the session that it belongs to."""
        if self._pattern is None:
            return False
        if commit.id in self.hidden_ids or self._pattern.match(commit.id):
            return True
        sessions = self._whole.history.recorded_by.get(commit.hash, ())
        return self.shares_commit(commit) and all(each.id in self.hidden_ids for each in sessions)

    def shares_commit(self, commit: GitCommit) -> bool:
        """Whether some of the work in `commit` is hidden."""
        sessions = self._whole.history.recorded_by.get(commit.hash, ())
        paths = {*commit.paths, *map(self._whole.history.renames.current, commit.paths)}
        return any(each.id in self.hidden_ids for each in sessions) or any(
            self.hides_path(path) or path in self.hidden_files for path in paths
        )

    def hides_path(self, path: str) -> bool:
        return self._pattern is not None and (
            path in self._hidden_paths
            or path.startswith(self._task_folders)
            or self._matches_path(path)
        )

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
    def _hidden_paths(self) -> frozenset[str]:
        return frozenset(
            [
                *(path for item in self._hidden for path in item.link_paths),
                *(source.path for source in self.renamed),
            ]
        )

    @cached_property
    def _named_documents(self) -> list[str]:
        """The file names that patterns give in full."""
        files = (each for each in self._in_root if _TEXT_SUFFIX.search(each) and "*" not in each)
        return [path.rpartition("/")[2] for path in files if path.startswith("sources/")]

    @cached_property
    def _task_folders(self) -> tuple[str, ...]:
        return tuple(f"{task.path}/" for task in self._whole.tasks if task in self._hidden)

    def _named(self) -> Iterator[Item]:
        yield from filter(None, (self._whole.source(pattern.strip()) for pattern in self.patterns))
        named = dict.fromkeys([*filter(self._matches, self._whole.items), *self.renamed])
        yield from named
        yield from self._links_to(named)
        # A later version of a document is as private as the first, whatever its format.
        stems = {_stem(name) for name in self._named_documents}
        for document in self._whole.documents:
            first = _VERSION.sub("", document.id)
            if document.path.startswith(f"{self._whole.root.prefix}sources/") and (
                first.lower() in stems or self._whole.sources.get(first) in named
            ):
                yield document

    def _links_to(self, named: Iterable[Item]) -> Iterator[Document]:
        """A symbolic link gives a hidden file a second path, and a second id."""
        root, hidden = self._whole.root, {item.path for item in named}
        top = root.repository.resolve()
        for document in (*self._whole.documents, *self._whole.spec):
            target = (top / document.path).resolve()
            path = normal(target.relative_to(top).as_posix()) if target.is_relative_to(top) else ""
            if path != document.path and (path in hidden or self._matches_path(path)):
                yield document

    def _matches_path(self, path: str) -> bool:
        """Archiving a task does not bring it back."""
        if self._pattern is None:
            return False
        in_root = path.removeprefix(self._whole.root.prefix)
        paths = [path, in_root]
        if in_root.startswith("sources/"):
            paths += [_VERSION.sub("", each) for each in paths]
        return any(map(self._pattern.match, (*paths, *map(before_archiving, paths))))

    def _matches(self, item: Item) -> bool:
        paths = item.places(self._whole.root.prefix)
        # Of two files with one name, an id may have been meant for either.
        ids = (
            [item.id, self._whole.earlier_ids.plain_id(item.path)]
            if isinstance(item, Document)
            else [item.id]
        )
        return bool(self._pattern and any(map(self._pattern.match, ids))) or any(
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


def _stem(name: str) -> str:
    return _TEXT_SUFFIX.sub("", name.rpartition("/")[2])


def _ids_of(pattern: str) -> list[str]:
    """Patterns for the ids that files at this path, from ROOT or the repository, would have."""
    top, _, rest = pattern.partition("/")
    is_file = _TEXT_SUFFIX.search(pattern)
    if top == "sources":
        return [_stem(pattern) if is_file or rest.endswith("*") else "*"]
    if top == "tasks":
        name = before_archiving(pattern).removeprefix("tasks").lstrip("/")
        return [] if "/" in name else [f"task-{name or '*'}"]
    if top == "workspace":
        return ["s-*"]
    prefix, path = ("spec", rest) if top == "spec" else ("doc", pattern)
    own = path_id(prefix, path.replace("**/", "*")).rstrip("-")
    return [own, f"{own}-*", *([_stem(pattern)] if top.startswith("*") or top == "wiki" else [])]
