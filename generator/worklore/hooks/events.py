"""Reads each agent's events into one form, and words the reply as that agent wants it."""

import json
from typing import Any, NamedTuple

from worklore.connect.agents import AGENTS, Agent
from worklore.recording.capture.notes import (
    ToolCall,
    first_text,
    stated_success,
    text_in,
    unwrapped,
)
from worklore.recording.capture.shell import join

# Whichever agent's name an event has: some agents also run Claude Code's hooks.
_MOMENTS = {hook.event.lower(): hook.moment for agent in AGENTS.values() for hook in agent.hooks}


class Event(NamedTuple):
    """One report from an agent to a hook. A sub-agent's has its parent's `session`."""

    agent: Agent
    name: str
    session: str
    sub_agent: str
    folder: str
    payload: dict[str, Any]

    @property
    def moment(self) -> str:
        return _MOMENTS.get(self.name.lower(), "")

    @property
    def prompt(self) -> str:
        """Gemini puts the context that hooks gave it in front."""
        prompt = first_text(self.payload, "prompt")
        return (
            prompt.rpartition("</hook_context>")[2] if "<hook_context>" in prompt[:50] else prompt
        )

    @property
    def closing_words(self) -> str:
        return first_text(self.payload, "last_assistant_message", "prompt_response", "text")

    @property
    def transcript(self) -> str:
        return first_text(self.payload, "transcript_path", "transcriptPath")

    @property
    def tool_call(self) -> ToolCall:
        payload = self.payload
        if self.name == "afterFileEdit":
            return ToolCall("edit", payload, "", True, self.folder)
        keys = (
            "tool_response",
            "toolResult",
            "tool_result",
            "tool_output",
            "error",
            "error_message",
        )
        result = next((payload[key] for key in keys if payload.get(key)), "")
        output = unwrapped(text_in(result))
        outcome = first_text(result, "resultType", "result_type")
        has_failed = isinstance(result, dict) and (result.get("error") or result.get("interrupted"))
        succeeded: bool | None = True
        if self.name.endswith("Failure") or has_failed or outcome not in ("", "success"):
            succeeded = False
        elif self.agent.name != "claude":
            # Codex alone does not say how a command ended.
            stated = stated_success(output)
            succeeded = stated if self.agent.name == "codex" else stated is not False
        name = first_text(payload, "tool_name", "toolName")
        arguments = payload.get("tool_input") or payload.get("toolArgs")
        return ToolCall(name, arguments, output, succeeded, self.folder)

    def reply(self, context: str) -> str:
        """No one form suits all: Copilot ignores the nested one, and Codex refuses both at once."""
        if self.agent.name == "cursor" and self.moment == "prompt":
            return json.dumps({"continue": True})
        if not context:
            return ""
        if self.agent.name == "cursor":
            return json.dumps({"additional_context": context})
        if self.agent.name == "copilot":
            return json.dumps({"additionalContext": context})
        nested = {"hookEventName": self.name, "additionalContext": context}
        return json.dumps({"hookSpecificOutput": nested})


def read_event(installed_for: Agent, name: str, payload: dict[str, Any]) -> Event:
    agent = _sender(payload) if installed_for.name == "claude" else installed_for
    sub_agent = first_text(payload, "agent_id", "agentId")
    own = first_text(payload, "conversation_id", "session_id", "sessionId")
    # Copilot gives a sub-agent's own id as the session's.
    parent = first_text(payload, "parent_agent_id", "parentAgentId") if own == sub_agent else ""
    roots = payload.get("workspace_roots")
    first_root = text_in(roots[:1]) if isinstance(roots, list) else ""
    folder = first_text(payload, "cwd") or (first_root and join("", first_root))
    name = name or first_text(payload, "hook_event_name")
    return Event(agent, name, " ".join((parent or own).split())[:200], sub_agent, folder, payload)


def _sender(payload: dict[str, Any]) -> Agent:
    """Cursor and Copilot also run the hooks in Claude Code's settings."""
    if "cursor_version" in payload:
        return AGENTS["cursor"]
    transcript = first_text(payload, "transcript_path") or "events.jsonl"
    is_copilot = "timestamp" in payload and transcript.endswith("events.jsonl")
    return AGENTS["copilot" if is_copilot else "claude"]
