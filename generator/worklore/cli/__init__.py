"""The `worklore` command. Its subcommands only read options and print: the work lies below."""

from importlib import import_module

import click

from worklore.cli.program import run
from worklore.cli.shell import root_option

# Where each is defined in this package, in the order of `--help`.
COMMANDS = {
    "init": "site.init",
    "build": "site.build",
    "serve": "site.serve",
    "record": "record.command",
    "migrate": "journals.migrate_",
    "render": "journals.render",
    "list": "reading.list_",
    "show": "reading.show",
    "search": "searching.search_",
    "evidence": "searching.evidence",
    "related": "searching.related",
    "index": "searching.index",
    "why": "reading.why",
    "digest": "reading.digest_",
    "context": "agents.context",
    "source": "source.command",
    "wiki": "wiki.command",
    "check": "check.command",
    "connect": "connect.connect_",
    "import": "import_sessions.command",
    "doctor": "connect.doctor",
    "hook": "agents.hook_",
    "mcp": "agents.mcp",
}


class _LazyGroup(click.Group):
    """Imports only the command that runs, so that `search` does not wait for MkDocs."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module, name = COMMANDS[cmd_name].split(".")
        command: click.Command = getattr(import_module(f"worklore.cli.{module}"), name)
        return command


@click.group(cls=_LazyGroup)
@click.version_option(package_name="worklore", message="worklore %(version)s")
@root_option
def worklore() -> None:
    """Keep what your team and its coding agents learn, in your own git repository."""


def main() -> None:
    run(worklore, "worklore")
