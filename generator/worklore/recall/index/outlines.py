"""Reads a workspace without parsing the records and tasks that the cache already holds.

An outline is a session or task without its long text: enough for a Workspace to work out
numbers, task links, supersession and open next steps by its own rules.
"""

import json
from typing import Any

from worklore.model.record import Record
from worklore.model.session import Session
from worklore.model.task import FinishSummary, Task, TaskFields
from worklore.model.text import Part
from worklore.repo.root import Root
from worklore.repo.scan import Scan
from worklore.workspace.contents import Contents
from worklore.workspace.reader import Reader, Unit

# By file or task folder: its stamps, and its outline.
Outlines = dict[str, tuple[str, str]]


class OutlineReader(Reader):
    """A reader that takes unchanged records from their outlines.

    After `read`, `outlines` is what to keep and `outlined` the paths that were not parsed.
    """

    def __init__(self, root: Root, earlier: Outlines) -> None:
        super().__init__(root)
        self.outlines: Outlines = {}
        self.outlined: set[str] = set()
        self._earlier = earlier

    def load(self, unit: Unit, scan: Scan) -> Contents:
        key, stamped = ascii(unit.key), repr(unit.stamps)
        if (earlier := self._earlier.get(key)) and earlier[0] == stamped:
            item = _restore(json.loads(earlier[1]))
            self.outlines[key] = earlier
            self.outlined.add(item.path)
            return Contents([item])
        contents = unit.parse()
        found = next(iter(contents.found), None)
        if isinstance(found, Session | Task) and all(map(scan.is_settled, unit.stamps)):
            self.outlines[key] = stamped, json.dumps(_outline(found))
        return contents


def _outline(item: Session | Task) -> dict[str, Any]:
    shared = {"id": item.id, "title": item.title, "path": item.path}
    if isinstance(item, Session):
        record = item.record
        unused = {"changes", "tests", "keywords", "issues"}
        fields = record.model_dump(exclude=unused, exclude_unset=True, warnings=False)
        return {**shared, "record": fields}
    return {
        **shared,
        "name": item.name,
        "archived": item.archived,
        "fields": item.fields.model_dump(by_alias=True, exclude_unset=True),
        "finish": item.finish and item.finish.model_dump(include={"git"}),
        "files": [file.path for file in item.files],
    }


def _restore(outline: dict[str, Any]) -> Session | Task:
    if "record" in outline:
        body = Part(outline["path"], 1, "", "notes")
        outline["record"] = Record.model_validate(outline["record"])
        return Session(**outline, digest="", files=(body,), body=body)
    outline["fields"] = TaskFields.model_validate(outline["fields"])
    outline["finish"] = outline["finish"] and FinishSummary.model_validate(outline["finish"])
    outline["files"] = tuple(Part(path, 1, "", "file") for path in outline["files"])
    return Task(**outline, digest="", documents=())
