"""Works out what a link in a workspace file points at. The checks and the site share this."""

import posixpath
import re
from collections.abc import Callable, Iterable
from functools import cached_property
from operator import attrgetter
from typing import Literal, NamedTuple
from urllib.parse import unquote

from worklore.markdown.marks import WikiLink
from worklore.markdown.outline import heading_anchor, headings
from worklore.markdown.parse import parse
from worklore.model.ids import normal
from worklore.model.sources import Item
from worklore.model.text import Part
from worklore.workspace.link_names import LinkNames
from worklore.workspace.trellis.task_names import TASK_FOLDER, before_archiving
from worklore.workspace.workspace import Workspace

_EXTERNAL = re.compile(r"(?:https?://[^/\s]|mailto:|//[^/\s])", re.IGNORECASE)
_OTHER_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+-]*:(?!\d+$)")
_LINE_SUFFIX = re.compile(r":(\d+)$")
# GitHub's fragments for lines, and for the top of a page.
_NO_HEADING = re.compile(r"L\d+(?:-L\d+)?|top")


class Target(NamedTuple):
    """Where a link leads.

    `path` is relative to the repository. For a page, `heading` is the anchor as GitHub spells it,
    or None; `missing_heading` says that the link names one that is not there. For a repository
    file, `heading` is the fragment. `namesakes` are the paths that a wikilink could equally mean,
    which makes it dead.
    """

    kind: Literal["external", "page", "file", "dead"]
    path: str = ""
    item: Item | None = None
    heading: str | None = None
    missing_heading: bool = False
    namesakes: tuple[str, ...] = ()


def is_external(destination: str) -> bool:
    return _EXTERNAL.match(destination) is not None


class LinkResolver:
    """Finds the target of each link in a workspace.

    `parts_of` gives an item's text, for a workspace whose items do not hold their own.
    """

    def __init__(
        self, workspace: Workspace, parts_of: Callable[[Item], Iterable[Part]] = attrgetter("parts")
    ) -> None:
        # Repository paths whose presence or absence decided where some link leads.
        self.looked_for: set[str] = set()
        self._workspace, self._parts_of = workspace, parts_of
        self._names = LinkNames(workspace)
        self._anchors: dict[tuple[Item, str], set[str]] = {}

    def resolve(self, destination: str, written_in: str, owner: Item | None) -> Target:
        """`written_in` is the path of the file that holds the link, and `owner` its item."""
        if is_external(destination):
            return Target("external")
        written, _, fragment = map(unquote, destination.partition("#"))
        written = normal(written.partition("?")[0].replace("\\", "/"))
        if not destination or _OTHER_SCHEME.match(written):
            return Target("dead")
        if not written:
            return self.page(owner, written_in, fragment) if owner else Target("dead")
        if line := _LINE_SUFFIX.search(written):
            written, fragment = written[: line.start()], f"L{line[1]}"
        candidates = self._candidates(written, written_in)
        for path in candidates:
            if found := self._item_at(path):
                return self.page(*found, "" if line else fragment)
        for path in candidates:
            if self._is_in_repository(path):
                return Target("file", path, heading=fragment or None)
        return Target("dead")

    def wikilink(self, link: WikiLink, owner: Item | None) -> Target:
        link = self.as_meant(link, owner)
        found = self._names.find(link.slug, owner) if link.slug else [owner] if owner else []
        if len(found) == 1:
            return self.page(found[0], found[0].path, link.heading)
        # The site has every skeleton page, whether or not its file exists.
        if self._names.is_reserved(link.slug):
            return Target("page", link.slug)
        return Target("dead", namesakes=tuple(item.path for item in found))

    def as_meant(self, link: WikiLink, owner: Item | None) -> WikiLink:
        return link.as_meant(lambda name: self._names.find(name, owner))

    def page(self, item: Item, path: str, fragment: str | None) -> Target:
        """The place in `item` that a heading's words or anchor name."""
        if not fragment:
            return Target("page", path, item)
        anchors = self._anchors_in(item, path)
        heading = next((a for a in (fragment, heading_anchor(fragment)) if a in anchors), None)
        missing = heading is None and not _NO_HEADING.fullmatch(fragment)
        return Target("page", path, item, heading, missing_heading=missing)

    def _anchors_in(self, item: Item, path: str) -> set[str]:
        if (item, path) not in self._anchors:
            self._anchors[item, path] = {
                heading.anchor
                for part in self._parts_of(item)
                if normal(part.path) == normal(path) and part.role in ("document", "notes")
                for heading in headings(parse(part.text))
            }
        return self._anchors[item, path]

    def _candidates(self, written: str, written_in: str) -> list[str]:
        """As written; as it was before archiving moved the task; then from each likely top."""
        folder = posixpath.dirname(written_in)
        prefix = self._workspace.root.prefix.rstrip("/")
        tops = ["", posixpath.dirname(prefix), prefix]
        bases = tops if written.startswith("/") else [folder, before_archiving(folder), *tops]
        paths = (posixpath.normpath(posixpath.join(base, written.lstrip("/"))) for base in bases)
        return [path for path in dict.fromkeys(paths) if path.partition("/")[0] != ".."]

    def _item_at(self, path: str) -> tuple[Item, str] | None:
        paths = [path, f"{path}/index.md", f"{path}/README.md"]
        moved = TASK_FOLDER.search(path)
        if moved and (task := self._workspace.task_index.named(moved["name"])):
            paths.append((task.path + path[moved.end() :]).rstrip("/"))
        for each in paths:
            if item := self._items.get(each):
                # A merged page's old path leads to the page that took it in.
                return item, each if each in map(normal, item.link_paths) else item.path
        return None

    def _is_in_repository(self, path: str) -> bool:
        self.looked_for.add(path)
        root = self._workspace.root
        try:
            return (root.repository / path).exists() and root.holds(root.repository / path)
        except (OSError, ValueError):
            return False  # Too long, or not a possible file name.

    @cached_property
    def _items(self) -> dict[str, Item]:
        workspace = self._workspace
        folder = f"{workspace.root.prefix}wiki/pages"
        merged = {f"{folder}/{slug}.md": page for slug, page in workspace.redirects.items()}
        return merged | {normal(path): item for item in workspace.items for path in item.link_paths}
