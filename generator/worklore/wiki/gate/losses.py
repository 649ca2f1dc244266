"""The gate's rules for what a draft takes away."""

from collections.abc import Iterator
from functools import cached_property

from worklore.checks.review import ReviewedClaim, Support, parsed_body, review_page
from worklore.diagnostics import Diagnostic
from worklore.markdown.claims import find_claims
from worklore.model.text import shorten
from worklore.model.wiki_page import SKELETON_TEXTS, WikiPage
from worklore.wiki.gate.claim_words import is_aside, length, negates, surroundings, words
from worklore.wiki.gate.comparison import Comparison, finding
from worklore.wiki.source_states import tracked_states

# Below this many lost words, an edit to a short page is not called a rewrite.
_REWRITE_WORDS = 20


class Losses:
    def __init__(self, comparison: Comparison) -> None:
        self._comparison = comparison

    def find(self) -> Iterator[Diagnostic]:
        for old, new in self._comparison.pages():
            if old:
                claims = review_page(self._comparison.before, old)
                same = set(map(_essence, review_page(self._comparison.after, new)))
                touched = (claim for claim in claims if _essence(claim) not in same)
                lost = {each.claim: found for each in touched if (found := self._loss(each, new))}
                yield from lost.values()
                yield from self._rewrite(old, [c for c in claims if c.claim not in lost])

    def _loss(self, claim: ReviewedClaim, page: WikiPage) -> Diagnostic | None:
        holding = [support for support in claim.supports if self._holds(support)]
        heirs = [
            heir
            for heir in self._places_for(claim, page)
            if all(_carries(heir, support) for support in holding)
        ]
        shown = f'"{shorten(claim.text, 80)}"'
        if len(holding) < len(claim.supports) or (claim.claim.citations and not claim.supports):
            # Its source has changed, so its words may. Unless they do, it needs a quote again.
            if laundered := self._without_its_quote(claim):
                what = f"The claim {shown} lost its quote, but still says the same."
                remedy = "Quote the source's present words, or correct or remove the claim."
                return finding("reworded-claim", laundered.page.path, laundered.line, what, remedy)
            if heirs or not holding:
                return None
        elif any(_says_the_same(claim, heir) for heir in heirs):
            return None
        elif holding and (here := [heir for heir in heirs if heir.page is page]):
            what = f"The claim {shown} was reworded, though its citation still holds."
            remedy = "Restore its words, and put anything new in a paragraph of its own."
            return finding("reworded-claim", page.path, here[0].line, what, remedy)
        cited = " ".join(citation.raw for citation in claim.claim.citations)
        what = f"The claim {shown} is gone or changed, though " + (
            f"{shorten(cited, 300)} still holds." if holding else "a person wrote it."
        )
        remedy = "Put it back as it was. If a source disagrees with it, record a conflict."
        return finding("dropped-claim", page.path, claim.line, what, remedy)

    def _places_for(self, claim: ReviewedClaim, page: WikiPage) -> list[ReviewedClaim]:
        """A claim may move, but not a side of a conflict, which would then have a winner."""
        here = [each for each in self._comparison.claims_after if each.page is page]
        if claim.page.fields.kind == "conflict":
            return here
        return here + [each for each in self._comparison.claims_after if each.page is not page]

    def _holds(self, support: Support) -> bool:
        """With no quote to look for, a citation holds until its source changes."""
        if support.flaw or support.source is None:
            return False
        return bool(support.reference.quote) or support.source.id not in self._changed_sources

    def _without_its_quote(self, claim: ReviewedClaim) -> ReviewedClaim | None:
        if not any(support.flaw == "quote-not-found" for support in claim.supports):
            return None
        bare = (
            heir
            for heir in self._comparison.claims_after
            if not any(support.reference.quote for support in heir.supports)
        )
        return next((heir for heir in bare if words(heir.text) == words(claim.text)), None)

    def _rewrite(self, old: WikiPage, excused: list[ReviewedClaim]) -> Iterator[Diagnostic]:
        """Counts headings, navigation and code too. `excused` claims were kept or went stale."""
        if old.fields.last_maintained_by == "skeleton" and not old.fields.source_ids:
            return
        lines = old.body.text.split("\n")
        total = length(words(old.body.text))
        blocks = [claim.claim for claim in excused]
        blocks += [each for each in find_claims(parsed_body(old)) if each.text in SKELETON_TEXTS]
        skipped = {line for block in blocks for line in range(block.line, block.end_line + 1)}
        others = (line for number, line in enumerate(lines, 1) if number not in skipped)
        lost = sum(length(words(line)) for line in others if line.strip() not in self._lines_after)
        if lost >= _REWRITE_WORDS and lost * 2 > total:
            what = "More than half of this page's text was replaced."
            yield finding("rewritten-page", old.path, 1, what, "Restore it, and edit it in place.")

    @cached_property
    def _lines_after(self) -> set[str]:
        pages = self._comparison.pages()
        return {line.strip() for _, page in pages for line in page.body.text.split("\n")}

    @cached_property
    def _changed_sources(self) -> set[str]:
        states = tracked_states(self._comparison.before)
        return {source_id for source_id, state in states.items() if state.status == "stale"}


def _essence(claim: ReviewedClaim) -> tuple[object, ...]:
    return claim.text, *(support.reference for support in claim.supports)


def _carries(heir: ReviewedClaim, support: Support) -> bool:
    """Whether `heir` cites that source, with the same quote or a longer one."""
    quote = "".join((support.reference.quote or "").split())
    return any(
        other.source is support.source and quote in "".join((other.reference.quote or "").split())
        for other in heir.supports
    )


def _says_the_same(claim: ReviewedClaim, heir: ReviewedClaim) -> bool:
    if heir.text == claim.text:
        return True
    added = surroundings(claim.text, heir.text)
    if added is None or negates(claim.text, heir.text):
        return False
    cited = {support.reference for support in claim.supports}
    return is_aside(added) or any(support.reference not in cited for support in heir.supports)
