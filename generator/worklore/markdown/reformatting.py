"""Tells Markdown that a formatter has laid out anew from Markdown that says something else."""

import html
import re

from worklore.markdown.parse import MARK_TOKEN, parse

_PIECE = re.compile(
    r'<pre[^>]*><code(?: class="language-(?P<language>[^"]*)")?>(?P<block>.*?)</code></pre>'
    r"|<code[^>]*>(?P<span>.*?)</code>"
    r"|(?P<tag><[^>]*>)"
    r"|(?P<prose>[^<]+)",
    re.DOTALL,
)
# Other tags only arrange the text, and formatters disagree about where lists and emphasis end.
_TELLING_TAG = re.compile(r"</?del>|<(?:a|img|input) .*", re.DOTALL)
_PROSE_TOKEN = re.compile(r"[A-Za-z0-9]+|[^\s*_\\]")
# In code of these languages, Prettier also changes quotation marks, separators, brackets, case,
# and the zeros of .5 and 1.50.
_FORMATTED = re.compile(
    r"[cm]?[jt]sx?|(?:java|type)script|json[5c]?|s?css|less|ya?ml|md|markdown|html|vue|g(?:raph)?ql"
)
_FORMATTED_TOKEN = re.compile(r"""\w+|[^\s"';,()|\\]""")
_IDLE_ZEROS = re.compile(r"(?<![\w.])0(?=\.\d)|(?<=\d)\.0++(?!\d)|(\.\d{1,30}?)0++(?!\d)")


def same_markdown(first: str, second: str) -> bool:
    """Whether both have the same words, links and code, in the same order."""
    return first == second or _tokens(first) == _tokens(second)


def _tokens(text: str) -> list[str]:
    parsed = parse(text)
    page = MARK_TOKEN.sub(lambda mark: html.escape(parsed.marks[int(mark[1])].raw), parsed.html)
    tokens = []
    for piece in _PIECE.finditer(page):
        if tag := piece["tag"]:
            tokens += _TELLING_TAG.findall(tag)
            continue
        said = html.unescape(piece["block"] or piece["span"] or piece["prose"] or "")
        language = (piece["language"] or "").lower()
        if language in ("md", "markdown"):
            tokens += _tokens(said)
        elif _FORMATTED.fullmatch(language):
            tokens += _FORMATTED_TOKEN.findall(_IDLE_ZEROS.sub(r"\1", said.lower()))
        elif piece["prose"]:
            tokens += _PROSE_TOKEN.findall(said)
        else:
            tokens += said.split()
    return tokens
