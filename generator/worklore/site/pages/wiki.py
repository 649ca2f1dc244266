"""`wiki/`: its pages with their citations, the lists projected from them, and the log."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from markupsafe import Markup

from worklore.checks.review import ReviewedClaim
from worklore.model import urls
from worklore.model.run import Run
from worklore.model.wiki_page import (
    DETAIL_PREFIXES,
    LISTED_KINDS,
    SKELETON,
    SKELETON_SLUGS,
    WikiPage,
)
from worklore.site.page import Page, Pager, Route, listing, paged
from worklore.site.pages.backlinks import backlinks
from worklore.site.pages.conflicts import resolution, sides
from worklore.site.pages.graph import neighbourhood
from worklore.site.prose.plain import describe, words
from worklore.site.prose.rendering import Prose
from worklore.site.references import claim_anchor
from worklore.site.site import Site
from worklore.wiki.source_states import undone_by

_PAGE_SIZE = 100


def routes(site: Site) -> Iterator[Route]:
    t, pages = site.templates.translate, site.workspace.pages
    skeleton = {
        slug: ((_written(site, slug) or blank).title, blank.text)
        for slug, blank in SKELETON[site.host.language].items()
    }
    details = detail_pages(site, (*DETAIL_PREFIXES, "topic"))
    yield from listing(
        site, "wiki/", t("Wiki"), "wiki.html", details, 250, skeleton=skeleton, describe=describe
    )
    yield from paged("wiki/log/", site.workspace.runs, partial(_log_page, site), 20)
    for slug in dict.fromkeys([*SKELETON_SLUGS, *pages]):
        listed = detail_pages(site, LISTED_KINDS[slug]) if slug in LISTED_KINDS else []
        yield from paged(urls.wiki(slug), listed, partial(_wiki_page, site, slug), _PAGE_SIZE)
    for slug, heir in site.workspace.redirects.items():
        if slug not in SKELETON_SLUGS:
            yield urls.wiki(slug), partial(_redirect, site, heir)


def detail_pages(site: Site, kinds: tuple[str, ...]) -> list[WikiPage]:
    """By kind, then the unresolved first, then by title."""
    pages = [page for page in site.workspace.pages.values() if page.fields.kind in kinds]
    return sorted(
        pages,
        key=lambda page: (
            kinds.index(page.fields.kind),
            page.status == "resolved" and page.slug not in site.overturned,
            page.title.casefold(),
        ),
    )


def _written(site: Site, slug: str) -> WikiPage | None:
    """None for a skeleton page that is still as `init` wrote it, in whichever language."""
    page = site.workspace.pages.get(slug)
    blanks = [skeleton.get(slug) for skeleton in SKELETON.values()]
    return None if page and (page.title, page.body.text.strip()) in blanks else page


def _wiki_page(site: Site, slug: str, listed: Sequence[WikiPage], pager: Pager) -> Page:
    page = _written(site, slug)
    prose = Prose(site, page)
    values = {"slug": slug, "listed": listed, "pager": pager, "prose": prose, "describe": describe}
    if page is None or pager.number > 1:
        title, text = SKELETON[site.host.language][slug]
        title = page.title if page else title
        html = site.render("wiki_list.html", title=title, text=text, **values)
        return Page(title, html, text, prose.headings)
    claims = site.claims[slug]
    html = site.render(
        "wiki_page.html",
        page=page,
        claims=claims,
        body=prose.block(page.body, title=page.title, inserts=_claim_flags(site, claims)),
        sides=sides(site, page) if page.fields.kind == "conflict" else [],
        sources=[each for each in map(site.workspace.source, page.fields.source_ids) if each],
        resolution=resolution(site, page),
        words=words,
        graph=neighbourhood(site, page),
        backlinks=partial(backlinks, site, page, prose),
        **values,
    )
    return Page(page.title, html, describe(page), prose.headings)


def _redirect(site: Site, heir: WikiPage) -> Page:
    return Page(heir.title, site.render("wiki_redirect.html", heir=heir))


def _claim_flags(site: Site, claims: list[ReviewedClaim]) -> dict[int, str]:
    flags: dict[int, str] = defaultdict(str)
    anchors: set[str] = set()
    for claim in claims:
        if (anchor := claim_anchor(claim)) not in anchors:
            flags[claim.claim.line] += f'<span class="wl-spot" id="{anchor}"></span>'
            anchors.add(anchor)
        if claim.stale or (claim.uncited and not claim.page.is_unchecked):
            flags[claim.claim.line] += str(site.render("claim_flag.html", claim=claim))
    return flags


def _log_page(site: Site, runs: Sequence[Run], pager: Pager) -> Page:
    title, earlier = site.templates.translate("Wiki log"), site.workspace.earlier_log
    shown = earlier and pager.number == 1
    before = Prose(site, None).block(earlier) if earlier and shown else Markup()
    undone = undone_by(site.workspace)
    html = site.render(
        "log.html", title=title, before=before, runs=runs, undone=undone, pager=pager
    )
    return Page(title, html)
