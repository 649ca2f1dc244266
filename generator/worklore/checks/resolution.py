"""Checks that a resolved page rests on a decision that still stands, and finds that decision."""

from collections.abc import Iterable, Iterator

from worklore.checks.review import Support
from worklore.diagnostics import Diagnostic, problem
from worklore.model.record import ConfirmedItem
from worklore.model.session import Session
from worklore.model.sources import Source
from worklore.model.text import shorten
from worklore.model.wiki_page import WikiPage
from worklore.workspace.workspace import Workspace


def check_resolution(workspace: Workspace, page: WikiPage) -> Iterator[Diagnostic]:
    if page.status != "resolved":
        return
    resolved_by = page.fields.resolved_by
    session = workspace.session(resolved_by)
    line = page.files[0].line_of_key("resolved_by" if resolved_by else "status")
    if not resolved_by:
        what = "This page is marked resolved, but has no `resolved_by`."
    elif session is None:
        what = f"`resolved_by` is `{shorten(resolved_by, 120)}`, which is not a session."
    elif not session.record.confirmed_items:
        what = f"`resolved_by` is `{resolved_by}`, which holds no confirmed item."
    else:
        if successor := last_successor(workspace, session):
            what = f"`resolved_by` is `{resolved_by}`, which was superseded by `{successor.id}`."
            remedy = "Name the record whose decision stands, or reopen the page."
            yield problem("superseded-source", page.path, line, what, remedy)
        return
    remedy = "Record the decision as a confirmed item and name that session, or reopen the page."
    yield problem("unbacked-resolution", page.path, line, what, remedy)


def last_successor(workspace: Workspace, source: Source) -> Source | None:
    """The end of the chain of records that supersede this one."""
    chain = [source]
    while (later := workspace.superseded_by.get(chain[-1].id)) and later[-1] not in chain:
        chain.append(later[-1])
    return chain[-1] if chain[1:] else None


def items_quoted(session: Session, supports: Iterable[Support]) -> list[ConfirmedItem]:
    quotes = [
        passage.part.text[passage.start : passage.end]
        for support in supports
        if support.source is session and (passage := support.passage)
    ]
    return [item for item in session.record.confirmed_items if any(q in item.text for q in quotes)]


def items_about(
    workspace: Workspace, session: Session, page: WikiPage, supports: Iterable[Support]
) -> list[ConfirmedItem]:
    """The confirmed items that the page quotes, else those that rest on one of its sources."""
    sources, items = workspace.present_ids(page.rests_on), session.record.confirmed_items
    resting = [item for item in items if sources & workspace.present_ids(item.source_ids)]
    return items_quoted(session, supports) or resting
