"""Worklore's two additions to Markdown: `[src: …]` citations and `[[…]]` wikilinks."""

import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from worklore.model.limits import MAX_CITATION_CHARS

if TYPE_CHECKING:
    from worklore.model.sources import Item


class Reference(NamedTuple):
    source_id: str
    quote: str | None


class Citation(NamedTuple):
    """One `[src: …]` mark.

    `line` counts from 1 in the text given. No references means that it is malformed.
    """

    raw: str
    line: int
    references: tuple[Reference, ...]


class WikiLink(NamedTuple):
    """One `[[…]]` mark. `slug` is empty in a link to a heading on the same page."""

    raw: str
    line: int
    slug: str
    heading: str | None
    text: str | None

    def as_meant(self, is_name: Callable[[str], object]) -> "WikiLink":
        """A `#` starts the heading, unless it is part of a name, as in `[[C# style#Tabs]]`."""
        pieces = self.raw[2:-2].partition("|")[0].removesuffix("\\").split("#")
        for at in range(len(pieces), 1, -1) if self.slug else ():
            if is_name(name := "#".join(pieces[:at]).strip()):
                return self._replace(slug=name, heading="#".join(pieces[at:]).strip() or None)
        return self


Mark = Citation | WikiLink

_SRC = r"[ \t]?(?i:src)[ \t]?[:：]"
_OPEN_CITATION = rf"\[{_SRC}"
# It starts with a plain bracket, which `re` finds many times as quickly as a look-behind.
_OPENER = re.compile(
    rf"\[(?<!\\\[)(?:(?P<citation>{_SRC})"
    r"|\[(?P<target>[^\[\]|`\n]{1,200}+)(?:\|(?P<text>[^\[\]\n]{0,300}+))?\]\](?!\())"
)
_CITATION_LIMIT = re.compile(rf"{_OPEN_CITATION}|\n[ \t]*+\n")
_ID = r'[^\[\]"“”,，;；、`\n]++'
_QUOTE = r'"(?:[^"\\]|\\.)*+"|“[^”]*+”'
_SEPARATOR = r"[,，;；、]"
_REFERENCE = rf"\s*+(?:src[:：]\s*+)?({_ID})\s*+((?:(?:{_QUOTE})\s*+)*+)"
_REFERENCES = re.compile(rf"(?:{_REFERENCE}(?:{_SEPARATOR}|(?=\])))++\s*+\]", re.DOTALL)
# People quote words that hold quotation marks without escaping them.
_LOOSE_QUOTE = re.compile(rf'\s*+({_ID})\s*+["“](.+?)["”]\s*+\]', re.DOTALL)


def has_marks(item: "Item") -> bool:
    """Whether any of its files has one, in code or not. It is far quicker than parsing them."""
    return any(next(find_marks(file.text), None) for file in item.files)


def find_marks(text: str) -> Iterator[tuple[int, Mark]]:
    """Each mark with its offset. Marks inside code are found too; `parse` puts those back."""
    position, line, counted = 0, 1, 0
    while opener := _OPENER.search(text, position):
        start = opener.start()
        line += text.count("\n", counted, start)
        counted = start
        mark = _citation(text, opener, line) if opener["citation"] else _wikilink(opener, line)
        yield start, mark
        position = start + len(mark.raw)


def _wikilink(match: re.Match[str], line: int) -> WikiLink:
    # A table cell needs `\|` in place of `|`.
    slug, _, heading = match["target"].removesuffix("\\").partition("#")
    text = (match["text"] or "").strip()
    return WikiLink(match[0], line, slug.strip(), heading.strip() or None, text or None)


def _citation(text: str, opener: re.Match[str], line: int) -> Citation:
    start, limit = opener.end(), opener.end() + MAX_CITATION_CHARS
    if stop := _CITATION_LIMIT.search(text, start, limit):
        limit = stop.start()
    if match := _REFERENCES.match(text, start, limit):
        references = tuple(_references(match[0]))
    elif match := _LOOSE_QUOTE.match(text, start, limit):
        references = (_reference(match[1], match[2]),)
    else:
        return Citation(opener[0], line, ())
    complete = all(each.source_id and each.quote != "" for each in references)
    return Citation(text[opener.start() : match.end()], line, references if complete else ())


def _references(text: str) -> Iterator[Reference]:
    for source_id, quotes in re.findall(_REFERENCE, text.rstrip("]").rstrip(), re.DOTALL):
        if not quotes:
            yield _reference(source_id, None)
        for quote in re.findall(_QUOTE, quotes, re.DOTALL):
            yield _reference(source_id, quote[1:-1])


def _reference(source_id: str, quote: str | None) -> Reference:
    if quote is not None:
        quote = " ".join(re.sub(r"\n[ \t>]*", " ", quote).split())
    return Reference(source_id.strip(), quote)
