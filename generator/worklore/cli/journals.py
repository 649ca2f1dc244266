"""`worklore migrate` and `render`: from Trellis's journals to records, and back."""

import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from worklore.cli.shell import current_root, json_option, print_json, root_option, warn
from worklore.diagnostics import plural

if TYPE_CHECKING:
    from worklore.recording.merging import Merge
    from worklore.recording.migration import Migration


@click.command("migrate")
@click.option("--dry-run", is_flag=True, help="Report, and write nothing.")
@json_option
@root_option
def migrate_(dry_run: bool, as_json: bool) -> None:
    """Turn the blocks of Trellis journals into records. Journals are never changed.

    If a .worklore folder stands beside .trellis, first move its files into .trellis.
    """
    from worklore.recording.merging import merge_workspaces
    from worklore.recording.migration import migrate

    root = current_root()
    merge = merge_workspaces(root, dry_run=dry_run)
    report = migrate(root, dry_run=dry_run)
    report.failures.extend(merge.clashes if merge else ())
    if as_json:
        print_json(
            {
                "dry_run": dry_run,
                "records": [record._asdict() for record in report.records],
                "moved": merge.moved if merge else [],
                "already_migrated": report.already_migrated,
                "failures": [each._asdict() for each in report.failures],
                "notes": [each._asdict() for each in report.notes],
            }
        )
    else:
        if merge:
            _print_merge(merge, root.prefix, dry_run)
        _print_migration(report, dry_run)
        if report.records and not dry_run:
            click.echo(f"Journals are unchanged. Commit the new files in {root.prefix}workspace.")
    sys.exit(bool(report.failures))


def _print_merge(merge: "Merge", prefix: str, dry_run: bool) -> None:
    moved = f"{plural(len(merge.moved), 'file')} from {merge.folder}/ into {prefix}"
    click.echo(f"Would move {moved}." if dry_run else f"Moved {moved}. Commit both folders.")
    if merge.updated:
        click.echo(f"{'Would update' if dry_run else 'Updated'} {', '.join(merge.updated)}.")
    if merge.mentions:
        click.echo(f"These still name {merge.folder}: {', '.join(merge.mentions)}")


def _print_migration(report: "Migration", dry_run: bool) -> None:
    for journal, count in Counter(record.journal for record in report.records).items():
        click.echo(f"{journal}: {plural(count, 'record')}")
    for record in report.records:
        if record.supersedes:
            old = " and ".join(record.supersedes)
            click.echo(f"{record.journal}:{record.line}: edited, so {record.id} supersedes {old}")
    for each in (*report.notes, *report.failures):
        click.echo(each)
    verb = "Would write" if dry_run else "Wrote"
    earlier = plural(report.already_migrated, "session")
    click.echo(f"{verb} {plural(len(report.records), 'record')}; {earlier} migrated before.")
    only_there = [each for each in report.notes if each.code == "journal-prose"] + report.failures
    if paths := sorted({each.path for each in only_there}):
        click.echo(f"No record holds some text that deleting these would lose: {', '.join(paths)}")
    if any(each.code == "secret" for each in report.notes):
        click.echo("Blocks are copied verbatim, so a secret in one is in its record too.")


@click.command("render")
@click.option("--out", metavar="DIR", type=Path, help="Default: .cache/views in the workspace.")
@json_option
@root_option
def render(out: Path | None, as_json: bool) -> None:
    """Write index.md, journal-N.md and the wiki's log.md as reading views."""
    from worklore.recording.views.writing import write_views
    from worklore.workspace.reader import read_workspace
    from worklore.workspace.trellis.config import read_trellis_config

    root = current_root()
    config, workspace = read_trellis_config(root), read_workspace(root)
    views = write_views(workspace, config.max_journal_lines, out)
    for warning in config.warnings:
        warn(f"warning: {warning}")
    if broken := {each.path for each in workspace.diagnostics if each.severity == "error"}:
        warn(f"warning: {plural(len(broken), 'file')} could not be read. Run `worklore check`.")
    if as_json:
        print_json({**views._asdict(), "folder": str(views.folder)})
    else:
        sessions = plural(len(workspace.sessions), "session")
        click.echo(f"Wrote {plural(len(views.files), 'view')} of {sessions} to {views.folder}")
