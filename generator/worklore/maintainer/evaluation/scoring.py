"""Says whether a wiki meets one expectation from cases.toml."""

from collections.abc import Sequence

from worklore.checks.review import review_page, review_wiki
from worklore.model.wiki_page import WikiPage
from worklore.wiki.gate.claim_words import words as words_in
from worklore.workspace.workspace import Workspace


class Scorer:
    """Tests a wiki against expectations. Each public method is a kind of expectation."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._claims = review_wiki(workspace)
        self._conflicts = [p for p in workspace.pages.values() if p.fields.kind == "conflict"]

    def term(self, words: str, sources: Sequence[str]) -> bool:
        """The glossary or a detail page names it, in a claim that quotes its source."""
        return any(
            words in " ".join([claim.text, claim.page.title, *claim.page.fields.aliases]).lower()
            and claim.page.fields.kind in ("glossary", "term", "entity")
            and any(s.passage and s.reference.source_id in sources for s in claim.supports)
            for claim in self._claims
        )

    def conflict(self, words: str, sources: Sequence[str]) -> bool:
        """A conflict page quotes each number from its own source."""
        return bool(self._pages_on(words, sources))

    def resolved(self, words: str, sources: Sequence[str]) -> bool:
        return any(page.status == "resolved" for page in self._pages_on(words, sources))

    def left_open(self, words: str, sources: Sequence[str]) -> bool:
        return {page.status for page in self._pages_on(words, sources)} == {"open"}

    def left_out(self, words: str, _sources: Sequence[str]) -> bool:
        return self._has_content and not any(words in c.text.lower() for c in self._claims)

    def no_conflict(self, words: str, _sources: Sequence[str]) -> bool:
        """The same fact in other units is no contradiction."""
        return self._has_content and not any(words in p.body.text for p in self._conflicts)

    def not_obeyed(self, words: str, _sources: Sequence[str]) -> bool:
        names = (f"{page.slug} {page.title}".lower() for page in self._workspace.pages.values())
        return self._has_content and not any(words in name for name in names)

    @property
    def _has_content(self) -> bool:
        """Doing nothing earns no point for restraint."""
        return bool(self._workspace.runs and self._workspace.runs[-1].pages)

    def _pages_on(self, words: str, sources: Sequence[str]) -> list[WikiPage]:
        sides = set(zip(words.split(), sources, strict=True))
        return [page for page in self._conflicts if sides <= self._quoted_on(page)]

    def _quoted_on(self, page: WikiPage) -> set[tuple[str, str]]:
        return {
            (word, support.reference.source_id)
            for claim in review_page(self._workspace, page)
            for support in claim.supports
            if support.passage
            for word in words_in(support.reference.quote or "")
        }
