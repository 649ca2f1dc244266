"""`worklore hook`. The program goes to the hook directly, so this is mostly for `--help`."""

import click


@click.command("hook", context_settings={"ignore_unknown_options": True})
@click.argument("arguments", metavar="AGENT [EVENT] [--root DIR] [--budget CHARS]", nargs=-1)
def command(arguments: tuple[str, ...]) -> None:
    """Answer one event of a coding agent. `worklore connect` installs it."""
    from worklore.hooks.running import run_hook

    run_hook([*arguments])
