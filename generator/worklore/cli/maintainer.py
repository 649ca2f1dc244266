"""The `worklore-maintainer` command."""

import sys
import tempfile
from collections import defaultdict
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from worklore.cli import shell
from worklore.cli.shell import current_root, json_option, print_json, root_option, warn
from worklore.diagnostics import WorkloreError, plural

if TYPE_CHECKING:
    from worklore.wiki.outcome import Outcome

_SHOWN_IDS = 5
_STOPS = {
    "max_cost_usd": "The cost cap was reached.",
    "timeout_seconds": "The time cap was reached.",
    "dry-run": "A dry run takes one batch.",
    "failure": "The run stopped at that failure.",
}


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="worklore", message="worklore-maintainer %(version)s")
@root_option
def maintainer() -> None:
    """Have Claude maintain the wiki. Checks in code decide whether its changes land."""


@maintainer.command()
@click.option(
    "--source",
    "source_ids",
    metavar="ID...",
    multiple=True,
    help="Read only these sources, even if they are maintained.",
)
@click.argument("more_ids", metavar="", nargs=-1)
@click.option(
    "--dry-run", is_flag=True, help="Show one batch's diff and land nothing. It is billed."
)
@click.option("--trigger", default="manual", hidden=True)
@click.option("--background", is_flag=True, hidden=True)
@json_option
@root_option
def run(
    source_ids: tuple[str, ...],
    more_ids: tuple[str, ...],
    dry_run: bool,
    trigger: str,
    background: bool,
    as_json: bool,
) -> None:
    """Bring the wiki up to date with pending, stale and failed sources."""
    from worklore.maintainer.run import maintain
    from worklore.model.masking import mask
    from worklore.wiki.outcome import Outcome

    if more_ids and not source_ids:
        raise click.UsageError("Put --source before the ids.")
    try:
        outcome = maintain(
            current_root(),
            source_ids=(*source_ids, *more_ids),
            trigger=trigger,
            dry_run=dry_run,
            background=background,
            say=warn,
        )
    except WorkloreError as error:
        outcome = Outcome("failed", error=mask(str(error)))
    if as_json:
        print_json(asdict(outcome))
    else:
        _print_outcome(outcome)
    sys.exit(outcome.status == "failed")


def _print_outcome(outcome: "Outcome") -> None:
    for call in outcome.refused:
        warn(f"warning: Claude was refused: {call}")
    click.echo(outcome.diff or "", nl=False)
    if outcome.status == "skipped":
        click.echo(f"skipped: {outcome.error}")
        return
    if outcome.error:
        warn(f"error: {outcome.error}")
    if outcome.source_ids:
        read = plural(len(outcome.source_ids), "source")
        failed = f", {len(outcome.failed_source_ids):,} failed" if outcome.failed_source_ids else ""
        verb = "changed" if outcome.diff is None else "would change"
        pages = plural(len(outcome.pages_changed), "page")
        click.echo(f"{outcome.status}: {read}{failed}; {pages} {verb}; ${outcome.cost_usd:.2f}.")
    elif not outcome.error:
        click.echo("unchanged: the wiki has absorbed every source.")
    if outcome.remaining and outcome.stopped_by:
        left = plural(outcome.remaining, "source")
        click.echo(f"{_STOPS[outcome.stopped_by]} Run again for the other {left}.")


@maintainer.command()
@json_option
@root_option
def status(as_json: bool) -> None:
    """Show readiness and the backlog. No model is called."""
    from worklore.maintainer import status as report

    found = report.status(current_root())
    if as_json:
        print_json(found)
    else:
        click.echo(": ".join(filter(None, [found["readiness"], found["reason"]])))
        counts = [f"{count:,} {name}" for name, count in found["sources"].items() if count]
        click.echo(f"Sources: {', '.join(counts) or 'none'}")
        reason = found["automatic_reason"]
        click.echo(f"Automatic runs: {f'off ({reason})' if reason else 'on'}")
        if last := found["last_run"]:
            click.echo(f"Last run: {last['id']} ({last['operation']}, {last['created_at']})")
        failed = defaultdict(list)
        for each in found["failures"]:
            failed[each["attempts"], each["reason"]].append(each["id"])
        for (attempts, reason), ids in failed.items():
            more = f" and {len(ids) - _SHOWN_IDS:,} more" if len(ids) > _SHOWN_IDS else ""
            names = ", ".join(ids[:_SHOWN_IDS]) + more
            click.echo(f"Failed ({plural(attempts, 'attempt')}): {names}\n{reason}")
    sys.exit(found["readiness"] == "error")


@maintainer.command()
@json_option
@root_option
def probe(as_json: bool) -> None:
    """Prove, with one tiny billed run, that Claude can write."""
    from worklore.maintainer import probe as tiny_run

    report = tiny_run.probe(current_root())
    if as_json:
        facts = {"model": report.model, "cost_usd": report.cost_usd, "error": report.error}
        print_json({"ok": report.error is None, **facts})
    elif report.error:
        warn(f"error: {report.error}")
    else:
        click.echo(f"ok: {report.model} wrote a file, for ${report.cost_usd:.2f}.")
    sys.exit(report.error is not None)


@maintainer.command()
@click.argument("run_id", metavar="RUN")
@json_option
@root_option
def undo(run_id: str, as_json: bool) -> None:
    """Restore the pages that RUN changed, as a new run."""
    from worklore.wiki import undo as reverse

    done = reverse.undo(current_root(), run_id)
    slugs = [page.slug for page in done.pages]
    if as_json:
        print_json({"id": done.id, "undoes": done.undoes, "pages_changed": slugs})
    else:
        click.echo(f"{done.id}: undid {done.undoes}, and restored {', '.join(slugs) or 'no page'}.")


@maintainer.command()
@click.option("--model", metavar="NAME", help="Default: the default of `model` in worklore.toml.")
@click.option(
    "--keep",
    metavar="DIR",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    help="Leave the workspace in this empty folder.",
)
@json_option
def evaluate(model: str | None, keep: Path | None, as_json: bool) -> None:
    """Score a model on made-up sources. It is billed, and your workspace is not used."""
    from worklore.maintainer.evaluation import rounds
    from worklore.model.settings import MaintainerSettings

    if keep and keep.exists() and any(keep.iterdir()):
        raise WorkloreError(f"{keep} is not empty. Give a new folder.")
    with tempfile.TemporaryDirectory() as temporary:
        folder = keep or Path(temporary).resolve()
        score = rounds.evaluate(folder, model or MaintainerSettings().model, warn)
    if as_json:
        print_json(score)
        return
    for error in score["errors"]:
        warn(f"error: {error}")
    for check in score["checks"]:
        verdict = "pass" if check["passed"] else "MISS"
        click.echo(f"{verdict}  round {check['round']}  {check['kind']}: {check['words']}")
    total = f"{score['passed']} of {score['total']}"
    click.echo(f"{score['model']}: {total}, for ${score['cost_usd']:.2f}.")


def main() -> None:
    shell.run(maintainer, "worklore-maintainer")


if __name__ == "__main__":
    main()
