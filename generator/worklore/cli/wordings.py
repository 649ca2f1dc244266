"""The options that `search` and `evidence` share."""

import click

from worklore.recall.search.wordings import MODES

also_option = click.option(
    "--also",
    multiple=True,
    metavar="TEXT",
    help="Another wording of the query, such as keywords or a translation. Repeatable.",
)
mode_option = click.option(
    "--mode",
    type=click.Choice(MODES),
    default="auto",
    help="Match words only, or meaning too. Default: auto, which uses what `index` has embedded.",
)
