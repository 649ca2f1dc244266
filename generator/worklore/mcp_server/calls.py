"""What every tool takes and gives, with arguments taken as models really send them."""

import json
from collections.abc import Iterable
from contextlib import suppress
from typing import Annotated, Any

from mcp.types import CallToolResult, TextContent
from pydantic import Field, ValidationError

from worklore.diagnostics import WorkloreError
from worklore.repo.git.questions import worktrees
from worklore.repo.root import Root
from worklore.workspace.formats.validation import explain

Worktree = Annotated[
    str | None,
    Field(description="Your working folder, only if you have moved into another git worktree."),
]
Task = Annotated[str | None, Field(description="A task's folder name or id.")]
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


def as_meant(arguments: dict[str, Any], properties: dict[str, Any]) -> dict[str, Any]:
    """One value where the schema wants a list is a list of one, and null is not given."""
    return {
        name: as_list(value) if _wants_list(properties[name]) else value
        for name, value in arguments.items()
        if value is not None
    }


def as_list(value: Any) -> Any:
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        # Some clients send JSON inside a string.
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    if value == "":
        return []
    return value if isinstance(value, list | None) else [value]


def in_plain_words(error: ValidationError) -> str:
    """A value that fits no type of a union fails once for each, and the first says enough."""
    said: dict[tuple[Any, ...], str] = {}
    for each in error.errors(include_url=False):
        each["loc"] = tuple(step for step in each["loc"] if step not in ("str", "int"))
        said.setdefault(each["loc"], " ".join(explain(each)))
    return " ".join(said.values())


def _wants_list(schema: dict[str, Any]) -> bool:
    return any(each.get("type") == "array" for each in schema.get("anyOf", [schema]))
