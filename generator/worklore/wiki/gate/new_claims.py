"""The gate's rules for a claim that a draft adds: it quotes, and keeps to its quote."""

import re
from collections.abc import Iterator

from worklore.checks.quotes import Passage
from worklore.checks.review import ReviewedClaim
from worklore.diagnostics import Diagnostic
from worklore.model.text import shorten
from worklore.wiki.gate.claim_words import (
    drops_negation,
    has_negation,
    in_digits,
    is_aside,
    length,
    numbers,
    quantities,
    subjects,
    words,
)
from worklore.wiki.gate.comparison import Comparison, Rule, finding
from worklore.wiki.gate.losses import carries, says_the_same

_CITE = 'Add [src: id "exact words"], or remove it.'
_POINT = (
    ' To only point at a page, write just "For SUBJECT, see [[slug]]." Keep SUBJECT to a few words,'
    " with no punctuation or number."
)
_LINK = re.compile(r"\[\[.*?\]\]|\[[^\[\]]*\]\([^()]*\)")
_SENTENCE_BREAK = re.compile(r"[.!?](?:\s|$)|[。！？]")
# The rule, what is wrong with the claim, and the remedy.
_Fault = tuple[Rule, str, str]


def new_claim_problems(comparison: Comparison, *, tidies: bool) -> Iterator[Diagnostic]:
    before = comparison.claims_before
    for claim in comparison.added_claims:
        kept = [old for old in before if says_the_same(old, claim)]
        fault = _lacks_evidence(claim, kept)
        if not (fault or kept):
            fault = _strays_from_its_quote(claim) or _goes_on_uncited(claim)
        if not (fault or kept) and tidies:
            fault = _turned_around(claim, before)
        if fault:
            yield _about(claim, fault)
    # A stale claim may keep its words and take a new quote, if that quote says the same.
    stale = {old.text for old in before if old.stale}
    for claim in comparison.claims_after:
        if claim.text in stale and not claim.stale and (fault := _strays_from_its_quote(claim)):
            yield _about(claim, fault)


def _about(claim: ReviewedClaim, fault: _Fault) -> Diagnostic:
    rule, what, remedy = fault
    what = f'The claim "{shorten(claim.text, 60)}" {what}.'
    return finding(rule, claim.page.path, claim.line, what, remedy)


def _lacks_evidence(claim: ReviewedClaim, kept: list[ReviewedClaim]) -> _Fault | None:
    """`kept` are old claims that it repeats. They are not asked for a quote that they lacked."""
    if claim.uncited:
        has_link = "[[" in _as_written(claim)
        return "uncited-claim", "cites nothing", _CITE + _POINT if has_link else _CITE
    if claim.supports and all(support.flaw for support in claim.supports):
        return "uncited-claim", "has no citation that holds", _CITE
    inherited = {support.reference for old in kept for support in old.supports}
    for citation in claim.claim.citations:
        new = [each for each in citation.references if each not in inherited]
        if new and not any(_shows(each.quote or "", claim) for each in citation.references):
            source_id, quote = new[0]
            what = f'quotes only "{quote}"' if quote else f"cites `{source_id}` with no quote"
            remedy = f'Write [src: {source_id} "exact words"], with words that show the claim.'
            return "unquoted-claim", what, remedy
    return None


def _shows(quote: str, claim: ReviewedClaim) -> bool:
    """Filler words show nothing, and a single word does only if the claim is about it."""
    telling = subjects(quote)
    return bool(telling if length(words(quote)) > 1 else telling & subjects(claim.text))


def _goes_on_uncited(claim: ReviewedClaim) -> _Fault | None:
    """A citation vouches for what comes before it, and not for a further statement."""
    if not claim.claim.citations:
        return None
    before, found, after = _as_written(claim).rpartition(claim.claim.citations[-1].raw)
    rest = _LINK.sub("⧉", after).partition("|")[0]
    # People put the citation on either side of the full stop.
    further = _SENTENCE_BREAK.split(f"{before.rstrip()[-1:]} {rest}")[1:]
    is_short = is_aside(words(rest))
    if not found or (is_short and all("⧉" in each or not words(each) for each in further)):
        return None
    what = f'goes on after its last citation with "{shorten(after.lstrip(" .。,，"), 60)}"'
    return "uncited-claim", what, "Give those words a quote of their own, or remove them."


def _as_written(claim: ReviewedClaim) -> str:
    return "\n".join(claim.page.body.text.split("\n")[claim.claim.line - 1 : claim.claim.end_line])


def _strays_from_its_quote(claim: ReviewedClaim) -> _Fault | None:
    passages = [support.passage for support in claim.supports if support.passage]
    for passage in passages:
        if has_negation(passage.words) and drops_negation(claim.text, passage.sentence):
            what = f'leaves out the negation in its quote "{shorten(passage.words, 60)}"'
            return "unquoted-claim", what, "Say what the source says."
    return _wrong_number(claim, passages)


def _wrong_number(claim: ReviewedClaim, passages: list[Passage]) -> _Fault | None:
    """Catches "90 days" over a quote that has "30 days", unless its sentence has a 90 too."""
    known = numbers(words(" ".join(f"{p.sentence} {in_digits(p.sentence)}" for p in passages)))
    said = numbers(words(in_digits(claim.text)))
    unused = [
        (quantity, passage.words)
        for passage in passages
        for quantity in quantities(in_digits(passage.words))
        if quantity.amount not in said
    ]
    for ours in quantities(claim.text):
        for theirs, quote in unused:
            if ours.amount not in known and ours.may_count_the_same(theirs):
                what = (
                    f'has {ours.amount}, but its quote "{shorten(quote, 60)}" has {theirs.amount}'
                )
                remedy = "Use the source's number, or also quote the words that have yours."
                return "wrong-number", what, remedy
    return None


def _turned_around(claim: ReviewedClaim, before: list[ReviewedClaim]) -> _Fault | None:
    """Tidying may reword a claim, but a negation that comes from nowhere changes its meaning."""
    origins = [old for old in before if any(carries(claim, each) for each in old.supports)]
    texts = [old.text for old in origins] + [s.reference.quote or "" for s in claim.supports]
    if origins and has_negation(claim.text) and not any(map(has_negation, texts)):
        what = "has a negation that neither its quotes nor its earlier wording had"
        return "reworded-claim", what, "Say what it said before."
    return None
