"""What the cache holds about one item, from that item's own files alone."""

import re
from collections.abc import Iterator
from typing import Any

from worklore.markdown.marks import WikiLink, find_marks
from worklore.model.fields import moment
from worklore.model.session import Session
from worklore.model.sources import Item, Note
from worklore.model.task import Task
from worklore.model.wiki_page import SKELETON_TEXTS, WikiPage
from worklore.recall.filters import plain_issue, plain_path
from worklore.workspace.trellis.journal_splitting import fenced_lines
from worklore.workspace.trellis.task_links import task_branch, task_commits

TAGS = ("task", "decides", "pathless-commit", "alias", "active", "commit", "path", "issue")
_OPENING_CHARS = 10_000
_LARGEST_INTEGER = 2**63 - 1
_DATE = re.compile(r"\d{4}-\d\d-\d\d")


def columns(item: Item) -> dict[str, Any]:
    """Its row in `items`."""
    row: dict[str, Any] = dict.fromkeys(("developer", "date", "time", "branch", "status"))
    row |= {"id": item.id, "kind": item.kind, "citable": item.citable, "title": item.title}
    row |= {"path": item.path, "url": item.url, "position": 0}
    if isinstance(item, Session):
        position = max(-_LARGEST_INTEGER, min(item.order[1], _LARGEST_INTEGER))
        row |= {"developer": item.developer, "date": item.date, "status": item.record.status}
        row |= {"branch": item.record.branch, "time": item.order[0], "position": position}
    elif isinstance(item, Task):
        date = item.date if _DATE.fullmatch(item.date or "") else None
        row |= {"developer": item.developer, "date": date, "status": item.fields.status or None}
        row |= {"branch": task_branch(item) or None}
    elif isinstance(item, WikiPage):
        time = item.fields.last_maintained_at
        row |= {"status": item.status, "date": time and moment(time).date().isoformat()}
    elif isinstance(item, Note):
        row |= {"developer": item.developer}
    return row


def fields(item: Item) -> dict[str, Any]:
    """The fields that `show` adds for its kind."""
    if isinstance(item, Session):
        stored = item.record.model_dump(warnings=False)
        return stored | {"summary": item.summary, "next_steps": item.next_steps}
    if isinstance(item, Task):
        return {"name": item.name, "archived": item.archived, "active": item.active}
    if isinstance(item, WikiPage):
        opening = _opening(item) if item.slug == "overview" else None
        page = item.fields
        return {"page_kind": page.kind, "source_ids": page.source_ids, "opening": opening}
    return {}


def _opening(page: WikiPage) -> str:
    """Its first prose, with no citations, code, tables or skeleton text."""
    text, pieces, end = page.body.text[:_OPENING_CHARS], [], 0
    for start, mark in find_marks(text):
        before = text[end:start]
        pieces += (
            [before, mark.text or mark.slug] if isinstance(mark, WikiLink) else [before.rstrip()]
        )
        end = start + len(mark.raw)
    lines = "".join([*pieces, text[end:]]).split("\n")
    fenced = fenced_lines(lines)
    return " ".join(
        line
        for number, line in enumerate(map(str.strip, lines))
        if line and number not in fenced and line not in SKELETON_TEXTS
        if not line.startswith(("#", "|", "```", "~~~", "<!--"))
    )


def tags(item: Item) -> Iterator[tuple[str, str]]:
    """The values that filters look for, each under one of TAGS."""
    if isinstance(item, Session):
        record = item.record
        commits = [commit.hash for commit in record.commits]
        paths, issues = record.paths, record.issues
        if record.task:
            yield "task", plain_path(record.task).rpartition("/")[2]
        if record.confirmed_items:
            yield "decides", ""
        if not paths:
            yield from (("pathless-commit", hash_) for hash_ in commits)
    elif isinstance(item, Task):
        commits, finish = task_commits(item), item.finish
        paths = item.fields.related_files + (finish.git.changed_paths if finish else [])
        issues = finish.github.issues if finish else []
        if item.active:
            yield "active", ""
        yield from (("alias", name) for name in (item.fields.id, item.fields.name) if name)
    else:
        return
    yield from (("commit", hash_.lower()) for hash_ in commits)
    yield from (("path", plain_path(path)) for path in paths)
    yield from (("issue", plain_issue(issue)) for issue in issues)
