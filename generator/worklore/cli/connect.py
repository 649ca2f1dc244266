"""`worklore connect`."""

import click

from worklore.cli.shell import LazyGroup, root_option

INTEGRATIONS = {
    "trellis": "connect_trellis",
    "claude": "connect_claude",
    "github": "connect_github",
}


@click.group("connect", cls=LazyGroup, modules=INTEGRATIONS)
@root_option
def command() -> None:
    """Install or remove an integration, keeping what is there."""
