"""Who points at what: links, citations and decisions, seen from the other end."""

from collections import defaultdict
from typing import NamedTuple

from worklore.checks.links import ResolvedLink
from worklore.checks.quotes import Passage, citations_in, find_quote
from worklore.checks.review import ReviewedClaim
from worklore.model.ids import digest
from worklore.model.record import ConfirmedItem
from worklore.model.session import Session
from worklore.model.sources import Item, Source
from worklore.workspace.workspace import Workspace


class Decision(NamedTuple):
    session: Session
    item: ConfirmedItem


def quote_anchor(passage: Passage) -> str:
    return f"q-{digest(passage.part.text[passage.start : passage.end], length=8)}"


def claim_anchor(claim: ReviewedClaim) -> str:
    return f"claim-{digest(claim.text, length=8)}"


class References:
    """Tables over the published workspace, keyed by the id of what is pointed at."""

    def __init__(
        self, workspace: Workspace, links: list[ResolvedLink], claims: list[ReviewedClaim]
    ) -> None:
        # By URL, since a topic may have a source's id for its slug.
        self.backlinks: dict[str, dict[str, Item]] = defaultdict(dict)
        self.claims: dict[str, list[ReviewedClaim]] = defaultdict(list)
        # By the URL of the source's page, then by anchor.
        self.passages: dict[str, dict[str, Passage]] = defaultdict(dict)
        self.decisions: dict[str, list[Decision]] = defaultdict(list)
        for link in links:
            if (target := link.target.item) and target is not link.owner:
                self.backlinks[target.url][link.owner.url] = link.owner
        for claim in claims:
            for source in {support.source for support in claim.supports if support.source}:
                self.claims[source.id].append(claim)
        for item in workspace.items:
            for source_id, quote in (r for each in citations_in(item) for r in each.references):
                if quote and (quoted := workspace.source(source_id)):
                    self._add_passage(quoted, quote)
        self.all_decisions = [
            Decision(session, item)
            for session in reversed(workspace.sessions)
            for item in session.record.confirmed_items
        ]
        for decision in self.all_decisions:
            others = (each for each in decision.item.source_ids if each != decision.session.id)
            for source in filter(None, map(workspace.source, others)):
                self.decisions[source.id].append(decision)

    def _add_passage(self, source: Source, quote: str) -> None:
        if passage := find_quote(source, quote):
            self.passages[source.url][quote_anchor(passage)] = passage
