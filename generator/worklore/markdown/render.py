"""Finishes intermediate HTML for a page: headings, code, tables, links and marks."""

import html
import re
from bisect import bisect_right
from collections.abc import Mapping
from typing import Protocol

from worklore.markdown.highlight import highlight
from worklore.markdown.marks import Mark
from worklore.markdown.mathml import mathml
from worklore.markdown.outline import HEADING, without_comments
from worklore.markdown.parse import MARK_TOKEN, Parsed, plain_text

_BLOCK = re.compile(r'<(p|li|td|th|h[1-6]|pre)\b[^>]*? data-sourcepos="(\d+):[^>]*>')
_POSITION = re.compile(r' data-sourcepos="[^"]*"')
_INSERT = re.compile(r"<insert (\d+)>")
_CODE_BLOCK = re.compile(r'<pre><code(?: class="language-([^"]*)"[^>]*)?>(.*?)</code></pre>', re.S)
_FORMULA = re.compile(r'<code class="math">(.*?)</code>', re.DOTALL)
_LINK = re.compile(r'<a href="([^"]*)"( title="[^"]*")?>(.*?)</a>', re.DOTALL)
_IMAGE = re.compile(r'<img src="([^"]*)" alt="([^"]*)"( title="[^"]*")? />')
_CELL = re.compile(r"<t([dh])\b.*?</t\1>")
_CELL_BREAK = re.compile(r"(<code>.*?</code>)|&lt;br ?/?&gt;")
_CHECKBOX = re.compile(r'<input type="checkbox" class="[^"]*" (checked="" )?')
_FOOTNOTE_ID = re.compile(r'(?:(?<=<a href="#)|(?<= id="))(?=fn(?:ref)?-[^"<]*"[^<]*>)')


class Hooks(Protocol):
    """What only the page knows. Arguments and URLs are plain text; other results are HTML."""

    def heading(self, level: int, words: str, content: str) -> str: ...

    def link(self, destination: str) -> str | None: ...

    def image(self, destination: str) -> str | None: ...

    def mark(self, mark: Mark) -> str: ...

    def prose(self, fragment: str) -> str: ...

    def footnote_prefix(self) -> str: ...


def render(parsed: Parsed, hooks: Hooks, inserts: Mapping[int, str] | None = None) -> str:
    """`inserts` puts HTML at the start of the block that holds a line. It needs positions."""

    def heading(match: re.Match[str]) -> str:
        content = without_comments(match[3])
        return hooks.heading(int(match[1]), plain_text(content, parsed.marks).strip(), content)

    result = _place_inserts(parsed.html, inserts) if inserts else parsed.html
    if " data-sourcepos" in result:
        result = _POSITION.sub("", result)
    if "<h" in result:
        result = HEADING.sub(heading, result)
    if "<a " in result or "<img " in result:
        result = _links(result, hooks)
    result = _blocks(hooks.prose(result))
    if parsed.marks:
        result = MARK_TOKEN.sub(lambda token: hooks.mark(parsed.marks[int(token[1])]), result)
    if inserts:
        result = _INSERT.sub(lambda insert: inserts[int(insert[1])], result)
    return result


def _place_inserts(result: str, inserts: Mapping[int, str]) -> str:
    offsets: dict[int, int] = {}
    for block in _BLOCK.finditer(result):
        line = int(block[2])
        if block[1] not in ("td", "th") or line not in offsets:
            offsets[line] = block.start() if block[1] == "pre" else block.end()
    starts = sorted(offsets)
    places = sorted(
        (offsets[starts[index - 1]] if (index := bisect_right(starts, line)) else 0, line)
        for line in inserts
    )
    pieces, end = [], 0
    for offset, line in places:
        pieces += [result[end:offset], f"<insert {line}>"]
        end = offset
    return "".join(pieces) + result[end:]


def _links(result: str, hooks: Hooks) -> str:
    def image(match: re.Match[str], *, may_link: bool = True) -> str:
        destination = html.unescape(match[1])
        if source := hooks.image(destination):
            return f'<img loading="lazy" src="{html.escape(source)}" alt="{match[2]}">'
        # An image on another host becomes a link, so that reading a page tells nobody.
        label = match[2] or match[1]
        url = hooks.link(destination) if may_link else None
        return f'<a class="wl-image" href="{html.escape(url)}">{label}</a>' if url else label

    def link(match: re.Match[str]) -> str:
        content = _IMAGE.sub(lambda inner: image(inner, may_link=False), match[3]) or match[1]
        if url := hooks.link(html.unescape(match[1])):
            return f'<a href="{html.escape(url)}"{match[2] or ""}>{content}</a>'
        return f'<span class="wl-unlinked" title="{match[1]}">{content}</span>'

    if "data-footnote" in result:
        result = _FOOTNOTE_ID.sub(hooks.footnote_prefix(), result)
    return _IMAGE.sub(image, _LINK.sub(link, result))


def _blocks(result: str) -> str:
    if "<table>" in result:
        # A line break in a cell has no other spelling in Markdown.
        if "&lt;br" in result:
            result = _CELL.sub(lambda c: _CELL_BREAK.sub(lambda b: b[1] or "<br>", c[0]), result)
        # The class keeps Material's script from wrapping it in a scroller that takes no focus.
        result = result.replace("<table>", '<div class="wl-table" tabindex="0"><table class="wl">')
        result = result.replace("</table>", "</table></div>")
    if '<code class="math">' in result:
        result = _FORMULA.sub(_formula, result)
    if "<input " in result:
        result = _CHECKBOX.sub(_checkbox, result)
    if "<p>&lt;!--" in result:
        result = result.replace("<p>&lt;!--", '<p class="wl-comment">&lt;!--')
    return _CODE_BLOCK.sub(_code_block, result) if "<pre>" in result else result


def _formula(match: re.Match[str]) -> str:
    typed = html.unescape(match[1])
    return mathml(typed.strip("$").strip("`"), display=typed.startswith("$$")) or match[0]


def _checkbox(match: re.Match[str]) -> str:
    return f'{match[0]}aria-label="{"☑" if match[1] else "☐"}" '


def _code_block(match: re.Match[str]) -> str:
    language, code = match[1], match[2]
    if language == "math" and (formula := mathml(html.unescape(code), display=True)):
        return formula
    if language == "mermaid":
        return f'<pre class="wl-mermaid"><code tabindex="0">{code}</code></pre>'
    if language:
        code = highlight(html.unescape(code), html.unescape(language))
    return f'<div class="highlight"><pre><code tabindex="0">{code}</code></pre></div>'
