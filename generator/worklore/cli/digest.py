"""`worklore digest`."""

import click

from worklore.cli.filters import developer_option, since_option, until_option
from worklore.cli.shell import current_root, json_option, print_json, root_option, warn
from worklore.recall.digest import digest, digest_text


@click.command("digest")
@since_option
@until_option
@developer_option
@json_option
@root_option
def command(since: str | None, until: str | None, developer: str | None, as_json: bool) -> None:
    """Say what happened in a period, by default the last seven days.

    Sessions are grouped by task. Commits that no record covers are listed too.
    """
    found = digest(current_root(), since, until, developer, warn=warn)
    if as_json:
        print_json(found)
    else:
        click.echo(digest_text(found))
