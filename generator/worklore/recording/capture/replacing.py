"""Lets a record that somebody writes take the place of the one captured for the same session."""

import os
import time

from worklore.recording.capture.log import SessionLog, pending_logs
from worklore.recording.capture.notes import Note, platform_of
from worklore.repo.root import Root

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


def give_way(root: Root, session: str) -> None:
    """Withdraws that session's captured record, unless git has it."""
    for log in pending_logs(root):
        if log.session == session:
            from worklore.recording.capture.live import settle  # Seldom needed, and slow to import.

            log.add([Note("recorded", time=time.time())])
            settle(log, may_commit=False)
