"""`worklore import`."""

import sys
from collections import Counter
from pathlib import Path
from typing import Any

import click

from worklore.cli.filters import since_option
from worklore.cli.shell import current_root, json_option, print_json, root_option, warn
from worklore.diagnostics import plural

_EXISTING = click.Path(exists=True, path_type=Path)
_NONE_FOUND = "No transcript of this repository was found. Name files or folders with --from."


@click.command("import")
@click.option(
    "--from",
    "sources",
    multiple=True,
    type=_EXISTING,
    metavar="PATH...",
    help="Transcripts, or folders of them, from any checkout. Default: the agents' own folders.",
)
@click.argument("more_sources", metavar="", nargs=-1, type=_EXISTING)
@since_option
@click.option("--again", is_flag=True, help="Also import sessions whose record you deleted.")
@click.option("--dry-run", is_flag=True, help="Show the records, and write nothing.")
@json_option
@root_option
def command(
    sources: tuple[Path, ...],
    more_sources: tuple[Path, ...],
    since: str | None,
    again: bool,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Make records from your coding agents' past sessions in this repository."""
    from worklore.recording.capture.importing import import_sessions

    if more_sources and not sources:
        raise click.UsageError("Put --from before the paths.")
    outcome = import_sessions(
        current_root(), [*sources, *more_sources], since=since, dry_run=dry_run, again=again
    )
    if as_json:
        print_json(outcome)
    else:
        _describe(outcome, dry_run=dry_run, was_named=bool(sources))
    sys.exit(bool(outcome["failures"] and not outcome["records"] and not outcome["skipped"]))


def _describe(outcome: dict[str, list[dict[str, Any]]], *, dry_run: bool, was_named: bool) -> None:
    for record in outcome["records"]:
        click.echo(f"{record['id']}  {record['date']}  {record['agent']}  {record['title']}")
    _warn_once_per_error(outcome["failures"])
    if not any(outcome.values()):
        click.echo("No transcript was found there." if was_named else _NONE_FOUND)
        return
    made = plural(len(outcome["records"]), "record")
    click.echo(f"Would write {made}." if dry_run else f"Wrote {made}.")
    for reason, count in Counter(each["reason"] for each in outcome["skipped"]).most_common():
        click.echo(f"Skipped {plural(count, 'session')}: {reason}.")
    if outcome["records"] and not dry_run:
        click.echo("Nothing is committed. Read them, delete any you would not share, and commit.")


def _warn_once_per_error(failures: list[dict[str, Any]]) -> None:
    """One cause may stop hundreds of files. `--json` lists them all."""
    for error in dict.fromkeys(each["error"] for each in failures):
        first, *others = (each["transcript"] for each in failures if each["error"] == error)
        more = f" and {plural(len(others), 'other file')}" if others else ""
        warn(f"warning: {first}{more}: {error}")
