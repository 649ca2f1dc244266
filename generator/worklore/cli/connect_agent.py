"""`worklore connect claude`, and the same for each other agent."""

import shutil
from importlib.util import find_spec

import click

from worklore.cli.shell import current_root, root_option, warn
from worklore.connect.agents import Agent
from worklore.extras import how_to_install

_WHAT_IS_CAPTURED = """
From now on, a session that changes files or makes commits leaves a record in {folder}.
  Captured: a title, the agent's closing words, files, commits, branch, task, tests and results.
  Never captured: your prompts, tool output, paths outside the repository. Secrets are masked.
  The record lies beside the work, and is committed by itself only once the work is.
  To turn this off, put `enabled = false` under `[capture]` in {settings}.
"""


def command_for(agent: Agent) -> click.Command:
    @click.command(agent.name, help=f"Have {agent.title} recall and record, unasked.")
    @click.option("--remove", is_flag=True, help="Take out what this command added.")
    @root_option
    def command(remove: bool) -> None:
        from worklore.connect.agents.install import connect, disconnect
        from worklore.repo.root import SETTINGS_NAME

        root = current_root(must_exist=not remove)
        outcomes = disconnect(root, agent) if remove else connect(root, agent)
        for path, action in outcomes:
            reason = ", where Worklore's part has your own edits" if action == "kept" else ""
            click.echo(f"{action.capitalize()} {path}{reason}")
        if remove:
            if not outcomes:
                click.echo("There is nothing to remove.")
            return
        folder, settings = f"{root.prefix}workspace/", root.prefix + SETTINGS_NAME
        click.echo(_WHAT_IS_CAPTURED.format(folder=folder, settings=settings))
        if any(action in ("created", "updated") for _, action in outcomes):
            click.echo("Commit these files, so that every clone and worktree has them.")
            click.echo(f"{agent.title}: {agent.approval} `worklore doctor` shows if it works.")
        if shutil.which("worklore") is None:
            warn("warning: `worklore` is not on PATH, where the hooks and the server look for it.")
        if find_spec("mcp") is None:
            warn(f"warning: The MCP server cannot start yet. {how_to_install('mcp')}")

    return command
