"""`worklore list`, `show`, `why` and `digest`."""

from typing import Any

import click

from worklore.cli.filters import (
    developer_option,
    filter_options,
    limit_option,
    since_option,
    until_option,
)
from worklore.cli.shell import current_root, json_option, print_json, root_option, warn
from worklore.model.text import shorten
from worklore.recall.filters import Filters
from worklore.recall.listing import list_sessions


@click.command("list")
@filter_options
@limit_option(20)
@json_option
@root_option
def list_(limit: int, as_json: bool, **filters: str | None) -> None:
    """List sessions, newest first."""
    # One more than is shown tells whether there are more.
    found = list_sessions(current_root(), Filters(**filters), limit=limit and limit + 1, warn=warn)
    sessions = found[: limit or None]
    if as_json:
        print_json(sessions)
        return
    for session in sessions:
        click.echo(_session_entry(session))
    if len(found) > len(sessions):
        warn("There are older sessions. List them all with --limit 0.")
    elif not found and any(filters.values()):
        warn("No session matches.")
    elif not found:
        warn("There are no sessions yet. Write one with `worklore record`.")


def _session_entry(session: dict[str, Any]) -> str:
    facts = [session["id"], session["date"] or "undated", session["developer"]]
    facts += [shorten(session["title"], 160)]
    facts += [f"[{session['branch']}]"] if session["branch"] else []
    facts += ["(captured)"] if "captured" in session else []
    facts += [f"(superseded by {newer})" for newer in session["superseded_by"]]
    summary = f"\n    {shorten(session['summary'], 160)}" if session["summary"] else ""
    return "  ".join(facts) + summary


@click.command("show")
@click.argument("source_id", metavar="ID")
@json_option
@root_option
def show(source_id: str, as_json: bool) -> None:
    """Print one session, task, spec page, document, commit or tracked file, whole."""
    from worklore.recall.reading import show_source, source_text

    source = show_source(current_root(), source_id)
    if as_json:
        print_json(source)
    else:
        click.echo(source_text(source))


@click.command("why")
@click.argument("path", metavar="PATH[:LINE[-LINE]]")
@limit_option(15)
@json_option
@root_option
def why(path: str, limit: int, as_json: bool) -> None:
    """Say what explains a file, a folder or some lines.

    Lists the sessions, commits, tasks, decisions and wiki claims behind it, most telling first.
    """
    from worklore.recall.why.answer import explain_code, explanation_text

    found = explain_code(current_root(), path, limit=limit and limit + 1, warn=warn)
    entries = found[: limit or None]
    if as_json:
        print_json(entries)
    elif not entries:
        warn("Nothing explains this yet: no commit, session or task has it.")
    else:
        click.echo(explanation_text(entries))
        if len(found) > len(entries):
            warn("There is more. List it all with --limit 0.")


@click.command("digest")
@since_option
@until_option
@developer_option
@json_option
@root_option
def digest_(since: str | None, until: str | None, developer: str | None, as_json: bool) -> None:
    """Say what happened in a period, by default the last seven days.

    Sessions are grouped by task. Commits that no record covers are listed too.
    """
    from worklore.recall.digest import digest, digest_text

    found = digest(current_root(), since, until, developer, warn=warn)
    if as_json:
        print_json(found)
    else:
        click.echo(digest_text(found))
