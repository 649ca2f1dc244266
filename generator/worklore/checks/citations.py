"""Checks what a wiki page cites, and what it claims without citing."""

from collections.abc import Iterator

from worklore.checks.quotes import why_not_found
from worklore.checks.resolution import check_resolution
from worklore.checks.review import Support, review_page
from worklore.diagnostics import Diagnostic, problem
from worklore.model.limits import MAX_CITATION_CHARS
from worklore.model.text import shorten
from worklore.model.wiki_page import WikiPage
from worklore.workspace.source_ids import source_id_problem
from worklore.workspace.workspace import Workspace


def check_citations(workspace: Workspace, page: WikiPage) -> Iterator[Diagnostic]:
    for listed in page.files[0].values("source_ids", page.fields.source_ids, "fact"):
        if found := source_id_problem(workspace, listed.text, page.path, listed.line):
            yield found
    declared = set(map(workspace.source, page.fields.source_ids))
    claims = review_page(workspace, page)
    if page.is_unchecked and any(claim.uncited for claim in claims):
        what = "This page is imported or has no sources, so its claims are unchecked."
        remedy = "Cite a source for each claim that you check."
        yield problem("unchecked-page", page.path, 1, what, remedy)
    for claim in claims:
        if claim.uncited and not page.is_unchecked:
            what = f'This claim cites nothing: "{shorten(claim.text, 60)}".'
            remedy = 'Add [src: id "exact words"], or remove the claim.'
            yield problem("uncited-claim", page.path, claim.line, what, remedy)
        for citation in claim.claim.citations:
            if not citation.references:
                remedy = (
                    'Write [src: id], [src: id, id] or [src: id "exact words"], '
                    f"in at most {MAX_CITATION_CHARS:,} characters."
                )
                line = page.body.line + citation.line - 1
                yield problem(
                    "bad-citation", page.path, line, "This citation is malformed.", remedy
                )
        for support in claim.supports:
            yield from _support_problems(workspace, page, support, support.source in declared)
    yield from check_resolution(workspace, page)


def _support_problems(
    workspace: Workspace, page: WikiPage, support: Support, declared: bool
) -> Iterator[Diagnostic]:
    source_id, path, line = support.reference.source_id, page.path, support.line
    if support.source is None:
        yield from filter(None, [source_id_problem(workspace, source_id, path, line)])
        return
    if not declared:
        what = f"`{source_id}` is cited here but is not in `source_ids`."
        yield problem("undeclared-source", path, line, what, "Add it there.")
    if support.flaw == "quote-not-found":
        quote = support.reference.quote or ""
        what = f'`{source_id}` does not say "{shorten(quote, 80)}".'
        what = " ".join(filter(None, [what, why_not_found(support.source, quote)]))
        remedy = f"Read {support.source.path or source_id}, then correct the quote and the claim."
        yield problem("quote-not-found", path, line, what, remedy)
    if support.flaw is None:
        return
    if successors := workspace.superseded_by.get(support.source.id):
        what = f"`{source_id}` was superseded by `{successors[-1].id}`."
        yield problem("superseded-source", path, line, what, "Check the claim, and cite that one.")
    elif status := support.source.retired_as:
        code = "rejected-source" if status == "rejected" else "superseded-source"
        what = f"The decision record `{source_id}` is {status}."
        yield problem(code, path, line, what, "Check the claim, and cite what holds now.")
