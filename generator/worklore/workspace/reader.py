"""Reads a ROOT into a Workspace: what is good, plus a diagnostic for all that is not."""

import gc
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

from worklore.diagnostics import Diagnostic, InvalidFileError, problem
from worklore.model.fields import moment
from worklore.model.masking import find_secrets, mask
from worklore.model.run import Run
from worklore.model.session import Session
from worklore.model.settings import Settings
from worklore.model.sources import Document, Note, SpecPage
from worklore.model.task import Task
from worklore.model.text import Part
from worklore.model.wiki_page import WikiPage
from worklore.progress import progress
from worklore.repo.root import Root
from worklore.repo.scan import Scan, Stamp
from worklore.workspace.contents import JOURNAL, Contents, ContentsReader
from worklore.workspace.developers import with_one_spelling
from worklore.workspace.formats.decision_records import with_successors
from worklore.workspace.history.cited import Cited
from worklore.workspace.history.history import History
from worklore.workspace.includes import included_files
from worklore.workspace.namesakes import by_seniority
from worklore.workspace.settings import cautious_settings, read_settings
from worklore.workspace.source_ids import IdRegistry
from worklore.workspace.trellis.block_matching import unmigrated_blocks
from worklore.workspace.trellis.journals import JournalBlock, PlacedBlock, block_session
from worklore.workspace.trellis.tasks import group_task_files
from worklore.workspace.workspace import Workspace


class Unit(NamedTuple):
    """What is read in one go: a file, or the files of one task."""

    key: str
    stamps: tuple[Stamp, ...]
    parse: Callable[[], Contents]


def read_workspace(root: Root) -> Workspace:
    return Reader(root).read()


class Reader:
    """Reads a ROOT any number of times, parsing only the files that changed in between."""

    def __init__(self, root: Root) -> None:
        self.root = root
        # What the latest `read` saw.
        self.scan: Scan | None = None
        self._known: dict[str, tuple[tuple[Stamp, ...], Contents]] = {}
        self._block_sessions: dict[PlacedBlock, Session] = {}
        self._include: list[str] = []
        self._cited: Cited | None = None

    def has_changed(self) -> bool:
        """Whether reading again might give something else."""
        if self.scan is None or (self._cited and self._cited.has_changed()):
            return True
        now = Scan(self.root, self._include)
        return (now.files, now.included) != (self.scan.files, self.scan.included)

    def read(self) -> Workspace:
        diagnostics: list[Diagnostic] = []
        try:
            settings = read_settings(self.root)
        except InvalidFileError as error:
            settings = cautious_settings(self.root)
            diagnostics += error.diagnostics
        with collector_paused():
            self._include = settings.sources.include
            self.scan = scan = Scan(self.root, self._include)
            included = included_files(self.root, settings.sources, scan)
            diagnostics += [*scan.diagnostics, *included.diagnostics]
            found: dict[type, list[Any]] = defaultdict(list)
            for contents in self._contents(scan, included.paths):
                diagnostics += contents.diagnostics
                for thing in contents.found:
                    found[type(thing)].append(thing)
            return self._assemble(settings, scan, found, diagnostics)

    def load(self, unit: Unit, scan: Scan) -> Contents:
        """A reader that remembers units between processes overrides this."""
        return unit.parse()

    def _contents(self, scan: Scan, included: list[str]) -> Iterator[Contents]:
        known, self._known = self._known, {}
        for unit in progress(self._units(scan, included), "Reading"):
            key, stamps, _ = unit
            earlier = known.get(key)
            if earlier and earlier[0] == stamps:
                self._known[key] = earlier
                yield earlier[1]
                continue
            contents = self.load(unit, scan)
            if all(map(scan.is_settled, stamps)):
                self._known[key] = stamps, contents
            yield contents

    def _units(self, scan: Scan, included: list[str]) -> list[Unit]:
        reader, prefix = ContentsReader(self.root), self.root.prefix
        leaking = _paths_with_secrets([*scan.files, *included])
        files = sorted(each for each in scan.files.items() if each[0] not in leaking)
        stamps = {path[len(prefix) :]: stamp for path, stamp in files}
        folders, loose = group_task_files([name for name in stamps if name.startswith("tasks/")])
        single = [name for name in stamps if not name.startswith("tasks/")] + loose
        units = [
            Unit(prefix + name, (stamps[name],), partial(reader.file, name)) for name in single
        ]
        for folder, names in folders.items():
            read = partial(reader.task, folder, names)
            units.append(Unit(prefix + "\0".join(names), tuple(stamps[n] for n in names), read))
        for path in included:
            if path not in leaking:
                units.append(Unit(path, (scan.included[path],), partial(reader.included, path)))
        return units + [Unit(path, (), partial(reader.secretly_named, path)) for path in leaking]

    def _assemble(
        self,
        settings: Settings,
        scan: Scan,
        found: dict[type, list[Any]],
        diagnostics: list[Diagnostic],
    ) -> Workspace:
        blocks = sorted(found[JournalBlock], key=self._journal_order)
        unmigrated = unmigrated_blocks(blocks, found[Session]) if blocks else []
        self._block_sessions = {
            block: self._block_sessions.get(block) or block_session(block)
            for block in unmigrated
            if not block.supersedes
        }
        ids = IdRegistry(self.root)
        sessions = ids.admit([*found[Session], *self._block_sessions.values()])
        # The oldest task keeps a shared id, so that a new task never takes over its citations.
        tasks = ids.admit(sorted(found[Task], key=_task_order))
        files = by_seniority(self.root, [*found[SpecPage], *found[Document]], found[WikiPage])
        admitted: dict[Document, Any] = dict(zip(files, ids.admit(files), strict=True))
        spec, documents = (
            [admitted[each] for each in found[kind]] for kind in (SpecPage, Document)
        )
        notes = ids.admit(found[Note])
        diagnostics += [*ids.diagnostics, *(_edited(b) for b in unmigrated if b.supersedes)]
        pages = {page.slug: page for page in found[WikiPage]}
        folder = f"{self.root.prefix}wiki/pages/"
        slugs = {p[len(folder) :].removesuffix(".md") for p in scan.files if p.startswith(folder)}
        sessions = with_one_spelling(sorted(sessions, key=lambda session: session.order))
        history = History(self.root, sessions, settings.history.max_commits)
        self._cited = Cited(history)
        return Workspace(
            root=self.root,
            settings=settings,
            sessions=sessions,
            history=history,
            cited=self._cited,
            tasks=tasks,
            spec=spec,
            documents=with_successors(documents),
            notes=notes,
            pages=pages,
            runs=sorted(found[Run], key=lambda run: (moment(run.created_at), run.id)),
            diagnostics=[each._replace(message=mask(each.message)) for each in diagnostics],
            earlier_log=next(iter(found[Part]), None),
            broken_slugs=frozenset(slugs - pages.keys()),
            unmigrated=unmigrated,
        )

    def _journal_order(self, entry: JournalBlock) -> tuple[str, int]:
        match = JOURNAL.fullmatch(entry.source.path.removeprefix(self.root.prefix))
        return entry.developer, int(match[2]) if match else 0


@contextmanager
def collector_paused() -> Iterator[None]:
    """Reading makes many objects and no cycles; collecting meanwhile would take a third longer."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _paths_with_secrets(paths: list[str]) -> list[str]:
    names = set("/".join(paths).split("/"))
    return [path for path in paths if find_secrets(path)] if find_secrets("\n".join(names)) else []


def _task_order(task: Task) -> tuple[str, bool, str]:
    return task.fields.created_at or "9999", not task.archived, task.path


def _edited(block: PlacedBlock) -> Diagnostic:
    source = block.entry.source
    what = f"This block was edited after it was migrated to {' and '.join(block.supersedes)}."
    remedy = "Run `worklore migrate` to record the edit."
    return problem("journal-edited", source.path, source.line, what, remedy)
