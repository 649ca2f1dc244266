"""How far the wiki has caught up with each source."""

from collections import defaultdict
from typing import Literal, NamedTuple

from worklore.store.workspace import Workspace

Status = Literal["pending", "maintaining", "maintained", "stale", "failed"]


class SyncState(NamedTuple):
    status: Status
    reason: str | None = None


def tracked_states(workspace: Workspace) -> dict[str, SyncState]:
    """By source id, from the run records alone, so it is the same on every machine."""
    undone: set[str] = set()
    read: dict[str, set[str]] = defaultdict(set)
    for run in reversed(workspace.runs):
        if run.id not in undone:
            undone.update(filter(None, [run.undoes]))
            for source in run.sources:
                read[source.id].add(source.digest)
    pending, maintained, stale = SyncState("pending"), SyncState("maintained"), SyncState("stale")
    return {
        source.id: (maintained if source.digest in read[source.id] else stale)
        if source.id in read
        else pending
        for source in workspace.sources.values()
    }


def sync_states(workspace: Workspace) -> dict[str, SyncState]:
    """By source id, as this machine knows it."""
    return tracked_states(workspace)
