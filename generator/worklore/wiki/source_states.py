"""How far the wiki has caught up with each source.

The run records say what is maintained. What is being tried, and what failed, is known only to this
machine and lives in the cache, because a run that fails must leave the wiki as it was.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Literal, NamedTuple

from worklore.model.sources import Source
from worklore.repo.files import write_file
from worklore.repo.root import Root
from worklore.workspace.workspace import Workspace

Status = Literal["pending", "maintaining", "maintained", "stale", "failed"]

_FAILURES, _BATCH, _BATCH_LOCK = "failures.json", "batch.json", "batch.lock"


class SyncState(NamedTuple):
    """How the wiki stands with one source. `reason` and `attempts` tell of a failure."""

    status: Status
    reason: str | None = None
    attempts: int = 0


class Failure(NamedTuple):
    """A source's last failure. It is `suspect` unless the cause lay elsewhere, as in an outage."""

    digest: str
    reason: str
    attempts: int
    suspect: bool


def undone_by(workspace: Workspace) -> dict[str, str]:
    """For each run that stands undone, the id of the undo. An undo may be undone in turn."""
    undone: dict[str, str] = {}
    for run in reversed(workspace.runs):
        if run.undoes and run.id not in undone:
            undone[run.undoes] = run.id
    return undone


def tracked_states(workspace: Workspace) -> dict[str, SyncState]:
    """By source id, from the run records alone, so it is the same on every machine."""
    undone = undone_by(workspace)
    standing = (run for run in workspace.runs if run.id not in undone)
    last_read = {source.id: source.digest for run in standing for source in run.sources}

    def state(source: Source) -> SyncState:
        if source.id not in last_read:
            return SyncState("pending")
        return SyncState("maintained" if source.digest == last_read[source.id] else "stale")

    return {source.id: state(source) for source in workspace.sources.values()}


def sync_states(workspace: Workspace) -> dict[str, SyncState]:
    """By source id, as this machine knows it."""
    states = tracked_states(workspace)
    for source_id, failure in failures(workspace).items():
        if states[source_id].status != "maintained":
            states[source_id] = SyncState("failed", failure.reason, failure.attempts)
    batch = [source_id for source_id in _load(workspace.root, _BATCH) if source_id in states]
    alive = bool(batch) and _batch_is_alive(workspace.root)
    for source_id in batch:
        if alive:
            states[source_id] = SyncState("maintaining")
        elif states[source_id].status != "maintained":
            reason = "The run was killed before it finished."
            states[source_id] = SyncState("failed", reason, states[source_id].attempts + 1)
    return states


def failures(workspace: Workspace) -> dict[str, Failure]:
    """By source id. A source that has changed since it failed starts afresh."""
    found = {}
    for source_id, stored in _load(workspace.root, _FAILURES).items():
        match stored, workspace.sources.get(source_id):
            case [str(digest), str(reason), int(attempts), bool(suspect)], Source() as source:
                if digest == source.digest:
                    found[source_id] = Failure(digest, reason, attempts, suspect)
    return found


def note_failure(
    workspace: Workspace, sources: Sequence[Source], reason: str, *, suspect: bool
) -> None:
    known = failures(workspace)
    for source in sources:
        earlier = known.get(source.id, Failure(source.digest, "", 0, False))
        known[source.id] = Failure(
            source.digest, reason, earlier.attempts + 1, suspect or earlier.suspect
        )
    write_file(workspace.root.make_cache() / _FAILURES, json.dumps(known))


def forget_failures(workspace: Workspace, sources: Sequence[Source]) -> None:
    known = failures(workspace)
    if mended := known.keys() & {source.id for source in sources}:
        left = {source_id: each for source_id, each in known.items() if source_id not in mended}
        write_file(workspace.root.make_cache() / _FAILURES, json.dumps(left))


@contextmanager
def maintaining(root: Root, sources: Sequence[Source]) -> Iterator[None]:
    """Shows `sources` as `maintaining`. The system frees the lock if this process dies."""
    from filelock import FileLock

    with FileLock(root.make_cache() / _BATCH_LOCK):
        write_file(root.cache / _BATCH, json.dumps({each.id: each.digest for each in sources}))
        try:
            yield
        finally:
            (root.cache / _BATCH).unlink(missing_ok=True)


def _batch_is_alive(root: Root) -> bool:
    from filelock import FileLock, Timeout

    try:
        # The wait outlasts another reader that is asking the same.
        with FileLock(root.cache / _BATCH_LOCK, timeout=0.05):
            return False
    except Timeout:
        return True
    except OSError:
        return False  # No run can be going on where nothing can be written.


def _load(root: Root, name: str) -> dict[str, object]:
    try:
        stored = json.loads((root.cache / name).read_bytes())
    except (OSError, ValueError):
        return {}
    return stored if isinstance(stored, dict) else {}
