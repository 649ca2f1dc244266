"""`spec/`, `sources/` and `notes/`: pages that show one file each."""

from collections.abc import Iterator, Sequence
from functools import partial

from worklore.model.sources import Document, Note
from worklore.site.page import Page, Route, listing
from worklore.site.pages.backlinks import backlinks
from worklore.site.prose.plain import describe
from worklore.site.prose.rendering import Prose
from worklore.site.site import Site
from worklore.wiki.source_states import tracked_states


def spec_routes(site: Site) -> Iterator[Route]:
    def reading_order(page: Document) -> tuple[str, bool, str]:
        folder, _, name = page.path.rpartition("/")
        return folder, name.lower() not in ("index.md", "readme.md"), name

    pages, title = sorted(site.workspace.spec, key=reading_order), site.templates.translate("Spec")
    top = f"{site.workspace.root.prefix}spec/"
    yield from listing(site, "spec/", title, "spec.html", pages, 150, top=top, describe=describe)
    yield from _pages(site, pages)


def source_routes(site: Site) -> Iterator[Route]:
    documents, title = site.workspace.documents, site.templates.translate("Sources")
    states = tracked_states(site.workspace)
    yield from listing(
        site, "sources/", title, "sources.html", documents, states=states, describe=describe
    )
    yield from _pages(site, documents)


def note_routes(site: Site) -> Iterator[Route]:
    notes, title = site.workspace.notes, site.templates.translate("Notes")
    if notes:
        yield from listing(site, "notes/", title, "notes.html", notes, describe=describe)
    yield from _pages(site, notes)


def _pages(site: Site, items: Sequence[Document | Note]) -> Iterator[Route]:
    return ((item.url, partial(_page, site, item)) for item in items)


def _page(site: Site, item: Document | Note) -> Page:
    prose = Prose(site, item)
    if not item.is_markdown:
        body = prose.verbatim(item.body)
    else:
        body = prose.block(item.body, title=item.title)
    foot = backlinks(site, item, prose)
    html = site.render("document.html", item=item, body=body, backlinks=foot)
    return Page(item.title, html, describe(item), prose.headings)
