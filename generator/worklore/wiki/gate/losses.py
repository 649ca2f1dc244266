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
    """Finds what a draft may not take away. One that `tidies` may reword, if the quotes stay."""

    def __init__(self, comparison: Comparison, *, tidies: bool) -> None:
        self._comparison, self._tidies = comparison, tidies

    def find(self) -> Iterator[Diagnostic]:
        for old, new in self._comparison.old_pages():
            claims = review_page(self._comparison.before, old)
            same = set(map(_essence, review_page(self._comparison.after, new) if new else ()))
            touched = (claim for claim in claims if _essence(claim) not in same)
            lost = {each.claim: found for each in touched if (found := self._loss(each))}
            yield from lost.values()
            if self._tidies:
                yield from self._lost_remarks(old)
            else:
                yield from self._rewrite(old, [c for c in claims if c.claim not in lost])

    def _loss(self, claim: ReviewedClaim) -> Diagnostic | None:
        holding = [support for support in claim.supports if self._holds(support)]
        if self._tidies and any(support.passage for support in holding):
            return self._lost_quote(claim, holding)
        page = claim.page
        heirs = [
            heir
            for heir in self._places_for(claim)
            if all(carries(heir, support) for support in holding)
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
        elif any(says_the_same(claim, heir) for heir in heirs):
            return None
        elif holding and (here := [heir for heir in heirs if heir.page.slug == page.slug]):
            what = f"The claim {shown} was reworded, though its citation still holds."
            remedy = "Restore its words, and put anything new in a paragraph of its own."
            return finding("reworded-claim", page.path, here[0].line, what, remedy)
        cited = " ".join(citation.raw for citation in claim.claim.citations)
        what = f"The claim {shown} is gone or changed, though " + (
            f"{shorten(cited, 300)} still holds." if holding else "a person wrote it."
        )
        remedy = "Put it back as it was."
        if holding and not self._tidies:
            remedy += (
                " If a newer source says that it was changed, put it under `## Earlier`."
                " If a source merely disagrees, record a conflict."
            )
        return finding("dropped-claim", page.path, claim.line, what, remedy)

    def _lost_quote(self, claim: ReviewedClaim, holding: list[Support]) -> Diagnostic | None:
        places = self._places_for(claim)
        for support in holding:
            if support.passage and not any(carries(heir, support) for heir in places):
                source_id, quote = support.reference
                where = "conflict's page" if claim.page.fields.kind == "conflict" else "page"
                what = f'[src: {source_id} "{quote}"] still holds, but no {where} cites it now.'
                remedy = f'Add it to the claim that took over from "{shorten(claim.text, 80)}".'
                return finding("dropped-claim", claim.page.path, claim.line, what, remedy)
        return None

    def _lost_remarks(self, old: WikiPage) -> Iterator[Diagnostic]:
        """Questions, comments, code and images have no quote to show that they were kept."""
        blocks = find_claims(parsed_body(old))
        asked = {b.text for _, p in self._comparison.pages() for b in find_claims(parsed_body(p))}
        lost = [
            (block.line, block.text)
            for block in blocks
            if not (block.citations or block.asserts or block.is_heading or block.text in asked)
            if block.text.endswith(("?", "？", "-->"))
        ]
        inside = {line for block in blocks for line in range(block.line, block.end_line + 1)}
        lost += [
            (number, line)
            for number, line in enumerate(old.body.text.split("\n"), 1)
            if number not in inside and words(line) and line.strip() not in self._lines_after
        ]
        for line, text in lost:
            what = f'"{shorten(text, 80)}" is gone, though a person may have written it.'
            remedy = "Put it back as it was, on any page."
            yield finding("dropped-claim", old.path, old.body.line + line - 1, what, remedy)

    def _places_for(self, claim: ReviewedClaim) -> list[ReviewedClaim]:
        """A claim may move, but not a side of a conflict, which would then have a winner."""
        everywhere, page = self._comparison.claims_after, claim.page
        if page.fields.kind != "conflict":
            return everywhere
        heir = self._comparison.after.wiki_page(page.slug)
        is_conflict = heir and heir.fields.kind == "conflict"
        return [each for each in everywhere if is_conflict and each.page is heir]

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


def carries(heir: ReviewedClaim, support: Support) -> bool:
    """Whether `heir` cites that source, with the same quote or a longer one."""
    quote = "".join((support.reference.quote or "").split())
    return any(
        other.source is support.source and quote in "".join((other.reference.quote or "").split())
        for other in heir.supports
    )


def says_the_same(claim: ReviewedClaim, heir: ReviewedClaim) -> bool:
    """Whether `heir` has the words of `claim`, and a new quote if it says more."""
    if heir.text == claim.text:
        return True
    added = surroundings(claim.text, heir.text)
    if added is None or negates(claim.text, heir.text):
        return False
    cited = {support.reference for support in claim.supports}
    quotes = (support.reference for support in heir.supports if support.reference.quote)
    return is_aside(added) or any(quote not in cited for quote in quotes)
