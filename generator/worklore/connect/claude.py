"""Connects Claude Code and other agents: a hook, an MCP server, a skill and a block in AGENTS.md.

The files are meant to be committed, so they name no path of this machine.
"""

import codecs
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from worklore.connect import claude_instructions, claude_settings
from worklore.diagnostics import WorkloreError
from worklore.repo.files import read_text, write_file
from worklore.repo.root import ROOT_NAMES, Root

Action = Literal["created", "updated", "unchanged", "removed", "kept"]
# A file's text, or "" where there is no file, to what it should be. None keeps the user's own.
_Edit = Callable[[str], str | None]

SETTINGS = ".claude/settings.json"
SERVERS = ".mcp.json"
SKILL = ".claude/skills/worklore/SKILL.md"
AGENTS = "AGENTS.md"


class Outcome(NamedTuple):
    path: str
    action: Action


def connect(root: Root) -> list[Outcome]:
    usual = [root.repository / name for name in ROOT_NAMES]
    found = next((folder for folder in usual if folder.is_dir()), usual[-1])
    given = [] if found == root.path else ["--root", root.relative(root.path)]
    return _apply(
        root,
        {
            SETTINGS: partial(claude_settings.with_hook, path=SETTINGS, arguments=given),
            SERVERS: partial(claude_settings.with_server, path=SERVERS, arguments=given),
            SKILL: claude_instructions.with_skill,
            AGENTS: partial(claude_instructions.with_block, path=AGENTS),
        },
    )


def disconnect(root: Root) -> list[Outcome]:
    outcomes = _apply(
        root,
        {
            SETTINGS: partial(claude_settings.without_hook, path=SETTINGS),
            SERVERS: partial(claude_settings.without_server, path=SERVERS),
            SKILL: claude_instructions.without_skill,
            AGENTS: partial(claude_instructions.without_block, path=AGENTS),
        },
    )
    changed = [outcome for outcome in outcomes if outcome.action != "unchanged"]
    for folder in Path(SKILL).parents[:-1] if changed else ():
        with suppress(OSError):
            (root.repository / folder).rmdir()
    return changed


def _apply(root: Root, changes: dict[str, _Edit]) -> list[Outcome]:
    # Every edit is worked out first, so that one bad file leaves all of them as they were.
    before = {path: _read(root, path) for path in changes}
    after = {path: edit(before[path]) for path, edit in changes.items()}
    return [
        Outcome(path, _write(root.repository / path, before[path], after[path])) for path in after
    ]


def _read(root: Root, path: str) -> str:
    file = root.repository / path
    if not root.holds(file):
        raise WorkloreError(f"{path} links out of the repository. Make it an ordinary file.")
    return read_text(file, path) if file.exists() else ""


def _write(file: Path, before: str, after: str | None) -> Action:
    if after is None or after == before:
        return "kept" if after is None else "unchanged"
    if not after and not file.is_symlink():
        file.unlink()
        return "removed"
    saved = file.read_bytes() if file.exists() else None
    if saved and b"\r\n" in saved:
        after = after.replace("\n", "\r\n")
    mark = codecs.BOM_UTF8 if saved and saved.startswith(codecs.BOM_UTF8) else b""
    # AGENTS.md is often a link to CLAUDE.md, and has to stay one.
    write_file(file.resolve(), mark + after.encode(errors="backslashreplace"))
    return "created" if saved is None else "updated"
