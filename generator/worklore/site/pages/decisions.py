"""`decisions/`: every confirmed item, newest first."""

from collections.abc import Iterator

from worklore.site.page import Route, listing
from worklore.site.prose.plain import words
from worklore.site.site import Site


def routes(site: Site) -> Iterator[Route]:
    title, decisions = site.templates.translate("Decisions"), site.references.all_decisions
    settled: dict[str | None, list[object]] = {}
    for page in site.workspace.pages.values():
        if page.status == "resolved":
            settled.setdefault(page.fields.resolved_by, []).append(page)
    return listing(
        site,
        "decisions/",
        title,
        "decisions.html",
        decisions,
        settled=settled,
        words=words,
        newest_first=True,
    )
