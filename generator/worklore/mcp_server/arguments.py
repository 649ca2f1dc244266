"""Takes a tool's arguments as models really send them, and explains those that it cannot take."""

import json
from contextlib import suppress
from typing import Any

from pydantic import ValidationError

from worklore.workspace.formats.validation import explain


def as_meant(arguments: dict[str, Any], properties: dict[str, Any]) -> dict[str, Any]:
    """One value where the schema wants a list is a list of one."""
    return {
        name: as_list(value) if _wants_list(properties[name]) else value
        for name, value in arguments.items()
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
