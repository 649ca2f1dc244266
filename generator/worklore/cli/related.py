"""`worklore related`."""

import os

import click

from worklore.cli.shell import current_root, json_option, print_json, root_option, warn
from worklore.recall.search.related import find_related, related_text


@click.command("related")
@click.argument("text", nargs=-1)
@click.option("--path", "paths", multiple=True, metavar="FILE", help="A file at hand. Repeatable.")
@json_option
@root_option
def command(text: tuple[str, ...], paths: tuple[str, ...], as_json: bool) -> None:
    """Print at most three things worth knowing before a piece of work. Usually there are none.

    TEXT says what you are about to do.
    """
    if not text and not paths:
        raise click.UsageError("Say what you are about to do, or give --path FILE.")
    # In `--path src/*.py`, the shell puts all files but the first where TEXT would stand.
    more = [word for word in text if paths and os.path.isfile(word)]  # noqa: PTH113
    said = " ".join(word for word in text if word not in more)
    hits = find_related(current_root(), said, [*paths, *more], warn=warn)
    if as_json:
        print_json(hits)
    elif hits:
        click.echo(related_text(hits))
