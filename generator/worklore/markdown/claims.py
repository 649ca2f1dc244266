"""Splits a wiki page into claims: paragraphs, list items and table rows."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from worklore.markdown.marks import Citation
from worklore.markdown.parse import MARK_TOKEN, Parsed, plain_text
from worklore.model.folding import CJK

_BLOCK_TAG = re.compile(
    r"<(/?)(p|li|tr|h[1-6]|ul|ol|table|thead|pre|blockquote|div|section|hr)\b([^>]*)>"
)
_POSITION = re.compile(r'data-sourcepos="(\d+):\d+-(\d+):(\d+)"')
_LINK = re.compile(r"<a .*?</a>|<img [^>]*>", re.DOTALL)
_NAVIGATION_WORDS = re.compile(
    r"\b(?:see|also|and|or|related|more|details?|for|the|in|on|at|to|back|next|prev(?:ious)?|read"
    r"|start|with|then|here|pages?|terms?|rules?|conflicts?|questions?|open|links?|further|reading"
    r"|up|home|top|index|parent|contents|table|of|go|jump|return|continue|main|articles?|topics?"
    r"|sections?|chapters?|concepts?|sources?|references?|compare|cf|info(?:rmation)?|about|learn"
    r"|navigation|nav|quick|first|last|part|background|overview|a|an|our|this)\b"
    r"|另请?参?见|请?参[见阅考]|详[见情]|相关|更多|页面|术语|规则|冲突|问题|返回|以及|[上下]一?[页篇级节章步]"
    r"|[首主]页|目录|索引|导航|链接|[延扩][伸展]阅读|概念|主题|文档|资料|来源|回到|顶部|信息|内容|详细"
    r"|[见和与及或]|[\W_]",
    re.IGNORECASE,
)
# A few words that say what a link is about: "For refunds, see ⧉", "⧉: how refunds work".
_ABOUT = r"[^\d.。;；,，:：⧉]{1,60}"
_WHAT = rf"(?:(?:how|what|where|who|when|which)\b|如何|怎[样么]){_ABOUT}"
# "refunds, returns and credit". Only short names, or a clause between commas could state a fact.
_SUBJECTS = rf"(?:(?:[\w-]++(?: [\w-]++)?, )+(?=(?:[\w-]++ ){{0,2}}(?:and|or) ))?{_ABOUT}"
_LINKS = r"(?:(?:the|our) )?⧉(?:(?:[^\w⧉]|and|or|[和或及])*+⧉)*+"
_SIGNPOST = re.compile(
    rf"[^\w⧉]*+(?:(?:for |on |关于){_SUBJECTS}[,，:：]?\s*(?:see|read|请?[参详]?见)\s*{_LINKS}"
    rf"|(?:see|read)\s*{_LINKS}\s*(?:for|on) {_SUBJECTS}"
    rf"|(?:[a-z]++(?: [a-z]++)?|[{CJK}]{{1,4}})[:：]\s*(?=⧉.*⧉){_LINKS}"
    rf"|{_WHAT}[:：]\s*{_LINKS}|{_LINKS}\s*[-–—:：]+\s*{_WHAT})\W*",
    re.IGNORECASE,
)
_EARLIER_HEADINGS = ("earlier", "此前", "早先", "早前", "以前", "之前")
_ONE_QUESTION = re.compile(r"(?:[^.。!！]|\.(?!\s))*+(?<=[?？])")


class Claim(NamedTuple):
    """One paragraph, list item or table row, with its citations.

    `text` has no citations in it. Lines count from 1 in the text parsed. `asserts` is false for
    headings, navigation, questions and the words that introduce a list. `headings` are those that
    it stands under, outermost first. A heading stands under itself.
    """

    line: int
    end_line: int
    text: str
    citations: tuple[Citation, ...]
    asserts: bool
    is_heading: bool = False
    headings: tuple[str, ...] = ()

    @property
    def earlier(self) -> bool:
        """Whether it tells how things were before a change, and no longer how they are."""
        return any(heading.casefold() in _EARLIER_HEADINGS for heading in self.headings)


class _Element(NamedTuple):
    name: str
    line: int
    end_line: int


@dataclass
class _Block:
    tag: str
    line: int
    end_line: int
    content: str
    introduces: bool = False


def find_claims(parsed: Parsed) -> list[Claim]:
    """`parsed` needs positions."""
    # An alert's title is a label such as "Note", unless its author cites something there.
    blocks = (
        b for b in _blocks(parsed.html) if b.tag != "alert-title" or MARK_TOKEN.search(b.content)
    )
    claims, above = [], dict[str, str]()
    for block in blocks:
        claim = _claim(block, parsed)
        if is_heading := block.tag[1:].isdigit():
            above = {tag: text for tag, text in above.items() if tag < block.tag}
            above[block.tag] = claim.text
        if claim.text or claim.citations:
            claims.append(claim._replace(is_heading=is_heading, headings=tuple(above.values())))
    return claims


def _blocks(html: str) -> list[_Block]:
    """Each stretch of text between two block tags, so that no citation goes unchecked."""
    blocks: list[_Block] = []
    inside = [_Element("", 1, 1)]
    line, end = 1, 0
    for tag in _BLOCK_TAG.finditer(html):
        content, end = html[end : tag.start()].strip(), tag.end()
        # A tight list item can go on after code or a heading, with no tag of its own.
        if content and (name := inside[-1].name) != "pre":
            last = inside[-1].end_line
            blocks.append(_Block(name, min(line, last), last, content))
        closing, name, attributes = tag.groups()
        if not closing:
            inside.append(_opened(name, attributes, inside[-1]))
            line = inside[-1].line
            if name in ("ul", "ol", "table", "pre", "blockquote") and blocks:
                blocks[-1].introduces = True
        if closing or name == "hr":
            line = inside.pop().end_line + 1
    return blocks


def _opened(name: str, attributes: str, parent: _Element) -> _Element:
    if position := _POSITION.search(attributes):
        line, end_line, end_column = map(int, position.groups())
        last_line = max(line, end_line if end_column else end_line - 1)
        return _Element("h" if parent.name == "thead" else name, line, last_line)
    return _Element("alert-title" if name == "p" else name, parent.line, parent.line)


def _claim(block: _Block, parsed: Parsed) -> Claim:
    content = block.content
    marks = [parsed.marks[int(number)] for number in MARK_TOKEN.findall(content)]
    citations = tuple(mark for mark in marks if isinstance(mark, Citation))
    text = " ".join(plain_text(content, parsed.marks).split())
    text = re.sub(r" (?=[.,;:!?](?: |$)|[。，；：！？])", "", text)
    end_line = block.end_line
    if block.tag == "li" and block.introduces:
        wrapped = sum(mark.raw.count("\n") for mark in marks)
        end_line = min(end_line, block.line + content.count("\n") + wrapped)
    return Claim(block.line, end_line, text, citations, _asserts(block, content, text))


def _asserts(block: _Block, content: str, text: str) -> bool:
    if block.tag.startswith("h") or _ONE_QUESTION.fullmatch(text):
        return False
    if text.startswith("<!--") and text.endswith("-->"):
        return False
    if block.introduces and re.fullmatch(r"[^\d.。]{1,80}[:：]", text):
        return False
    unlinked = _LINK.sub("⧉", MARK_TOKEN.sub("⧉", content))
    words = plain_text(unlinked)
    if "⧉" in words and len(words) < 200 and _SIGNPOST.fullmatch(words):
        return False
    if unlinked != content or block.introduces:
        words = _NAVIGATION_WORDS.sub("", words)
    return any(character.isalnum() for character in words)
