"""The `worklore-maintainer` command."""

import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from worklore.cli import program
from worklore.cli.shell import current_root, json_option, print_json, root_option, warn
from worklore.cli.wiki import source_options
from worklore.diagnostics import WorkloreError, plural
from worklore.repo.root import Root

if TYPE_CHECKING:
    from worklore.wiki.outcome import Outcome

_SHOWN_IDS = 5
_STOPS = {
    "max_cost_usd": "The cost cap was reached. Run again for the other {}.",
    "timeout_seconds": "The time cap was reached. Run again for the other {}.",
    "dry-run": "A dry run takes one batch. Run again for the other {}.",
    "failure": "The run stopped at that failure. Run again for the other {}.",
    "only-captured": "unchanged: only captured sessions wait ({}). Name one with --source.",
}
_ASSUMPTIONS = (
    "This assumes the list prices of {prices_of}: ${input_usd_per_million_tokens:g} for a million "
    "input tokens and ${output_usd_per_million_tokens:g} for a million output tokens, with "
    "caching.\nFor each batch it assumes {turns_per_batch} turns, "
    "{page_and_tool_tokens_per_batch:,} tokens of pages and tools, and "
    "{output_tokens_per_batch:,} of output. It is an estimate, not a quote."
)


@click.group()
@click.version_option(package_name="worklore", message="worklore-maintainer %(version)s")
@root_option
def maintainer() -> None:
    """Have Claude maintain the wiki. Checks in code decide whether its changes land."""


@maintainer.command()
@source_options
@click.option(
    "--dry-run", is_flag=True, help="Show one batch's diff and land nothing. It is billed."
)
@click.option("--trigger", default="manual", hidden=True)
@click.option("--background", is_flag=True, hidden=True)
@json_option
@root_option
def run(
    source_ids: tuple[str, ...], dry_run: bool, trigger: str, background: bool, as_json: bool
) -> None:
    """Bring the wiki up to date with pending, stale and failed sources."""
    from worklore.maintainer.run import maintain

    work = partial(
        maintain,
        source_ids=source_ids,
        trigger=trigger,
        dry_run=dry_run,
        background=background,
        say=warn,
    )
    _report(work, "the wiki has absorbed every source", as_json=as_json)


@maintainer.command()
@click.argument("slugs", metavar="[SLUG]...", nargs=-1)
@click.option("--dry-run", is_flag=True, help="Show the diff and land nothing. It is billed.")
@json_option
@root_option
def tidy(slugs: tuple[str, ...], dry_run: bool, as_json: bool) -> None:
    """Merge duplicate pages and condense long ones. Every quote stays cited."""
    from worklore.maintainer import run as runs

    work = partial(runs.tidy, slugs=slugs, dry_run=dry_run)
    _report(work, "no page needed tidying", as_json=as_json)


def _report(work: Callable[[Root], "Outcome"], idle: str, *, as_json: bool) -> None:
    from worklore.model.masking import mask
    from worklore.wiki.outcome import Outcome

    try:
        outcome = work(current_root())
    except WorkloreError as error:
        outcome = Outcome("failed", error=mask(str(error)))
    if as_json:
        print_json(asdict(outcome))
    else:
        _print_outcome(outcome, idle)
    sys.exit(outcome.status == "failed")


def _print_outcome(outcome: "Outcome", idle: str) -> None:
    for call in outcome.refused:
        warn(f"warning: Claude was refused: {call}")
    click.echo(outcome.diff or "", nl=False)
    if outcome.status == "skipped":
        click.echo(f"skipped: {outcome.error}")
        return
    if outcome.error:
        warn(f"error: {outcome.error}")
    if outcome.source_ids or outcome.pages_changed:
        click.echo(f"{outcome.summary()}; ${outcome.cost_usd:.2f}.")
    elif not (outcome.error or outcome.remaining):
        click.echo(f"unchanged: {idle}.")
    if outcome.read_in_part:
        click.echo(f"Read only in part: {_some(outcome.read_in_part)}")
    if outcome.remaining and outcome.stopped_by:
        click.echo(_STOPS[outcome.stopped_by].format(plural(outcome.remaining, "source")))


@maintainer.command()
@source_options
@json_option
@root_option
def plan(source_ids: tuple[str, ...], as_json: bool) -> None:
    """Show what a run would read, and estimate its cost. No model is called."""
    from worklore.wiki import plan as planning

    found = planning.plan(current_root(), source_ids)
    if as_json:
        print_json(found)
        return
    assumed, cost, cap = found["assumptions"], found["estimated_cost_usd"], found["max_cost_usd"]
    batches = f"{found['batches']:,} batch{'es' * (found['batches'] != 1)}"
    size = plural(found["characters"], "character")
    click.echo(f"{plural(found['sources'], 'source')} in {batches}, {size}: about ${cost:.2f}.")
    if found["read_in_part"]:
        click.echo(f"Read only in part: {_some(found['read_in_part'])}")
    click.echo(_ASSUMPTIONS.format_map(assumed))
    if cost > cap:
        click.echo(f"One run stops at ${cap:.2f} (max_cost_usd), so this takes several.")


def _some(ids: list[str]) -> str:
    more = f" and {len(ids) - _SHOWN_IDS:,} more" if len(ids) > _SHOWN_IDS else ""
    return ", ".join(ids[:_SHOWN_IDS]) + more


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
            click.echo(f"Failed ({plural(attempts, 'attempt')}): {_some(ids)}\n{reason}")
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
@click.option("--model", metavar="NAME", help="Default: the one that a run uses if none is set.")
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
    program.run(maintainer, "worklore-maintainer")


if __name__ == "__main__":
    main()
