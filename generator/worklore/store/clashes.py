"""Gives each source an id of its own, the same way on every machine."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar

from worklore.diagnostics import Diagnostic, problem
from worklore.model.ids import digest
from worklore.model.session import Session
from worklore.model.sources import Item
from worklore.store.root import Root

T = TypeVar("T", bound=Item)


class IdRegistry:
    """The first to ask keeps an id. A later one gets a suffix made from its path."""

    def __init__(self, root: Root) -> None:
        self.diagnostics: list[Diagnostic] = []
        self._prefix = root.prefix
        self._owners: dict[str, Item] = {}

    def admit(self, items: Iterable[T]) -> list[T]:
        admitted = []
        for item in items:
            if owner := self._owners.get(item.id):
                item = self._rename(item, owner)
            self._owners[item.id] = item
            admitted.append(item)
        return admitted

    def _rename(self, item: T, owner: Item) -> T:
        new_id = f"{item.id}-{digest(item.path.removeprefix(self._prefix), length=6)}"
        what = f"The id `{item.id}` belongs to {owner.path}, so this one is `{new_id}`."
        if isinstance(item, Session):
            line = item.files[0].line_of_key("id")
            remedy = "Remove this copy, or give it a new id."
            found = problem("duplicate-record", item.path, line, what, remedy)
        else:
            code = "source-id-clash" if item.kind == "document" else "id-clash"
            found = problem(code, item.path, 1, what, "Cite it by that id, or rename it.")
        self.diagnostics.append(found)
        return replace(item, id=new_id)
