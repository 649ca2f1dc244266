"""Adds and removes hooks and the MCP server. Each edit takes a file's text and gives the new."""

import json
import re
import shlex
import tomllib
from collections.abc import Iterator
from typing import Any, TypeVar

from worklore.connect.agents import BRIEFING_COMMAND, HOOK_COMMAND, Agent, Hook
from worklore.connect.agents.instructions import Block
from worklore.diagnostics import InvalidFileError, WorkloreError
from worklore.workspace.formats.front_matter import read_json_object

T = TypeVar("T", dict[str, Any], list[Any])

# Claude Code would ask before each call of these, although they change nothing.
READ_ONLY_TOOLS = (
    *("get_context", "search_memory", "find_related", "explain_code", "read_source"),
    *("query_project_evidence", "wiki_list_pages", "wiki_read_page", "wiki_backlog"),
)

_SERVER = "worklore"
_RULES = [f"mcp__{_SERVER}__{tool}" for tool in READ_ONLY_TOOLS]
_SERVER_TABLE = Block("# worklore:start", "# worklore:end")
# Longer than the hook's own deadline.
_HOOK_SECONDS = 15
# The most that Codex allows.
_SESSION_END_SECONDS = 3
# These two list an event's hooks directly. The others list groups of hooks.
_UNGROUPED = ("copilot", "cursor")
_QUOTED = r"""'[^']*+'|"[^"]*+\""""
_WORD = rf"""(?:>&|[^\s;|&'"()`]|{_QUOTED})++"""
# A launcher such as `uv run `, then Worklore and its words, then only what to do if it fails.
_OWN_COMMAND = re.compile(
    rf"""(?P<launcher>(?:[^'"]|{_QUOTED})*?)(?:{HOOK_COMMAND}|{BRIEFING_COMMAND})"""
    rf"(?: ++{_WORD})*+ *+(?:\|\|[^;\n]*+)?(?:; *+exit 0)?\s*+"
)


def with_hooks(text: str, agent: Agent, arguments: list[str]) -> str:
    """A hook of ours that is there stays as it is, and new ones start Worklore as it does."""
    path = agent.hooks_file
    settings = _load(text, path)
    if agent.name in _UNGROUPED:
        settings.setdefault("version", 1)
    events = _child(settings, "hooks", {}, path)
    earlier = next(_our_commands(events), HOOK_COMMAND)
    root = [*map(shlex.quote, arguments)] or _options(earlier, "root")
    for hook in agent.hooks:
        entries = _child(events, hook.event, [], path)
        options = _options(" ".join(_our_commands(entries)), "budget|task")
        _remove(entries, path, BRIEFING_COMMAND)
        if not any(_our_commands(entries)):
            # Copilot's events do not say which they are.
            event = [hook.event] if agent.name == "copilot" else []
            words = [HOOK_COMMAND, agent.name, *event, *root, *options]
            command = _launcher(earlier, path) + " ".join(words)
            # A teammate without Worklore is not held up. Windows PowerShell has no `||`.
            entries.append(_entry(agent, hook, f"{command} ; exit 0"))
    if agent.name == "claude":
        allowed = _child(_child(settings, "permissions", {}, path), "allow", [], path)
        allowed += [rule for rule in _RULES if rule not in allowed]
    return _dump(settings, text, path)


def without_hooks(text: str, agent: Agent) -> str:
    if _SERVER not in text:
        return text
    path = agent.hooks_file
    settings = _load(text, path)
    events = _child(settings, "hooks", {}, path)
    for event in [event for event, entries in events.items() if any(_our_commands(entries))]:
        _remove(_child(events, event, [], path), path, HOOK_COMMAND, BRIEFING_COMMAND)
        _prune(events, event)
    _prune(settings, "hooks")
    if agent.name == "claude" and any(rule in text for rule in _RULES):
        permissions = _child(settings, "permissions", {}, path)
        allowed = _child(permissions, "allow", [], path)
        allowed[:] = [rule for rule in allowed if rule not in _RULES]
        _prune(permissions, "allow")
        _prune(settings, "permissions")
    return _dump({} if settings == {"version": 1} else settings, text, path)


def missing_hooks(text: str, agent: Agent) -> list[str]:
    events = _child(_load(text, agent.hooks_file), "hooks", {}, agent.hooks_file)
    ours = (event for event in events if HOOK_COMMAND in " ".join(_our_commands(events[event])))
    return sorted({hook.event for hook in agent.hooks} - {*ours})


def has_server(text: str, path: str) -> bool:
    return _SERVER in _child(_load(text, path), _servers_key(path), {}, path)


def with_server(text: str, path: str, arguments: list[str]) -> str:
    if has_server(text, path):
        return text
    if path.endswith(".toml"):
        args = json.dumps(["mcp", *arguments], ensure_ascii=False)
        table = f'[mcp_servers.{_SERVER}]\ncommand = "worklore"\nargs = {args}\n'
        text = _SERVER_TABLE.put(text, table, path)
        _load(text, path)  # A table cannot be added to one that is written inline.
        return text
    config = _load(text, path)
    entry = {"type": "stdio", "command": "worklore", "args": ["mcp", *arguments]}
    _child(config, _servers_key(path), {}, path)[_SERVER] = entry
    return _dump(config, text, path)


def without_server(text: str, path: str) -> str | None:
    """None if the user has made the entry their own."""
    if _SERVER not in text or not has_server(text, path):
        return text
    config, key = _load(text, path), _servers_key(path)
    entry = config[key].pop(_SERVER)
    if not isinstance(entry, dict) or entry.get("command") != "worklore":
        return None
    if entry.keys() - {"type", "command", "args"}:
        return None
    _prune(config, key)
    if not path.endswith(".toml"):
        return _dump(config, text, path)
    # Codex itself may have added other tables inside the marks.
    after = _SERVER_TABLE.take_out(text, path)
    return after if _load(after, path) == config else None


def _servers_key(path: str) -> str:
    return "mcp_servers" if path.endswith(".toml") else "mcpServers"


def _entry(agent: Agent, hook: Hook, command: str) -> dict[str, Any]:
    seconds = _SESSION_END_SECONDS if hook.moment == "session end" else _HOOK_SECONDS
    matcher = {"matcher": hook.matcher} if hook.matcher else {}
    if agent.name == "copilot":
        return {"type": "command", "bash": command, "powershell": command, "timeoutSec": seconds}
    if agent.name == "cursor":
        return {"command": command, **matcher, "timeout": seconds}
    timeout = seconds * 1000 if agent.name == "gemini" else seconds
    return {**matcher, "hooks": [{"type": "command", "command": command, "timeout": timeout}]}


def _our_commands(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _our_commands(each)
    elif isinstance(value, str) and (HOOK_COMMAND in value or BRIEFING_COMMAND in value):
        yield value


def _options(command: str, names: str) -> list[str]:
    return re.findall(rf"--(?:{names})[ =]{_WORD}", command)


def _launcher(command: str, path: str) -> str:
    """Raises WorkloreError if the command is a script, which cannot be copied or taken out."""
    if not (parts := _OWN_COMMAND.fullmatch(command)):
        raise WorkloreError(
            f"{path}: The hook `{command}` does more than run Worklore. "
            "Take Worklore out of it, and run this again."
        )
    return parts["launcher"]


def _remove(entries: list[Any], path: str, *commands: str) -> None:
    """Takes out the hooks that run one of `commands`, and any group that this leaves empty."""
    for entry in [*entries]:
        if any(command in " ".join(_our_commands(entry)) for command in commands):
            group = entry.get("hooks") if isinstance(entry, dict) else None
            if isinstance(group, list):
                _remove(group, path, *commands)
            if not group:
                for command in _our_commands(entry):
                    _launcher(command, path)  # Refuses to lose what else it runs.
                entries.remove(entry)


def _load(text: str, path: str) -> dict[str, Any]:
    try:
        if path.endswith(".toml"):
            return tomllib.loads(text)
        return read_json_object(text, path) if text.strip() else {}
    except tomllib.TOMLDecodeError as error:
        raise WorkloreError(f"{path}: {error}. Correct it, and run this again.") from None
    except InvalidFileError as error:
        # A diagnostic's code is for the files of the workspace, and this is an agent's.
        found = error.diagnostics[0]
        raise WorkloreError(f"{path}:{found.line}: {found.message}") from None


def _child(parent: dict[str, Any], key: str, empty: T, path: str) -> T:
    """The object or list under `key`, which becomes `empty` if there is none."""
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
