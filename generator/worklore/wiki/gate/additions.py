"""The gate's rules for the text that a draft adds around its claims.

`check` asks for no citation on headings, questions, lead-ins, link text or code. From a model,
each of those would be a way to state something unchecked, so here they have limits.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from worklore.checks.quotes import find_quote
from worklore.checks.review import parsed_body
from worklore.diagnostics import Diagnostic
from worklore.markdown.claims import Claim, find_claims
from worklore.markdown.outline import links
from worklore.markdown.parse import Parsed
from worklore.model.text import shorten
from worklore.model.wiki_page import SKELETON_TEXTS, WikiPage
from worklore.wiki.gate.claim_words import length, numbers, words
from worklore.wiki.gate.comparison import Comparison, finding
from worklore.workspace.workspace import Workspace

_LABEL_WORDS, _NAME_WORDS, _QUESTION_WORDS = 10, 20, 30
_ASKING_KINDS = ("open-questions", "open_question", "conflict", "rules-and-conflicts")
_LINK = re.compile(r"\[\[|\]\(")
_SYNTAX = re.compile(r"[\W_]*|[\s>]*(?:(?:```+|~~~+)[\w+#-]{0,20}|\[![A-Za-z]{3,9}\])\s*")


class _Known(NamedTuple):
    """What the changed pages held before. It may move from one of them to another."""

    blocks: set[str]
    lines: set[str]
    urls: set[str]


def additions(comparison: Comparison) -> Iterator[Diagnostic]:
    changed = [old for old, _ in comparison.old_pages()]
    bodies = [parsed_body(old) for old in changed]
    known = _Known(
        {block.text for body in bodies for block in find_claims(body)},
        {line.strip() for old in changed for line in old.body.text.split("\n")},
        {link.destination for body in bodies for link in links(body)},
    )
    retractions = sum(map(_retractions, bodies))
    for old, new in comparison.pages():
        yield from _Page(comparison.after, old, new, known).problems()
    if sum(_retractions(parsed_body(new)) for _, new in comparison.pages()) > retractions:
        yield from _new_retractions(comparison)


def _new_retractions(comparison: Comparison) -> Iterator[Diagnostic]:
    for old, new in comparison.pages():
        if _retractions(parsed_body(new)) > (_retractions(parsed_body(old)) if old else 0):
            what = "Text on this page was struck through or put in a comment."
            remedy = "Write it plainly. If it is disputed, record a conflict."
            yield finding("unchecked-text", new.path, new.body.line, what, remedy)


def _retractions(parsed: Parsed) -> int:
    prose = re.sub(r"<code[ >].*?</code>", "", parsed.html, flags=re.DOTALL)
    return prose.count("<del") + prose.count("&lt;!--")


class _Page:
    """One changed page, searched for statements outside its claims."""

    def __init__(
        self, after: Workspace, old: WikiPage | None, new: WikiPage, known: _Known
    ) -> None:
        self._after, self._old, self._new, self._known = after, old, new, known
        self._blocks = find_claims(parsed_body(new))
        self._lines = new.body.text.split("\n")

    def problems(self) -> Iterator[Diagnostic]:
        yield from self._labels()
        yield from self._names()
        yield from self._other_lines()
        yield from self._web_addresses()

    def _labels(self) -> Iterator[Diagnostic]:
        for at, block in enumerate(self._blocks):
            exempt = block.text in self._known.blocks or block.text in SKELETON_TEXTS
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
        navigates = _LINK.search(source)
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
            if block.citations or block.asserts or self._asks(block) or _LINK.search(line):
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
        old = self._known.lines

        def is_new(numbered: tuple[int, str]) -> bool:
            number, line = numbered
            return not (number in inside or line.strip() in old or _SYNTAX.fullmatch(line))

        for added, group in groupby(enumerate(self._lines, 1), is_new):
            run = list(group)
            if added and not self._in_a_source("\n".join(line for _, line in run)):
                # The author of a body alone cannot count lines from the top of the file.
                start = shorten(run[0][1].strip(), 60)
                what = f'The code or markup at "{start}" is in none of the sources in `source_ids`.'
                yield self._unchecked(run[0][0], what, "Copy it exactly from one, or remove it.")

    def _web_addresses(self) -> Iterator[Diagnostic]:
        known = self._known.urls
        for line, url, _ in links(parsed_body(self._new)):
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
