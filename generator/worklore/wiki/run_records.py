"""Writes the record of a run, and reads a page's earlier text back out of one."""

import hashlib
import json
import os
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from difflib import SequenceMatcher
from typing import Any

from worklore.model.fields import moment
from worklore.model.run import RUN_SCHEMA_VERSION, Hunk, Run, RunPage, RunSource
from worklore.wiki.excerpts import Excerpt
from worklore.wiki.landing import Change, land
from worklore.wiki.page_text import exact_lines, line_end_of, with_line_ends
from worklore.workspace.workspace import Workspace


def now() -> str:
    return _iso(datetime.now(UTC), "seconds")


def as_read(excerpt: Excerpt) -> RunSource:
    return RunSource(id=excerpt.source.id, digest=excerpt.source.digest, partial=excerpt.partial)


def land_run(workspace: Workspace, changes: Sequence[Change], **fields: Any) -> Run:
    """Lands `changes` with a new record that has `fields`."""
    # Statuses follow from the order of runs, which a slow clock must not upset.
    after_last = [moment(run.created_at) + timedelta(milliseconds=1) for run in workspace.runs[-1:]]
    time = max([datetime.now(UTC), *after_last]).astimezone(UTC)
    run = Run(
        schema_version=RUN_SCHEMA_VERSION,
        id=f"r-{time:%Y%m%d}-{os.urandom(5).hex()}",
        created_at=_iso(time, "milliseconds"),
        pages=[_page(change) for change in changes],
        **fields,
    )
    text = json.dumps(run.model_dump(), ensure_ascii=False, indent=2)
    land(workspace.root, changes, run.id, f"{text}\n")
    return run


def reversal(page: RunPage, current: str | None) -> Change | None:
    """The change that undoes `page`. None unless `current` is as the run left it."""
    # git may have converted the line ends on the way to this checkout.
    forms = [current, *(with_line_ends(current, end) for end in ("\n", "\r\n") if current)]
    matching = [form for form in forms if _digest(form) == page.after]
    if not matching:
        return None
    if page.before is None:
        return Change(page.slug, current, None)
    lines = exact_lines(matching[0] or "")
    for hunk in reversed(page.hunks):
        lines[hunk.line - 1 : hunk.line - 1 + hunk.added] = hunk.removed
    earlier = "".join(lines)
    if _digest(earlier) != page.before:
        return None
    if current and matching[0] != current:
        earlier = with_line_ends(earlier, line_end_of(current))
    return Change(page.slug, current, earlier)


def _page(change: Change) -> RunPage:
    old, new = exact_lines(change.before or ""), exact_lines(change.after or "")
    opcodes = SequenceMatcher(None, old, new, False).get_opcodes()
    hunks = [
        Hunk(line=new_start + 1, added=new_end - new_start, removed=old[old_start:old_end])
        for tag, old_start, old_end, new_start, new_end in opcodes
        if tag != "equal"
    ]
    before, after = _digest(change.before), _digest(change.after)
    return RunPage(slug=change.slug, before=before, after=after, hunks=hunks)


def _digest(text: str | None) -> str | None:
    if text is None:
        return None
    return hashlib.sha256(text.encode(errors="surrogateescape")).hexdigest()


def _iso(time: datetime, precision: str) -> str:
    return time.isoformat(timespec=precision).replace("+00:00", "Z")
