"""The foot of an item's page: what cites it, rests on it or links to it."""

from markupsafe import Markup

from worklore.model.sources import Item
from worklore.site.prose.plain import words
from worklore.site.prose.rendering import Prose
from worklore.site.references import claim_anchor
from worklore.site.site import Site

MAX_LISTED = 60


def backlinks(site: Site, item: Item, prose: Prose) -> Markup:
    """Call it after the item's text is rendered."""
    references = site.references
    claims = references.claims.get(item.id, []) if item.citable else {}
    decisions = references.decisions.get(item.id, []) if item.citable else []
    linkers = references.backlinks.get(item.url, {})
    if not (claims or decisions or linkers):
        return Markup()
    return site.render(
        "backlinks.html",
        item=item,
        prose=prose,
        claims=claims,
        decisions=decisions,
        linkers=list(linkers.values()),
        claim_anchor=claim_anchor,
        words=words,
        limit=MAX_LISTED,
    )
