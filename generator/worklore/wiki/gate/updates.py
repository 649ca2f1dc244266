"""The gate's rules for "Earlier". A claim goes there only when a newer source says that it changed.

Otherwise the heading would be a way to pick the winner of a conflict.
"""

from collections.abc import Iterator

from worklore.checks.review import ReviewedClaim, Support
from worklore.diagnostics import Diagnostic
from worklore.model.sources import Source
from worklore.model.text import shorten
from worklore.wiki.gate.claim_words import subjects, tells_of_change
from worklore.wiki.gate.comparison import Comparison, finding
from worklore.wiki.gate.losses import carries
from worklore.workspace.formats.documents import stated_date

_OR_CONFLICT = "Otherwise keep it above that heading, and record a conflict if sources disagree."


def update_problems(comparison: Comparison) -> Iterator[Diagnostic]:
    changed = {page for _, page in comparison.pages()}
    claims = [claim for claim in comparison.claims_after if claim.page in changed]
    for claim in claims:
        origins = [old for old in comparison.claims_before if _continues(claim, old)]
        if claim.claim.earlier:
            neighbours = [each for each in claims if each.page is claim.page]
            fault = _retirement_fault(claim, origins, neighbours)
        else:
            fault = _revival_fault(claim, origins)
        if fault:
            what = f'"{shorten(claim.text, 60)}" {fault[0]}.'
            yield finding("unbacked-update", claim.page.path, claim.line, what, fault[1])


def _continues(claim: ReviewedClaim, old: ReviewedClaim) -> bool:
    quoted = (support for support in old.supports if support.reference.quote)
    return claim.text == old.text or any(carries(claim, support) for support in quoted)


def _retirement_fault(
    claim: ReviewedClaim, origins: list[ReviewedClaim], neighbours: list[ReviewedClaim]
) -> tuple[str, str] | None:
    """Why `claim` may not stand under "Earlier", and the remedy."""
    # The same quote may serve an earlier claim and a current one.
    origins = [old for old in origins if old.text == claim.text] or origins
    if origins and all(old.claim.earlier or old.stale for old in origins):
        return None
    if claim.uncited or claim.page.fields.kind == "conflict":
        return "is a person's own text or a side of a conflict", "Keep it above `Earlier`."
    about = subjects(claim.text, with_numbers=False)
    own = {support.reference for support in claim.supports}
    changes = [
        support
        for successor in neighbours
        if not successor.claim.earlier
        for support in _changes_quoted(successor)
        if support.reference not in own
        if about & subjects(f"{successor.text} {support.reference.quote}")
    ]
    if not changes:
        what = (
            "is under `Earlier`, but no claim above it on that subject quotes a source as saying "
            "that it was changed, replaced or reverted"
        )
        return what, f"Quote those very words in the new claim. {_OR_CONFLICT}"
    cited = [support.source for support in claim.supports if support.source]
    newer = (support.source for support in changes if support.source)
    if all(any(_is_older(source, other) for other in cited) for source in newer):
        what = (
            f"is under `Earlier`, but its source is newer than `{changes[0].reference.source_id}`"
        )
        return what, f"Quote a newer source that tells of the change. {_OR_CONFLICT}"
    return None


def _revival_fault(claim: ReviewedClaim, origins: list[ReviewedClaim]) -> tuple[str, str] | None:
    if origins and all(old.claim.earlier for old in origins) and not _changes_quoted(claim):
        remedy = "Leave it there. If it was reverted, add a claim that quotes the source saying so."
        return "comes from under `Earlier`", remedy
    return None


def _changes_quoted(claim: ReviewedClaim) -> list[Support]:
    holding = (support for support in claim.supports if not support.flaw)
    return [each for each in holding if tells_of_change(each.reference.quote or "", claim.text)]


def _is_older(source: Source, other: Source) -> bool:
    """False where a date is unknown."""
    time, other_time = source.order[0], other.order[0]
    date, other_date = stated_date(source), stated_date(other)
    if not (date and other_date):
        return False
    if time is not None and other_time is not None:
        return time < other_time
    return date < other_date
