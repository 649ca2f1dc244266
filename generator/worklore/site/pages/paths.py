"""`paths/`: for each file and folder, the work that touched it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from worklore.model import urls
from worklore.model.session import Session
from worklore.model.task import Task
from worklore.site.page import Route, listing
from worklore.site.pages.list_entries import Rows
from worklore.site.site import Site

_MAX_DEPTH = 30
_LATEST_IN_FOLDER = 15


@dataclass(slots=True, eq=False)
class Touched:
    """`items` is newest first, and for a folder covers everything below it."""

    path: str
    items: list[Session | Task] = field(default_factory=list)
    children: list["Touched"] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def url(self) -> str:
        return urls.touched_path(self.path) if self.path else "paths/"


def routes(site: Site) -> Iterator[Route]:
    tree, rows = site.shared(_tree), site.shared(Rows)
    for path, node in tree.items():
        title = path or site.templates.translate("Files")
        above = [tree[folder] for folder in _lineage(path)[:-1]]
        values: dict[str, Any] = {"node": node, "above": above, "rows": rows}
        if node.children or not path:
            children = sorted(node.children, key=lambda child: (not child.children, child.path))
            latest = node.items[:_LATEST_IN_FOLDER]
            yield from listing(
                site, node.url, title, "folder.html", children, 200, latest=latest, **values
            )
        else:
            yield from listing(site, node.url, title, "file.html", node.items, **values)


def shown_paths(site: Site, item: Session | Task) -> list[str]:
    """The paths of `item` that have a page. Worklore's and Trellis's own files have none."""
    written = site.workspace.touched_paths(item)
    own = site.workspace.root.prefix or "\0"
    paths = dict.fromkeys(map(_clean, written))
    return [p for p in paths if p and not p.startswith(own) and not site.exclusion.hides_path(p)]


@lru_cache(maxsize=100_000)
def _clean(path: str) -> str:
    """Empty for a path outside the repository."""
    if re.match(r"[/\\~]|[A-Za-z]:|\.\.[/\\]", path):
        return ""
    return "/".join(step for step in path.replace("\\", "/").split("/") if step not in ("", "."))


@lru_cache(maxsize=100_000)
def _lineage(path: str) -> tuple[str, ...]:
    """`a/b` gives the top, `a`, and `a/b`."""
    steps = path.split("/", _MAX_DEPTH) if path else []
    return tuple("/".join(steps[:depth]) for depth in range(len(steps) + 1))


def _tree(site: Site) -> dict[str, Touched]:
    tree = {"": Touched("")}
    items: list[Session | Task] = [*site.workspace.tasks, *site.workspace.sessions]
    for item in sorted(items, key=lambda item: item.date or "")[::-1]:
        for path in shown_paths(site, item):
            parent = tree[""]
            for step in _lineage(path)[1:]:
                node = tree.get(step)
                if node is None:
                    node = tree[step] = Touched(step)
                    parent.children.append(node)
                if not node.items or node.items[-1] is not item:
                    node.items.append(item)
                parent = node
    return tree
