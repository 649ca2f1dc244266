"""Lets a record that somebody writes take the place of the one captured for the same session."""

import os
import time
from contextlib import suppress

from worklore.recording.capture.local_files import hooks_folder, make_folder
from worklore.recording.capture.log import SessionLog, pending_logs
from worklore.recording.capture.notes import Note, platform_of
from worklore.repo.root import Root

_ANNOUNCED = "announced"
# The user may be asked to approve the call first.
_APPROVAL_SECONDS = 600
_SESSION_VARIABLES = {
    "claude": "CLAUDE_CODE_SESSION_ID",
    "codex": "CODEX_SESSION_ID",
    "copilot": "COPILOT_AGENT_SESSION_ID",
}


def running_session(root: Root) -> tuple[str, str] | None:
    """The platform and the id of the captured session that started this process, if one did."""
    for agent, variable in _SESSION_VARIABLES.items():
        session = os.environ.get(variable, "")
        notes = SessionLog(root, agent, session).read() if session else []
        # An MCP server outlives its first session, and keeps that one's id.
        if notes and notes[-1].kind != "ended":
            return platform_of(agent), session
    return None


def announce_record(log: SessionLog) -> None:
    """Tells the MCP server whose call is coming. Its own variables name only its first session."""
    file = make_folder(log.root, "sessions") / _ANNOUNCED
    file.write_text(f"{log.agent}\n{log.session}", "utf-8")


def announced_session(root: Root) -> dict[str, str]:
    """The fields that name the session which a hook has just announced, if any."""
    file = hooks_folder(root) / "sessions" / _ANNOUNCED
    with suppress(OSError, ValueError):
        is_recent = time.time() - file.stat().st_mtime < _APPROVAL_SECONDS
        agent, session = file.read_text("utf-8").split("\n")
        file.unlink()
        if is_recent:
            return {"platform": platform_of(agent), "platform_session": session}
    return {}


def withdraw_captured(root: Root, session: str) -> None:
    """Withdraws that session's captured record, unless git has it."""
    for log in pending_logs(root):
        if log.session == session:
            from worklore.recording.capture.live import settle  # Seldom needed, and slow to import.

            log.add([Note("recorded", time=time.time())])
            settle(log, may_commit=False)
