"""Keeps a correction at the place, among next steps, of the session that it corrects.

It is written later than the work was done. At its own time it would reopen steps that are done, and
close those of the sessions in between.
"""

from collections.abc import Mapping, Sequence

from worklore.model.session import Session
from worklore.model.sources import Source
from worklore.workspace.trellis.task_links import TaskLink


def places_taken(
    sessions: Sequence[Session],
    superseded_by: Mapping[str, Sequence[Source]],
    task_links: Mapping[str, TaskLink],
) -> dict[str, Session]:
    """By the id of an original: its last correction, if that gives no next step of its own."""

    def subject(session: Session) -> object:
        link = task_links.get(session.id)
        return link.task if link else session.branch

    originals: dict[str, Session] = {}
    for session in sessions:
        corrected = [originals[each] for each in session.record.supersedes if each in originals]
        is_same_work = (
            len(corrected) == 1
            and subject(corrected[0]) == subject(session)
            and set(session.next_steps) <= set(corrected[0].next_steps)
            # What is captured closes no step, but its correction may.
            and not corrected[0].is_captured
        )
        originals[session.id] = corrected[0] if is_same_work else session
    last = (each for each in sessions if each.id not in superseded_by)
    # Of two corrections of one record, the one that has its steps takes its place.
    return {
        originals[session.id].id: session
        for session in sorted(last, key=lambda each: bool(each.next_steps))
        if originals[session.id] is not session
    }
