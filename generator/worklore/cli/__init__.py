"""The `worklore` command. Each subcommand is a thin module that defines `command`."""

import click

from worklore.cli.shell import LazyGroup, root_option, run

COMMANDS = {
    "init": "init",
    "build": "build",
    "serve": "serve",
    "record": "record",
    "migrate": "migrate",
    "render": "render",
    "list": "list_sessions",
    "show": "show",
    "search": "search",
    "evidence": "evidence",
    "related": "related",
    "index": "index",
    "why": "why",
    "digest": "digest",
    "context": "context",
    "source": "source",
    "wiki": "wiki",
    "check": "check",
    "connect": "connect",
    "import": "import_sessions",
    "doctor": "doctor",
    "hook": "hook",
    "mcp": "mcp",
}


@click.group(cls=LazyGroup, modules=COMMANDS)
@click.version_option(package_name="worklore", message="worklore %(version)s")
@root_option
def worklore() -> None:
    """Keep what your team and its coding agents learn, in your own git repository."""


def main() -> None:
    run(worklore, "worklore")
