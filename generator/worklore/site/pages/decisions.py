"""`decisions/`: every confirmed item and decision record, newest first."""

from collections.abc import Iterator

from worklore.model.record import ConfirmedItem
from worklore.model.sources import Source
from worklore.model.wiki_page import WikiPage
from worklore.site.page import Route, listing
from worklore.site.pages.conflicts import resolution
from worklore.site.prose.plain import describe, words
from worklore.site.site import Site


def routes(site: Site) -> Iterator[Route]:
    title = site.templates.translate("Decisions")
    records = [
        (each, None) for each in reversed(site.workspace.documents) if each.is_decision_record
    ]
    decisions: list[tuple[Source, ConfirmedItem | None]] = [
        *site.references.all_decisions,
        *records,
    ]
    decisions.sort(key=lambda decision: decision[0].date or "", reverse=True)
    settled: dict[tuple[str, str], list[WikiPage]] = {}
    for page in site.workspace.pages.values():
        if found := resolution(site, page):
            for item in found.decisions:
                settled.setdefault((found.session.id, item.text), []).append(page)
    return listing(
        site,
        "decisions/",
        title,
        "decisions.html",
        decisions,
        settled=settled,
        words=words,
        describe=describe,
        newest_first=True,
    )
