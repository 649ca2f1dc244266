"""The edits that `connect claude` makes and undoes, each from a file's text to its new text."""

import json
import re
import shlex
from pathlib import Path
from typing import Any, TypeVar

from worklore.diagnostics import WorkloreError
from worklore.model.ids import digest
from worklore.store.front_matter import read_json_object

T = TypeVar("T", dict[str, Any], list[Any])

_TEXTS = Path(__file__).with_name("claude_texts")
_HOOK = "worklore context --hook"
_HOOK_SECONDS = 60
_SERVER = "worklore"
_START = "<!-- worklore:start -->"
_END = "<!-- worklore:end -->"
_SEAL = "\n<!-- Written by `worklore connect claude`, which leaves it alone once edited: {} -->\n"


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


def with_skill(text: str) -> str | None:
    return _sealed((_TEXTS / "skill.md").read_text("utf-8")) if _is_sealed(text) else None


def without_skill(text: str) -> str | None:
    return "" if _is_sealed(text) else None


def with_block(text: str, path: str) -> str:
    block = f"{_START}\n{(_TEXTS / 'agents.md').read_text('utf-8')}{_END}"
    if span := _block_span(text, path):
        return text[: span[0]] + block + text[span[1] :]
    # Ending as the file did lets removal give back the very same text.
    return (
        f"{text}\n{block}\n"
        if text.endswith("\n")
        else f"{text}\n\n{block}"
        if text
        else f"{block}\n"
    )


def without_block(text: str, path: str) -> str:
    if not (span := _block_span(text, path)):
        return text
    before, after = text[: span[0]], text[span[1] :]
    if not after:
        return before.removesuffix("\n").removesuffix("\n")
    return (before[:-1] if before.endswith("\n\n") else before) + after.removeprefix("\n")


def _block_span(text: str, path: str) -> tuple[int, int] | None:
    marks = list(re.finditer(f"^(?:{_START}|{_END})(?=[ \t]*$)", text, re.MULTILINE))
    if [mark[0] for mark in marks] == [_START, _END]:
        return marks[0].start(), marks[1].end()
    if marks:
        line = text.count("\n", 0, marks[-1].start()) + 1
        raise WorkloreError(
            f"{path}:{line}: Worklore's block needs one `{_START}` and then one `{_END}`. "
            "Repair or delete the block."
        )
    return None


def _sealed(text: str) -> str:
    return text + _SEAL.format(digest(text, length=12))


def _is_sealed(text: str) -> bool:
    own = text.rpartition(_SEAL.partition("{")[0])[0]
    return not text or text.rstrip() == _sealed(own).rstrip()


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
