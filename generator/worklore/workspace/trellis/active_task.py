"""Finds the task that Trellis says an agent is working on. Light enough for every briefing."""

import json
import os
import re
from contextlib import suppress
from pathlib import Path

from worklore.diagnostics import InvalidFileError
from worklore.repo.files import read_text
from worklore.repo.root import Root

# Agents pass their session's id to the commands that they run.
_ID_VARIABLE = re.compile(r"TRELLIS_CONTEXT_ID|\w+_(?:SESSION|THREAD|CONVERSATION)_?ID")


def active_task(root: Root, session_id: str | None = None) -> str | None:
    """The path of the task's folder, as Trellis wrote it.

    Trellis keeps one pointer for each agent session. Where the session is not known, a pointer
    counts only if it is the only one.
    """
    if told := os.environ.get("WORKLORE_ACTIVE_TASK"):
        return told
    pointers = list(root.path.glob(".runtime/sessions/*.json"))
    ids = [value for name, value in os.environ.items() if _ID_VARIABLE.fullmatch(name)]
    endings = tuple(f"_{_plain(each)}" for each in ([session_id] if session_id else ids) if each)
    own = [file for file in pointers if f"_{_plain(file.stem)}".endswith(endings)]
    if len(chosen := own or pointers) == 1:
        with suppress(ValueError, LookupError, TypeError, AttributeError):
            return str(json.loads(_text(root, chosen[0]))["current_task"].strip()) or None
    # In older versions of Trellis, all sessions shared this file.
    return _text(root, root.path / ".current-task").strip() or None


def _plain(key: str) -> str:
    return re.sub(r"[^A-Za-z0-9]+", "_", key).strip("_")


def _text(root: Root, file: Path) -> str:
    with suppress(InvalidFileError):
        return read_text(file, file.name) if root.holds(file) else ""
    return ""
