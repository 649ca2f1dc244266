"""`worklore connect`."""

import click

from worklore.cli.connect_agent import command_for
from worklore.cli.shell import LazyGroup, root_option
from worklore.connect.agents import AGENTS

INTEGRATIONS = {
    "trellis": "connect_trellis",
    "github": "connect_github",
}


class _Integrations(LazyGroup):
    """Has a command for each agent, besides those of the modules."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*AGENTS, *super().list_commands(ctx)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        agent = AGENTS.get(cmd_name)
        return command_for(agent) if agent else super().get_command(ctx, cmd_name)


@click.group("connect", cls=_Integrations, modules=INTEGRATIONS)
@root_option
def command() -> None:
    """Install or remove an integration, keeping what is there."""
