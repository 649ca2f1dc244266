"""Reduces an agent's tool call to notes: the files it touched, and its commits and test runs."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from worklore.recording.capture import shell, test_runs
from worklore.recording.capture.loose_json import as_object, first_text, text_in
from worklore.recording.capture.notes import Kind, Note, plan_notes
from worklore.recording.capture.shell import join_path

# Each agent's names for its tools, in lower case.
_FILE_TOOLS: dict[Kind, set[str]] = {
    "read": {"read", "read_file", "view"},
    "edited": {
        *("edit", "write", "multiedit", "notebookedit", "replace", "write_file", "create"),
        *("strreplace", "editnotebook"),
    },
    "removed": {"delete"},
}
_SHELL_TOOLS = {"bash", "powershell", "shell", "run_shell_command", "exec_command", "shell_command"}
_PLAN_TOOLS = {"exitplanmode", "exit_plan_mode", "createplan"}
_PATCH_TOOLS = {"apply_patch", "applypatch"}
_PATH_KEYS = ("file_path", "path", "absolute_path", "notebook_path", "target_notebook")
_COMMITTING_VERBS = {"commit", "cherry-pick", "revert"}


class ToolCall(NamedTuple):
    """A finished call. `succeeded` is None where the agent does not say."""

    name: str
    arguments: Any
    output: str
    succeeded: bool | None
    folder: str


def notes_of(call: ToolCall) -> list[Note]:
    name, arguments = call.name.lower(), as_object(call.arguments)
    if name in _SHELL_TOOLS:
        folder = first_text(arguments, "workdir", "working_directory", "dir_path", "directory")
        script = _script(arguments.get("command") or arguments.get("cmd"))
        return [*_shell_notes(script, call._replace(folder=join_path(call.folder, folder)))]
    if call.succeeded is False:
        return []
    if name in _PLAN_TOOLS:
        return plan_notes(first_text(arguments, "plan"))
    if name in _PATCH_TOOLS:
        return [*_patch_notes(first_text(arguments, "command", "input", "patch"), call.folder)]
    if name.endswith("record_session"):
        return [Note("recorded", folder=call.folder)]
    path = first_text(arguments, *_PATH_KEYS)
    kinds = (kind for kind, tools in _FILE_TOOLS.items() if name in tools)
    return [Note(kind, join_path(call.folder, path)) for kind in kinds if path]


def plain_output(output: str) -> str:
    """Cursor and older Codex give a command's output and exit code as JSON inside a string."""
    fields = as_object(output) if output.startswith("{") else {}
    facts = fields["metadata"] if isinstance(fields.get("metadata"), dict) else fields
    code = facts.get("exit_code", facts.get("exitCode"))
    return output if code is None else f"{text_in(fields)}\nExit code: {code}"


def stated_success(output: str) -> bool | None:
    """Several agents give the exit code only as a line of the output."""
    pattern = r"(?im)(?:^exit code:?|exited with code|with exit code) ?(-?\d+)"
    codes = re.findall(pattern, f"{output[:200]}\n{output[-200:]}")
    return codes[-1] == "0" if codes else None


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
        yield Note("removed" if verb == "Delete" else "edited", join_path(folder, path.strip()))


def _shell_notes(script: str, call: ToolCall) -> Iterator[Note]:
    commands = [*shell.commands(script, call.folder)]
    tests = [at for at, each in enumerate(commands) if test_runs.is_test_run(each)]
    # In a script that failed, only a test run shows that what came before it was done.
    done = len(commands) if call.succeeded is not False else max(tests, default=0)
    for at, command in enumerate(commands):
        git = shell.git_call(command)
        if at in tests:
            yield _test_note(command, call, is_only_run=len(tests) == 1)
        elif git and git.program in _COMMITTING_VERBS:
            yield from _commit_notes(git, call)
        elif at < done:
            yield from _file_notes(command)
            if _writes_record(command.words):
                yield Note("recorded", folder=command.folder)
            elif git and git.program == "clean":
                yield Note("cleaned", folder=git.folder)


def _test_note(run: shell.Command, call: ToolCall, *, is_only_run: bool) -> Note:
    """The output of several runs cannot be told apart, nor which of them failed."""
    is_known = run.decides_status and (is_only_run or call.succeeded)
    output = call.output if is_only_run else ""
    result = test_runs.result_of(output, call.succeeded if is_known else None)
    return Note("test", run.typed, result, run.folder)


def _file_notes(command: shell.Command) -> Iterator[Note]:
    if command.program == "apply_patch":
        yield from _patch_notes(command.input, command.folder)
        return
    yield from (Note("read", path) for path in shell.files_read(command))
    yield from (Note("named", path) for path in shell.files_named(command))
    yield from (Note("removed", path) for path in shell.files_removed(command))
    yield from (Note("edited", path) for path in shell.files_written(command))


def _commit_notes(git: shell.Command, call: ToolCall) -> Iterator[Note]:
    kind: Kind = "amend" if "--amend" in git.words else "commit"
    # git prints this for each commit that it makes, unless it is told to be quiet.
    printed = re.findall(r"\[[^\]\n]{1,200} ([0-9a-f]{7,40})\] (.+)", call.output[:100_000])
    yield from (Note(kind, hash_, subject.strip(), git.folder) for hash_, subject in printed)
    was_empty = re.search(r"no(thing| changes)( added)? to commit", call.output)
    refused = call.succeeded is False or was_empty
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
