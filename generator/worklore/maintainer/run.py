"""Has Claude work off the backlog, batch by batch, up to the caps; or tidy the wiki."""

import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext

from worklore.checks.review import review_wiki
from worklore.diagnostics import plural
from worklore.maintainer.assignment import Allowance
from worklore.maintainer.batch import Attempt, Drafter
from worklore.maintainer.readiness import missing_claude
from worklore.maintainer.trigger import on_default_branch
from worklore.model.sources import Source
from worklore.repo.root import Root
from worklore.wiki.backlog import Backlog, Batch, suspects
from worklore.wiki.outcome import Outcome, diff
from worklore.wiki.run_lock import as_sole_run
from worklore.wiki.source_states import forget_failures, maintaining, note_failure
from worklore.workspace.reader import Reader
from worklore.workspace.settings import read_settings
from worklore.workspace.workspace import Workspace

_MAX_FAILURES_IN_A_ROW = 3


def maintain(
    root: Root,
    *,
    source_ids: Sequence[str] = (),
    trigger: str = "manual",
    dry_run: bool = False,
    background: bool = False,
    say: Callable[[str], None] = lambda _: None,
) -> Outcome:
    """`source_ids` are read even if they are maintained. A `background` run waits for its turn."""

    def work() -> Outcome:
        if background and not on_default_branch(root):
            return Outcome("skipped", error="The default branch is no longer checked out.")
        reader = Reader(root)
        drafter = Drafter(reader, trigger=trigger, dry_run=dry_run)
        return _BatchLoop(reader, drafter, source_ids, dry_run, say).work()

    return _with_claude(root, work, wait=background)


def tidy(root: Root, slugs: Sequence[str] = (), *, dry_run: bool = False) -> Outcome:
    """Has Claude merge and condense `slugs`, or whichever pages need it, in one run."""

    def work() -> Outcome:
        reader = Reader(root)
        workspace = reader.read()
        if not slugs and not review_wiki(workspace):
            return Outcome()
        caps = workspace.settings.maintainer
        allowance = Allowance(caps.max_cost_usd, caps.timeout_seconds)
        drafter = Drafter(reader, trigger="manual", dry_run=dry_run)
        report, changes, run = drafter.tidy(workspace, slugs, allowance)
        return Outcome(
            pages_changed=[change.slug for change in changes],
            error=report.error,
            runs=[run.id] if run else [],
            cost_usd=round(report.cost_usd, 6),
            refused=report.refused,
            diff=diff(changes) if dry_run else None,
        ).concluded()

    return _with_claude(root, work)


def _with_claude(root: Root, work: Callable[[], Outcome], *, wait: bool = False) -> Outcome:
    read_settings(root)  # With broken settings, the default caps would stand in for the user's.
    if reason := missing_claude():
        return Outcome("skipped", error=reason)
    return as_sole_run(root, work, wait=wait)


class _BatchLoop:
    """Takes batches until none is left, and adds up their outcome."""

    def __init__(
        self,
        reader: Reader,
        drafter: Drafter,
        source_ids: Sequence[str],
        dry_run: bool,
        say: Callable[[str], None],
    ) -> None:
        self._reader, self._drafter, self._dry_run, self._say = reader, drafter, dry_run, say
        self._source_ids = source_ids
        self._settings = read_settings(reader.root).maintainer
        self._deadline = time.monotonic() + self._settings.timeout_seconds
        self._outcome = Outcome()
        self._tried: set[tuple[str, str]] = set()
        # What each batch so far cost.
        self._used: list[Allowance] = []
        self._failures_in_a_row = 0

    def work(self) -> Outcome:
        outcome = self._outcome
        while True:
            # Each batch looks again, so that a source added meanwhile is not missed.
            workspace = self._reader.read()
            backlog = Backlog(workspace, self._source_ids, tried=self._tried)
            outcome.remaining = len(backlog.waiting)
            if not backlog.waiting or outcome.stopped_by:
                break
            if not (self._used or backlog.is_worth_a_bill):
                outcome.stopped_by = "only-captured"
                break
            if cap := self._cap_in_sight():
                outcome.stopped_by = cap
                break
            # By turns, so that neither new sources nor those that failed starve the others.
            self._take(workspace, backlog.next_batch(retry=len(self._used) % 2 == 1))
        return outcome.concluded()

    def _left(self) -> Allowance:
        dollars = self._settings.max_cost_usd - self._outcome.cost_usd
        return Allowance(dollars, self._deadline - time.monotonic())

    def _cap_in_sight(self) -> str | None:
        """A batch that a cap cuts short is paid for and lost, so it is better not begun."""
        left = self._left()
        if self._used and left.dollars <= max(used.dollars for used in self._used):
            return "max_cost_usd"
        if self._used and left.seconds <= max(used.seconds for used in self._used):
            return "timeout_seconds"
        return None

    def _take(self, workspace: Workspace, excerpts: Batch) -> None:
        started, outcome = time.monotonic(), self._outcome
        batch = [excerpt.source for excerpt in excerpts]
        with nullcontext() if self._dry_run else maintaining(workspace.root, batch):
            attempt = self._drafter.absorb(workspace, excerpts, self._left())
            report = attempt.report
            outcome.cost_usd = round(outcome.cost_usd + report.cost_usd, 6)
            outcome.refused += report.refused
            if report.error is None:
                self._succeeded(workspace, batch, attempt)
                outcome.read_in_part += [each.source.id for each in excerpts if each.partial]
            else:
                self._failed(workspace, batch, attempt)
        self._used.append(Allowance(report.cost_usd, time.monotonic() - started))
        if self._dry_run:
            # The next batch would build on this one.
            outcome.diff, outcome.stopped_by = diff(attempt.changes), "dry-run"

    def _succeeded(self, workspace: Workspace, batch: list[Source], attempt: Attempt) -> None:
        outcome, slugs = self._outcome, [change.slug for change in attempt.changes]
        self._note_tried(batch)
        self._failures_in_a_row = 0
        outcome.pages_changed = sorted({*outcome.pages_changed, *slugs})
        if attempt.run:
            forget_failures(workspace, batch)
            outcome.runs.append(attempt.run.id)
            read = plural(len(batch), "source")
            self._say(f"{attempt.run.id}: read {read}, changed {', '.join(slugs) or 'nothing'}.")

    def _failed(self, workspace: Workspace, batch: list[Source], attempt: Attempt) -> None:
        outcome, error, cause = self._outcome, attempt.report.error or "", attempt.report.cause
        self._failures_in_a_row += 1
        if cause == "account":
            outcome.stopped_by = "failure"
            self._add_error(error)
            return
        if cause == "spent":
            outcome.stopped_by = "timeout_seconds" if self._left().seconds <= 0 else "max_cost_usd"
            # This batch had only what earlier ones left over, so it has not had a fair try.
            if self._used and batch[0].id not in suspects(workspace):
                return
        elif cause == "outside" or self._failures_in_a_row >= _MAX_FAILURES_IN_A_ROW:
            outcome.stopped_by = "failure"
        self._note_tried(batch)
        outcome.failed_source_ids += [source.id for source in batch]
        self._add_error(error)
        if not self._dry_run:
            note_failure(workspace, batch, error, suspect=cause != "outside")

    def _add_error(self, error: str) -> None:
        earlier = self._outcome.error
        self._outcome.error = f"{earlier}\n{error}" if earlier else error

    def _note_tried(self, batch: list[Source]) -> None:
        self._tried.update((source.id, source.digest) for source in batch)
        known = self._outcome.source_ids
        self._outcome.source_ids = list(dict.fromkeys([*known, *(source.id for source in batch)]))
