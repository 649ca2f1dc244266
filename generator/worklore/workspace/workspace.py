"""Everything under one ROOT, read and masked, with the relations that follow from it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from worklore.diagnostics import Diagnostic
from worklore.model.git_sources import GIT_PREFIXES
from worklore.model.ids import normal
from worklore.model.run import Run
from worklore.model.session import Session
from worklore.model.settings import Settings
from worklore.model.sources import Document, Item, Note, Source, SpecPage
from worklore.model.task import Task
from worklore.model.text import Part
from worklore.model.wiki_page import WikiPage
from worklore.repo.root import Root
from worklore.workspace.corrections import places_taken
from worklore.workspace.earlier_ids import EarlierIds, ids_named_in
from worklore.workspace.history.cited import Cited
from worklore.workspace.history.history import History
from worklore.workspace.next_steps import Thread, find_threads
from worklore.workspace.replacements import replacements
from worklore.workspace.trellis.journals import TAIL_LENGTH, PlacedBlock
from worklore.workspace.trellis.task_links import TaskIndex, TaskLink, TaskLinks


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Workspace:
    """All that one ROOT holds.

    Sessions and runs are oldest first. `diagnostics` holds only what reading found.
    """

    root: Root
    settings: Settings
    sessions: list[Session]
    tasks: list[Task]
    spec: list[SpecPage]
    documents: list[Document]
    notes: list[Note]
    pages: dict[str, WikiPage]
    runs: list[Run]
    diagnostics: list[Diagnostic]
    history: History
    cited: Cited
    # A `wiki/log.md` from before Worklore, which the projected log starts with.
    earlier_log: Part | None = None
    # Pages too broken to read. A link to one is not a second error.
    broken_slugs: frozenset[str] = frozenset()
    # What `migrate` would write. The only text in a workspace that is not masked.
    unmigrated: list[PlacedBlock] = field(default_factory=list)

    @cached_property
    def sources(self) -> dict[str, Source]:
        everything = (*self.sessions, *self.tasks, *self.spec, *self.documents)
        return {source.id: source for source in everything}

    @cached_property
    def items(self) -> list[Item]:
        """Everything that has a page: sources, notes and wiki pages."""
        return [*self.sources.values(), *self.notes, *self.pages.values()]

    def source(self, source_id: str) -> Source | None:
        """Also finds a commit, a tracked file, and a source by an earlier id."""
        found = self.sources.get(source_id) or self.sources.get(normal(source_id))
        if source_id.startswith(GIT_PREFIXES):
            return found or self.cited.source(source_id) or self.earlier_ids.aliases.get(source_id)
        return found or self._edited_block(source_id) or self.earlier_ids.source(source_id)

    def present_ids(self, source_ids: Iterable[str]) -> set[str]:
        """Each id as its source has it now, so that two names of one source compare equal."""
        return {found.id if (found := self.source(each)) else each for each in source_ids}

    @cached_property
    def earlier_ids(self) -> EarlierIds:
        sources = [*self.tasks, *self.spec, *self.documents]
        return EarlierIds(self.root, sources, self._named_ids, self.cited.repository)

    def _named_ids(self) -> Iterator[str]:
        for source_id in {each for item in self.items for each in ids_named_in(item)}:
            if source_id not in self.sources and not source_id.startswith(GIT_PREFIXES):
                yield source_id
        for pattern in self.settings.publish.exclude:
            yield from set(self.earlier_ids.ids_meant_by(pattern)) - self.sources.keys()

    def _edited_block(self, source_id: str) -> Session | None:
        is_block = source_id.startswith("s-")
        candidates = self._blocks_by_heading.get(source_id[:-TAIL_LENGTH], []) if is_block else []
        return candidates[0] if len(candidates) == 1 else None

    def session(self, session_id: str | None) -> Session | None:
        found = self.source(session_id) if session_id else None
        return found if isinstance(found, Session) else None

    def wiki_page(self, slug: str) -> WikiPage | None:
        """Also finds the page that a merged one redirects to."""
        return self.pages.get(slug) or self.redirects.get(slug)

    @cached_property
    def redirects(self) -> dict[str, WikiPage]:
        """By the slug of each page that was merged into another, and is not back."""
        return {
            slug: page
            for page in self.pages.values()
            for slug in page.fields.redirect_from
            if slug not in self.pages and slug not in self.broken_slugs
        }

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Each session's place among its developer's, from 1."""
        counts: Counter[str] = Counter()
        numbers = {}
        for session in self.sessions:
            counts[session.developer] += 1
            numbers[session.id] = counts[session.developer]
        return numbers

    @cached_property
    def superseded_by(self) -> dict[str, list[Source]]:
        """By the id of a session or a decision record."""
        successors: dict[str, list[Source]] = {}
        for document in self.documents:
            newer = document.decision.superseded_by if document.decision else ()
            if found := [self.sources[each] for each in newer if each in self.sources]:
                successors[document.id] = found
        for session in self.sessions:
            for old_id in session.record.supersedes:
                if (old := self.source(old_id)) and old is not session:
                    successors.setdefault(old.id, []).append(session)
        for captured, written in replacements(self.sessions):
            if written not in successors.setdefault(captured.id, []):
                successors[captured.id].append(written)
        return successors

    @cached_property
    def task_index(self) -> TaskIndex:
        return TaskIndex(self.tasks)

    @cached_property
    def task_work(self) -> TaskLinks:
        return TaskLinks(self.tasks, self.task_index, self.sessions, self.history)

    @cached_property
    def task_links(self) -> dict[str, TaskLink]:
        """By session id."""
        return self.task_work.of_sessions

    @cached_property
    def task_sessions(self) -> dict[str, list[Session]]:
        """By task id, oldest first."""
        sessions: dict[str, list[Session]] = {}
        for session in self.sessions:
            if link := self.task_links.get(session.id):
                sessions.setdefault(link.task.id, []).append(session)
        return sessions

    @cached_property
    def threads(self) -> list[Thread]:
        """The next steps that nothing has closed, newest first."""
        places = places_taken(self.sessions, self.superseded_by, self.task_links)
        passed_over = (self.superseded_by.keys() | {s.id for s in places.values()}) - places.keys()
        found = find_threads(self.sessions, self.task_links, passed_over, self.history)
        threads = (Thread(places.get(session.id, session), quiet) for session, quiet in found)
        return [thread for thread in threads if thread.session.next_steps]

    @cached_property
    def open_next_steps(self) -> list[Session]:
        return [thread.session for thread in self.threads if not thread.quiet]

    def touched_paths(self, source: Source) -> list[str]:
        """By the names that they had then. A session's include those that its commits changed."""
        return list(self.history.paths(source)) if isinstance(source, Session) else source.paths

    @cached_property
    def _blocks_by_heading(self) -> dict[str, list[Session]]:
        blocks = defaultdict(list)
        for session in self.sessions:
            if session.record.origin:
                blocks[session.id[:-TAIL_LENGTH]].append(session)
        return blocks
