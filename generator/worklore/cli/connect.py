"""`worklore connect` and `doctor`."""

import shutil
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import click

from worklore.cli.shell import current_root, json_option, print_json, root_option, warn
from worklore.connect.agents import AGENTS, Agent
from worklore.extras import how_to_install

if TYPE_CHECKING:
    from worklore.connect.github.install import Outcome

_WHAT_IS_CAPTURED = """
From now on, a session that changes files or makes commits leaves a record in {folder}.
  Captured: a title, the agent's closing words, files, commits, branch, task, tests and results.
  Never captured: your prompts, tool output, paths outside the repository. Secrets are masked.
  The record lies beside the work, and is committed by itself only once the work is.
  To turn this off, put `enabled = false` under `[capture]` in {settings}.
"""
_NO_URL_FOR_TEAMMATES = (
    "A teammate who lacks Worklore is told to install it, but not from where. "
    "Run this again with --install-from GIT_URL to tell them."
)
_PAGES_IS_PUBLIC = (
    "A GitHub Pages site is public, even for a private repository, unless your organisation has "
    "Enterprise Cloud and restricts it. Once you push this workflow, anyone can read your "
    "sessions, tasks, spec, sources and wiki. Keep sources out with `[publish] exclude` in "
    "worklore.toml."
)
_NO_URL_FOR_WORKFLOWS = (
    "The workflows need a git URL to install Worklore from, and fail until they have one. Run this "
    "again with --install-from GIT_URL, or set the repository variable WORKLORE_GIT_URL."
)


@click.group("connect")
@root_option
def connect_() -> None:
    """Install or remove an integration, keeping what is there."""


def _add_command_for(agent: Agent) -> None:
    @connect_.command(agent.name, help=f"Have {agent.title} recall and record, unasked.")
    @click.option("--remove", is_flag=True, help="Take out what this command added.")
    @root_option
    def command(remove: bool) -> None:
        from worklore.connect.agents.install import connect, disconnect, why_not_shared
        from worklore.repo.root import SETTINGS_NAME

        root = current_root(must_exist=not remove)
        outcomes = disconnect(root, agent) if remove else connect(root, agent)
        for path, action in outcomes:
            reason = ", where Worklore's part has your own edits" if action == "kept" else ""
            click.echo(f"{action.capitalize()} {path}{reason}")
        if remove:
            if not outcomes:
                click.echo("There is nothing to remove.")
            return
        folder, settings = f"{root.prefix}workspace/", root.prefix + SETTINGS_NAME
        click.echo(_WHAT_IS_CAPTURED.format(folder=folder, settings=settings))
        if any(action in ("created", "updated") for _, action in outcomes):
            click.echo("Commit these files, so that every clone and worktree has them.")
            click.echo(f"{agent.title}: {agent.approval} `worklore doctor` shows if it works.")
        if said := why_not_shared(root, agent):
            warn(f"warning: {said}")
        if shutil.which("worklore") is None:
            warn("warning: `worklore` is not on PATH, where the hooks and the server look for it.")
        if find_spec("mcp") is None:
            warn(f"warning: The MCP server cannot start yet. {how_to_install('mcp')}")


for _agent in AGENTS.values():
    _add_command_for(_agent)


@connect_.command("trellis")
@click.option("--install-from", metavar="GIT_URL", help="Where teammates install Worklore from.")
@click.option("--remove", is_flag=True, help="Put Trellis's scripts and config back.")
@root_option
def trellis_(install_from: str | None, remove: bool) -> None:
    """Have Trellis's own scripts write records and print the briefing."""
    from worklore.connect.trellis import install as trellis

    if remove and install_from is not None:
        raise click.UsageError("--install-from cannot be used with --remove.")
    root = current_root()
    git_url = None if remove else trellis.choose_git_url(root, install_from)
    changes = trellis.disconnect(root) if remove else trellis.connect(root, git_url)
    for change in changes:
        is_kept = change.action == "kept"
        reason = ", since the script that it is a copy of has been replaced"
        click.echo(f"{change.action.capitalize()} {change.path}{reason if is_kept else ''}")
    if not changes:
        click.echo("Trellis is not connected." if remove else "Trellis is connected already.")
    elif not remove:
        click.echo("Trellis now writes records. Commit these files to switch your team over.")
    if not remove and not git_url:
        warn(_NO_URL_FOR_TEAMMATES)


@connect_.command("github")
@click.option("--pages", is_flag=True, help="Also publish the site to Pages, which is public.")
@click.option("--maintainer", is_flag=True, help="Also have Claude update the wiki weekly.")
@click.option("--install-from", metavar="GIT_URL", help="Where workflows install Worklore from.")
@click.option(
    "--remove", is_flag=True, help="Remove every workflow, or only --pages or --maintainer."
)
@root_option
def github_(pages: bool, maintainer: bool, install_from: str | None, remove: bool) -> None:
    """Write GitHub Actions workflows that check pull requests and links."""
    chosen = [name for name, wanted in (("pages", pages), ("maintainer", maintainer)) if wanted]
    if remove and install_from is not None:
        raise click.UsageError("--install-from cannot be used with --remove.")
    if remove:
        _remove_workflows(chosen)
    else:
        _write_workflows(chosen, install_from)


def _write_workflows(chosen: list[str], install_from: str | None) -> None:
    from worklore.connect.github import install as github

    root = current_root()
    git_url = github.choose_git_url(root, install_from)
    if "pages" in chosen:
        warn(_PAGES_IS_PUBLIC)
    outcomes = github.write_workflows(root, git_url, chosen)
    _report_workflows(outcomes, "For a fresh copy, delete it and run this again.")
    if not git_url:
        warn(_NO_URL_FOR_WORKFLOWS)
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


def _remove_workflows(chosen: list[str]) -> None:
    from worklore.connect.github import install as github

    outcomes = github.remove_workflows(current_root(must_exist=False), chosen or github.WORKFLOWS)
    _report_workflows(outcomes, "It runs until you delete it.")
    if not outcomes:
        click.echo("There is no such workflow to remove.")
    if any(outcome.workflow == "pages" for outcome in outcomes):
        click.echo("A published site stays up until you unpublish it in Settings > Pages.")
    sys.exit(any(outcome.action == "kept" for outcome in outcomes))


def _report_workflows(outcomes: "list[Outcome]", if_kept: str) -> None:
    for outcome in outcomes:
        reason = f", which has your own edits. {if_kept}" if outcome.action == "kept" else ""
        click.echo(f"{outcome.action.capitalize()} {outcome.path}{reason}")


@click.command("doctor")
@json_option
@root_option
def doctor(as_json: bool) -> None:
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
