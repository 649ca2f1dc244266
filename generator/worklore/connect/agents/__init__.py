"""The coding agents that Worklore connects to, and where each keeps its settings.

Every hook loads this table, so it imports nothing heavy.
"""

from pathlib import Path
from typing import Literal, NamedTuple

HOOK_COMMAND = "worklore hook"
# What the first release installed. It only briefs.
BRIEFING_COMMAND = "worklore context --hook"

Moment = Literal[
    "start",
    "sub-agent",  # One is starting.
    "prompt",
    "recording",  # The agent is about to call `record_session`.
    "tool",  # A tool has finished.
    "answer",  # Cursor gives its closing words before the turn's end, in an event of their own.
    "turn end",
    "session end",
]


class Hook(NamedTuple):
    """A moment in a session, the agent's name for it (`event`), and the tools of interest."""

    event: str
    moment: Moment
    matcher: str = ""


class Agent(NamedTuple):
    """A coding agent and its files. `approval` is what its user must do before hooks can run."""

    name: str
    title: str
    hooks_file: str
    servers_file: str
    skills_folder: str
    instructions_file: str
    approval: str
    hooks: tuple[Hook, ...]

    def has_command(self, top: Path, command: str = HOOK_COMMAND) -> bool:
        file = top / self.hooks_file
        return file.is_file() and command.encode() in file.read_bytes()


_CLAUDE = Agent(
    "claude",
    "Claude Code",
    ".claude/settings.json",
    ".mcp.json",
    ".claude/skills",
    "AGENTS.md",
    "Start it at the top of the repository, and approve the MCP server when it asks.",
    (
        Hook("SessionStart", "start"),
        Hook("SubagentStart", "sub-agent"),
        Hook("UserPromptSubmit", "prompt"),
        Hook("PreToolUse", "recording", "mcp__worklore__record_session"),
        Hook(
            "PostToolUse",
            "tool",
            "Read|Edit|Write|MultiEdit|NotebookEdit|Bash|PowerShell|ExitPlanMode"
            "|mcp__worklore__record_session",
        ),
        Hook("PostToolUseFailure", "tool", "Bash|PowerShell"),
        Hook("Stop", "turn end"),
        Hook("SessionEnd", "session end"),
    ),
)
_CODEX = Agent(
    "codex",
    "Codex",
    ".codex/hooks.json",
    ".codex/config.toml",
    ".agents/skills",
    "AGENTS.md",
    "Trust the project, then approve each hook once in /hooks.",
    (
        Hook("SessionStart", "start"),
        Hook("SubagentStart", "sub-agent"),
        Hook("UserPromptSubmit", "prompt"),
        Hook("PreToolUse", "recording", "mcp__worklore__record_session"),
        Hook("PostToolUse", "tool", "Bash|apply_patch|mcp__worklore__record_session"),
        Hook("Stop", "turn end"),
        Hook("SessionEnd", "session end"),
    ),
)
_GEMINI = Agent(
    "gemini",
    "Gemini CLI",
    ".gemini/settings.json",
    ".gemini/settings.json",
    ".agents/skills",
    "GEMINI.md",
    "Trust the folder when it asks.",
    (
        Hook("SessionStart", "start"),
        Hook("BeforeAgent", "prompt"),
        Hook("BeforeTool", "recording", "mcp_worklore_record_session"),
        Hook(
            "AfterTool",
            "tool",
            "read_file|replace|write_file|run_shell_command|mcp_worklore_record_session",
        ),
        Hook("AfterAgent", "turn end"),
        Hook("SessionEnd", "session end"),
    ),
)
_COPILOT = Agent(
    "copilot",
    "GitHub Copilot CLI",
    ".github/hooks/worklore.json",
    ".mcp.json",
    ".agents/skills",
    "AGENTS.md",
    "Trust the folder when it asks.",
    (
        Hook("sessionStart", "start"),
        Hook("subagentStart", "sub-agent"),
        Hook("userPromptSubmitted", "prompt"),
        Hook("postToolUse", "tool"),
        Hook("agentStop", "turn end"),
        Hook("sessionEnd", "session end"),
    ),
)
_CURSOR = Agent(
    "cursor",
    "Cursor",
    ".cursor/hooks.json",
    ".cursor/mcp.json",
    ".agents/skills",
    "AGENTS.md",
    "Trust the workspace, and turn on the MCP server in its settings.",
    (
        Hook("sessionStart", "start"),
        Hook("beforeSubmitPrompt", "prompt"),
        Hook("postToolUse", "tool"),
        Hook("postToolUseFailure", "tool", "Shell"),
        Hook("afterFileEdit", "tool"),
        Hook("afterAgentResponse", "answer"),
        Hook("stop", "turn end"),
        Hook("sessionEnd", "session end"),
    ),
)
AGENTS = {agent.name: agent for agent in (_CLAUDE, _CODEX, _GEMINI, _COPILOT, _CURSOR)}
