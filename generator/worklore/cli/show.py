"""`worklore show`."""

import click

from worklore.cli.shell import current_root, json_option, print_json, root_option
from worklore.recall.reading import show_source, source_text


@click.command("show")
@click.argument("source_id", metavar="ID")
@json_option
@root_option
def command(source_id: str, as_json: bool) -> None:
    """Print one session, task, spec page or document, whole."""
    source = show_source(current_root(), source_id)
    if as_json:
        print_json(source)
    else:
        click.echo(source_text(source))
