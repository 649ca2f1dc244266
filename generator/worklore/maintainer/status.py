"""Readiness and the backlog, with no model call."""

from collections import Counter
from typing import Any, get_args

from worklore.diagnostics import InvalidFileError
from worklore.maintainer.readiness import Readiness, readiness
from worklore.maintainer.trigger import why_not_automatic
from worklore.model.masking import mask_value
from worklore.repo.root import Root
from worklore.wiki.source_states import Status, sync_states
from worklore.workspace.reader import read_workspace
from worklore.workspace.settings import read_settings


def status(root: Root) -> dict[str, Any]:
    """The keys of `status --json`."""
    try:
        read_settings(root)
        ready, manual_because = readiness(root), why_not_automatic(root)
    except InvalidFileError as error:
        ready, manual_because = Readiness("error", str(error)), "the settings are not valid"
    workspace = read_workspace(root)
    states = sync_states(workspace)
    counts = Counter(state.status for state in states.values())
    last = workspace.runs[-1] if workspace.runs else None
    return mask_value(
        {
            "readiness": ready.state,
            "reason": ready.reason,
            "automatic": manual_because is None,
            "automatic_reason": manual_because,
            "sources": {name: counts[name] for name in get_args(Status)},
            "failures": [
                {"id": source_id, "reason": state.reason, "attempts": state.attempts}
                for source_id, state in states.items()
                if state.status == "failed"
            ],
            "last_run": last and last.model_dump(include={"id", "created_at", "operation"}),
        }
    )
