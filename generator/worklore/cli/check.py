"""`worklore check`."""

import sys

import click

from worklore.cli.shell import current_root, json_option, print_json, root_option
from worklore.diagnostics import fails, tally


@click.command("check")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--notes", is_flag=True, help="List notes, which never fail, as well.")
@click.option("--format", "output", type=click.Choice(["text", "json"]), default="text")
@json_option
@root_option
def command(strict: bool, notes: bool, output: str, as_json: bool) -> None:
    """Validate records, the wiki and its citations."""
    from worklore.checks.run import check_workspace
    from worklore.store.reader import read_workspace

    diagnostics = check_workspace(read_workspace(current_root()))
    shown = [each for each in diagnostics if notes or each.severity != "note"]
    if as_json or output == "json":
        print_json([each._asdict() for each in shown])
    else:
        for each in shown:
            click.echo(each)
        click.echo(tally(diagnostics))
    sys.exit(fails(diagnostics, strict=strict))
