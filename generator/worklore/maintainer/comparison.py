"""A workspace before and after some changes to its pages, with nothing written."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from worklore.checks.review import ReviewedClaim, review_wiki
from worklore.checks.run import check_workspace
from worklore.diagnostics import Diagnostic
from worklore.maintainer.page_text import clean
from worklore.model.wiki import WikiPage
from worklore.store.landing import Change
from worklore.store.wiki import read_page
from worklore.store.workspace import Workspace


class Comparison:
    def __init__(self, workspace: Workspace, changes: Sequence[Change]) -> None:
        self.changes = changes
        self.before = _with_pages(workspace, {each.slug: each.before for each in changes})
        self.after = _with_pages(workspace, {each.slug: each.after for each in changes})

    def pages(self) -> Iterator[tuple[WikiPage | None, WikiPage]]:
        """Each changed page that can still be read, as it was and as it is."""
        for change in self.changes:
            if page := self.after.pages.get(change.slug):
                yield self.before.pages.get(change.slug), page

    @cached_property
    def claims_after(self) -> list[ReviewedClaim]:
        return review_wiki(self.after)

    def new_diagnostics(self) -> list[Diagnostic]:
        """What `check` would find in the wiki that it does not find now, on whatever line."""
        known = Counter(each._replace(line=0) for each in check_workspace(self.before))
        found = []
        for each in check_workspace(self.after):
            known[each._replace(line=0)] -= 1
            if known[each._replace(line=0)] < 0 and each.path.startswith(_folder(self.after)):
                found.append(each)
        return found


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
