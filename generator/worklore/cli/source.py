"""`worklore source`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from worklore.cli.shell import current_root, json_option, print_json, root_option, warn
from worklore.diagnostics import WorkloreError, explain_os_error

if TYPE_CHECKING:
    from worklore.recording.sources.adding import Added

_KINDS = ("session", "task", "spec", "document")
_STATUSES = ("pending", "maintaining", "maintained", "stale", "failed")


@click.group("source")
@root_option
def command() -> None:
    """Add documents as evidence, and list what can be cited."""


@command.command("add")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=Path)
@click.option(
    "--id", "source_id", metavar="ID", help="Use this id, replacing its text if it exists."
)
@json_option
@root_option
def add(files: tuple[Path, ...], source_id: str | None, as_json: bool) -> None:
    """Copy Markdown, text, PDF, DOCX, HTML or e-mail files into sources/."""
    from worklore.checks.report import one_line
    from worklore.maintainer.trigger import start_run
    from worklore.recording.sources.adding import SourceAdder
    from worklore.workspace.reader import read_workspace

    if source_id is not None and len(files) > 1:
        raise click.UsageError("--id names one source, so give one FILE.")
    root = current_root()
    adder, results = SourceAdder(read_workspace(root)), []
    for file in files:
        try:
            results.append(adder.add(file, source_id))
        except WorkloreError as error:
            warn(one_line(f"error: {error}"))
        except OSError as error:
            warn(one_line(f"error: {file} was not added. {explain_os_error(error)}"))
        else:
            _report(results[-1], as_json)
    if as_json:
        print_json([_as_json(added) for added in results])
    changed = any(added.outcome != "unchanged" for added in results)
    if changed and (sentence := start_run(root, "source add")):
        click.echo(sentence, err=as_json)
    sys.exit(len(results) < len(files))


def _report(added: "Added", as_json: bool) -> None:
    from worklore.checks.report import one_line

    sentences = {
        "added": f"Added {added.id} ({added.path}). Cite it as [src: {added.id}].",
        "updated": f"Updated {added.id} ({added.path}). Run `worklore check` to test its quotes.",
        "unchanged": f"Unchanged: {added.id} ({added.path}) already has this text.",
    }
    if not as_json:
        click.echo(sentences[added.outcome])
    if added.namesake:
        warn(
            f"`{added.namesake}` has other text. If this is its new version, delete {added.path} "
            f"and add the file again with --id {added.namesake}."
        )
    if added.left_out:
        warn(one_line(f"{added.path}: left out: {'; '.join(added.left_out)}."))
    for secret in added.secrets:
        warn(f"{added.path}:{secret.line}: masked a secret ({secret.kind}). The original has it.")


def _as_json(added: "Added") -> dict[str, object]:
    masked = [secret._asdict() for secret in added.secrets]
    fields = {"id": added.id, "path": added.path, "outcome": added.outcome}
    return {**fields, "masked": masked, "left_out": list(added.left_out)}


@command.command("list")
@click.option("--kind", "kinds", type=click.Choice(_KINDS), multiple=True, help="Repeatable.")
@click.option(
    "--status", "statuses", type=click.Choice(_STATUSES), multiple=True, help="Repeatable."
)
@json_option
@root_option
def list_(kinds: tuple[str, ...], statuses: tuple[str, ...], as_json: bool) -> None:
    """List every source, and how far the wiki has caught up with it."""
    from worklore.checks.report import one_line
    from worklore.cli.tables import columns, readable_workspace
    from worklore.model.masking import mask_value
    from worklore.wiki.source_states import sync_states

    workspace = readable_workspace()
    states = sync_states(workspace)
    rows = [
        {
            "id": source.id,
            "kind": source.kind,
            "title": source.title,
            "wiki_sync_status": states[source.id].status,
            "reason": states[source.id].reason,
            "path": source.path,
            "url": source.url,
        }
        for source in workspace.sources.values()
        if source.kind in (kinds or _KINDS) and states[source.id].status in (statuses or _STATUSES)
    ]
    if as_json:
        print_json(mask_value(rows))
    elif rows:
        lines = columns(rows, "id", "kind", "wiki_sync_status", "title")
        for row, line in zip(rows, lines, strict=True):
            click.echo(line + (f"\n    {one_line(row['reason'])}" if row["reason"] else ""))
    elif workspace.sources:
        warn("No source matches.")
    else:
        warn("No sources yet. Add one with `worklore source add FILE`.")
