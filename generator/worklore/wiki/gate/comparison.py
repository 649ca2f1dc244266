"""What the gate's rules share: the workspace before and after a draft, and their findings."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Literal

from worklore.checks.review import ReviewedClaim, review_page, review_wiki
from worklore.checks.run import check_workspace
from worklore.diagnostics import Diagnostic
from worklore.model.wiki_page import WikiPage
from worklore.wiki.landing import Change
from worklore.wiki.page_text import clean
from worklore.workspace.formats.pages import read_page
from worklore.workspace.workspace import Workspace


class Comparison:
    """A workspace before and after some changes to its pages, with nothing written."""

    def __init__(self, workspace: Workspace, changes: Sequence[Change]) -> None:
        self.changes = changes
        self.before = _with_pages(workspace, {each.slug: each.before for each in changes})
        self.after = _with_pages(workspace, {each.slug: each.after for each in changes})

    def pages(self) -> Iterator[tuple[WikiPage | None, WikiPage]]:
        """Each changed page that can still be read, as it was and as it is."""
        for change in self.changes:
            if page := self.after.pages.get(change.slug):
                yield self.before.pages.get(change.slug), page

    def old_pages(self) -> Iterator[tuple[WikiPage, WikiPage | None]]:
        """Each page that was changed or deleted, as it was and as it is."""
        for change in self.changes:
            old, new = self.before.pages.get(change.slug), self.after.pages.get(change.slug)
            if old and (new or change.after is None):
                yield old, new

    @cached_property
    def claims_before(self) -> list[ReviewedClaim]:
        """Those of the changed pages only."""
        return [claim for old, _ in self.old_pages() for claim in review_page(self.before, old)]

    @cached_property
    def claims_after(self) -> list[ReviewedClaim]:
        return review_wiki(self.after)

    @cached_property
    def added_claims(self) -> list[ReviewedClaim]:
        """Those whose words were on no changed page. A second copy of a claim is added too."""
        old = self.claims_before
        new = [claim for _, page in self.pages() for claim in review_page(self.after, page)]
        for key in (lambda claim: (claim.page.slug, _wording(claim)), _wording):
            old, new = _without(old, new, key), _without(new, old, key)
        return new

    def new_diagnostics(self) -> list[Diagnostic]:
        """What `check` would find in the wiki that it does not find now, on whatever line."""
        known = Counter(each._replace(line=0) for each in check_workspace(self.before))
        found = []
        for each in check_workspace(self.after):
            known[each._replace(line=0)] -= 1
            if known[each._replace(line=0)] < 0 and each.path.startswith(_folder(self.after)):
                found.append(each)
        return found


def _wording(claim: ReviewedClaim) -> Hashable:
    # Uncited text that moves from an unchecked page to another counts as added there.
    return claim.text, claim.uncited, claim.uncited and claim.page.is_unchecked


def _without(
    claims: list[ReviewedClaim],
    others: list[ReviewedClaim],
    key: Callable[[ReviewedClaim], Hashable],
) -> list[ReviewedClaim]:
    """`claims`, less one for each of `others` that has its key."""
    twins, left = Counter(map(key, others)), []
    for claim in claims:
        twins[key(claim)] -= 1
        if twins[key(claim)] < 0:
            left.append(claim)
    return left


def _with_pages(workspace: Workspace, texts: Mapping[str, str | None]) -> Workspace:
    paths = {f"{_folder(workspace)}{slug}.md": slug for slug in texts}
    pages = {slug: page for slug, page in workspace.pages.items() if slug not in texts}
    broken = set(workspace.broken_slugs) - texts.keys()
    diagnostics = [each for each in workspace.diagnostics if each.path not in paths]
    for path, slug in paths.items():
        if (text := texts[slug]) is not None:
            page, problems = read_page(clean(text), path)
            diagnostics += problems
            if page:
                pages[slug] = page
            else:
                broken.add(slug)
    return replace(workspace, pages=pages, diagnostics=diagnostics, broken_slugs=frozenset(broken))


def _folder(workspace: Workspace) -> str:
    return f"{workspace.root.prefix}wiki/pages/"


Rule = Literal[
    "stale-base",
    "bad-edit",
    "stray-file",
    "deleted-page",
    "protected-text",
    "rewritten-page",
    "dropped-claim",
    "reworded-claim",
    "uncited-claim",
    "unquoted-claim",
    "wrong-number",
    "unbacked-update",
    "unchecked-text",
    "one-sided-conflict",
    "unbacked-resolution",
]


def finding(rule: Rule, path: str, line: int, what: str, remedy: str) -> Diagnostic:
    """An objection of the gate's own, which `check` does not make."""
    return Diagnostic(path, line, "error", rule, f"{what} {remedy}")
