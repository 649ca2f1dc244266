"""Runs Claude in one folder. The only module that imports the SDK: import it only when needed."""

import asyncio
import re
from collections import deque
from pathlib import Path
from typing import Any

import claude_agent_sdk as sdk

from worklore.maintainer.assignment import Assignment, Report, Tool
from worklore.maintainer.watched_folder import WatchedFolder
from worklore.model.masking import mask
from worklore.model.text import shorten

_SERVER = "worklore"
_FILE_TOOLS = ["Read", "Edit", "Write", "Glob"]
_SILENCE_SECONDS = 300
# These arrive as HTTP 400, like a request that is too large. Only the words tell them apart.
_UNPAID = re.compile(
    r"credit balance|(?:out of|no|insufficient|purchase) credit|billing"
    r"|(?:usage|spend\w*) (?:limit|cap)",
    re.IGNORECASE,
)


def ask_claude(folder: WatchedFolder, assignment: Assignment) -> Report:
    """No process of Claude's is left when this returns or raises."""
    conversation = _Conversation(folder, assignment)
    asyncio.run(conversation.hold())
    return conversation.report


class _Conversation:
    """One session of Claude's, confined to the folder. `report` fills as it goes."""

    def __init__(self, folder: WatchedFolder, assignment: Assignment) -> None:
        self.report = Report()
        self._folder, self._assignment = folder, assignment
        self._repairs_left = assignment.settings.max_repairs
        self._stderr: deque[str] = deque(maxlen=3)

    async def hold(self) -> None:
        listening = asyncio.create_task(self._listen())
        try:
            await asyncio.wait([listening], timeout=self._assignment.allowance.seconds)
            if not listening.done():
                limit = self._assignment.settings.timeout_seconds
                self.report.fail(f"The run timed out (timeout_seconds = {limit:g}).", "spent")
        finally:
            # The SDK would give Claude five more seconds.
            self._folder.kill_workers()
            listening.cancel()
            await asyncio.wait([listening])
        if not listening.cancelled():
            listening.result()

    async def _listen(self) -> None:
        finished = False
        try:
            async for message in sdk.query(prompt=self._assignment.prompt, options=self._options()):
                if isinstance(message, sdk.SystemMessage) and message.subtype == "init":
                    self._folder.watch_workers()
                elif isinstance(message, sdk.AssistantMessage) and not message.error:
                    self.report.model = message.model
                elif isinstance(message, sdk.ResultMessage):
                    self._conclude(message)
                    finished = True
        except Exception as error:  # The SDK raises plain Exception as well as its own.
            said = " ".join([str(error).partition("\n")[0], *self._stderr])
            self.report.fail(f"Claude stopped: {shorten(mask(said), 400)}", "outside")
        if not finished:
            self.report.fail("Claude stopped before it had finished.", "outside")

    def _conclude(self, result: sdk.ResultMessage) -> None:
        report, settings = self.report, self._assignment.settings
        report.cost_usd = result.total_cost_usd or 0.0
        said = shorten(mask(result.result or " ".join(result.errors or [result.subtype])), 400)
        if result.subtype == "error_max_turns":
            report.fail(f"Claude ran out of turns (max_turns = {settings.max_turns}).", "batch")
        elif result.subtype == "error_max_budget_usd":
            limit = settings.max_cost_usd
            report.fail(f"The run reached its cost cap (max_cost_usd = {limit:g}).", "spent")
        elif result.stop_reason == "refusal":
            report.fail(f"Claude declined: {said}", "batch")
        elif result.is_error and (result.api_error_status == 402 or _UNPAID.search(said)):
            remedy = "Add credit or raise the limit, then run again. The sources stay pending."
            report.fail(
                f"The account is out of credit or over its limit: {said.rstrip('.')}. {remedy}",
                "account",
            )
        elif result.is_error:
            status = result.api_error_status
            http = f" with HTTP {status}" if status else ""
            cause_is_input = status in (400, 413)
            report.fail(
                f"The request failed{http}: {said}", "batch" if cause_is_input else "outside"
            )
        for denial in result.permission_denials or []:
            name, path = denial.get("tool_name"), _path_in(denial.get("tool_input") or {})
            report.refused.append(mask(f"{name} {shorten(path, 200)}"))
            # Such a run would seem to have found nothing to change.
            if name in ("Edit", "Write") and _is_within(self._folder.path / "pages", path):
                report.fail(
                    f"Claude was not allowed to write {mask(path)}. Check TMPDIR.", "outside"
                )

    def _options(self) -> sdk.ClaudeAgentOptions:
        assignment, settings = self._assignment, self._assignment.settings
        server = sdk.create_sdk_mcp_server(_SERVER, tools=[_offer(t) for t in assignment.tools])
        confine = sdk.HookMatcher("|".join(_FILE_TOOLS), [self._confine], on_failure="block")
        return sdk.ClaudeAgentOptions(
            cwd=self._folder.path,
            system_prompt=assignment.instructions,
            model=settings.model,
            max_turns=settings.max_turns,
            max_budget_usd=assignment.allowance.dollars,
            tools=_FILE_TOOLS,
            mcp_servers={_SERVER: server},
            hooks={"PreToolUse": [confine], "Stop": [sdk.HookMatcher(None, [self._object], 600)]},
            # The Edit rule covers Write. A bare tool name would allow every path.
            allowed_tools=["Edit(./**)", *(f"mcp__{_SERVER}__{t.name}" for t in assignment.tools)],
            permission_mode="dontAsk",
            # None of the user's hooks, servers, skills or memory.
            setting_sources=[],
            strict_mcp_config=True,
            extra_args={"restricted": None, "no-session-persistence": None},
            # Otherwise `@/path` in a source would attach that file.
            verbatim_prompts=True,
            max_buffer_size=64_000_000,
            stderr=self._stderr.append,
            env={
                # Its settings are not loaded, but an administrator's hooks always are.
                "WORKLORE_HOOKS": "0",
                "CLAUDE_CODE_MAX_RETRIES": str(settings.max_retries),
                "API_TIMEOUT_MS": str(_SILENCE_SECONDS * 1000),
                "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
                "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1",
                "ENABLE_TOOL_SEARCH": "false",
            },
        )

    async def _confine(self, event: Any, _id: str | None, _context: Any) -> sdk.HookJSONOutput:
        """A second fence, which also stops every write once this process is gone."""
        path = _path_in(event["tool_input"])
        if _is_within(self._folder.path, self._folder.path / Path(path).expanduser()):
            return {}
        return {
            "hookSpecificOutput": {
                "hookEventName": "PreToolUse",
                "permissionDecision": "deny",
                "permissionDecisionReason": f"Only {self._folder.path} is open to you.",
            }
        }

    async def _object(self, _event: Any, _id: str | None, _context: Any) -> sdk.HookJSONOutput:
        if self._repairs_left and (objection := self._assignment.objection()):
            self._repairs_left -= 1
            return {"decision": "block", "reason": objection}
        return {}


def _offer(tool: Tool) -> sdk.SdkMcpTool[Any]:
    async def answer(arguments: dict[str, Any]) -> dict[str, Any]:
        return {"content": [{"type": "text", "text": tool.call(**arguments)}]}

    schema = {
        "type": "object",
        "properties": tool.properties,
        "required": tool.required,
        "additionalProperties": False,
    }
    return sdk.tool(tool.name, tool.description, schema)(answer)


def _path_in(arguments: dict[str, Any]) -> str:
    glob = Path(arguments.get("path") or "", arguments.get("pattern") or "")
    return str(arguments.get("file_path") or glob)


def _is_within(folder: Path, path: Path | str) -> bool:
    return Path(path).resolve().is_relative_to(folder)
