"""What a conflict or a question shows beyond its own text: its sides, and how it was settled."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from worklore.checks.resolution import items_quoted, last_successor
from worklore.checks.review import ReviewedClaim, Support
from worklore.model.record import ConfirmedItem
from worklore.model.session import Session
from worklore.model.sources import Source
from worklore.model.wiki_page import WikiPage
from worklore.site.prose.citation_cards import Evidence, evidence_for
from worklore.site.site import Site
from worklore.wiki.gate.claim_words import subjects

# The share of a decision's words that a page must have, where nothing else ties the two together.
# A word in the page's title counts twice.
_LEAST_LIKENESS = 0.4
_BLOCK_MARKER = re.compile(r"[\s>]*(?:(?P<item>(?:[-*+]|\d+[.)])\s)|(?P<row>\|))")


class Side(NamedTuple):
    """One side of a conflict: its sources, and each of its claims with the quotes behind it."""

    sources: list[Source | None]
    claims: list[tuple[str, list[Evidence]]]


class Resolution(NamedTuple):
    """The record that settled a page, and the `successor` that has since taken its place."""

    session: Session
    decisions: list[ConfirmedItem]
    successor: Source | None
    later_decisions: list[ConfirmedItem]


def resolution(site: Site, page: WikiPage) -> Resolution | None:
    session = site.workspace.session(page.fields.resolved_by)
    if page.status != "resolved" or session is None:
        return None
    # A record that holds one decision can have resolved the page by no other.
    is_sole = len(session.record.confirmed_items) == 1
    decisions = session.record.confirmed_items if is_sole else _bearing_on(site, page, session)
    successor, later = last_successor(site.workspace, session), []
    if isinstance(successor, Session):
        items = successor.record.confirmed_items
        later = items if is_sole and len(items) == 1 else _bearing_on(site, page, successor)
    return Resolution(session, decisions, successor, later)


def _bearing_on(site: Site, page: WikiPage, session: Session) -> list[ConfirmedItem]:
    """The decisions that the page quotes, else the one most like it. It names only the record."""
    claims = site.claims[page.slug]
    if quoted := items_quoted(session, [each for claim in claims for each in claim.supports]):
        return quoted
    present_ids = site.workspace.present_ids
    sources, title = present_ids(page.rests_on) - {session.id}, subjects(page.title)
    vocabulary = title | subjects(" ".join(claim.text for claim in claims))

    def likeness(item: ConfirmedItem) -> tuple[bool, float]:
        own, cited = subjects(item.text), present_ids(item.source_ids)
        shared_sources = len(cited & sources) / max(1, len(cited | sources))
        shared_words = (len(own & vocabulary) + len(own & title)) / max(1, len(own))
        return shared_sources > 0, shared_sources + shared_words

    items = session.record.confirmed_items
    best = max([(False, _LEAST_LIKENESS), *map(likeness, items)])
    return [item for item in items if likeness(item) == best]


def sides(site: Site, page: WikiPage) -> list[Side]:
    """The first neighbouring claims that rest on different sources, or nothing."""
    claims = [claim for claim in site.claims[page.slug] if _sources(claim)]
    for start, claim in enumerate(claims):
        if len(groups := list(_opposed(claims[start:]))) > 1:
            return [_side(site, group) for group in groups]
        # A claim that quotes several sources sets out the sides itself. So may a whole section.
        quoted = {each.reference.source_id for each in _supports(claim) if each.reference.quote}
        following = claims[start + 1 : start + 2]
        if len(quoted) > 1 or any(
            each.claim.headings != claim.claim.headings for each in following
        ):
            break
    return []


def _opposed(claims: list[ReviewedClaim]) -> Iterator[list[ReviewedClaim]]:
    """Runs of claims from one source, for as long as each run brings another source."""
    group, seen, headings = [claims[0]], _sources(claims[0]), [claims[0].claim.headings]
    for last, claim in pairwise(claims):
        is_new_section = claim.claim.headings != last.claim.headings
        if _sources(claim) == _sources(last) and not is_new_section:
            if _form(claim) == _form(group[0]):
                group.append(claim)
            continue
        # Sides have a section each, or they share one.
        is_out_of_step = len(headings) > 1 and is_new_section != (headings[0] != headings[1])
        if _form(claim) != _form(group[0]) or seen & _sources(claim) or is_out_of_step:
            break
        yield group
        group, seen = [claim], seen | _sources(claim)
        headings.append(claim.claim.headings)
    yield group


def _form(claim: ReviewedClaim) -> str:
    """Whether it is a paragraph, an item of a list or a row of a table."""
    marker = _BLOCK_MARKER.match(claim.page.body.text.split("\n")[claim.claim.line - 1])
    return marker.lastgroup or "" if marker else "paragraph"


def _supports(claim: ReviewedClaim) -> list[Support]:
    """The record that settled the conflict is not a side of it."""
    resolved_by = claim.page.fields.resolved_by
    return [each for each in claim.supports if each.reference.source_id != resolved_by]


def _sources(claim: ReviewedClaim) -> set[str]:
    return {
        each.source.id if each.source else each.reference.source_id for each in _supports(claim)
    }


def _side(site: Site, claims: list[ReviewedClaim]) -> Side:
    return Side(
        list(dict.fromkeys(support.source for support in _supports(claims[0]))),
        [(each.text, [evidence_for(site, s) for s in _supports(each)]) for each in claims],
    )
