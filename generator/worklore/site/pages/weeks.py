"""`weeks/`: what `worklore digest` says of each week."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple

from worklore.model import urls
from worklore.site.page import Page, Pager, Route, listing, paged
from worklore.site.pages.list_entries import Rows
from worklore.site.prose.plain import words
from worklore.site.published_commits import Mention, PublishedCommits
from worklore.site.site import Site

_WEEK_SIZE = 200
# In the order in which a week's page has them, after the work on each task.
_KINDS = ("session", "commit", "task", "decision", "wiki", "routine")


class Entry(NamedTuple):
    """One thing that happened. `subject` is a session, task, commit row, decision or page."""

    kind: str
    day: str
    task: Mention | None
    subject: Any


class Week(NamedTuple):
    """A week that runs from Monday, as ISO 8601 numbers it, and how much happened in it."""

    monday: date
    counts: dict[str, int]
    tasks: list[Mention]

    @property
    def url(self) -> str:
        return urls.week(*self.monday.isocalendar()[:2])

    @property
    def sunday(self) -> date:
        return date.fromordinal(min(self.monday.toordinal() + 6, date.max.toordinal()))


def routes(site: Site) -> Iterator[Route]:
    by_week = dict(site.shared(_entries_by_week).items())
    weeks = [_week(monday, entries) for monday, entries in by_week.items()]
    title = site.templates.translate("Weeks")
    yield from listing(site, "weeks/", title, "weeks.html", weeks, newest_first=True)
    links = [None, *(week.url for week in weeks), None]
    for later, week, earlier in zip(links, weeks, links[2:], strict=False):
        render = partial(_week_page, site, week, earlier, later)
        yield from paged(week.url, by_week[week.monday], render, _WEEK_SIZE)


def _week(monday: date, entries: list[Entry]) -> Week:
    tasks = Counter(entry.task for entry in entries if entry.task)
    counts = dict(Counter(entry.kind for entry in entries))
    return Week(monday, counts, [task for task, _ in tasks.most_common(3)])


def _week_page(
    site: Site,
    week: Week,
    earlier: str | None,
    later: str | None,
    entries: Sequence[Entry],
    pager: Pager,
) -> Page:
    year, number, _ = week.monday.isocalendar()
    title = site.templates.translate("Week {n} of {year}", n=number, year=year)
    groups = [
        (task, kind, list(group))
        for (task, kind), group in groupby(entries, lambda e: (e.task, "" if e.task else e.kind))
    ]
    values = {"week": week, "earlier": earlier, "later": later, "groups": groups, "pager": pager}
    return Page(
        title, site.render("week.html", title=title, rows=Rows(site), words=words, **values)
    )


def _entries_by_week(site: Site) -> dict[date, list[Entry]]:
    """The newest week first. In each, the work on one task stands together."""
    found = defaultdict(list)
    for entry in _entries(site):
        # A task's or a document's date is whatever its author wrote.
        with suppress(ValueError):
            day = date.fromisoformat(entry.day)
            found[date.fromordinal(day.toordinal() - day.weekday())].append(entry)
    return {monday: _in_order(found[monday]) for monday in sorted(found, reverse=True)}


def _in_order(entries: list[Entry]) -> list[Entry]:
    entries.sort(key=lambda entry: entry.day)
    tasks = {task.url: None for entry in entries if (task := entry.task)}
    places = {url: place for place, url in enumerate(tasks)}
    kept = [e for e in entries if e.kind != "task" or e.subject.url not in places]
    return sorted(
        kept, key=lambda e: places[e.task.url] if e.task else len(places) + _KINDS.index(e.kind)
    )


def _entries(site: Site) -> Iterator[Entry]:
    workspace = site.workspace
    for session in workspace.sessions:
        link = workspace.task_links.get(session.id)
        yield Entry("session", session.date or "", link and Mention.of(link.task), session)
        for item in (
            () if session.id in site.whole.superseded_by else session.record.confirmed_items
        ):
            yield Entry("decision", session.date or "", None, (Mention.of(session), item.text))
    commits = site.shared(PublishedCommits)
    for row in reversed(commits.rows.values()) if commits.shows_history else ():
        if row.url and not any(each.kind == "session" for each in row.named_by):
            kind, task = ("routine", None) if row.routine else ("commit", row.task)
            yield Entry(kind, row.date or "", task, row)
    for task_item in workspace.tasks:
        yield Entry("task", task_item.date or "", None, task_item)
    for document in (each for each in workspace.documents if each.is_decision_record):
        yield Entry("decision", document.date or "", None, (Mention.of(document), ""))
    for page in workspace.pages.values():
        if page.fields.last_maintained_by != "skeleton":
            yield Entry("wiki", page.date or "", None, Mention.of(page))
