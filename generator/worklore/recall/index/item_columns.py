"""What the cache holds about one item, from that item's own files alone."""

from collections.abc import Iterator
from typing import Any

from worklore.markdown.marks import WikiLink, find_marks
from worklore.markdown.outline import code_lines
from worklore.model.sources import Item
from worklore.model.wiki_page import SKELETON_TEXTS, WikiPage
from worklore.recall.filters import plain_issue, plain_path
from worklore.workspace.trellis.task_names import folder_name_in

_OPENING_CHARS = 10_000
_LARGEST_INTEGER = 2**63 - 1
_COLUMNS = (
    *("id", "kind", "citable", "title", "path", "url"),
    *("developer", "date", "branch", "status", "is_captured"),
)


def columns(item: Item) -> dict[str, Any]:
    """Its row in `items`."""
    time, position, _ = item.order
    row = {name: getattr(item, name) for name in _COLUMNS}
    return row | {"time": time, "position": max(-_LARGEST_INTEGER, min(position, _LARGEST_INTEGER))}


def fields(item: Item) -> dict[str, Any]:
    """The fields that `show` adds for its kind."""
    if isinstance(item, WikiPage) and item.slug == "overview":
        return item.details | {"opening": _opening(item)}
    return item.details


def _opening(page: WikiPage) -> str:
    """Its first prose, with no citations, code, tables or skeleton text."""
    text, pieces, end = page.body.text[:_OPENING_CHARS], [], 0
    for start, mark in find_marks(text):
        before = text[end:start]
        pieces += (
            [before, mark.text or mark.slug] if isinstance(mark, WikiLink) else [before.rstrip()]
        )
        end = start + len(mark.raw)
    prose = "".join([*pieces, text[end:]])
    code = code_lines(prose)
    return " ".join(
        line
        for number, line in enumerate(map(str.strip, prose.split("\n")), 1)
        if line and number not in code and line not in SKELETON_TEXTS
        if not line.startswith(("#", "|", "<!--"))
    )


def tags(item: Item) -> Iterator[tuple[str, str]]:
    """The values that filters look for, each under a name."""
    for name, value in item.tags:
        yield name, folder_name_in(value) if name == "task" else value
    yield from (("commit", hash_.lower()) for hash_ in item.commits)
    yield from (("path", plain_path(path)) for path in item.paths)
    yield from (("issue", plain_issue(issue)) for issue in item.issues)
