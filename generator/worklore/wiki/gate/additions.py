"""The gate's rules for what a draft adds.

`check` asks for no citation on headings, questions, lead-ins, link text or code. From a model,
each of those would be a way to state something unchecked, so here they have limits.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby

from worklore.checks.quotes import find_quote
from worklore.checks.review import parsed_body, review_page
from worklore.diagnostics import Diagnostic
from worklore.markdown.claims import Claim, find_claims
from worklore.markdown.outline import links
from worklore.markdown.parse import Parsed
from worklore.model.text import shorten
from worklore.model.wiki_page import SKELETON_TEXTS, WikiPage
from worklore.wiki.gate.claim_words import length, numbers, words
from worklore.wiki.gate.comparison import Comparison, finding

_LABEL_WORDS, _NAME_WORDS, _QUESTION_WORDS = 10, 20, 30
_ASKING_KINDS = ("open-questions", "open_question", "conflict", "rules-and-conflicts")
_SYNTAX = re.compile(r"[\W_]*|[\s>]*(?:(?:```+|~~~+)[\w+#-]{0,20}|\[![A-Za-z]{3,9}\])\s*")
_CITE = 'Add [src: id "exact words"], or remove it.'


def additions(comparison: Comparison) -> Iterator[Diagnostic]:
    changed = [old for old, _ in comparison.pages() if old]
    earlier = {claim.text for old in changed for claim in find_claims(parsed_body(old))}
    for old, new in comparison.pages():
        yield from _Page(comparison, old, new, earlier).problems()


def _retractions(parsed: Parsed) -> int:
    prose = re.sub(r"<code[ >].*?</code>", "", parsed.html, flags=re.DOTALL)
    return prose.count("<del") + prose.count("&lt;!--")


class _Page:
    def __init__(
        self, comparison: Comparison, old: WikiPage | None, new: WikiPage, earlier: set[str]
    ) -> None:
        self._before, self._after = comparison.before, comparison.after
        self._old, self._new, self._earlier = old, new, earlier
        self._blocks = find_claims(parsed_body(new))
        self._lines = new.body.text.split("\n")

    def problems(self) -> Iterator[Diagnostic]:
        yield from self._claims()
        yield from self._labels()
        yield from self._names()
        yield from self._other_lines()
        yield from self._markup()

    def _claims(self) -> Iterator[Diagnostic]:
        """A flaw that a claim already had is no excuse for a new claim to have it."""
        old = review_page(self._before, self._old) if self._old else []
        known = Counter((claim.text, claim.uncited) for claim in old)
        for claim in review_page(self._after, self._new):
            known[claim.text, claim.uncited] -= 1
            if known[claim.text, claim.uncited] >= 0:
                continue
            shown = f'"{shorten(claim.text, 60)}"'
            if claim.uncited:
                what = f"This claim cites nothing: {shown}."
                yield finding("uncited-claim", self._new.path, claim.line, what, _CITE)
            elif claim.supports and all(support.flaw for support in claim.supports):
                what = f"No citation of this new claim holds: {shown}."
                yield finding("uncited-claim", self._new.path, claim.line, what, _CITE)

    def _labels(self) -> Iterator[Diagnostic]:
        for at, block in enumerate(self._blocks):
            exempt = block.text in self._earlier or block.text in SKELETON_TEXTS
            if not (block.asserts or block.citations or exempt) and (flaw := self._flaw(at, block)):
                what = f'"{shorten(block.text, 60)}" cites nothing, and {flaw}.'
                yield self._unchecked(block.line, what, "Say it in a cited paragraph instead.")

    def _names(self) -> Iterator[Diagnostic]:
        known = {self._old.title, *self._old.fields.aliases} if self._old else set()
        for name in {self._new.title, *self._new.fields.aliases} - known:
            if length(words(name)) > _NAME_WORDS:
                what = f'The title or alias "{shorten(name, 60)}" is over {_NAME_WORDS} words.'
                yield finding("unchecked-text", self._new.path, 1, what, "Shorten it.")

    def _flaw(self, at: int, block: Claim) -> str | None:
        text, source = block.text, "\n".join(self._lines[block.line - 1 : block.end_line])
        navigates = "[[" in source or "](" in source
        for page in self._after.pages.values() if navigates else ():
            if page.slug in source:
                text = text.replace(page.title, "")
        asks = self._asks(block)
        limit = _QUESTION_WORDS if asks else _LABEL_WORDS + source.count("[[") + source.count("|")
        if length(words(text)) > limit:
            return f"is over {limit} words"
        if strange := numbers(words(text)) - self._cited_numbers:
            return f"has the number {min(strange)}, which no cited claim on this page has"
        if asks or navigates:
            return None
        if text.endswith((".", "。", "!", "！")):
            return "is a sentence"
        return None if self._has_content_after(at) else "has nothing cited under it"

    def _asks(self, block: Claim) -> bool:
        return block.text.endswith(("?", "？")) and self._new.fields.kind in _ASKING_KINDS

    def _has_content_after(self, at: int) -> bool:
        level = self._heading_level(self._blocks[at])
        # There is room for a subheading, a lead-in and a table's head in between.
        for block in self._blocks[at + 1 : at + 5]:
            line = self._lines[block.line - 1]
            if self._heading_level(block) <= level:
                break
            if block.citations or block.asserts or self._asks(block) or "[[" in line:
                return True
        return self._blocks[at].end_line < len(self._lines) and self._code_follows(at)

    def _code_follows(self, at: int) -> bool:
        rest = (line.strip() for line in self._lines[self._blocks[at].end_line :])
        return next(filter(None, rest), "").startswith(("```", "~~~"))

    def _heading_level(self, block: Claim) -> float:
        """Other blocks rank below every heading, and each below the one before it."""
        hashes = re.match(r"\s*(#{1,6})\s", self._lines[block.line - 1])
        return len(hashes[1]) if hashes else 7 + block.line

    def _other_lines(self) -> Iterator[Diagnostic]:
        """Code, images, definitions: whatever is in no block must be copied from a source."""
        inside = {line for block in self._blocks for line in range(block.line, block.end_line + 1)}
        old = {line.strip() for line in self._old.body.text.split("\n")} if self._old else set()

        def is_new(numbered: tuple[int, str]) -> bool:
            number, line = numbered
            return not (number in inside or line.strip() in old or _SYNTAX.fullmatch(line))

        for added, group in groupby(enumerate(self._lines, 1), is_new):
            run = list(group)
            if added and not self._in_a_source("\n".join(line for _, line in run)):
                what = "This code or markup is in none of the sources in `source_ids`."
                yield self._unchecked(run[0][0], what, "Copy it exactly from one, or remove it.")

    def _markup(self) -> Iterator[Diagnostic]:
        parsed = parsed_body(self._new)
        old = parsed_body(self._old) if self._old else None
        if _retractions(parsed) > (_retractions(old) if old else 0):
            what = "Text on this page was struck through or put in a comment."
            yield self._unchecked(
                1, what, "Write it plainly. If it is disputed, record a conflict."
            )
        known = {link.destination for link in links(old)} if old else set()
        for line, url, _ in links(parsed):
            written = re.sub(r"^(?:https?:)?//", "", url)
            if written != url and url not in known and not self._in_a_source(written):
                what = f"`{shorten(url, 120)}` is in none of the sources in `source_ids`."
                yield self._unchecked(line, what, "Remove the link.")

    def _in_a_source(self, text: str) -> bool:
        sources = filter(None, map(self._after.source, self._new.fields.source_ids))
        return any(find_quote(source, text) for source in sources)

    @cached_property
    def _cited_numbers(self) -> set[str]:
        cited = [block for block in self._blocks if block.citations]
        texts = [text for b in cited for text in (b.text, *(c.raw for c in b.citations))]
        return numbers(words(" ".join(texts)))

    def _unchecked(self, body_line: int, what: str, remedy: str) -> Diagnostic:
        line = self._new.body.line + body_line - 1
        return finding("unchecked-text", self._new.path, line, what, remedy)
