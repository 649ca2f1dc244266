"""Connects an agent: hooks, the MCP server, skills, and a block in its instructions file.

The files are meant to be committed, so they name no path of this machine.
"""

import codecs
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from worklore.connect.agents import AGENTS, BRIEFING_COMMAND, Agent, instructions, settings_files
from worklore.diagnostics import WorkloreError
from worklore.repo.files import read_text, write_file
from worklore.repo.git.questions import ignored_paths
from worklore.repo.root import ROOT_NAMES, Root

Action = Literal["created", "updated", "unchanged", "removed", "kept"]
# Takes a file's text and gives the new, with "" for no file. None keeps the user's own text.
_Edit = Callable[[str], str | None]


class Outcome(NamedTuple):
    """The result of connecting or disconnecting, for one of an agent's files."""

    path: str
    action: Action


def connect(root: Root, agent: Agent) -> list[Outcome]:
    given = _root_option(root)
    servers, notes = agent.servers_file, agent.instructions_file
    edits: list[tuple[str, _Edit]] = [
        (agent.hooks_file, partial(settings_files.with_hooks, agent=agent, arguments=given)),
        (servers, partial(settings_files.with_server, path=servers, arguments=given)),
        *((path, partial(instructions.with_skill, name=name)) for name, path in _skills(agent)),
        (notes, partial(instructions.with_instructions, path=notes)),
    ]
    return _apply(root, edits)


def disconnect(root: Root, agent: Agent) -> list[Outcome]:
    """What another connected agent also reads stays."""
    servers, notes = agent.servers_file, agent.instructions_file
    edits: list[tuple[str, _Edit]] = [
        (agent.hooks_file, partial(settings_files.without_hooks, agent=agent)),
        (servers, partial(settings_files.without_server, path=servers)),
        *((path, instructions.without_skill) for _, path in _skills(agent)),
        (notes, partial(instructions.without_instructions, path=notes)),
    ]
    others = (other for other in connected_agents(root) if other != agent)
    shared = {_real(root, path) for other in others for path in files_of(other)}
    outcomes = _apply(root, [each for each in edits if _real(root, each[0]) not in shared])
    changed = [outcome for outcome in outcomes if outcome.action != "unchanged"]
    for folder in (folder for path, _ in changed for folder in Path(path).parents[:-1]):
        with suppress(OSError):  # It stays if anything else is in it.
            (root.repository / folder).rmdir()
    return changed


def connected_agents(root: Root) -> list[Agent]:
    top = root.repository
    return [
        a for a in AGENTS.values() if a.has_command(top) or a.has_command(top, BRIEFING_COMMAND)
    ]


def files_of(agent: Agent) -> list[str]:
    skills = (path for _, path in _skills(agent))
    paths = [agent.hooks_file, agent.servers_file, *skills, agent.instructions_file]
    return [*dict.fromkeys(paths)]


def why_not_shared(root: Root, agent: Agent) -> str:
    """Many repositories ignore an agent's folder, and then a teammate's agent captures nothing."""
    ignored = ", ".join(sorted(ignored_paths(root.repository, files_of(agent))))
    remedy = "To share them, use `git add --force`."
    return ignored and f"git ignores {ignored}, so no other clone or worktree gets them. {remedy}"


def read_file(root: Root, path: str) -> str:
    file = root.repository / path
    if not root.holds(file):
        raise WorkloreError(f"{path} links out of the repository. Make it an ordinary file.")
    return read_text(file, path) if file.exists() else ""


def _root_option(root: Root) -> list[str]:
    """Empty where a hook that starts at the top finds this workspace by itself."""
    usual = [root.repository / name for name in ROOT_NAMES]
    found = next((folder for folder in usual if folder.is_dir()), usual[-1])
    return [] if found == root.path else ["--root", root.relative(root.path)]


def _skills(agent: Agent) -> list[tuple[str, str]]:
    return [(name, f"{agent.skills_folder}/{name}/SKILL.md") for name in instructions.skill_names()]


def _real(root: Root, path: str) -> Path:
    return (root.repository / path).resolve()


def _apply(root: Root, edits: list[tuple[str, _Edit]]) -> list[Outcome]:
    # Every edit is worked out first, so that one bad file leaves all of them as they were.
    before = {path: read_file(root, path) for path, _ in edits}
    after, kept = dict(before), set()
    for path, edit in edits:
        if (text := edit(after[path])) is None:
            kept.add(path)
        else:
            after[path] = text
    actions = {path: _write(root.repository / path, before[path], after[path]) for path in after}
    return [Outcome(path, "kept" if path in kept else action) for path, action in actions.items()]


def _write(file: Path, before: str, after: str) -> Action:
    if after == before:
        return "unchanged"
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
