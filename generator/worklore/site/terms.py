"""Finds glossary terms, and issue numbers, in the running text of HTML."""

import html
import re
from collections.abc import Callable, Iterable
from typing import Any

from worklore.model.wiki import WikiPage

_MAX_NAME_CHARS = 80
# Tags, entities and mark tokens are stepped over, and so is all that must not hold a link.
_NOT_PROSE = r"<(?P<tag>a|code|h[1-6]|thead)\b.*?</(?P=tag)>|<[^>]*>|&(?:lt;\ufdd0\d+&gt|#?\w+);"
_ISSUE = r"(?P<issue>#(?<![A-Za-z0-9/#]#)[1-9]\d{0,5}(?![A-Za-z0-9]))"


class Mentions:
    def __init__(self, pages: Iterable[WikiPage], *, issues: bool) -> None:
        self._terms: dict[str, WikiPage] = {}
        for page in pages:
            for name in (page.title, *page.fields.aliases) if page.fields.kind == "term" else ():
                if 1 < len(name.strip()) <= _MAX_NAME_CHARS:
                    self._terms.setdefault(html.escape(name.strip().lower(), quote=False), page)
        wanted = [_ISSUE] if issues else []
        if self._terms:
            # English needs word edges; Chinese has none.
            start = r"(?:(?<![A-Za-z0-9_/.-])|(?=[^\x00-\x7f]))"
            end = r"(?:(?![A-Za-z0-9_/]|[.-][A-Za-z])|(?<=[^\x00-\x7f]))"
            wanted.append(f"{start}(?P<term>{_alternatives(self._terms)}){end}")
        self._pattern = wanted and re.compile("|".join([_NOT_PROSE, *wanted]), re.DOTALL | re.I)

    def link(
        self,
        fragment: str,
        term: Callable[[WikiPage, str], str],
        issue: Callable[[str], str],
    ) -> str:
        """`fragment` with each mention replaced by what `term` or `issue` makes of it."""
        if not self._pattern:
            return fragment

        def replace(match: re.Match[str]) -> str:
            if match.lastgroup == "term" and (page := self._terms.get(match[0].lower())):
                return term(page, match[0])
            return issue(match[0]) if match.lastgroup == "issue" else match[0]

        return self._pattern.sub(replace, fragment)


def _alternatives(names: Iterable[str]) -> str:
    """A pattern for the longest of `names`, as a trie, so its cost does not grow with them."""
    trie: dict[str, Any] = {}
    for name in names:
        node = trie
        for character in name:
            node = node.setdefault(character, {})
        node[""] = {}

    def pattern(node: dict[str, Any]) -> str:
        branches = [re.escape(key) + pattern(child) for key, child in node.items() if key]
        branches += [""] if "" in node else []
        return branches[0] if len(branches) == 1 else f"(?:{'|'.join(branches)})"

    return pattern(trie)
