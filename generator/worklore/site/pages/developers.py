"""`developers/`: each developer's index, and journals that read straight through."""

import re
from collections.abc import Iterator
from functools import partial

from markupsafe import Markup

from worklore.markdown.outline import Heading
from worklore.model import urls
from worklore.model.ids import safe_name
from worklore.site.page import Page, Route, listing
from worklore.site.pages.journals import Journal, journals
from worklore.site.pages.list_entries import Rows
from worklore.site.pages.session_body import session_body
from worklore.site.site import Site

_LISTED_JOURNALS = 24
_HEADING_TAG = re.compile(r"<(/?)h([2-5])\b")
_OWN_ANCHOR = re.compile(r'<(?:h\d|span|li|a|sup)\b[^>]*?(?: id="|href="#)[^>]*>')


def routes(site: Site) -> Iterator[Route]:
    title = site.templates.translate("Developers")
    developers = list(site.by_developer.items())
    yield from listing(site, "developers/", title, "developers.html", developers, 100)
    for name, own in site.shared(journals).items():
        yield from listing(
            site,
            urls.developer(name),
            name,
            "developer.html",
            site.by_developer[name][::-1],
            journals=own
            if len(own) <= _LISTED_JOURNALS
            else [own[0], *own[1 - _LISTED_JOURNALS :]],
            notes=[note for note in site.workspace.notes if note.developer == name],
            rows=Rows(site),
            newest_first=True,
        )
        for journal in own:
            yield journal.url, partial(_journal_page, site, journal, len(own))
        for spelling in sorted(
            {each.record.developer for each in site.by_developer[name]} - {name}
        ):
            signpost = partial(_signpost, site, spelling, name)
            yield urls.developer(spelling), signpost
            yield from ((urls.journal(spelling, journal.number), signpost) for journal in own)


def _signpost(site: Site, spelling: str, name: str) -> Page:
    """Keeps the links to another spelling of a developer's name alive."""
    return Page(spelling, site.render("respelled.html", spelling=spelling, name=name))


def _journal_page(site: Site, journal: Journal, count: int) -> Page:
    entries = [
        (session, anchor, _as_entry(site.piece(session_body, session).html, anchor))
        for session in journal.sessions
        for anchor in [safe_name(session.id)]
    ]
    title = site.templates.translate(
        "{name}: journal {n}", name=journal.developer, n=journal.number
    )
    html = site.render("journal.html", title=title, journal=journal, last=count, entries=entries)
    return Page(title, html, "", [Heading(2, each.title, anchor) for each, anchor, _ in entries])


def _as_entry(body: Markup, anchor: str) -> Markup:
    """The body one heading level down, with anchors that no other entry has."""

    def prefixed(tag: re.Match[str]) -> str:
        return tag[0].replace(' id="', f' id="{anchor}-').replace('href="#', f'href="#{anchor}-')

    html = _HEADING_TAG.sub(lambda tag: f"<{tag[1]}h{int(tag[2]) + 1}", body)
    return Markup(_OWN_ANCHOR.sub(prefixed, html))
