"""What one agent's hooks remember from event to event, so that recall does not repeat itself."""

import json
import os
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from worklore.recording.capture.local_files import file_name, hooks_folder, make_folder
from worklore.repo.root import Root

_FOLDER = "memory"
_KEPT_SECONDS = 30 * 86_400


class Memory:
    """A list on disk of what one session has read and been shown. A sub-agent has its own."""

    def __init__(self, root: Root, agent: str, session: str, sub_agent: str = "") -> None:
        self._file = make_folder(root, _FOLDER) / file_name(agent, session, sub_agent)

    @property
    def last_event(self) -> float:
        """When this agent's previous hook ran."""
        return self._file.stat().st_mtime if self._file.exists() else time.time()

    def touch(self) -> None:
        """Makes now the time of the `last_event`."""
        self._file.touch()

    def known(self, kind: str) -> dict[str, int]:
        """Each value of this kind, with the process that added it first."""
        found: dict[str, int] = {}
        for line in self._file.read_bytes().splitlines():
            with suppress(ValueError):
                its_kind, value, process = json.loads(line)
                if its_kind == kind:
                    found.setdefault(value, process)
        return found

    def add(self, kind: str, values: Iterable[str]) -> set[str]:
        """Adds them, and returns those that no hook running beside this one has added first."""
        values = set(values)
        lines = "".join(f"{json.dumps([kind, value, os.getpid()])}\n" for value in values)
        with self._file.open("ab", buffering=0) as stream:
            stream.write(lines.encode())
        return {v for v, process in self.known(kind).items() if process == os.getpid()} & values

    def hold(self, kind: str, text: str) -> None:
        """Keeps a text for a later event, in place of any that is held."""
        self._held(kind).write_text(text, "utf-8", "replace")

    def holds(self, kind: str) -> bool:
        return self._held(kind).exists()

    def take(self, kind: str) -> str:
        """The text that is held, once."""
        file = self._held(kind)
        if not file.exists():
            return ""
        text = file.read_text("utf-8")
        file.unlink(missing_ok=True)
        return text

    def _held(self, kind: str) -> Path:
        return self._file.with_suffix(f".{kind}")


def forget_old_sessions(root: Root) -> None:
    for file in (hooks_folder(root) / _FOLDER).glob("*"):
        with suppress(OSError):
            if time.time() - file.stat().st_mtime > _KEPT_SECONDS:
                file.unlink()
