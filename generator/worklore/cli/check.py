"""`worklore check`."""

import gc
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from worklore.cli.shell import (
    current_root,
    json_option,
    print_json,
    root_option,
    skip_cleanup_at_exit,
)
from worklore.diagnostics import Diagnostic, fails
from worklore.repo.root import Root

if TYPE_CHECKING:
    from worklore.checks.since.changes import Changes

_MOST_RELATED = 12


def _ref(_context: click.Context, _option: click.Parameter, value: str | None) -> str | None:
    # An unset variable in a script must not turn the comparison off.
    if value is not None and (not value.strip() or value.startswith("-")):
        raise click.BadParameter("give a branch, tag or commit, such as main.")
    return value


@click.command("check")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--notes", is_flag=True, help="List notes, which never fail, as well.")
@click.option(
    "--since",
    metavar="REF",
    callback=_ref,
    help="Fail if a record changed since this branch left REF, and list what knowledge changed. "
    "REF may be days or weeks back: 7d, 2w.",
)
@click.option(
    "--allow-edit",
    metavar="ID_OR_PATH",
    multiple=True,
    help="With --since: let this record be edited or deleted, to remove a leak. Repeatable.",
)
@click.option(
    "--format",
    "output",
    type=click.Choice(["text", "json", "github"]),
    default="text",
    help="github prints workflow annotations and writes a job summary.",
)
@json_option
@root_option
def command(
    strict: bool,
    notes: bool,
    since: str | None,
    allow_edit: tuple[str, ...],
    output: str,
    as_json: bool,
) -> None:
    """Validate records, the wiki and its citations."""
    from worklore.checks.run import check_workspace
    from worklore.checks.since.changes import changes_since
    from worklore.model.masking import mask_value
    from worklore.site.build.parsed import RememberingReader

    if allow_edit and since is None:
        raise click.UsageError("--allow-edit needs --since REF.")
    # A check makes many objects and no cycles, then exits. Collecting would take a quarter longer.
    gc.disable()
    workspace = RememberingReader(current_root()).read()
    base = since and _revision(workspace.root, since)
    changes = changes_since(workspace, base, allow_edit) if base else None
    diagnostics = sorted([*check_workspace(workspace), *(changes.diagnostics if changes else ())])
    shown = [each for each in diagnostics if notes or each.severity != "note"]
    if as_json or output == "json":
        print_json(mask_value([each._asdict() for each in shown]))
    else:
        changes = changes and _with_related(workspace.root, changes)
        _print(diagnostics, shown, changes, github=output == "github")
    skip_cleanup_at_exit(workspace)
    sys.exit(fails(diagnostics, strict=strict))


def _revision(root: Root, since: str) -> str:
    """`7d` and `2w` mean the commit of that time, unless git knows something by that name."""
    from worklore.recall.filters import DATE_SPAN, plain_date
    from worklore.repo.git.baseline import commit_before
    from worklore.repo.git.questions import resolve_commit

    if DATE_SPAN.fullmatch(since) and not resolve_commit(root.repository, since):
        return commit_before(root, plain_date(since))
    return since


def _with_related(root: Root, changes: "Changes") -> "Changes":
    """Adds what was known of the changed files before this branch, which it may be undoing."""
    from worklore.model.commit import commit_id
    from worklore.recall.search.related import find_related
    from worklore.repo.git.baseline import commits_since, paths_changed_since

    paths = [str(root.repository / path) for path in paths_changed_since(root, changes.base)]
    own = {session.id for session in changes.knowledge.sessions}
    own.update(map(commit_id, commits_since(root, changes.base)))
    limit = min(3 * len(paths), _MOST_RELATED)
    return changes._replace(related=find_related(root, paths=paths, ignore=own, limit=limit))


def _print(
    diagnostics: list[Diagnostic],
    shown: list[Diagnostic],
    changes: "Changes | None",
    *,
    github: bool,
) -> None:
    from worklore.checks import report

    totals = report.tally_line(diagnostics, notes_shown=len(shown) == len(diagnostics))
    lines = [report.annotation(each) if github else report.one_line(str(each)) for each in shown]
    if changes:
        diff = report.changes_text(changes)
        lines += map(report.inert, diff) if github else diff
    click.echo("\n".join([*lines, totals]))
    if github and (summary := os.environ.get("GITHUB_STEP_SUMMARY")):
        with Path(summary).open("a", encoding="utf-8") as stream:
            stream.write(report.job_summary(shown, totals, changes))
