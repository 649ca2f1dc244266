"""`sessions/`: the timeline, and each session's page."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby

from worklore.model.session import Session
from worklore.site.file_stories import shown_paths
from worklore.site.page import Page, Pager, Route, paged
from worklore.site.pages.backlinks import backlinks
from worklore.site.pages.journals import places
from worklore.site.pages.list_entries import Rows
from worklore.site.pages.session_body import session_body
from worklore.site.prose.plain import describe
from worklore.site.site import Site

MAX_PATHS = 150


def routes(site: Site) -> Iterator[Route]:
    # A session's day is its author's, so across time zones the order of moments mixes days.
    sessions = sorted(site.workspace.sessions, key=lambda session: session.date or "")[::-1]
    yield from paged("sessions/", sessions, partial(_timeline, site), newest_first=True)
    for session in site.workspace.sessions:
        yield session.url, partial(session_page, site, session)


def session_page(site: Site, session: Session) -> Page:
    workspace, record = site.workspace, session.record
    body, prose = site.piece(session_body, session, keep=False)
    paths = shown_paths(site, session)
    if paths:
        prose.section(2, site.templates.translate("Files"), "wl-files")
    html = site.render(
        "session.html",
        session=session,
        record=record,
        number=site.whole.numbers[session.id],
        place=site.shared(places)[session.id],
        task_link=workspace.task_links.get(session.id),
        task_is_hidden=session.id in site.whole.task_links,
        superseded=session.id in site.whole.superseded_by,
        successors=workspace.superseded_by.get(session.id, ()),
        predecessors=[old for old in map(workspace.source, record.supersedes) if old],
        body=body,
        paths=paths[:MAX_PATHS],
        more_paths=len(paths) - MAX_PATHS,
        backlinks=backlinks(site, session, prose),
    )
    return Page(session.title, html, describe(session), prose.headings)


def _timeline(site: Site, sessions: Sequence[Session], pager: Pager) -> Page:
    title, rows = site.templates.translate("Sessions"), Rows(site)
    days = [(day, rows(group)) for day, group in groupby(sessions, lambda session: session.date)]
    return Page(title, site.render("timeline.html", title=title, days=days, pager=pager))
