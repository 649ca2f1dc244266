"""`worklore mcp`."""

from importlib.util import find_spec

import click

from worklore.cli.shell import current_root, root_option
from worklore.diagnostics import WorkloreError


@click.command("mcp")
@root_option
def command() -> None:
    """Serve recall and recording to an agent over MCP, on standard input and output."""
    if find_spec("mcp") is None:
        raise WorkloreError(
            "The MCP server needs the `mcp` extra. In a clone of Worklore, run "
            '`pip install ".[mcp]"`; or run `pip install "worklore[mcp] @ git+URL"` '
            "with the repository's URL."
        )
    from worklore.mcp_server import create_server

    create_server(current_root()).run()
