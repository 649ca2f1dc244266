"""The home page, which answers "what is going on?", and the search page."""

from collections import Counter
from collections.abc import Iterator
from datetime import date, timedelta
from functools import partial
from typing import NamedTuple

from worklore.site.page import Page, Route
from worklore.site.pages.branches import branches
from worklore.site.pages.list_entries import checklist
from worklore.site.pages.tasks import by_recency
from worklore.site.pages.wiki import detail_pages
from worklore.site.prose.plain import words
from worklore.site.published_commits import PublishedCommits
from worklore.site.site import Site

_WEEKS = 53


class Day(NamedTuple):
    date: date
    sessions: int
    level: int


def routes(site: Site) -> Iterator[Route]:
    yield site.host.home, partial(_home, site)


def search_routes(site: Site) -> Iterator[Route]:
    title = site.templates.translate("Search")
    yield "search/", lambda: Page(title, site.render("search.html", title=title))


def _home(site: Site) -> Page:
    workspace, title = site.workspace, site.templates.translate("Home")
    written = any(p.fields.last_maintained_by != "skeleton" for p in workspace.pages.values())
    commits = site.shared(PublishedCommits).newest(4)
    if not (workspace.sources or workspace.notes or written or commits):
        return Page(title, site.render("welcome.html"))
    unsettled = detail_pages(site, ("conflict", "open_question"))
    standing = [
        each for each in workspace.documents if each.is_decision_record and not each.retired_as
    ]
    others = [each for each in workspace.documents if not each.is_decision_record]
    html = site.render(
        "home.html",
        workspace=workspace,
        has_wiki=written,
        tasks=[task for task in site.shared(by_recency) if task.active],
        branches=[branch for branch in site.shared(branches) if branch.sessions],
        decisions=[
            decision
            for decision in site.references.all_decisions
            if decision.session.id not in site.whole.superseded_by
        ],
        unsettled=[
            page for page in unsettled if page.status == "open" or page.slug in site.overturned
        ],
        commits=commits,
        records=sorted(standing, key=lambda each: (each.date or "", each.path), reverse=True),
        documents=sorted(others, key=lambda each: (each.path.count("/"), each.path)),
        weeks=_calendar(site),
        checklist=checklist,
        words=words,
    )
    return Page(title, html)


def _calendar(site: Site) -> list[list[Day]]:
    """The year up to the latest session. Today's date would make each day's build differ."""
    counts = Counter(session.date for session in site.workspace.sessions if session.date)
    if not counts:
        return []
    last = date.fromisoformat(max(counts))
    first = max(1, last.toordinal() - last.weekday() - 7 * (_WEEKS - 1))
    days = [date.fromordinal(first) + timedelta(n) for n in range(last.toordinal() - first + 1)]
    numbers = [counts[day.isoformat()] for day in days]
    busiest = max(4, *numbers)
    cells = [Day(d, n, -(-4 * n // busiest)) for d, n in zip(days, numbers, strict=True)]
    return [cells[start : start + 7] for start in range(0, len(cells), 7)]
