"""`worklore init`."""

import os

import click

from worklore.cli.shell import current_root, root_is_given, root_option


@click.command("init")
@click.option("--developer", metavar="NAME", help="Your name in records, kept on this machine.")
@root_option
def command(developer: str | None) -> None:
    """Create a workspace that includes your docs, and a mkdocs.yml. Overwrites nothing."""
    from worklore.mkdocs_plugin.scaffold import create_site_files
    from worklore.recording.developer import remember_developer
    from worklore.recording.first_settings import write_first_settings
    from worklore.repo.root import SETTINGS_NAME
    from worklore.wiki.importing.other_wiki import has_other_wiki
    from worklore.wiki.new_page import create_skeleton
    from worklore.workspace.settings import read_settings

    root = current_root(must_exist=False, outer=False)
    advice = [remember_developer(root, developer)] if developer is not None else []
    settings = write_first_settings(root)
    advice += settings.advice
    created = [root.path / SETTINGS_NAME] if settings.written else []
    created += create_skeleton(root, read_settings(root).language)
    site_files, site_advice = create_site_files(root)
    for path in (*created, *site_files):
        click.echo(f"Wrote {root.relative(path)}")
    if not created and not site_files:
        click.echo("Everything is already there.")
    for line in filter(None, (*advice, site_advice)):
        click.echo(line)
    if has_other_wiki(root):
        folder = os.path.relpath(root.repository)
        click.echo(f"There is a wiki in wiki/. Bring it in with `worklore wiki import {folder}`.")
    if root_is_given():
        click.echo(f"Give the same --root to other commands, or set WORKLORE_ROOT={root.path}.")
    click.echo("Next: `worklore search WORDS`, `worklore why FILE` or `worklore serve`.")
