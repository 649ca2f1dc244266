"""One batch of sources, or one tidying, from the staging copy to the gate and the landing."""

from collections.abc import Sequence
from typing import NamedTuple

from worklore.diagnostics import Diagnostic, WorkloreError
from worklore.maintainer.assignment import Allowance, Assignment, Report
from worklore.maintainer.tools import read_only_tools
from worklore.model.run import Run
from worklore.repo.git.questions import current_branch
from worklore.wiki.backlog import Batch
from worklore.wiki.brief import Job, batch_brief, instructions, problem_list, rejection, tidy_brief
from worklore.wiki.gate.judge import judge
from worklore.wiki.landing import Change, refuse_if_edited
from worklore.wiki.run_records import as_read, land_run, now
from worklore.wiki.staging import Draft, Staging
from worklore.workspace.reader import Reader
from worklore.workspace.workspace import Workspace


class Attempt(NamedTuple):
    """How one draft went. `run` is None unless something landed."""

    report: Report
    changes: Sequence[Change] = ()
    run: Run | None = None


class Drafter:
    """Has Claude draft one change after another, and lands those that pass."""

    def __init__(self, reader: Reader, *, trigger: str, dry_run: bool) -> None:
        self._reader = reader
        self._trigger, self._dry_run = trigger, dry_run
        self._branch = current_branch(reader.root.repository)

    def absorb(self, workspace: Workspace, batch: Batch, allowance: Allowance) -> Attempt:
        brief = batch_brief(workspace, batch)
        return self._conclude(*self._draft(workspace, "maintain", brief, allowance), batch)

    def tidy(self, workspace: Workspace, slugs: Sequence[str], allowance: Allowance) -> Attempt:
        brief = tidy_brief(workspace, slugs)
        return self._conclude(*self._draft(workspace, "tidy", brief, allowance), [])

    def _conclude(self, report: Report, draft: Draft, batch: Batch) -> Attempt:
        if report.error is None:
            try:
                return self._land(report, draft, batch)
            except WorkloreError as error:
                report.fail(str(error), "outside")
            except OSError as error:
                report.fail(f"The wiki could not be written: {error.strerror}.", "outside")
        return Attempt(report)

    def _draft(
        self, workspace: Workspace, job: Job, brief: str, allowance: Allowance
    ) -> tuple[Report, Draft]:
        # These need the `claude` extra, and the SDK takes a second to import.
        from worklore.maintainer.claude import ask_claude
        from worklore.maintainer.watched_folder import WatchedFolder

        with WatchedFolder() as folder:
            staging = Staging(workspace, folder.path, tidies=job == "tidy")

            def problems() -> list[Diagnostic]:
                # Read afresh, because the search tool finds sources added since the batch began.
                return judge(self._reader.read(), staging.draft(now()))

            def objection() -> str | None:
                found = problem_list(problems())
                return f"The gate rejects this draft. Repair it:\n{found}" if found else None

            assignment = Assignment(
                instructions(job, "files"),
                f"Your working folder is {folder.path}.\n\n{brief}",
                workspace.settings.maintainer,
                allowance,
                read_only_tools(workspace.root, problems),
                objection,
            )
            return ask_claude(folder, assignment), staging.draft(now())

    def _land(self, report: Report, draft: Draft, batch: Batch) -> Attempt:
        """Judges the draft against the workspace as it is now, which people may have changed."""
        workspace = self._reader.read()
        if current_branch(workspace.root.repository) != self._branch:
            raise WorkloreError("Another branch was checked out during the run. Run again.")
        refuse_if_edited(workspace.root, draft.changes)
        if problems := judge(workspace, draft):
            report.fail(rejection(problems), "batch")
            return Attempt(report)
        if self._dry_run or not (batch or draft.changes):
            return Attempt(report, draft.changes)
        run = land_run(
            workspace,
            draft.changes,
            operation=draft.operation,
            trigger=self._trigger,
            sources=list(map(as_read, batch)),
            model=report.model,
            cost_usd=round(report.cost_usd, 6),
        )
        return Attempt(report, draft.changes, run)
