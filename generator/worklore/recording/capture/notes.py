"""What is worth keeping of an agent's tool calls. A prompt or a tool's output never is."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from worklore.recording.capture import shell, test_runs
from worklore.recording.capture.shell import join

WORK = ("edited", "removed", "commit", "amend")

# Each agent's names for its tools, in lower case.
_READING = {"read", "read_file", "view"}
_EDITING = {
    *("edit", "write", "multiedit", "notebookedit", "replace", "write_file", "create"),
    *("strreplace", "editnotebook"),
}
_SHELLS = {"bash", "powershell", "shell", "run_shell_command", "exec_command", "shell_command"}
_PATH_KEYS = ("file_path", "path", "absolute_path", "notebook_path", "target_notebook")
_COMMITTING = {"commit", "cherry-pick", "revert"}
_PLAN_PROMPT = "Implement the following plan"


class Note(NamedTuple):
    """One fact about a session. What `text` and `detail` hold depends on its kind.

    read, edited, removed: a file's path.
    named: the path of a file that an unknown program may have written.
    another's: the path of a file that a parallel session had changed when this one committed.
    commit, amend: the hash if it is known, and the subject.
    test: the command, and its result.
    plan: a plan's heading.
    task: the name of the task that the agent is on.
    intent: what the agent said just before an edit. Only transcripts have it.
    said: the agent's closing words for a turn.
    recorded: nothing. The agent wrote a record itself.
    imported: nothing. `import` made the session's record.
    ended, resumed: nothing. The session is over, or goes on after all.
    """

    kind: str
    text: str = ""
    detail: str = ""
    folder: str = ""
    branch: str = ""
    time: float = 0


class ToolCall(NamedTuple):
    """A finished call. `succeeded` is None where the agent does not say."""

    name: str
    arguments: Any
    output: str
    succeeded: bool | None
    folder: str


def notes_of(call: ToolCall) -> list[Note]:
    name, arguments = call.name.lower(), _as_mapping(call.arguments)
    if name in _SHELLS:
        folder = first_text(arguments, "workdir", "working_directory", "dir_path", "directory")
        script = _script(arguments.get("command") or arguments.get("cmd"))
        return [*_shell_notes(script, call._replace(folder=join(call.folder, folder)))]
    if name in ("exitplanmode", "exit_plan_mode", "createplan"):
        return [] if call.succeeded is False else plan_notes(first_text(arguments, "plan"))
    if call.succeeded is False:
        return []
    if name.endswith("record_session"):
        return [Note("recorded", folder=call.folder)]
    if name in ("apply_patch", "applypatch"):
        return [*_patch_notes(first_text(arguments, "command", "input", "patch"), call.folder)]
    kinds = {"read": _READING, "edited": _EDITING, "removed": {"delete"}}
    path = first_text(arguments, *_PATH_KEYS)
    return [Note(kind, join(call.folder, path)) for kind in kinds if path and name in kinds[kind]]


def platform_of(agent: str) -> str:
    """The agent's name in a record's `platform`."""
    return {"claude": "claude-code", "gemini": "gemini-cli"}.get(agent, agent)


def prompt_notes(prompt: str) -> list[Note]:
    """Claude Code hands an accepted plan to a new session as its prompt."""
    return plan_notes(prompt) if prompt.lstrip().startswith(_PLAN_PROMPT) else []


def plan_notes(plan: str) -> list[Note]:
    heading = re.search(r"(?m)^#{1,2} +(\S.{0,300})", plan[:2_000])
    return [Note("plan", heading[1].strip())] if heading else []


def first_text(fields: Any, *keys: str) -> str:
    """The first of these keys that holds a text, in something that may not be an object at all."""
    values = (fields.get(key) for key in keys) if isinstance(fields, dict) else ()
    text = next((value for value in values if value and isinstance(value, str)), "")
    # JSON can hold half of a surrogate pair, which no file or path can.
    return text if text.isascii() else text.encode(errors="replace").decode()


def text_in(value: Any, depth: int = 6) -> str:
    """The text of a message or a tool's result, however the agent wraps it."""
    if isinstance(value, dict):
        keys = ("text", "content", "stdout", "stderr", "output", "llmContent", "response")
        more = ("functionResponse", "textResultForLlm", "text_result_for_llm")
        value = [value.get(key) for key in (*keys, *more)]
    if isinstance(value, list) and depth:
        return "\n".join(filter(None, (text_in(each, depth - 1) for each in value)))
    return value if isinstance(value, str) else ""


def unwrapped(output: str) -> str:
    """Cursor, and Codex once, give a command's output and exit code as JSON inside a string."""
    fields = _as_mapping(output) if output.startswith("{") else {}
    facts = fields["metadata"] if isinstance(fields.get("metadata"), dict) else fields
    code = facts.get("exit_code", facts.get("exitCode"))
    return output if code is None else f"{text_in(fields)}\nExit code: {code}"


def stated_success(output: str) -> bool | None:
    """Several agents give the exit code only as a line of the output."""
    pattern = r"(?im)(?:^exit code:?|exited with code|with exit code) ?(-?\d+)"
    codes = re.findall(pattern, f"{output[:200]}\n{output[-200:]}")
    return codes[-1] == "0" if codes else None


def _as_mapping(arguments: Any) -> dict[str, Any]:
    if isinstance(arguments, str):
        try:
            arguments = json.loads(arguments)
        except (ValueError, RecursionError):
            return {"input": arguments}
    return arguments if isinstance(arguments, dict) else {}


def _script(command: Any) -> str:
    """Codex gives a list, such as `bash`, `-lc` and the script."""
    if not isinstance(command, list):
        return command if isinstance(command, str) else ""
    words = [word for word in command if isinstance(word, str)]
    if words[:1] == ["apply_patch"]:
        return f"apply_patch <<END\n{words[-1]}\nEND"
    return words[-1] if {"-c", "-lc", "-Command"} & {*words[1:-1]} else " ".join(words)


def _patch_notes(patch: str, folder: str) -> Iterator[Note]:
    for verb, path in re.findall(r"(?m)^\*\*\* (\w+) (?:File|to): (.+)", patch):
        yield Note("removed" if verb == "Delete" else "edited", join(folder, path.strip()))


def _shell_notes(script: str, call: ToolCall) -> Iterator[Note]:
    commands = [*shell.commands(script, call.folder)]
    # In a script that failed, only a test run shows that what came before it was done.
    tests = [at for at, each in enumerate(commands) if test_runs.is_test_run(each)]
    done = len(commands) if call.succeeded is not False else max(tests, default=0)
    for at, command in enumerate(commands):
        git = shell.git_call(command)
        if at in tests:
            # The output of several runs cannot be told apart, nor which of them failed.
            is_alone = len(tests) == 1
            succeeded = call.succeeded if command.is_last and (is_alone or call.succeeded) else None
            result = test_runs.result_of(call.output if is_alone else "", succeeded)
            yield Note("test", command.typed, result, command.folder)
        elif git and git.program in _COMMITTING:
            yield from _commit_notes(git, call)
        elif at < done:
            yield from _file_notes(command)
        if at < done and _writes_record(command.words):
            yield Note("recorded", folder=command.folder)


def _file_notes(command: shell.Command) -> Iterator[Note]:
    if command.program == "apply_patch":
        yield from _patch_notes(command.input, command.folder)
        return
    yield from (Note("read", path) for path in shell.files_read(command))
    yield from (Note("named", path) for path in shell.files_named(command))
    yield from (Note("removed", path) for path in shell.files_removed(command))
    yield from (Note("edited", path) for path in shell.files_written(command))


def _commit_notes(git: shell.Command, call: ToolCall) -> Iterator[Note]:
    kind = "amend" if "--amend" in git.words else "commit"
    # git prints this for each commit that it makes, unless it is told to be quiet.
    printed = re.findall(r"\[[^\]\n]{1,200} ([0-9a-f]{7,40})\] (.+)", call.output[:100_000])
    yield from (Note(kind, hash_, subject.strip(), git.folder) for hash_, subject in printed)
    refused = call.succeeded is False or re.search(
        r"no(thing| changes)( added)? to commit", call.output
    )
    if git.program == "commit" and not (printed or refused or "--dry-run" in git.words):
        yield Note(kind, "", shell.commit_subject(git), git.folder)


def _writes_record(words: list[str]) -> bool:
    """A record of a decision alone does not describe the session's work."""
    if not any(word == "record" or "add_session" in word for word in words):
        return False
    flags = {word.partition("=")[0] for word in words}
    if flags & {"--help", "-h"} or ("--decision" in flags and "--commit" not in flags):
        return False
    launcher = r"(?:(?:uvx?|pipx|poetry|python[\d.]*|py)(?: run| -\w+)* )*"
    program = r"(?:\S*/)?(?:worklore(?: --root[ =]\S+)? record|add_session(?:_trellis)?\.py) "
    return bool(re.match(launcher + program, " ".join(words[:8])))
