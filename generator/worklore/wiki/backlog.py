"""Chooses the sources for each batch."""

from collections.abc import Collection, Sequence

from worklore.diagnostics import WorkloreError
from worklore.model.session import Session
from worklore.model.sources import Source
from worklore.wiki.brief import BATCH_CHARS, source_text
from worklore.wiki.source_states import failures, tracked_states
from worklore.workspace.source_ids import source_id_problem
from worklore.workspace.workspace import Workspace


def named_sources(workspace: Workspace, source_ids: Sequence[str]) -> list[Source]:
    for source_id in source_ids:
        if workspace.source(source_id) is None:
            found = source_id_problem(workspace, source_id, "", 0)
            raise WorkloreError(found.message if found else source_id)
    return list(dict.fromkeys(filter(None, map(workspace.source, source_ids))))


def backlog(workspace: Workspace) -> list[Source]:
    """What the wiki has not absorbed, with what a reader would miss most at the front."""
    states = tracked_states(workspace)
    sessions = workspace.sessions[::-1]
    ranked = (
        *(source for source in workspace.sources.values() if states[source.id].status == "stale"),
        *workspace.documents,
        *filter(_is_deliberate, sessions),
        *workspace.spec,
        *sessions,
        *workspace.tasks[::-1],
    )
    return [source for source in dict.fromkeys(ranked) if states[source.id].status != "maintained"]


def next_batch(workspace: Workspace, waiting: Sequence[Source], *, retry: bool) -> list[Source]:
    """A source that may have caused a failure is tried alone, so that it holds up no other.

    With `retry`, such a source goes first. Callers alternate, so neither kind starves the other.
    """
    attempts = suspects(workspace)
    alone = [source for source in waiting if source.id in attempts]
    others = [source for source in waiting if source.id not in attempts]
    if alone and (retry or not others):
        return [min(alone, key=lambda source: attempts[source.id])]
    return _fill(others[: workspace.settings.maintainer.batch_size])


def suspects(workspace: Workspace) -> dict[str, int]:
    """By id, how often each source that may have caused a failure has been tried."""
    return {key: each.attempts for key, each in failures(workspace).items() if each.suspect}


def _fill(sources: Collection[Source]) -> list[Source]:
    batch: list[Source] = []
    size = 0
    for source in sources:
        size += len(source_text(source))
        if batch and size > BATCH_CHARS:
            break
        batch.append(source)
    return batch


def _is_deliberate(session: Session) -> bool:
    record = session.record
    return bool(record.checkpoint or record.confirmed_items or record.supersedes)
