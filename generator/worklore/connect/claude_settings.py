"""Adds and removes the hook and the MCP server, each from a JSON file's text to its new text."""

import json
import re
import shlex
from typing import Any, TypeVar

from worklore.diagnostics import WorkloreError
from worklore.workspace.formats.front_matter import read_json_object

T = TypeVar("T", dict[str, Any], list[Any])

_HOOK = "worklore context --hook"
_HOOK_SECONDS = 60
_SERVER = "worklore"


def with_hook(text: str, path: str, arguments: list[str]) -> str:
    settings = _load(text, path)
    groups = _child(_child(settings, "hooks", {}, path), "SessionStart", [], path)
    if not any(_is_our_hook(hook) for group in groups for hook in _hooks(group)):
        # A teammate who has not installed Worklore still gets a clean start.
        command = f"{' '.join([_HOOK, *map(shlex.quote, arguments)])} || exit 0"
        groups.append(
            {"hooks": [{"type": "command", "command": command, "timeout": _HOOK_SECONDS}]}
        )
    return _dump(settings, text, path)


def without_hook(text: str, path: str) -> str:
    if _HOOK not in text:
        return text
    settings = _load(text, path)
    events = _child(settings, "hooks", {}, path)
    groups = _child(events, "SessionStart", [], path)
    for group in [group for group in groups if any(map(_is_our_hook, _hooks(group)))]:
        group["hooks"] = [hook for hook in group["hooks"] if not _is_our_hook(hook)]
        if not group["hooks"]:
            groups.remove(group)
    _prune(events, "SessionStart")
    _prune(settings, "hooks")
    return _dump(settings, text, path)


def with_server(text: str, path: str, arguments: list[str]) -> str:
    config = _load(text, path)
    entry = {"type": "stdio", "command": "worklore", "args": ["mcp", *arguments]}
    _child(config, "mcpServers", {}, path).setdefault(_SERVER, entry)
    return _dump(config, text, path)


def without_server(text: str, path: str) -> str | None:
    if f'"{_SERVER}"' not in text:
        return text
    config = _load(text, path)
    entry = _child(config, "mcpServers", {}, path).pop(_SERVER, None)
    if not isinstance(entry, dict):
        return text
    if entry.get("command") != "worklore" or entry.keys() - {"type", "command", "args"}:
        return None
    _prune(config, "mcpServers")
    return _dump(config, text, path)


def _hooks(group: Any) -> list[Any]:
    hooks = group.get("hooks") if isinstance(group, dict) else None
    return hooks if isinstance(hooks, list) else []


def _is_our_hook(hook: Any) -> bool:
    return isinstance(hook, dict) and _HOOK in str(hook.get("command"))


def _load(text: str, path: str) -> dict[str, Any]:
    return read_json_object(text, path) if text.strip() else {}


def _child(parent: dict[str, Any], key: str, empty: T, path: str) -> T:
    if parent.get(key) is None:
        parent[key] = empty
    child = parent[key]
    if not isinstance(child, type(empty)):
        shape = "an object" if isinstance(empty, dict) else "a list"
        raise WorkloreError(f"{path}: `{key}` should be {shape}. Correct it, and run this again.")
    return child


def _prune(parent: dict[str, Any], key: str) -> None:
    if not parent[key]:
        del parent[key]


def _dump(value: dict[str, Any], earlier: str, path: str) -> str:
    """Keeps the file's indentation, and its very text if nothing in it changed."""
    if value == _load(earlier, path):
        return earlier
    indent = re.search(r'^([ \t]+)"', earlier, re.MULTILINE)
    text = json.dumps(value, ensure_ascii=False, indent=indent[1] if indent else 2)
    return f"{text}\n" if value else ""
