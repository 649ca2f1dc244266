"""`worklore why`."""

import click

from worklore.cli.filters import limit_option
from worklore.cli.shell import current_root, json_option, print_json, root_option, warn
from worklore.recall.why.answer import DEFAULT_LIMIT, explain_code, explanation_text


@click.command("why")
@click.argument("path", metavar="PATH[:LINE[-LINE]]")
@limit_option(DEFAULT_LIMIT)
@json_option
@root_option
def command(path: str, limit: int, as_json: bool) -> None:
    """Say what explains a file, a folder or some lines.

    Lists the sessions, commits, tasks, decisions and wiki claims behind it, most telling first.
    """
    found = explain_code(current_root(), path, limit=limit and limit + 1, warn=warn)
    entries = found[: limit or None]
    if as_json:
        print_json(entries)
    elif not entries:
        warn("Nothing explains this yet: no commit, session or task has it.")
    else:
        click.echo(explanation_text(entries))
        if len(found) > len(entries):
            warn("There is more. List it all with --limit 0.")
