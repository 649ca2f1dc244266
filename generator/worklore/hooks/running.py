"""Runs one hook. Whatever happens, it ends in time, with status 0 and no error message."""

import _thread
import json
import os
import sys
import time
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import NoReturn

from worklore.connect.agents import AGENTS, Agent
from worklore.connect.agents.switches import switches
from worklore.hooks.events import Event, read_event
from worklore.hooks.memory import Memory, forget_old_sessions
from worklore.hooks.record_commit import news_for_model, news_for_user
from worklore.recording.capture.local_files import note_run
from worklore.recording.capture.notes import Note
from worklore.recording.capture.tool_calls import notes_of
from worklore.repo.root import Root, find_root

DEADLINE_SECONDS = 8


def run_hook(arguments: list[str]) -> NoReturn:
    run = _Run(arguments)
    _thread.start_new_thread(run.give_up_later, ())  # `threading` takes longer to import.
    try:
        run.answer()
    except BaseException as error:
        run.end(describe_failure(error))
    run.end("")


def describe_failure(error: BaseException) -> str:
    from worklore.diagnostics import WorkloreError, explain_os_error
    from worklore.model.masking import mask

    if isinstance(error, OSError):
        return mask(explain_os_error(error))
    return mask(str(error) if isinstance(error, WorkloreError) else f"{error!r}. Please report it.")


class _Run:
    """One call of `worklore hook AGENT [EVENT] [OPTIONS]`."""

    def __init__(self, arguments: list[str]) -> None:
        self._words: list[str] = []
        self._options: dict[str, str] = {}
        # cmd.exe passes on the `; exit 0` that other shells act on.
        given = takewhile(lambda word: word != ";", arguments)
        for word in given:
            if word.startswith("--"):
                option, has_value, value = word.partition("=")
                self._options[option] = value if has_value else next(given, "")
            else:
                self._words.append(word)
        # Where to report the outcome, and of what, once that is known.
        self._answering: tuple[Root, Event] | None = None

    def answer(self) -> None:
        installed_for = AGENTS[self._words[0]]
        event_name = self._words[1] if self._words[1:] else ""
        if sys.stdin.isatty():
            print("An agent runs this, with its event on standard input.", file=sys.stderr)
            return
        payload = json.loads(sys.stdin.buffer.read().decode(errors="replace").lstrip("\ufeff"))
        event = read_event(installed_for, event_name, payload)
        root = self._root(event.folder, installed_for) or self._root("", installed_for)
        if not root or not event.moment:
            return
        if event.agent != installed_for and event.agent.has_command(root.repository):
            return  # Its own hook answers the same event.
        if not os.path.isabs(event.folder):  # noqa: PTH117
            event = event._replace(folder=str(Path.cwd()))
        self._answering = root, event
        sys.stdout.write(self._reply(root, event))

    def _reply(self, root: Root, event: Event) -> str:
        """Does the hook's two jobs."""
        captures, recalls = switches(root)
        notes = notes_of(event.tool_call) if event.moment == "tool" else []
        memory = Memory(root, event.agent.name, event.session, event.sub_agent)
        if captures and event.session:
            from worklore.hooks.capturing import capture

            capture(root, event, notes, memory)
        memory.touch()
        if event.moment == "start":
            forget_old_sessions(root)
        if event.moment == "turn end" and (notice := news_for_user(root, memory)):
            return event.notice(notice)
        recalled = self._recalled(root, event, notes, memory) if recalls else ""
        return event.reply("\n\n".join(filter(None, [news_for_model(event, memory), recalled])))

    def _recalled(self, root: Root, event: Event, notes: list[Note], memory: Memory) -> str:
        if event.moment not in ("start", "sub-agent", "prompt", "tool"):
            return ""
        from worklore.hooks import recalling

        if event.moment == "prompt":
            return recalling.related_to_prompt(root, event, memory)
        if event.moment == "tool":
            return recalling.related_to_files(root, event, notes, memory)
        return recalling.briefing(root, event, self._budget(event), self._options.get("--task"))

    def _budget(self, event: Event) -> int | None:
        given = self._options.get("--budget")
        if given is None or given.isdecimal():
            return int(given) if given else None
        from worklore.diagnostics import WorkloreError

        file = event.agent.hooks_file
        raise WorkloreError(f"--budget takes a number of characters. Correct it in {file}.")

    def _root(self, folder: str, agent: Agent) -> Root | None:
        """The event's folder follows the agent into a worktree, where the hook's own may not."""
        start = Path(folder) if os.path.isdir(folder) else None  # noqa: PTH112
        root = find_root(start=start, must_exist=False)
        if given := self._options.get("--root"):
            root = find_root(given, start=root.repository, must_exist=False)
        # An empty workspace is not in git, so a new worktree has only the hooks.
        return root if root.path.is_dir() or agent.has_command(root.repository) else None

    def give_up_later(self) -> None:
        time.sleep(DEADLINE_SECONDS)
        self.end(f"It was stopped after {DEADLINE_SECONDS} s. Is git, or the disk, very slow?")

    def end(self, error: str) -> NoReturn:
        with suppress(Exception):
            sys.stdout.flush()
        with suppress(Exception):
            if self._answering:
                root, event = self._answering
                note_run(root, event.agent.name, event.name, error)
        # This also ends the other thread, and spares the time that Python takes to tidy up.
        os._exit(0)
