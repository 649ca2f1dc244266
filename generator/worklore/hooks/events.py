"""Reads each agent's events into one form, and words the reply as that agent wants it."""

import json
from typing import Any, NamedTuple

from worklore.connect.agents import AGENTS, Agent, Moment
from worklore.recording.capture.loose_json import first_text, text_in
from worklore.recording.capture.shell import join_path
from worklore.recording.capture.tool_calls import ToolCall, plain_output, stated_success

# One table for all agents' names of events, since some also run Claude Code's hooks.
_MOMENTS = {hook.event.lower(): hook.moment for agent in AGENTS.values() for hook in agent.hooks}
_RESULT_KEYS = (
    *("tool_response", "toolResult", "tool_result", "tool_output"),
    *("error", "error_message"),
)


class Event(NamedTuple):
    """One report from an agent to a hook. A sub-agent's has its parent's `session`."""

    agent: Agent
    name: str
    session: str
    sub_agent: str
    folder: str
    payload: dict[str, Any]

    @property
    def moment(self) -> Moment | None:
        return _MOMENTS.get(self.name.lower())

    @property
    def takes_context(self) -> bool:
        """Cursor takes none with a prompt, nor after an edit."""
        is_cursors_prompt = self.agent.name == "cursor" and self.moment == "prompt"
        return not (is_cursors_prompt or self.name == "afterFileEdit")

    @property
    def prompt(self) -> str:
        """Gemini puts the context that hooks gave it in front."""
        prompt = first_text(self.payload, "prompt")
        has_context = "<hook_context>" in prompt[:50]
        return prompt.rpartition("</hook_context>")[2] if has_context else prompt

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
        result = next((payload[key] for key in _RESULT_KEYS if payload.get(key)), "")
        output = plain_output(text_in(result))
        name = first_text(payload, "tool_name", "toolName")
        arguments = payload.get("tool_input") or payload.get("toolArgs")
        return ToolCall(name, arguments, output, self._succeeded(result, output), self.folder)

    def _succeeded(self, result: Any, output: str) -> bool | None:
        outcome = first_text(result, "resultType", "result_type")
        has_error = isinstance(result, dict) and (result.get("error") or result.get("interrupted"))
        if self.name.endswith("Failure") or has_error or outcome not in ("", "success"):
            return False
        if self.agent.name == "claude":  # A failure has an event of its own.
            return True
        stated = stated_success(output)
        # The others state any exit code but 0. Codex may say nothing of a failure.
        return stated if self.agent.name == "codex" else stated is not False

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

    def notice(self, words: str) -> str:
        """A reply for the user's eyes. No form of it is known for Copilot or Cursor."""
        is_shown = self.agent.name not in ("copilot", "cursor")
        return json.dumps({"systemMessage": words}) if is_shown else ""


def read_event(installed_for: Agent, name: str, payload: dict[str, Any]) -> Event:
    """`name` is the event's name, for an agent whose payload lacks it."""
    agent = _sender(payload) if installed_for.name == "claude" else installed_for
    sub_agent = first_text(payload, "agent_id", "agentId")
    own = first_text(payload, "conversation_id", "session_id", "sessionId")
    # Copilot gives a sub-agent's own id as the session's.
    parent = first_text(payload, "parent_agent_id", "parentAgentId") if own == sub_agent else ""
    roots = payload.get("workspace_roots")
    first_root = text_in(roots[:1]) if isinstance(roots, list) else ""
    folder = first_text(payload, "cwd") or (first_root and join_path("", first_root))
    name = name or first_text(payload, "hook_event_name")
    session = " ".join((parent or own).split())[:200]
    return Event(agent, name, session, sub_agent, folder, payload)


def _sender(payload: dict[str, Any]) -> Agent:
    """Cursor and Copilot also run the hooks in Claude Code's settings."""
    if "cursor_version" in payload:
        return AGENTS["cursor"]
    # Only Copilot sends the time. It names no transcript, or its own log of events.
    transcript = first_text(payload, "transcript_path") or "events.jsonl"
    is_copilot = "timestamp" in payload and transcript.endswith("events.jsonl")
    return AGENTS["copilot" if is_copilot else "claude"]
