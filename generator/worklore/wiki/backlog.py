"""Chooses the sources for each batch."""

from collections.abc import Container, Iterator, Sequence

from worklore.checks.review import review_wiki
from worklore.diagnostics import WorkloreError
from worklore.model.sources import Source
from worklore.wiki.excerpts import WHOLE_CHARS, Excerpt, Excerpts
from worklore.wiki.source_states import failures, tracked_states
from worklore.workspace.source_ids import source_id_problem
from worklore.workspace.workspace import Workspace

Batch = list[Excerpt]


class Backlog:
    """The sources that wait to be read: those named, else all that the wiki has not absorbed."""

    def __init__(
        self,
        workspace: Workspace,
        source_ids: Sequence[str] = (),
        tried: Container[tuple[str, str]] = (),
    ) -> None:
        """`tried` holds the ids and digests of sources to leave out."""
        self._workspace = workspace
        self._attempts = suspects(workspace)
        named = named_sources(workspace, source_ids)
        self._is_named = bool(named)
        wanted = named or _unabsorbed(workspace)
        self.waiting = [source for source in wanted if (source.id, source.digest) not in tried]
        self._excerpts = Excerpts(workspace, whole=named or _changed_under_the_wiki(workspace))

    @property
    def is_worth_a_bill(self) -> bool:
        """Nobody chose to write a captured session, so it starts no run unless it is named."""
        return self._is_named or not all(each.is_captured for each in self.waiting)

    def next_batch(self, *, retry: bool = False) -> Batch:
        """A source that may have caused a failure is tried alone, so that it holds up no other.

        With `retry`, such a source goes first. Otherwise it goes last.
        """
        alone = self._alone()
        if retry and alone:
            return [self._excerpts.of(alone[0])]
        return next(self.batches(), [])

    def batches(self) -> Iterator[Batch]:
        batch: Batch = []
        size, most = 0, self._workspace.settings.maintainer.batch_size
        for source in self.waiting:
            if source.id not in self._attempts:
                excerpt = self._excerpts.of(source)
                if batch and (len(batch) == most or size + len(excerpt.text) > WHOLE_CHARS):
                    yield batch
                    batch, size = [], 0
                batch.append(excerpt)
                size += len(excerpt.text)
        if batch:
            yield batch
        yield from ([self._excerpts.of(source)] for source in self._alone())

    def _alone(self) -> list[Source]:
        alone = (source for source in self.waiting if source.id in self._attempts)
        return sorted(alone, key=lambda source: self._attempts[source.id])


def named_sources(workspace: Workspace, source_ids: Sequence[str]) -> list[Source]:
    """Each once. Raises WorkloreError, which names every id that is not a source's."""
    unknown = [each for each in source_ids if workspace.source(each) is None]
    if unknown:
        faults = filter(None, (source_id_problem(workspace, each, "", 1) for each in unknown))
        raise WorkloreError("\n".join(fault.message for fault in faults))
    return list(dict.fromkeys(filter(None, map(workspace.source, source_ids))))


def suspects(workspace: Workspace) -> dict[str, int]:
    """By id, how often each source that may have caused a failure has been tried."""
    return {key: each.attempts for key, each in failures(workspace).items() if each.suspect}


def _unabsorbed(workspace: Workspace) -> list[Source]:
    """The sources that the wiki lacks or has an old version of, the most valuable first."""
    states = tracked_states(workspace)
    sessions = workspace.sessions[::-1]
    ranked = (
        *(source for source in workspace.sources.values() if states[source.id].status == "stale"),
        *(session for session in sessions if session.is_deliberate),
        *workspace.spec,
        *_newest_first([each for each in workspace.documents[::-1] if each.is_decision_record]),
        *workspace.documents,
        *_newest_first([*sessions, *workspace.tasks[::-1]]),
    )
    waiting = (each for each in dict.fromkeys(ranked) if states[each.id].status != "maintained")
    return sorted(waiting, key=lambda source: source.is_captured)


def _newest_first(sources: Sequence[Source]) -> list[Source]:
    return sorted(sources, key=lambda source: source.date or "", reverse=True)


def _changed_under_the_wiki(workspace: Workspace) -> list[Source]:
    """An excerpt might leave out the very change, so these are read whole."""
    states = tracked_states(workspace)
    supports = (support for claim in review_wiki(workspace) for support in claim.supports)
    misquoted = [each.source for each in supports if each.source and each.flaw == "quote-not-found"]
    documents = (*workspace.spec, *workspace.documents)
    return [*misquoted, *(each for each in documents if states[each.id].status == "stale")]
