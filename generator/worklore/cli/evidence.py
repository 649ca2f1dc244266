"""`worklore evidence`."""

import click

from worklore.cli.filters import limit_option
from worklore.cli.shell import current_root, json_option, print_json, root_option, warn
from worklore.recall.search.evidence import evidence_text, find_evidence


@click.command("evidence")
@click.argument("query", nargs=-1, required=True)
@click.option("--source", "sources", multiple=True, metavar="ID", help="Only in this. Repeatable.")
@limit_option(5)
@json_option
@root_option
def command(query: tuple[str, ...], sources: tuple[str, ...], limit: int, as_json: bool) -> None:
    """Print what the sources say, word for word, ready to cite. Never the wiki."""
    found = find_evidence(current_root(), " ".join(query), sources=sources, limit=limit, warn=warn)
    if as_json:
        print_json(found)
    elif found:
        click.echo(evidence_text(found))
    else:
        warn("No passage matches. Try fewer words, or the words that a source would use.")
