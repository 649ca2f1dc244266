"""`worklore search`."""

import click

from worklore.cli.filters import filter_options, limit_option
from worklore.cli.shell import current_root, json_option, print_json, root_option, warn
from worklore.cli.wordings import also_option, mode_option
from worklore.model.ids import KINDS
from worklore.recall.filters import Filters
from worklore.recall.search.hits import hits_text, search
from worklore.recall.search.wordings import Mode


@click.command("search")
@click.argument("query", nargs=-1, required=True)
@click.option(
    "--kind", "kinds", type=click.Choice(KINDS), multiple=True, help="Only this kind. Repeatable."
)
@also_option
@mode_option
@filter_options
@limit_option(10)
@json_option
@root_option
def command(
    query: tuple[str, ...],
    kinds: tuple[str, ...],
    also: tuple[str, ...],
    mode: Mode,
    limit: int,
    as_json: bool,
    **filters: str | None,
) -> None:
    """Search sessions, tasks, spec, documents and the wiki.

    QUERY is any text or a whole question. Put `--` before one that starts with a hyphen.
    """
    root, text = current_root(), " ".join(query)
    found = search(
        root,
        text,
        Filters(**filters),
        kinds=kinds,
        limit=limit and limit + 1,
        also=also,
        mode=mode,
        warn=warn,
        hint=warn,
    )
    hits = found[: limit or None]
    if as_json:
        print_json(hits)
    elif not hits:
        warn("Nothing matches.")
    else:
        click.echo(hits_text(hits))
        if len(found) > len(hits):
            warn("There are more matches. Raise --limit, or add a filter.")
