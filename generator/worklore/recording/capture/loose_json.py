"""Reads values out of an agent's JSON, where any of them may be missing or of another type."""

import json
from typing import Any

# Where one agent or another puts the text of a message, or of a tool's result.
_TEXT_KEYS = (
    *("text", "content", "stdout", "stderr", "output", "llmContent", "response"),
    *("functionResponse", "textResultForLlm", "text_result_for_llm"),
)


def first_text(fields: Any, *keys: str) -> str:
    """The first of these keys that holds a text, in something that may not be an object at all."""
    values = (fields.get(key) for key in keys) if isinstance(fields, dict) else ()
    text = next((value for value in values if value and isinstance(value, str)), "")
    # JSON can hold half of a surrogate pair, which no file or path can.
    return text if text.isascii() else text.encode(errors="replace").decode()


def text_in(value: Any, depth: int = 6) -> str:
    """The text of a message or a tool's result, however the agent wraps it."""
    if isinstance(value, dict):
        value = [value.get(key) for key in _TEXT_KEYS]
    if isinstance(value, list) and depth:
        return "\n".join(filter(None, (text_in(each, depth - 1) for each in value)))
    return value if isinstance(value, str) else ""


def child(fields: Any, *keys: str) -> dict[str, Any]:
    """The object under these keys, or an empty one."""
    for key in keys:
        fields = fields.get(key) if isinstance(fields, dict) else None
    return fields if isinstance(fields, dict) else {}


def objects(value: Any) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def as_object(value: Any) -> dict[str, Any]:
    """An object, which may be JSON inside a string. Any other string is its `input`."""
    if isinstance(value, str):
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            return {"input": value}
    return value if isinstance(value, dict) else {}
