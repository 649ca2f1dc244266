"""One batch of sources, from the staging copy to the gate and the landing."""

from collections.abc import Sequence
from typing import NamedTuple

from worklore.diagnostics import Diagnostic, WorkloreError
from worklore.maintainer.assignment import Allowance, Assignment, Report
from worklore.maintainer.tools import read_only_tools
from worklore.model.run import Run, RunSource
from worklore.model.sources import Source
from worklore.repo.git.questions import current_branch
from worklore.wiki.brief import brief, instructions, problem_list
from worklore.wiki.gate.judge import judge
from worklore.wiki.landing import Change, refuse_if_edited
from worklore.wiki.run_records import land_run, now
from worklore.wiki.staging import Draft, Staging
from worklore.workspace.reader import Reader
from worklore.workspace.workspace import Workspace


class Attempt(NamedTuple):
    """`run` is None after a failure or a dry run."""

    report: Report
    changes: Sequence[Change] = ()
    run: Run | None = None


class Batches:
    def __init__(self, reader: Reader, *, trigger: str, dry_run: bool) -> None:
        self._reader = reader
        self._trigger, self._dry_run = trigger, dry_run
        self._branch = current_branch(reader.root.repository)

    def attempt(
        self, workspace: Workspace, batch: Sequence[Source], allowance: Allowance
    ) -> Attempt:
        report, draft = self._draft(workspace, batch, allowance)
        if report.error is None:
            try:
                return self._land(report, draft, batch)
            except WorkloreError as error:
                report.fail(str(error), "outside")
            except OSError as error:
                report.fail(f"The wiki could not be written: {error.strerror}.", "outside")
        return Attempt(report)

    def _draft(
        self, workspace: Workspace, batch: Sequence[Source], allowance: Allowance
    ) -> tuple[Report, Draft]:
        # These need the `claude` extra, and the SDK takes a second to import.
        from worklore.maintainer.claude import ask_claude
        from worklore.maintainer.watched_folder import WatchedFolder

        with WatchedFolder() as folder:
            staging = Staging(workspace, folder.path)

            def problems() -> list[Diagnostic]:
                # Read afresh, because the search tool finds sources added since the batch began.
                return judge(self._reader.read(), staging.draft(now()))

            def objection() -> str | None:
                found = problem_list(problems())
                return f"The gate rejects this draft. Repair it:\n{found}" if found else None

            assignment = Assignment(
                instructions(),
                brief(workspace, batch, folder.path),
                workspace.settings.maintainer,
                allowance,
                read_only_tools(workspace.root, problems),
                objection,
            )
            return ask_claude(folder, assignment), staging.draft(now())

    def _land(self, report: Report, draft: Draft, batch: Sequence[Source]) -> Attempt:
        """Judges the draft against the workspace as it is now, which people may have changed."""
        workspace = self._reader.read()
        if current_branch(workspace.root.repository) != self._branch:
            raise WorkloreError("Another branch was checked out during the run. Run again.")
        refuse_if_edited(workspace.root, draft.changes)
        if problems := judge(workspace, draft):
            report.fail(f"The gate rejected the draft:\n{problem_list(problems)}", "batch")
            return Attempt(report)
        if self._dry_run:
            return Attempt(report, draft.changes)
        run = land_run(
            workspace,
            draft.changes,
            operation="maintain",
            trigger=self._trigger,
            sources=[RunSource(id=source.id, digest=source.digest) for source in batch],
            model=report.model,
            cost_usd=round(report.cost_usd, 6),
        )
        return Attempt(report, draft.changes, run)
