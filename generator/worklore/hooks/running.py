"""Runs one hook. Whatever happens, it ends in time, with status 0 and no word of its own."""

import _thread
import json
import os
import sys
import time
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import NoReturn

from worklore.connect.agents import AGENTS, Agent
from worklore.connect.agents.activity import note_run
from worklore.connect.agents.switches import switches
from worklore.hooks.events import Event, read_event
from worklore.hooks.memory import Memory, forget_old_sessions
from worklore.recording.capture.notes import notes_of
from worklore.repo.root import Root, find_root

DEADLINE_SECONDS = 8


def run_hook(arguments: list[str]) -> NoReturn:
    run = _Run(arguments)
    _thread.start_new_thread(run.give_up_later, ())  # `threading` takes longer to import.
    try:
        run.answer()
    except BaseException as error:
        run.end(describe(error))
    run.end("")


def describe(error: BaseException) -> str:
    from worklore.diagnostics import WorkloreError, explain_os_error
    from worklore.model.masking import mask

    if isinstance(error, OSError):
        return mask(explain_os_error(error))
    return mask(str(error) if isinstance(error, WorkloreError) else f"{error!r}. Please report it.")


class _Run:
    """One call of `worklore hook AGENT [EVENT] [OPTIONS]`."""

    def __init__(self, arguments: list[str]) -> None:
        # cmd.exe passes on the `; exit 0` that other shells act on.
        words = arguments[: arguments.index(";")] if ";" in arguments else arguments
        words = [p for word in words for p in (word.split("=", 1) if word[:2] == "--" else [word])]
        self._options = dict(pairwise(words))
        self._words = words
        self._place: tuple[Root, Event] | None = None

    def answer(self) -> None:
        installed_for = AGENTS[self._words[0]]
        named = self._options.get(installed_for.name, "")
        if sys.stdin.isatty():
            print("An agent runs this, with its event on standard input.", file=sys.stderr)
            return
        payload = json.loads(sys.stdin.buffer.read().decode(errors="replace").lstrip("\ufeff"))
        event = read_event(installed_for, "" if named[:1] == "-" else named, payload)
        root = self._root(event.folder, installed_for) or self._root("", installed_for)
        if not root or not event.moment:
            return
        if event.agent != installed_for and event.agent.has_command(root.repository):
            return  # Its own hook answers the same event.
        if not os.path.isabs(event.folder):  # noqa: PTH117
            event = event._replace(folder=str(Path.cwd()))
        self._place = root, event
        sys.stdout.write(event.reply(self._context(root, event)))

    def _context(self, root: Root, event: Event) -> str:
        captures, recalls = switches(root)
        notes = notes_of(event.tool_call) if event.moment == "tool" else []
        memory = Memory(root, event)
        if captures and event.session:
            from worklore.hooks.capturing import capture

            capture(root, event, notes, memory)
        memory.touch()
        if event.moment == "start":
            forget_old_sessions(root)
        if not recalls:
            return ""
        from worklore.hooks import recalling

        if event.moment in ("start", "sub-agent"):
            budget, task = self._options.get("--budget"), self._options.get("--task")
            return recalling.briefing(root, event, int(budget) if budget else None, task)
        return recalling.related(root, event, notes, memory)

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
            if self._place:
                note_run(self._place[0], self._place[1].agent.name, self._place[1].name, error)
        # This also ends the other thread, and spares the time that Python takes to tidy up.
        os._exit(0)
