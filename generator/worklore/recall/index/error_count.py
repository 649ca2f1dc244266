"""Counts the errors that `check` would report, without reading what the cache already holds."""

from collections.abc import Callable
from typing import NamedTuple

from worklore.checks.citations import check_citations
from worklore.checks.links import check_links, resolve_links_in_wiki
from worklore.checks.records import check_record
from worklore.model.sources import Item
from worklore.model.text import Part
from worklore.workspace.links import LinkResolver
from worklore.workspace.workspace import Workspace


class ErrorCount(NamedTuple):
    """How many errors `check` would report.

    `linked` names the repository files whose presence the count rests on.
    """

    errors: int
    linked: list[str]


def count_errors(workspace: Workspace, parts_of: Callable[[Item], list[Part]]) -> ErrorCount:
    """Runs only the checks that can find an error. `parts_of` gives an item's text."""
    # An outline has no headings of its own to check an anchor against.
    resolver = LinkResolver(workspace, parts_of)
    links = resolve_links_in_wiki(workspace, resolver)
    found = [*workspace.diagnostics, *check_links(workspace, links)]
    for session in workspace.sessions:
        if session.record.confirmed_items:
            found += check_record(workspace, session)
    for page in workspace.pages.values():
        found += check_citations(workspace, page)
    errors = {each for each in found if each.severity == "error"}
    return ErrorCount(len(errors), sorted({*resolver.looked_for, *workspace.cited.looked_for}))
