"""GitHub's Markdown as intermediate HTML, which the other modules here read or finish.

All of the author's own HTML is escaped, so every tag in the result is comrak's and a regular
expression can find it. Each citation and wikilink is a numbered token.
A formula is `<code class="math">` around the text as typed.
"""

import html
import re
from typing import NamedTuple

import comrak

from worklore.markdown.formulas import Formulas
from worklore.markdown.marks import Citation, Mark, find_marks
from worklore.model.control_characters import harmless
from worklore.model.limits import MAX_NESTING, MAX_TABLE_COLUMNS

# Unicode noncharacters, which are reserved for a program's internal use.
_MARK, _ANGLE, _FILLER = "\ufdd0", "\ufdd1", "\ufdd2"
MARK_TOKEN = re.compile(rf"&lt;{_MARK}(\d+)&gt;")
TAG = re.compile(r"<[^>]*>")

_RESERVED = re.compile(f"[{_MARK}{_ANGLE}{_FILLER}]")
_RESERVED_ENTITY = re.compile(r"&#(?:x0*+fdd[0-2]|0*+6497[6-8]);", re.IGNORECASE)
_CONTAINER = r"(?:[ \t]*+(?:>|[-+*][ \t]|\d{1,9}[.)][ \t]))"
# comrak would print a block that starts with a tag as bare text, with no Markdown read in it.
_HTML_BLOCK = re.compile(
    rf"^({_CONTAINER}*+[ \t]*+)<(?=[A-Za-z/!?])(?![\w.+-]{{1,64}}[:@][^\s<>]{{0,2000}}>)", re.M
)
# A search for a line end is many times quicker than one for `^`.
_TOO_DEEP = re.compile(rf"\n{_CONTAINER}{{{MAX_NESTING + 1}}}")
_TOO_WIDE = re.compile(rf"\n[ \t>|]*+(?::?-++:?[ \t]*+\|[ \t]*+){{{MAX_TABLE_COLUMNS + 1}}}")
_CODE = re.compile(r"<code[ >].*?</code>", re.DOTALL)
_LITERAL = re.compile(rf"{_CODE.pattern}|<a .*?</a>|<img [^>]*>", re.DOTALL)
# Chinese puts no space between a URL and the punctuation after it.
_URL_END = re.compile(
    r"(?:https?://|www\.)[^\s<>()\[\]`，。；：！？、（）【】「」“”]++"
    r"(?P<stops>(?=[，。；：！？、（）【】「」“”]))?"
)
_URL_STOP = f"<{_MARK}>"

_EXTENSIONS = comrak.ExtensionOptions(
    alerts=True,
    autolink=True,
    cjk_friendly_emphasis=True,
    footnotes=True,
    strikethrough=True,
    table=True,
    tasklist=True,
)
_RENDERING = {
    positions: comrak.RenderOptions(escape=True, tasklist_classes=True, sourcepos=positions)
    for positions in (True, False)
}


class Parsed(NamedTuple):
    html: str
    marks: list[Mark]


def too_complex(text: str) -> int | None:
    """The first line that is nested too deeply or starts too wide a table."""
    if len(text) <= MAX_NESTING:
        return None
    text = f"\n{text}"
    match = _TOO_DEEP.search(text) or (
        text.count("|") > MAX_TABLE_COLUMNS and _TOO_WIDE.search(text)
    )
    return text.count("\n", 0, match.start()) + 1 if match else None


def parse(text: str, *, positions: bool = False) -> Parsed:
    """With `positions`, tags carry `data-sourcepos="line:column-line:column"`."""
    if too_complex(text):
        return Parsed(f"<pre><code>{html.escape(text)}</code></pre>\n", [])
    marks: list[Mark] = []
    if not text.isascii():
        text = _RESERVED.sub("\ufffd", text)
    if "&#" in text:
        text = _RESERVED_ENTITY.sub("\ufffd", text)
    if "<" in text:
        text = _HTML_BLOCK.sub(rf"\1{_ANGLE}", text)
    if "[" in text:
        text = _tokenise(text, marks)
    formulas = Formulas(_MARK)
    if "$" in text:
        text = formulas.hide(text, lambda between: _cites(between, marks))
    if not text.isascii() and ("://" in text or "www." in text):
        text = _URL_END.sub(
            lambda url: url[0] if url["stops"] is None else url[0] + _URL_STOP, text
        )
    result = comrak.markdown_to_html(text, _EXTENSIONS, None, _RENDERING[positions])
    if not result.isascii():
        result = _restore(formulas.restore(result), marks)
    # An entity such as `&#27;` spells a control character that masking could not see.
    return Parsed(harmless(result) if "&#" in text else result, marks)


def plain_text(fragment: str, marks: list[Mark] | None = None) -> str:
    """The words in a piece of intermediate HTML. With `marks`, wikilinks keep their words."""

    def words(token: re.Match[str]) -> str:
        mark = marks[int(token[1])] if marks else None
        return html.escape(getattr(mark, "text", None) or getattr(mark, "slug", ""))

    return html.unescape(TAG.sub("", MARK_TOKEN.sub(words, fragment)))


def _tokenise(text: str, marks: list[Mark]) -> str:
    pieces, end = [], 0
    for start, mark in find_marks(text):
        # A citation may wrap. Fillers keep its lines, so that later line numbers stay true.
        fillers = "".join(indent + _FILLER for indent in re.findall(r"\n[ \t>]*", mark.raw))
        pieces += [text[end:start], f"<{_MARK}{len(marks)}>", fillers]
        marks.append(mark)
        end = start + len(mark.raw)
    return "".join(pieces) + text[end:]


def _cites(text: str, marks: list[Mark]) -> bool:
    numbers = re.findall(rf"<{_MARK}(\d+)>", text)
    return any(isinstance(marks[int(number)], Citation) for number in numbers)


def _restore(result: str, marks: list[Mark]) -> str:
    def as_typed(token: re.Match[str]) -> str:
        return html.escape(marks[int(token[1])].raw)

    def without_marks(literal: re.Match[str]) -> str:
        """Code shows a mark as typed. A link cannot hold a citation, which follows it instead."""
        text = _CODE.sub(lambda code: MARK_TOKEN.sub(as_typed, code[0]), literal[0])
        tokens = MARK_TOKEN.finditer(text)
        cited = dict.fromkeys(t[0] for t in tokens if isinstance(marks[int(t[1])], Citation))
        text = MARK_TOKEN.sub(lambda token: "" if token[0] in cited else as_typed(token), text)
        return text + "".join(cited)

    if marks:
        result = re.sub(rf"\s(?:[ \t]|&gt;){{0,200}}+{_FILLER}", "", result)
        result = _LITERAL.sub(without_marks, result)
    result = result.replace(html.escape(_URL_STOP), "").replace("%3C%EF%B7%90%3E", "")
    return result.replace(_ANGLE, "&lt;")
