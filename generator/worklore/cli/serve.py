"""`worklore serve`."""

import errno

import click

from worklore.cli.shell import current_root, root_is_given, root_option
from worklore.diagnostics import WorkloreError


@click.command("serve")
@click.option(
    "-a", "--dev-addr", metavar="HOST:PORT", help="Default: the first free port from 8000."
)
@click.option("-o", "--open", "open_browser", is_flag=True, help="Open the site in a browser.")
@root_option
def command(dev_addr: str | None, open_browser: bool) -> None:
    """Serve the site, and reload it whenever a file changes."""
    from worklore.mkdocs_plugin import running

    root = current_root()
    if root_is_given():
        running.use_root(root)
    try:
        running.serve(root, address=dev_addr, open_browser=open_browser)
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise
        raise WorkloreError(
            "That port is in use. Choose another, as in `worklore serve -a 127.0.0.1:8001`."
        ) from None
