"""`commits/`: the published commits by day, and a page for each that has more to show."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby

from worklore.model.git_sources import CommitSource
from worklore.model.text import shorten
from worklore.site.file_stories import FileStories, cited_lines
from worklore.site.page import Page, Pager, Route, paged
from worklore.site.pages.backlinks import backlinks
from worklore.site.prose.rendering import Prose
from worklore.site.published_commits import LIST_SIZE, CommitRow, PublishedCommits
from worklore.site.site import Site

_MAX_CHANGES = 150


def routes(site: Site) -> Iterator[Route]:
    commits = site.shared(PublishedCommits)
    rows = list(commits.rows.values())
    yield from paged("commits/", rows, partial(_list, site), LIST_SIZE, newest_first=True)
    for source in commits.with_pages.values():
        yield source.url, partial(_commit_page, site, source, commits.rows[source.commit.hash])


def _list(site: Site, rows: Sequence[CommitRow], pager: Pager) -> Page:
    title = site.templates.translate("Commits")
    days = [(day, list(group)) for day, group in groupby(rows, lambda row: row.date)]
    return Page(title, site.render("commits.html", title=title, days=days, pager=pager))


def _commit_page(site: Site, source: CommitSource, row: CommitRow) -> Page:
    prose, commit = Prose(site, source), source.commit
    shows_history = site.shared(PublishedCommits).shows_history
    changes = commit.changes if shows_history else ()
    pages = site.shared(FileStories).urls_of_changes(commit.hash) if changes else []
    # Files with a page first: the rest are gone, or are the workspace's own.
    files = sorted(zip(changes, pages, strict=True), key=lambda file: file[1] is None)
    html = site.render(
        "commit.html",
        source=source,
        row=row,
        quoted=[] if commit.body else site.shared(cited_lines).get(source.id, []),
        changes=files[:_MAX_CHANGES],
        more_changes=len(changes) - _MAX_CHANGES,
        backlinks=backlinks(site, source, prose),
    )
    return Page(source.title, html, shorten(commit.body, 200), prose.headings)
