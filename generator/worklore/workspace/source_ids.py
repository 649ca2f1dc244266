"""Gives each source an id of its own, and says why an id is not a source."""

from bisect import bisect
from collections.abc import Iterable
from dataclasses import replace
from difflib import get_close_matches
from functools import lru_cache
from typing import TypeVar

from worklore.diagnostics import Diagnostic, problem
from worklore.model.git_sources import GIT_PREFIXES, cited_path
from worklore.model.ids import normal
from worklore.model.sources import Item, Source
from worklore.model.text import shorten
from worklore.model.wiki_page import SKELETON_SLUGS
from worklore.repo.root import Root
from worklore.workspace.earlier_ids import citable_id, suffixed_id
from worklore.workspace.workspace import Workspace


def source_id_problem(
    workspace: Workspace, source_id: str, path: str, line: int
) -> Diagnostic | None:
    """None if `source_id` is the id of a real source."""
    if source_id.startswith(GIT_PREFIXES):
        return _git_id_problem(workspace, source_id, path, line)
    if source := workspace.source(source_id):
        if normal(source_id) == source.id:
            return None
        if normal(source_id) in workspace.earlier_ids.aliases:
            return None
        if not workspace.session(source_id):
            return _renamed(source_id, source, path, line)
        what = f"`{source_id}` seems to be a journal block whose summary has since been edited."
        return problem("moved-source", path, line, what, f"Check it, and cite `{source.id}`.")
    slug = source_id.rpartition("/")[2].removesuffix(".md")
    shown = shorten(source_id, 120)
    if slug in workspace.pages or slug in workspace.broken_slugs or slug in SKELETON_SLUGS:
        what = f"`{shown}` is a wiki page, and the wiki is never evidence."
        remedy = f"Cite the source behind it, or link to it as [[{slug}]]."
        return problem("wiki-as-source", path, line, what, remedy)
    if broken := _files_with_errors(workspace).get(source_id):
        what = f"`{shown}` cannot be read."
        return problem("unknown-source", path, line, what, f"Mend `{broken}` first.")
    if workspace.earlier_ids.is_gone(source_id):
        what = f"`{shown}` was deleted, or moved to where it is not a source."
        return problem("unknown-source", path, line, what, "Restore it, or cite another source.")
    close = similar_id(workspace, source_id)
    remedy = f"Did you mean `{close}`?" if close else "Find its id with `worklore source list`."
    if workspace.history.clone.gap == "shallow":
        if_renamed = "If it was renamed, `git fetch --unshallow` lets the old id be followed."
        remedy = f"{remedy} {if_renamed}"
    return problem("unknown-source", path, line, f"No source has the id `{shown}`.", remedy)


def _git_id_problem(
    workspace: Workspace, source_id: str, path: str, line: int
) -> Diagnostic | None:
    """Deleting code makes a claim stale, but must not stop the site from being built."""
    source = workspace.source(source_id)
    if source is None:
        once_there, what, remedy = workspace.cited.why_missing(source_id)
        return problem(
            "absent-source" if once_there else "unknown-source", path, line, what, remedy
        )
    if cited_path(source_id) in (None, source.path):
        return None
    return _renamed(source_id, source, path, line)


def _renamed(source_id: str, source: Source, path: str, line: int) -> Diagnostic:
    what = f"`{source_id}` has been renamed."
    return problem("renamed-file", path, line, what, f"Cite it as `{source.id}`.")


def similar_id(workspace: Workspace, source_id: str) -> str | None:
    # Comparing with every id would be slow in a large workspace; typos sort near the real id.
    ids = _sorted_ids(workspace)
    at = bisect(ids, source_id)
    near = ids[max(0, at - 10) : at + 10]
    prefixed = (f"{prefix}-{source_id}" for prefix in ("task", "spec", "doc"))
    matches = [each for each in prefixed if each in workspace.sources]
    return next(iter(matches or get_close_matches(source_id[:200], near, 1, 0.85)), None)


@lru_cache(maxsize=1)
def _sorted_ids(workspace: Workspace) -> list[str]:
    return sorted(workspace.sources)


@lru_cache(maxsize=1)
def _files_with_errors(workspace: Workspace) -> dict[str, str]:
    """By name, which for a record is its id."""
    paths = (each.path for each in workspace.diagnostics if each.severity == "error")
    return {path.rpartition("/")[2].removesuffix(".md"): path for path in paths}


T = TypeVar("T", bound=Item)


class IdRegistry:
    """The ids that are taken.

    The first to ask keeps an id. A later one gets a suffix made from its path.
    """

    def __init__(self, root: Root) -> None:
        self.diagnostics: list[Diagnostic] = []
        self._root = root
        self._owners: dict[str, Item] = {}

    def admit(self, items: Iterable[T]) -> list[T]:
        admitted = []
        for item in items:
            if (
                item.citable
                and not item.states_its_id
                and (citable := citable_id(item.id)) != item.id
            ):
                item = replace(item, id=citable, url_name=item.id)
            if owner := self._owners.get(item.id):
                item = self._rename(item, owner)
            self._owners[item.id] = item
            admitted.append(item)
        return admitted

    def _rename(self, item: T, owner: Item) -> T:
        new_id = suffixed_id(self._root, item.id, item.path)
        what = f"The id `{item.id}` belongs to {owner.path}, so this one is `{new_id}`."
        if item.states_its_id:
            line = item.files[0].line_of_key("id")
            remedy = "Remove this copy, or give it a new id."
            found = problem("duplicate-record", item.path, line, what, remedy)
        else:
            code = "source-id-clash" if item.kind == "document" else "id-clash"
            found = problem(code, item.path, 1, what, "Cite it by that id, or rename it.")
        self.diagnostics.append(found)
        return replace(item, id=new_id, url_name="")
