"""`worklore init`, `build` and `serve`."""

import errno
import os
from pathlib import Path

import click

from worklore.cli.shell import current_root, root_is_given, root_option, skip_cleanup_at_exit
from worklore.diagnostics import WorkloreError


@click.command("init")
@click.option("--developer", metavar="NAME", help="Your name in records, kept on this machine.")
@root_option
def init(developer: str | None) -> None:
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


@click.command("build")
@click.option(
    "--site-dir",
    type=click.Path(path_type=Path),
    help="Where to write the site. Default: mkdocs.yml's site_dir, else ROOT/.cache/site.",
)
@click.option("--site-url", metavar="URL", help="Where the site will be published.")
@click.option("--no-search", is_flag=True, help="Leave out the search index.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@root_option
def build(site_dir: Path | None, site_url: str | None, no_search: bool, strict: bool) -> None:
    """Validate the workspace and write its site."""
    from worklore.mkdocs_plugin import running

    root = current_root()
    if root_is_given():
        running.use_root(root)
    folder = running.build(
        root, site_dir=site_dir, site_url=site_url or None, search=not no_search, strict=strict
    )
    click.echo(f"The site is in {folder}. To read it, run `worklore serve`.")
    skip_cleanup_at_exit()


@click.command("serve")
@click.option(
    "-a", "--dev-addr", metavar="HOST:PORT", help="Default: the first free port from 8000."
)
@click.option("-o", "--open", "open_browser", is_flag=True, help="Open the site in a browser.")
@root_option
def serve(dev_addr: str | None, open_browser: bool) -> None:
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
