"""Points an imported page's links at where their targets now are."""

import os
import posixpath
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

from worklore.markdown.marks import Citation, WikiLink, find_marks
from worklore.markdown.outline import code_lines, heading_anchor, headings, links
from worklore.markdown.parse import MARK_TOKEN, parse
from worklore.model.ids import normal
from worklore.repo.root import Root
from worklore.wiki.importing.other_wiki import OtherPage, OtherWiki, is_page
from worklore.workspace.contents import is_image
from worklore.workspace.link_names import NameIndex, path_endings
from worklore.workspace.links import is_external

_DESTINATION = r"(?P<destination><[^<>\n]*+>|(?:[^()\s]|\([^()\s]*+\))*+)"
_LINK = re.compile(
    r"(?P<code>(?P<ticks>`++).+?(?P=ticks))"
    r"|(?P<opening>!?\[)(?P<label>(?:[^\[\]]|\[[^\[\]]*+\]){0,1000}+)"
    rf"\]\(\s*+{_DESTINATION}(?P<title>\s++(?:\"[^\"\n]*+\"|'[^'\n]*+'))?\s*+\)"
)
_DEFINITION = re.compile(rf"^(?P<opening>[ >]*+\[(?!\^)[^\]\n]++\]:\s*+){_DESTINATION}", re.M)
_FOOTNOTE = re.compile(r"(?P<ticks>`++).+?(?P=ticks)|(?P<mark>\[\^[\w.-]++\])")


class Unresolved(NamedTuple):
    """A link or a listed source that led nowhere. `path` and `line` are the original's."""

    path: str
    line: int
    target: str


class Relinker:
    """Knows where each file of the other wiki goes. `homes` has those paths, by the old ones."""

    def __init__(self, root: Root, other: OtherWiki, homes: Mapping[str, str]) -> None:
        self.unresolved: list[Unresolved] = []
        self.linked: set[str] = set()
        self._root, self._other, self._homes = root, other, homes
        self._pages = other.pages
        self._page_names, self._file_names = NameIndex[str](), NameIndex[str]()
        for page in other.pages.values():
            aliases = page.names_under("aliases", "alias")
            self._page_names.add(page.path, path_endings(page.path), [page.title], aliases)
        for path in other.files:
            if not is_page(path):
                stem = posixpath.splitext(path)[0]
                self._file_names.add(path, path_endings(path), path_endings(stem))

    def find(self, name: str, page: OtherPage, *, prefer_files: bool = False) -> str | None:
        """The old path of what `page` means by `name`. Of namesakes, that is the nearest."""
        beside = f"/{_beside(page, name)}"
        indexes = [self._page_names, self._file_names][:: -1 if prefer_files else 1]
        for index in indexes:
            found = [path for path in index.find(beside) or index.find(name) if path in self._homes]
            if found:
                return max(found, key=lambda path: len(posixpath.commonpath([path, page.path])))
        return None

    def relink(self, page: OtherPage, body: str) -> tuple[str, list[str]]:
        """`body` with its links rewritten, and the old paths that its footnotes cite."""
        cited: list[str] = []
        self._report_undefined_footnotes(page, body)
        return self._marks(page, self._ordinary_links(page, body, cited), cited), cited

    def _report_undefined_footnotes(self, page: OtherPage, body: str) -> None:
        code, folded = code_lines(body), body.casefold()
        for found in _FOOTNOTE.finditer(body):
            if found["mark"] and f"{found['mark'].casefold()}:" not in folded:
                line = body.count("\n", 0, found.start()) + 1
                if line not in code:
                    self._report(page, line, found["mark"])

    def _marks(self, page: OtherPage, body: str, cited: list[str]) -> str:
        live = set(map(int, MARK_TOKEN.findall(parse(body).html)))
        lines, pieces, end = body.split("\n"), [], 0
        for number, (start, mark) in enumerate(find_marks(body)):
            if number not in live:
                continue
            before, line = body[end:start], lines[mark.line - 1].lstrip(" >")
            if isinstance(mark, Citation):
                # Its ids are another tool's, and nobody has checked it.
                pieces += [before, f"\\{mark.raw}"]
            else:
                embeds = before.endswith("!")
                link = mark.as_meant(lambda name: self.find(name, page))
                target = self.find(link.slug, page) if link.slug else page.path
                written = self._wikilink(page, link, target, embeds=embeds)
                pieces += [
                    before.removesuffix("!"),
                    written.replace("|", "\\|") if line.startswith("|") else written,
                ]
                cited += [target] if target and line.startswith("[^") else []
            end = start + len(mark.raw)
        return "".join(pieces) + body[end:]

    def _wikilink(self, page: OtherPage, link: WikiLink, path: str | None, *, embeds: bool) -> str:
        label, bang = link.text or link.slug or link.heading or "", "!" * embeds
        if path is None:
            self._report(page, link.line, link.raw)
            return bang + label
        slug = self._slug(path)
        if slug is None:
            return f"{bang if is_image(path) else ''}[{label}]({self._address(page, path)})"
        heading = self._fragment(page, link.line, link.raw, path, link.heading or "")
        keeps_words = link.text or slug != link.slug
        return f"[[{slug}{heading}{f'|{label}' if keeps_words else ''}]]"

    def _ordinary_links(self, page: OtherPage, body: str, cited: list[str]) -> str:
        parsed = parse(body, positions=True)
        real = {unquote(link.destination) for link in links(parsed)}
        code, lines = code_lines(body), body.split("\n")

        def rewrite(found: re.Match[str], first_line: int = 1) -> str:
            line = first_line + found.string.count("\n", 0, found.start())
            if found["destination"] is None or line in code:
                return found[0]
            written = unquote(found["destination"].strip("<>"))
            parts = found.groupdict()
            label = _LINK.sub(lambda inner: rewrite(inner, line), parts.get("label") or "")
            address: str | None = found["destination"]
            if written in real and not is_external(written):
                address = self._new_address(page, line, written)
                target = self._target(page, written)
                if target and lines[line - 1].lstrip(" >").startswith("[^"):
                    cited.append(target)
            if "label" not in parts:
                return (
                    f"{found['opening']}{address}" if address else found[0].replace("[", "\\[", 1)
                )
            if address is None:
                return label
            return f"{found['opening']}{label}]({address}{found['title'] or ''})"

        return _DEFINITION.sub(rewrite, _LINK.sub(rewrite, body))

    def _target(self, page: OtherPage, written: str) -> str | None:
        """The old path of what an ordinary link leads to."""
        name = _name_and_fragment(written)[0]
        path = _beside(page, name)
        return path if path in self._homes else self.find(name.lstrip("./"), page)

    def _new_address(self, page: OtherPage, line: int, written: str) -> str | None:
        name, fragment = _name_and_fragment(written)
        if not name and fragment:
            return self._fragment(page, line, written, page.path, fragment) or None
        if name and (found := self._target(page, written)):
            return self._address(page, found) + self._fragment(page, line, written, found, fragment)
        file = self._other.folder / _beside(page, name)
        if name and os.path.exists(file) and self._root.holds(file):  # noqa: PTH110 - never raises
            return self._relative(page, file)
        self._report(page, line, written)
        return None

    def _fragment(self, page: OtherPage, line: int, written: str, path: str, heading: str) -> str:
        """A link to a heading that is not there still leads to the page."""
        if not heading or path not in self._pages:
            return ""
        for anchor in (heading, heading_anchor(heading)):
            if anchor in _anchors(self._pages[path]):
                return f"#{anchor}"
        self._report(page, line, written)
        return ""

    def _slug(self, path: str) -> str | None:
        folder, _, name = self._homes[path].rpartition("/")
        return name.removesuffix(".md") if folder == f"{self._root.prefix}wiki/pages" else None

    def _address(self, page: OtherPage, path: str) -> str:
        self.linked.add(path)
        return self._relative(page, self._root.repository / self._homes[path])

    def _relative(self, page: OtherPage, file: Path) -> str:
        folder = (self._root.repository / self._homes[page.path]).parent
        return quote(Path(os.path.relpath(file, folder)).as_posix())

    def _report(self, page: OtherPage, line: int, target: str) -> None:
        self.unresolved.append(Unresolved(page.path, page.line + line - 1, target))


def _beside(page: OtherPage, name: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(page.path), name))


def _name_and_fragment(written: str) -> tuple[str, str]:
    name, _, fragment = normal(written).replace("\\", "/").partition("#")
    return name, fragment


@cache
def _anchors(page: OtherPage) -> set[str]:
    return {heading.anchor for heading in headings(parse(page.body))}
