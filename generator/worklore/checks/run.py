"""Runs every check."""

from worklore.checks.citations import check_citations
from worklore.checks.complexity import check_complexity
from worklore.checks.exclusion import check_exclusion
from worklore.checks.links import ResolvedLink, check_links, links_in, resolve_links
from worklore.checks.records import check_record
from worklore.diagnostics import Diagnostic
from worklore.model.masking import mask
from worklore.model.sources import Item
from worklore.repo.unseen import unseen_files
from worklore.workspace.links import LinkResolver
from worklore.workspace.trellis.connection import connection_problems
from worklore.workspace.workspace import Workspace


def prepare_checks(item: Item) -> None:
    """Does the part of the checks that needs no other item, which any process can do."""
    links_in(item)
    check_complexity(item)


def check_workspace(
    workspace: Workspace, links: list[ResolvedLink] | None = None
) -> list[Diagnostic]:
    """All diagnostics, those from reading too, by path and line."""
    if links is None:
        links = resolve_links(workspace, LinkResolver(workspace))
    found = [*workspace.diagnostics, *check_links(workspace, links), *check_exclusion(workspace)]
    found += [*unseen_files(workspace.root), *connection_problems(workspace.root)]
    for session in workspace.sessions:
        if session.record.confirmed_items or session.record.supersedes or session.record.is_future:
            found += check_record(workspace, session)
    for page in workspace.pages.values():
        found += check_citations(workspace, page)
    for item in workspace.items:
        found += check_complexity(item)
    # Rendering can join up a secret that escapes had hidden from the reader's masking.
    return sorted(each._replace(message=mask(each.message)) for each in set(found))
