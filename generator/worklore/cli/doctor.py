"""`worklore doctor`."""

import sys
from pathlib import Path

import click

from worklore.cli.shell import current_root, json_option, print_json, root_option


@click.command("doctor")
@json_option
@root_option
def command(as_json: bool) -> None:
    """Show which agents are connected, when each hook last ran, and what is wrong."""
    from worklore.connect.doctor import examine

    checks = examine(current_root(), Path.cwd().resolve())
    if as_json:
        print_json([check._asdict() for check in checks])
    else:
        width = max(len(check.check) for check in checks)
        for name, is_ok, message in checks:
            click.echo(f"{'ok' if is_ok else 'FIX':3}  {name:{width}}  {message}")
    sys.exit(not all(check.ok for check in checks))
