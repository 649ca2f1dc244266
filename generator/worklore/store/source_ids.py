"""Says why an id is not a source."""

from bisect import bisect
from difflib import get_close_matches
from functools import lru_cache

from worklore.diagnostics import Diagnostic, problem
from worklore.model.ids import normal
from worklore.model.text import shorten
from worklore.model.wiki import SKELETON_SLUGS
from worklore.store.workspace import Workspace


def source_id_problem(
    workspace: Workspace, source_id: str, path: str, line: int
) -> Diagnostic | None:
    """None if `source_id` is the id of a real source."""
    if source := workspace.source(source_id):
        if normal(source_id) == source.id:
            return None
        what = f"`{source_id}` seems to be a journal block whose summary has since been edited."
        return problem("moved-source", path, line, what, f"Check it, and cite `{source.id}`.")
    slug = source_id.rpartition("/")[2].removesuffix(".md")
    shown = shorten(source_id, 120)
    if slug in workspace.pages or slug in workspace.broken_slugs or slug in SKELETON_SLUGS:
        what = f"`{shown}` is a wiki page, and the wiki is never evidence."
        remedy = f"Cite the source behind it, or link to it as [[{slug}]]."
        return problem("wiki-as-source", path, line, what, remedy)
    close = similar_id(workspace, source_id)
    remedy = f"Did you mean `{close}`?" if close else "Find its id with `worklore source list`."
    return problem("unknown-source", path, line, f"No source has the id `{shown}`.", remedy)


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
