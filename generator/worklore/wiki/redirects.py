"""Keeps the names of a merged page alive, on the page that took over from it."""

from collections.abc import Hashable, Mapping
from functools import partial

from worklore.checks.links import wikilinks
from worklore.checks.review import review_page
from worklore.model.wiki_page import WikiPage
from worklore.wiki.page_text import stamped, with_fields
from worklore.workspace.formats.pages import read_page
from worklore.workspace.link_names import LinkNames, link_key
from worklore.workspace.workspace import Workspace


def with_redirects(
    workspace: Workspace, texts: Mapping[str, str], deleted: list[WikiPage], time: str
) -> dict[str, str]:
    """`texts`, by slug, with each deleted page in the `redirect_from` of its heir, if any."""
    # A new page has no stamps yet, and cannot be read without them.
    read = (read_page(stamped(text, time), f"{slug}.md")[0] for slug, text in texts.items())
    pages = {page: _contents(workspace, page) for page in read if page}
    result, linked = dict(texts), _linked_names(workspace)
    redirects = {page: list(page.fields.redirect_from) for page in pages}
    aliases = {page: list(page.fields.aliases) for page in pages}
    for old in deleted:
        named = [p for p in pages if old.slug in (*p.fields.redirect_from, *p.fields.aliases)]
        contents = _contents(workspace, old)
        shares = {page: len(contents & taken) for page, taken in pages.items() if contents & taken}
        # Of two pages that hold as much, one of the same kind is the likelier heir.
        ranked = sorted(shares, key=lambda p: (-shares[p], p.fields.kind != old.fields.kind))
        for heir in (named or ranked)[:1]:
            redirects[heir] += [old.slug, *old.fields.redirect_from]
            lost = linked - {link_key(name) for name in (old.slug, heir.title, *aliases[heir])}
            aliases[heir] += [n for n in (old.title, *old.fields.aliases) if link_key(n) in lost]
    for page in pages:
        for key, names in (("aliases", aliases[page]), ("redirect_from", redirects[page])):
            if set(names) != set(getattr(page.fields, key)):
                result[page.slug] = with_fields(result[page.slug], {key: [*dict.fromkeys(names)]})
    return result


def _linked_names(workspace: Workspace) -> set[str]:
    """A link by title or alias must survive a merge too, and a document's cannot be edited."""
    names = LinkNames(workspace)
    return {
        link_key(link.as_meant(partial(names.find, owner=owner)).slug)
        for owner, link in wikilinks(workspace)
    }


def _contents(workspace: Workspace, page: WikiPage) -> set[Hashable]:
    claims = review_page(workspace, page)
    quotes = (s.reference for claim in claims for s in claim.supports if s.reference.quote)
    return {*quotes, *(claim.text for claim in claims)}
