"""`worklore connect trellis`."""

import click

from worklore.cli.shell import current_root, root_option, warn

NO_GIT_URL = (
    "A teammate who lacks Worklore is told to install it, but not from where. "
    "Run this again with --install-from GIT_URL to tell them."
)


@click.command("trellis")
@click.option("--install-from", metavar="GIT_URL", help="Where teammates install Worklore from.")
@click.option("--remove", is_flag=True, help="Put Trellis's scripts and config back.")
@root_option
def command(install_from: str | None, remove: bool) -> None:
    """Have Trellis's own scripts write records and print the briefing."""
    from worklore.connect.trellis import install as trellis

    if remove and install_from is not None:
        raise click.UsageError("--install-from cannot be used with --remove.")
    root = current_root()
    git_url = None if remove else trellis.choose_git_url(root, install_from)
    changes = trellis.disconnect(root) if remove else trellis.connect(root, git_url)
    for change in changes:
        reason = ", since the script that it is a copy of has been replaced"
        click.echo(
            f"{change.action.capitalize()} {change.path}{reason * (change.action == 'kept')}"
        )
    if not changes:
        click.echo("Trellis is not connected." if remove else "Trellis is connected already.")
    elif not remove:
        click.echo("Trellis now writes records. Commit these files to switch your team over.")
    if not remove and not git_url:
        warn(NO_GIT_URL)
