"""Weighs each claim on a wiki page against the sources that it cites."""

from typing import Literal, NamedTuple

from worklore.checks.quotes import Passage, find_quote
from worklore.markdown.claims import Claim, find_claims
from worklore.markdown.marks import Citation, Reference
from worklore.markdown.parse import Parsed, parse
from worklore.model.per_item import per_item
from worklore.model.sources import Source
from worklore.model.wiki_page import SKELETON_TEXTS, WikiPage
from worklore.workspace.workspace import Workspace

Flaw = Literal["unknown-source", "quote-not-found", "superseded-source", "rejected-source"]


class Support(NamedTuple):
    """One source named by a citation. `line` is the citation's line in the page's file."""

    citation: Citation
    reference: Reference
    line: int
    source: Source | None
    passage: Passage | None
    flaw: Flaw | None


class ReviewedClaim(NamedTuple):
    """A claim with the verdict on each of its sources.

    `line` and `end_line` are lines of the page's file; `claim` counts from its body.
    """

    page: WikiPage
    claim: Claim
    line: int
    end_line: int
    supports: tuple[Support, ...]
    uncited: bool

    @property
    def text(self) -> str:
        return self.claim.text

    @property
    def stale(self) -> bool:
        return any(support.flaw for support in self.supports)


def parsed_body(page: WikiPage) -> Parsed:
    return _parse(page)[0]


def review_page(workspace: Workspace, page: WikiPage) -> list[ReviewedClaim]:
    """The page's claims in order. Headings, navigation and skeleton text are not claims."""
    claims = _parse(page)[1]
    offset = page.body.line - 1
    # A skeleton that another tool wrote has other words, but has never cited anything.
    untouched = (
        page.fields.last_maintained_by == "skeleton"
        and not page.fields.source_ids
        and not any(claim.text in SKELETON_TEXTS for claim in claims)
    )
    reviewed = []
    for claim in claims:
        if claim.citations or (
            claim.asserts and not untouched and claim.text not in SKELETON_TEXTS
        ):
            supports = tuple(
                weigh(workspace, citation, reference, citation.line + offset)
                for citation in claim.citations
                for reference in citation.references
            )
            supports = tuple(map(as_history, supports)) if claim.earlier else supports
            lines = claim.line + offset, claim.end_line + offset
            reviewed.append(ReviewedClaim(page, claim, *lines, supports, not claim.citations))
    return reviewed


def review_wiki(workspace: Workspace) -> list[ReviewedClaim]:
    return [claim for page in workspace.pages.values() for claim in review_page(workspace, page)]


def weigh(workspace: Workspace, citation: Citation, reference: Reference, line: int) -> Support:
    source = workspace.source(reference.source_id)
    passage = find_quote(source, reference.quote) if source and reference.quote else None
    flaw: Flaw | None = None
    if source is None:
        flaw = "unknown-source"
    elif reference.quote and passage is None:
        flaw = "quote-not-found"
    elif source.retired_as == "rejected":
        flaw = "rejected-source"
    elif source.retired_as or source.id in workspace.superseded_by:
        flaw = "superseded-source"
    return Support(citation, reference, line, source, passage, flaw)


def as_history(support: Support) -> Support:
    """What held earlier may well rest on a source that has been superseded since."""
    return support._replace(flaw=None) if support.flaw == "superseded-source" else support


@per_item
def _parse(page: WikiPage) -> tuple[Parsed, list[Claim]]:
    parsed = parse(page.body.text, positions=True)
    return parsed, find_claims(parsed)
