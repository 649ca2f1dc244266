"""Says what is connected, when each hook last ran, and how to mend what is wrong."""

import os
import shutil
from collections.abc import Iterator
from datetime import datetime
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from worklore.connect.agents import AGENTS, Agent, settings_files
from worklore.connect.agents.install import connected_agents, files_of, read_file, why_not_shared
from worklore.connect.agents.switches import switches
from worklore.diagnostics import WorkloreError
from worklore.extras import how_to_install
from worklore.recording.capture.local_files import CAPTURE, last_runs
from worklore.recording.developer import current_developer
from worklore.repo.root import SETTINGS_NAME, Root
from worklore.repo.unseen import unseen_files
from worklore.workspace.trellis.connection import SCRIPTS, connection_problems, is_forwarder


class Check(NamedTuple):
    """One finding. Where `ok` is false, the message ends with the remedy."""

    check: str
    ok: bool
    message: str


def examine(root: Root, folder: Path) -> list[Check]:
    """`folder` is where the user would start an agent."""
    agents = connected_agents(root)
    checks = [_program(), _developer(root), _switches(root), _agents(agents), *_trellis(root)]
    checks += (Check("workspace", False, each.message) for each in unseen_files(root))
    if agents and find_spec("mcp") is None:
        checks.append(Check("mcp", False, f"The MCP server cannot start. {how_to_install('mcp')}"))
    for agent in agents:
        checks += [_files(root, agent), *_hooks(root, agent)]
    if AGENTS["claude"] in agents:
        checks += _claude_code(root, folder)
    return checks


def _program() -> Check:
    if shutil.which("worklore"):
        return Check("program", True, "`worklore` is on PATH.")
    remedy = "Install it with `uv tool install` or `pipx install`, or add its folder to PATH."
    return Check("program", False, f"`worklore` is not on PATH, where hooks look for it. {remedy}")


def _developer(root: Root) -> Check:
    try:
        return Check("developer", True, f"Records are signed {current_developer(root)}.")
    except WorkloreError as error:
        return Check("developer", False, str(error))


def _switches(root: Root) -> Check:
    if os.environ.get("WORKLORE_HOOKS") == "0":
        return Check("settings", True, "Capture and recall are off, since WORKLORE_HOOKS is 0.")
    try:
        jobs = dict(zip(("Capture", "Recall"), switches(root), strict=True))
    except WorkloreError as error:
        return Check("settings", False, f"Hooks do nothing for now: {error}")
    off = f"off in {root.prefix}{SETTINGS_NAME}"
    said = (f"{job} is {'on' if is_on else off}." for job, is_on in jobs.items())
    return Check("settings", True, " ".join(said))


def _agents(agents: list[Agent]) -> Check:
    if agents:
        return Check("agents", True, f"Connected: {', '.join(each.title for each in agents)}.")
    return Check("agents", False, f"None is connected. Run `worklore connect {'|'.join(AGENTS)}`.")


def _trellis(root: Root) -> Iterator[Check]:
    writer = root.path / "scripts" / SCRIPTS[0]
    problems = connection_problems(root)
    yield from (Check("trellis", False, f"{each.path}: {each.message}") for each in problems)
    if is_forwarder(writer) and not problems:
        yield Check("trellis", True, "Trellis records its sessions with Worklore.")
    elif writer.is_file() and not problems:
        said = "Trellis still writes journals, which conflict between branches."
        yield Check("trellis", False, f"{said} Run `worklore connect trellis`.")


def _files(root: Root, agent: Agent) -> Check:
    again = f"Run `worklore connect {agent.name}`."
    if not agent.has_command(root.repository):
        return Check(agent.name, False, f"Its hook only briefs, and captures nothing. {again}")
    try:
        events = settings_files.missing_hooks(read_file(root, agent.hooks_file), agent)
        missing = [f"the {event} hook" for event in events]
        if not settings_files.has_server(read_file(root, agent.servers_file), agent.servers_file):
            missing.append("the MCP server")
    except WorkloreError as error:
        return Check(agent.name, False, str(error))
    skills = (path for path in files_of(agent) if path.startswith(agent.skills_folder))
    missing += [path for path in skills if not (root.repository / path).is_file()]
    if missing:
        return Check(agent.name, False, f"It lacks {', '.join(missing)}. {again}")
    said = f"Its hooks, MCP server and skills are in place. {why_not_shared(root, agent)}"
    return Check(agent.name, True, said.strip())


def _hooks(root: Root, agent: Agent) -> Iterator[Check]:
    events = [*(hook.event for hook in agent.hooks), CAPTURE]
    runs = {event: last_runs(root, agent.name, event) for event in events}
    if not any(runs.values()):
        yield Check(f"{agent.name} hooks", True, f"None has ever run here. {agent.approval}")
        return
    for event, found in runs.items():
        said = [
            f"Failed {_when(time)}: {error}" if error else f"Ran {_when(time)}."
            for time, error in found
        ]
        name = f"{agent.name} {event}" if event == CAPTURE else f"{agent.name} {event} hook"
        latest_error = found[0][1] if found else ""
        yield Check(name, not latest_error, " ".join(said) or "Has not run yet.")


def _claude_code(root: Root, folder: Path) -> Iterator[Check]:
    claude = AGENTS["claude"]
    if folder != root.repository and not claude.has_command(folder):
        said = "Started in this subfolder, Claude Code loads no hooks."
        yield Check("claude folder", False, f"{said} Start it at the top of the repository.")
    for path in (claude.hooks_file, ".claude/settings.local.json"):
        file = root.repository / path
        if file.is_file() and b'"disableAllHooks":true' in b"".join(file.read_bytes().split()):
            yield Check("claude hooks", False, f"{path} turns them off. Remove `disableAllHooks`.")


def _when(time: float) -> str:
    return datetime.fromtimestamp(time).strftime("%Y-%m-%d %H:%M")
