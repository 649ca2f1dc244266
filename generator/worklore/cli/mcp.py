"""`worklore mcp`."""

from importlib.util import find_spec

import click

from worklore.cli.shell import current_root, root_option
from worklore.diagnostics import WorkloreError
from worklore.extras import how_to_install


@click.command("mcp")
@root_option
def command() -> None:
    """Serve recall and recording to an agent over MCP, on standard input and output."""
    if find_spec("mcp") is None:
        raise WorkloreError(f"The MCP SDK is not installed. {how_to_install('mcp')}")
    from worklore.mcp_server import create_server

    create_server(current_root()).run()
