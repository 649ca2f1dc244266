"""`worklore connect claude`."""

import shutil
from importlib.util import find_spec

import click

from worklore.cli.shell import current_root, root_option, warn
from worklore.extras import how_to_install


@click.command("claude")
@click.option("--remove", is_flag=True, help="Take out what this command added.")
@root_option
def command(remove: bool) -> None:
    """Give Claude Code the briefing, the MCP server and a skill, and other agents AGENTS.md."""
    from worklore.connect import claude

    root = current_root(must_exist=not remove)
    outcomes = claude.disconnect(root) if remove else claude.connect(root)
    for path, action in outcomes:
        reason = ", where Worklore's part has your own edits" if action == "kept" else ""
        click.echo(f"{action.capitalize()} {path}{reason}")
    if remove:
        if not outcomes:
            click.echo("There is nothing to remove.")
        return
    if any(action in ("created", "updated") for _, action in outcomes):
        click.echo(
            "Commit these files, so that every clone and worktree has them. "
            "Claude Code asks you to approve the MCP server when it next starts."
        )
    if shutil.which("worklore") is None:
        warn("warning: `worklore` is not on PATH, where the hook and the server look for it.")
    if find_spec("mcp") is None:
        warn(f"warning: The MCP server cannot start yet. {how_to_install('mcp')}")
