"""`worklore build`."""

from pathlib import Path

import click

from worklore.cli.shell import current_root, root_is_given, root_option, skip_cleanup_at_exit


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
def command(site_dir: Path | None, site_url: str | None, no_search: bool, strict: bool) -> None:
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
