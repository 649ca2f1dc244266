"""An item's words with no markup, for lists, previews, feeds and search."""

import re
from functools import lru_cache

from worklore.markdown.parse import parse, plain_text
from worklore.model.per_item import per_item
from worklore.model.sources import Item
from worklore.model.text import Part, shorten
from worklore.site.prose.rendering import MARKDOWN_SYNTAX

_DESCRIPTION_CHARS = 200
_LEAD_CHARS = 1_500
_PARAGRAPH = re.compile(r"<(p|li)\b[^>]*>(?!&lt;!--)(.+?)</\1>", re.DOTALL)
_SPACE_BEFORE_STOP = re.compile(r" +(?=[.,;:!?](?: |$)|[。，；：！？])")


def words(markdown: str) -> str:
    """Citations are left out, since their quotes may come from a source that is not published."""
    if not MARKDOWN_SYNTAX.search(markdown):
        return markdown
    parsed = parse(markdown)
    return plain_text(parsed.html, parsed.marks)


def part_words(item: Item, part: Part) -> str:
    return words(part.text) if item.has_markdown_in(part) else part.text


@per_item
def describe(item: Item) -> str:
    """A sentence or two: the summary, else the first paragraph."""
    if item.summary:
        return _first_paragraph(item.summary)
    prose = (part for part in item.wording if part.role not in ("title", "fact", "commit"))
    return next(filter(None, (_first_paragraph(part.text) for part in prose)), "")


def paragraph_naming(item: Item, name: str) -> str:
    """The first paragraph or list item that holds `name`, from shortly before that."""
    for part in (each for each in item.wording if name in each.text and item.has_markdown_in(each)):
        for paragraph in _paragraphs(part.text):
            if (at := paragraph.find(name)) >= 0:
                start = paragraph.rfind(" ", 0, max(0, at - _DESCRIPTION_CHARS // 2)) + 1
                return ("…" if start else "") + shorten(paragraph[start:], _DESCRIPTION_CHARS)
    return ""


# One spec page names many files.
@lru_cache(maxsize=256)
def _paragraphs(markdown: str) -> list[str]:
    parsed = parse(markdown)
    texts = (plain_text(found[2], parsed.marks) for found in _PARAGRAPH.finditer(parsed.html))
    return [" ".join(text.split()) for text in texts]


def _first_paragraph(markdown: str) -> str:
    lead = markdown[:_LEAD_CHARS]
    if len(markdown) > _LEAD_CHARS:
        # A citation cut in two would show its quote as plain text.
        lead = re.sub(r"(?is)\[ ?src(?!.*\[ ?src).*", "", lead)
    if MARKDOWN_SYNTAX.search(lead):
        parsed = parse(lead)
        paragraph = _PARAGRAPH.search(parsed.html)
        lead = plain_text(paragraph[2], parsed.marks) if paragraph else ""
        if paragraph and lead.rstrip().endswith((":", "：")):
            lead = plain_text(parsed.html[paragraph.start() :], parsed.marks)
        lead = _SPACE_BEFORE_STOP.sub("", " ".join(lead.split()))
    return shorten(lead, _DESCRIPTION_CHARS)
