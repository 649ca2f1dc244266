"""`worklore index`."""

import sys

import click
from tqdm import tqdm

from worklore.cli.shell import current_root, json_option, print_json, root_option, warn
from worklore.diagnostics import plural
from worklore.recall.meaning.indexing import embed_workspace


@click.command("index")
@json_option
@root_option
def command(as_json: bool) -> None:
    """Let search and evidence match meaning, in any language. Needs the `semantic` extra.

    The first run downloads a model of about 230 MB. Later runs embed only what is new, and one
    that is stopped loses nothing.
    """
    bar = None

    def report(done: int, total: int) -> None:
        nonlocal bar
        if bar is None:
            # A log gets a line now and then, where a terminal gets a moving bar.
            seconds = 0.1 if sys.stderr.isatty() else 10
            bar = tqdm(desc="Embedding", total=total, unit=" passages", mininterval=seconds)
        bar.update(done - bar.n)
        if done == total:
            bar.close()

    done = embed_workspace(current_root(), report=report, warn=warn)
    if as_json:
        print_json(done)
    else:
        new = f"{done['embedded']:,} of them new" if done["embedded"] else "none of them new"
        click.echo(f"{plural(done['passages'], 'passage')} can be found by meaning, {new}.")
