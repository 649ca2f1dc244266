"""Decides which sessions' next steps still stand, and which have gone quiet."""

from collections.abc import Container, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from worklore.model.commit import SHARED_BRANCHES
from worklore.model.session import Session
from worklore.repo.git.log import hashes_after
from worklore.repo.git.questions import current_branch, default_branch, refs_of
from worklore.workspace.history.history import History
from worklore.workspace.trellis.task_links import TaskLink

QUIET_DAYS = 30

Quiet = Literal["merged", "old"]


class Thread(NamedTuple):
    """A session whose next steps nothing has closed. `quiet` says why they may be done anyway."""

    session: Session
    quiet: Quiet | None


def find_threads(
    sessions: Sequence[Session],
    task_links: Mapping[str, TaskLink],
    superseded: Container[str],
    history: History,
) -> list[Thread]:
    """Newest first. Age counts back from the newest session, so a pause ages nothing."""
    # A wrong clock must neither take over from later work nor make it look old.
    sessions = sorted(sessions, key=lambda session: not session.record.is_future)
    merges, threads = _Merges(history), []
    for session in _not_closed(sessions, task_links, superseded):
        # A task that is still open outlives the merge of one of its branches.
        if session.id not in task_links and merges.holds(session):
            threads.append(Thread(session, "merged"))
        else:
            is_old = session.order[0] < sessions[-1].order[0] - QUIET_DAYS * 86_400
            threads.append(Thread(session, "old" if is_old else None))
    return threads


def _not_closed(
    sessions: Sequence[Session], task_links: Mapping[str, TaskLink], superseded: Container[str]
) -> Iterator[Session]:
    """A later session on the same task, else on the same branch by the same developer, takes
    over from an earlier one. Finishing the task, or superseding the record, closes them too.
    """
    latest: dict[tuple[str | None, ...], Session] = {}
    for session in reversed(sessions):
        link = task_links.get(session.id)
        only_decides = session.record.confirmed_items and not session.summary
        is_silent = (only_decides or session.is_captured) and not session.next_steps
        if session.id in superseded or is_silent:
            continue
        if link is None:
            latest.setdefault((session.developer, session.record.branch), session)
        elif link.task.active:
            latest.setdefault((link.task.id,), session)
    return (session for session in latest.values() if session.next_steps)


class _Merges:
    """What git knows of which branches have been merged into the default branch."""

    def __init__(self, history: History) -> None:
        self._history, self._top = history, history.root.repository

    def holds(self, session: Session) -> bool:
        branch, history = session.branch, self._history
        if not branch or not history.clone.state.head or branch in self._still_in_use:
            return False
        landings = filter(None, (history.landing(session, hash_) for hash_ in session.commits))
        if any(each.commit.hash not in self._unmerged for each in landings):
            return True
        # With no commit to go by, the record shows it: a squash brings it along with the code.
        if not session.commits and session.record.origin is None and session.path in self._added:
            return True
        # An earlier branch may have had the same name. A merge's time has no fraction of a second.
        return self._merged_at.get(branch, float("-inf")) > session.order[0] - 1

    @cached_property
    def _default(self) -> str | None:
        return default_branch(self._top)

    @cached_property
    def _still_in_use(self) -> set[str | None]:
        return {*SHARED_BRANCHES, self._default, current_branch(self._top)}

    @cached_property
    def _unmerged(self) -> set[str]:
        return set(hashes_after(self._top, refs_of(self._default))) if self._default else set()

    @cached_property
    def _added(self) -> set[str]:
        """The files that came into the default branch together with code."""
        merged = (c for c in self._history.span if c.parents and c.hash not in self._unmerged)
        work = (c for c in merged if c.has_code(self._history.root.prefix))
        return {change.path for c in work for change in c.changes if change.status == "A"}

    @cached_property
    def _merged_at(self) -> dict[str | None, int]:
        merges = (c for c in reversed(self._history.span) if c.hash not in self._unmerged)
        return {commit.merged_branch: commit.committed for commit in merges}
