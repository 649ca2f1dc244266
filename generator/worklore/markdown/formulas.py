"""Finds GitHub's mathematics, and keeps the Markdown parser out of it.

comrak's own rule takes `$HOME/$USER` for a formula, and reads `=` inside `$$` as an underline.
"""

import html
import re
from collections.abc import Callable

from worklore.model.limits import MAX_FORMULA_CHARS

_TEX = rf"{{1,{MAX_FORMULA_CHARS}}}+"
_FORMULA = re.compile(
    r"\$(?<![A-Za-z0-9\\$`]\$)(?:"
    rf"\$(?:[^`$\n\\]|\\.|\\?\n(?![ \t>]*+(?:\n|~~~))|\$[^`$\n]++\$(?!\$)){_TEX}\$\$"
    rf"|`(?![\s,，、])[^`\n]{_TEX}`\$"
    # A formula neither starts nor ends in mid-phrase: "Price ($), cost ($)", "$PATH、$变量".
    rf"|(?![\s)）]|\([^$\n]{{0,200}}+\$\()(?:(?!\]\()[^`$\n\\]|\\.){_TEX}(?<![\s(（、，/])\$"
    r")(?![A-Za-z0-9${])"
)
_IN_ADDRESS = re.compile(r"(?:://|\]\()[!-(*-~]*\Z")
_LINE = re.compile(r"(?:^|(?<=\n))([ \t>]*+)(.+)")
_LITERAL = re.compile(r"<code[ >].*?</code>|<[^>]*>", re.DOTALL)


class Formulas:
    """Puts a token for each line of a formula, so that lines and indentation stay as they are."""

    def __init__(self, sign: str) -> None:
        """`sign` is a character that the text cannot hold."""
        self._sign = sign
        self._lines: list[str] = []

    def hide(self, text: str, is_prose: Callable[[str], bool]) -> str:
        """`is_prose` may tell that what lies between two dollar signs is no formula."""

        def tokens(found: re.Match[str]) -> str:
            typed = found[0]
            before = text[max(0, found.start() - 300) : found.start()].rpartition("\n")[2]
            spans_prices = " | " in typed and typed[1].isdigit()
            if spans_prices or _IN_ADDRESS.search(before) or is_prose(typed):
                return typed
            if before.lstrip().startswith("|"):
                typed = typed.replace("\\|", "|")
            return _LINE.sub(self._token, typed)

        return _FORMULA.sub(tokens, text)

    def restore(self, result: str) -> str:
        """Each formula as typed: inside `<code class="math">`, unless it is in code already."""
        if not self._lines:
            return result
        token = re.compile(rf"&lt;{self._sign}[=+](\d+)&gt;")
        formula = rf"&lt;{self._sign}=\d+&gt;(?:\s*&lt;{self._sign}\+\d+&gt;)*"

        def as_typed(found: re.Match[str]) -> str:
            return token.sub(lambda line: html.escape(self._lines[int(line[1])]), found[0])

        result = _LITERAL.sub(as_typed, result)
        result = re.sub(formula, lambda f: f'<code class="math">{as_typed(f)}</code>', result)
        return token.sub(as_typed, result)

    def _token(self, line: re.Match[str]) -> str:
        self._lines.append(line[2])
        return f"{line[1]}<{self._sign}{'+' if line.start() else '='}{len(self._lines) - 1}>"
