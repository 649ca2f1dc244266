"""`worklore connect github`."""

import sys
from typing import TYPE_CHECKING

import click

from worklore.cli.shell import current_root, root_option, warn

if TYPE_CHECKING:
    from worklore.connect.github.install import Outcome

PAGES_IS_PUBLIC = (
    "A GitHub Pages site is public, even for a private repository, unless your organisation has "
    "Enterprise Cloud and restricts it. Once you push this workflow, anyone can read your "
    "sessions, tasks, spec, sources and wiki. Keep sources out with `[publish] exclude` in "
    "worklore.toml."
)
NO_GIT_URL = (
    "The workflows need a git URL to install Worklore from, and fail until they have one. Run this "
    "again with --install-from GIT_URL, or set the repository variable WORKLORE_GIT_URL."
)


@click.command("github")
@click.option("--pages", is_flag=True, help="Also publish the site to Pages, which is public.")
@click.option("--maintainer", is_flag=True, help="Also have Claude update the wiki weekly.")
@click.option("--install-from", metavar="GIT_URL", help="Where workflows install Worklore from.")
@click.option(
    "--remove", is_flag=True, help="Remove every workflow, or only --pages or --maintainer."
)
@root_option
def command(pages: bool, maintainer: bool, install_from: str | None, remove: bool) -> None:
    """Write GitHub Actions workflows that check pull requests and links."""
    chosen = [name for name, wanted in (("pages", pages), ("maintainer", maintainer)) if wanted]
    if remove and install_from is not None:
        raise click.UsageError("--install-from cannot be used with --remove.")
    if remove:
        _remove(chosen)
    else:
        _connect(chosen, install_from)


def _connect(chosen: list[str], install_from: str | None) -> None:
    from worklore.connect.github import install as github

    root = current_root()
    git_url = github.choose_git_url(root, install_from)
    if "pages" in chosen:
        warn(PAGES_IS_PUBLIC)
    outcomes = github.write_workflows(root, git_url, chosen)
    _report(outcomes, "For a fresh copy, delete it and run this again.")
    if not git_url:
        warn(NO_GIT_URL)
    elif git_url.startswith("ssh:"):
        warn(f"GitHub's runners have no SSH key for {git_url}. Give --install-from an https URL.")
    else:
        click.echo(f"The workflows install Worklore from {git_url}")
    if "pages" in chosen:
        click.echo(
            "In Settings > Pages, set Source to GitHub Actions. "
            f"Each push to {github.published_branch(root)} is then published."
        )
    if "maintainer" in chosen:
        click.echo(
            "Add the repository secret ANTHROPIC_API_KEY, which pays for a run each week. "
            "In Settings > Actions > General, allow GitHub Actions to create pull requests."
        )
    if any(outcome.action in ("created", "updated") for outcome in outcomes):
        click.echo("Commit and push .github/workflows to start using them.")


def _remove(chosen: list[str]) -> None:
    from worklore.connect.github import install as github

    outcomes = github.remove_workflows(current_root(must_exist=False), chosen or github.WORKFLOWS)
    _report(outcomes, "It runs until you delete it.")
    if not outcomes:
        click.echo("There is no such workflow to remove.")
    if any(outcome.workflow == "pages" for outcome in outcomes):
        click.echo("A published site stays up until you unpublish it in Settings > Pages.")
    sys.exit(any(outcome.action == "kept" for outcome in outcomes))


def _report(outcomes: "list[Outcome]", if_kept: str) -> None:
    for outcome in outcomes:
        reason = f", which has your own edits. {if_kept}" if outcome.action == "kept" else ""
        click.echo(f"{outcome.action.capitalize()} {outcome.path}{reason}")
