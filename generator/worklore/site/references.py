"""Who points at what: links, citations and decisions, seen from the other end."""

from collections import defaultdict
from typing import NamedTuple

from worklore.checks.links import ResolvedLink
from worklore.checks.quotes import Passage
from worklore.checks.review import ReviewedClaim, Support
from worklore.model.ids import digest
from worklore.model.record import ConfirmedItem
from worklore.model.session import Session
from worklore.model.sources import Item
from worklore.workspace.exclusion import Exclusion
from worklore.workspace.workspace import Workspace


class Decision(NamedTuple):
    session: Session
    item: ConfirmedItem


def quote_anchor(passage: Passage) -> str:
    return f"q-{digest(passage.part.text[passage.start : passage.end], length=8)}"


def claim_anchor(claim: ReviewedClaim) -> str:
    return f"claim-{digest(claim.text, length=8)}"


class References:
    """Every table is keyed by the id of what is pointed at, and holds only what is published."""

    def __init__(
        self,
        workspace: Workspace,
        exclusion: Exclusion,
        links: list[ResolvedLink],
        claims: list[ReviewedClaim],
    ) -> None:
        self._exclusion = exclusion
        self.backlinks: dict[str, dict[str, Item]] = defaultdict(dict)
        self.claims: dict[str, dict[ReviewedClaim, None]] = defaultdict(dict)
        self.passages: dict[str, dict[str, Passage]] = defaultdict(dict)
        self.decisions: dict[str, list[Decision]] = defaultdict(list)
        for link in links:
            if (target := link.target.item) and target is not link.owner:
                self.backlinks[target.id][link.owner.id] = link.owner
        for claim in claims:
            for support in filter(self.shows, claim.supports):
                self._add(claim, support)
        self.all_decisions = [
            Decision(session, item)
            for session in reversed(workspace.sessions)
            for item in session.record.confirmed_items
        ]
        for decision in self.all_decisions:
            for source in filter(None, map(workspace.source, decision.item.source_ids)):
                self.decisions[source.id].append(decision)

    def shows(self, support: Support) -> bool:
        """Whether the site may name this support's source and repeat its quote."""
        source, passage = support.source, support.passage
        if source is None:
            return not self._exclusion.hides_path(support.reference.source_id)
        if source.id in self._exclusion.hidden_ids:
            return False
        # Words that are no longer found may have come from any of the source's files.
        files = [passage.part] if passage else source.files if support.reference.quote else []
        return not any(self._exclusion.hides_path(file.path) for file in files)

    def _add(self, claim: ReviewedClaim, support: Support) -> None:
        if support.source:
            self.claims[support.source.id][claim] = None
            if support.passage:
                self.passages[support.source.id][quote_anchor(support.passage)] = support.passage
