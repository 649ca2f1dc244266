"""`health/`: diagnostics, citation coverage, stale claims, and what the wiki has not absorbed."""

from collections import Counter
from collections.abc import Iterator

from worklore.site.page import Route, listing
from worklore.site.references import claim_anchor
from worklore.site.site import Site
from worklore.wiki.source_states import tracked_states

_SEVERITY_ORDER = ("error", "warning", "note")


def routes(site: Site) -> Iterator[Route]:
    t, workspace = site.templates.translate, site.workspace
    shown = site.redaction.diagnostics(site.diagnostics)
    diagnostics = sorted(shown, key=lambda each: _SEVERITY_ORDER.index(each.severity))
    claims = [claim for claims in site.claims.values() for claim in claims]
    states = tracked_states(workspace)
    cited = workspace.present_ids(i for page in workspace.pages.values() for i in page.rests_on)
    newest_first = (
        *workspace.documents,
        *workspace.spec,
        *workspace.sessions[::-1],
        *workspace.tasks[::-1],
    )
    unabsorbed = [
        (source, status)
        for source in newest_first
        if (status := states[source.id].status) == "stale"
        or (status == "pending" and source.id not in cited)
    ]
    yield from listing(
        site,
        "health/",
        t("Health"),
        "health.html",
        diagnostics,
        100,
        severities=Counter(each.severity for each in diagnostics),
        claims=len(claims),
        cited=sum(not claim.uncited for claim in claims),
        quoted=sum(any(support.passage for support in claim.supports) for claim in claims),
        stale=[claim for claim in claims if claim.stale],
        unabsorbed=unabsorbed,
        claim_anchor=claim_anchor,
    )
    title = t("Not yet in the wiki")
    yield from listing(site, "health/unabsorbed/", title, "unabsorbed.html", unabsorbed, 250)
