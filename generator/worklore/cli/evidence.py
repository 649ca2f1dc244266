"""`worklore evidence`."""

import click

from worklore.cli.filters import limit_option
from worklore.cli.shell import current_root, json_option, print_json, root_option, warn
from worklore.cli.wordings import also_option, mode_option
from worklore.recall.search.evidence import evidence_text, find_evidence
from worklore.recall.search.wordings import Mode


@click.command("evidence")
@click.argument("query", nargs=-1, required=True)
@click.option("--source", "sources", multiple=True, metavar="ID", help="Only in this. Repeatable.")
@also_option
@mode_option
@limit_option(5)
@json_option
@root_option
def command(
    query: tuple[str, ...],
    sources: tuple[str, ...],
    also: tuple[str, ...],
    mode: Mode,
    limit: int,
    as_json: bool,
) -> None:
    """Print what the sources say, word for word, ready to cite. Never the wiki."""
    root, text = current_root(), " ".join(query)
    found = find_evidence(
        root, text, sources=sources, limit=limit, also=also, mode=mode, warn=warn, hint=warn
    )
    if as_json:
        print_json(found)
    elif found:
        click.echo(evidence_text(found))
    else:
        warn("No passage matches. Add the words that a source would use, with --also.")
