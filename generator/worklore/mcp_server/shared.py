"""What every tool takes and gives."""

from collections.abc import Iterable
from typing import Annotated, Any

from mcp.types import CallToolResult, TextContent
from pydantic import Field

from worklore.diagnostics import WorkloreError
from worklore.repo.git.questions import worktrees
from worklore.repo.root import Root

Worktree = Annotated[
    str | None,
    Field(description="Your working folder, only if you have moved into another git worktree."),
]
Page = Annotated[int, Field(ge=1, description="Which page of a long result, from 1.")]


def result(data: dict[str, Any], text: str, notices: Iterable[str] = ()) -> CallToolResult:
    """Clients show a model the text or the data, so each says everything."""
    notices = list(notices)
    content = TextContent(type="text", text="\n\n".join([text, *notices]))
    return CallToolResult(content=[content], structured_content=data | {"notices": notices})


def root_in(root: Root, folder: str | None) -> Root:
    """The server stays where it was started when the agent moves, so the agent says where it is."""
    if not folder:
        return root
    tops = {root.repository, *(top.resolve() for top in worktrees(root.repository))}
    place = (root.repository / folder).resolve()
    # The nearest one wins, since a worktree may lie inside the main one.
    for top in (place, *place.parents):
        if top in tops:
            return Root(top / root.prefix, top)
    raise WorkloreError(f"{folder} is not in a worktree of this repository. Leave out `worktree`.")
