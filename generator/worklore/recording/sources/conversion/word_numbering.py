"""Works out the numbers that Word shows before paragraphs. A DOCX file stores only the rules."""

import re
from collections import defaultdict
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from worklore.recording.sources.conversion.numerals import numeral

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


def value(parent: Element | None, name: str) -> str | None:
    """What a child element sets. One with no value turns something on."""
    child = None if parent is None else parent.find(f"{W}{name}")
    return None if child is None else child.get(f"{W}val", "1")


def _by(root: Element, tag: str, key: str) -> dict[str | None, Element]:
    return {each.get(f"{W}{key}"): each for each in root.findall(f"{W}{tag}")}


class Styles:
    """A document's styles, each of which may build on another."""

    def __init__(self, root: Element) -> None:
        self._styles = _by(root, "style", "styleId")

    def chain(self, style_id: str | None, path: str) -> Iterator[Element]:
        """The element at `path` in this style, then in those that it is based on."""
        seen: set[str | None] = {None}
        while style_id not in seen and (style := self._styles.get(style_id)) is not None:
            seen.add(style_id)
            yield from style.findall("/".join(W + step for step in path.split("/")))
            style_id = value(style, "basedOn")


class Numbering:
    """Counts a document's numbered paragraphs. Ask for each label once, in reading order."""

    def __init__(self, root: Element, styles: Styles) -> None:
        self._styles = styles
        self._lists = _by(root, "num", "numId")
        self._definitions = _by(root, "abstractNum", "abstractNumId")
        # Lists that share a definition share its counters, by level.
        self._counters: dict[Element, dict[int, int]] = defaultdict(dict)
        self._begun: set[tuple[Element, int]] = set()

    def label(self, paragraph: Element) -> str | None:
        """None for a paragraph that has a bullet, or is in no list."""
        style = value(paragraph.find(f"{W}pPr"), "pStyle")
        layers = [*paragraph.findall(f"{W}pPr/{W}numPr"), *self._styles.chain(style, "pPr/numPr")]
        listing = self._lists.get(next(filter(None, (value(n, "numId") for n in layers)), ""))
        definition = None if listing is None else self._definition(listing)
        if listing is None or definition is None:
            return None
        levels = {int(each.get(f"{W}ilvl", 0)): each for each in definition.iter(f"{W}lvl")}
        levels |= {int(each.get(f"{W}ilvl", 0)): each for each in listing.iter(f"{W}lvl")}
        styled = (str(n) for n, each in levels.items() if style and value(each, "pStyle") == style)
        depth = int(next(filter(None, [*(value(n, "ilvl") for n in layers), *styled]), 0))
        if depth not in levels or value(levels[depth], "numFmt") == "bullet":
            return None
        counters = self._count(listing, definition, levels, depth)

        def spelt(placeholder: re.Match[str]) -> str:
            level = int(placeholder[1]) - 1
            is_legal = value(levels[depth], "isLgl") in ("1", "true")
            form = "decimal" if is_legal else value(levels.get(level), "numFmt") or "decimal"
            return "" if form in ("none", "bullet") else numeral(counters.get(level, 1), form)

        return re.sub(r"%(\d)", spelt, value(levels[depth], "lvlText") or "").strip()

    def _definition(self, listing: Element) -> Element | None:
        definition = self._definitions.get(value(listing, "abstractNumId"))
        link = value(definition, "numStyleLink")
        linked = (d for d in self._definitions.values() if link and value(d, "styleLink") == link)
        return next(linked, definition)

    def _count(
        self, listing: Element, definition: Element, levels: dict[int, Element], depth: int
    ) -> dict[int, int]:
        counters, overrides = self._counters[definition], _by(listing, "lvlOverride", "ilvl")

        def restart(level: int) -> str | None:
            return value(overrides.get(str(level)), "startOverride")

        def start(level: int) -> int:
            return int(restart(level) or value(levels.get(level), "start") or 1)

        for level in range(depth + 1):
            if restart(level) and (listing, level) not in self._begun:
                counters.pop(level, None)
            self._begun.add((listing, level))
            if level not in counters:
                counters[level] = start(level)
            elif level == depth:
                counters[level] += 1
        for level in [each for each in counters if each > depth]:
            if depth < int(value(levels.get(level), "lvlRestart") or level):
                del counters[level]
        return counters
