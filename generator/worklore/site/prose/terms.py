"""Finds glossary terms, and issue numbers, in the running text of HTML."""

import html
import re
from collections.abc import Callable, Iterable
from typing import Any

from worklore.model.wiki_page import WikiPage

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
        self._issues = issues
        # English needs word edges; Chinese has none.
        start = r"(?:(?<![A-Za-z0-9_/.-])|(?=[^\x00-\x7f]))"
        end = r"(?:(?![A-Za-z0-9_/]|[.-][A-Za-z])|(?<=[^\x00-\x7f]))"
        term = f"{start}(?P<term>{_alternatives(self._terms)}){end}"
        self._pattern = re.compile("|".join([_NOT_PROSE, term, *[_ISSUE] * issues]), re.S | re.I)
        # These begin with a set of characters, which `re` finds several times as quickly.
        english = _alternatives(name for name in self._terms if name[0].isascii())
        others = _alternatives(name for name in self._terms if not name[0].isascii())
        self._english = re.compile(f"[^a-z0-9](?=({english}){end})")
        self._others = re.compile(f"{others}{end}")

    def link(
        self,
        fragment: str,
        linked: set[str],
        term: Callable[[WikiPage, str], str],
        issue: Callable[[str], str],
    ) -> str:
        """Has `term` and `issue` rewrite mentions. A term is linked once, and joins `linked`."""
        if not (self._issues and "#" in fragment) and not self._has_new_term(fragment, linked):
            return fragment

        def replace(match: re.Match[str]) -> str:
            if match.lastgroup == "issue":
                return issue(match[0])
            page = self._terms.get(match[0].lower()) if match.lastgroup == "term" else None
            if page is None or page.slug in linked:
                return match[0]
            linked.add(page.slug)
            return term(page, match[0])

        return self._pattern.sub(replace, fragment)

    def _has_new_term(self, fragment: str, linked: set[str]) -> bool:
        if not self._terms:
            return False
        text = f" {fragment.lower()}"
        names = self._english.findall(text) + ([] if text.isascii() else self._others.findall(text))
        return any(self._terms[name].slug not in linked for name in names)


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

    return pattern(trie) if trie else "(?!)"
