"""`worklore list`."""

from typing import Any

import click

from worklore.cli.filters import filter_options, limit_option
from worklore.cli.shell import current_root, json_option, print_json, root_option, warn
from worklore.model.text import shorten
from worklore.recall.filters import Filters
from worklore.recall.sessions import list_sessions


@click.command("list")
@filter_options
@limit_option(20)
@json_option
@root_option
def command(limit: int, as_json: bool, **filters: str | None) -> None:
    """List sessions, newest first."""
    # One more than is shown tells whether there are more.
    found = list_sessions(current_root(), Filters(**filters), limit=limit and limit + 1, warn=warn)
    sessions = found[: limit or None]
    if as_json:
        print_json(sessions)
        return
    for session in sessions:
        click.echo(_entry(session))
    if len(found) > len(sessions):
        warn("There are older sessions. List them all with --limit 0.")
    elif not found and any(filters.values()):
        warn("No session matches.")
    elif not found:
        warn("There are no sessions yet. Write one with `worklore record`.")


def _entry(session: dict[str, Any]) -> str:
    facts = [session["id"], session["date"] or "undated", session["developer"]]
    facts += [shorten(session["title"], 160)]
    facts += [f"[{session['branch']}]"] if session["branch"] else []
    facts += ["(captured)"] if "captured" in session else []
    facts += [f"(superseded by {newer})" for newer in session["superseded_by"]]
    summary = f"\n    {shorten(session['summary'], 160)}" if session["summary"] else ""
    return "  ".join(facts) + summary
