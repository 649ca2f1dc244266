"""One session as its transcripts tell it: its own notes, and the checkout where it ran."""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from worklore.recording.capture.notes import Note
from worklore.recording.capture.shell import is_printable, join_path
from worklore.recording.capture.transcripts.rows import Step, folder_slug

# Where agents and their tools keep worktrees, in or beside a checkout. Most are gone by now.
_WORKTREE = r"(?:/\.claude/|/\.|[._-]+)worktrees/[^/]+"
_INTENT_CHARS = 500
_PATHS_TRIED = 50


@dataclass
class PastSession:
    """A session's steps, from its own transcript and those of its sub-agents.

    `file` is the main transcript, and `folder` is where the session started, if it says so.
    """

    agent: str
    id: str
    file: Path
    folder: str = ""
    steps: list[Step] = field(default_factory=list)

    def add(self, step: Step, file: Path) -> None:
        """Keeps only what a record can use, since a transcript may be gigabytes long."""
        self.folder = self.folder or step.folder
        if step.kind == "answer":
            self.file = file
        notes = [note for note in step.notes if note.kind not in ("read", "named")]
        last = self.steps[-1] if self.steps else None
        # Words that the agent went on from did not close its turn.
        if last and last.kind == "answer" and step.kind != "prompt" and last.time <= step.time:
            words = self.steps.pop().notes[0].text
            if any(note.kind == "edited" for note in notes):
                notes.append(Note("intent", words[-_INTENT_CHARS:]))
        if notes or step.kind == "prompt":
            self.steps.append(step._replace(notes=tuple(notes)))

    def claim_notes(self, claimed: set[str]) -> Iterator[Note]:
        """The notes of the steps that no other session has `claimed`, which it adds its own to.

        Closing words count only for a turn that had work or a test run.
        """
        last_time = self.file.stat().st_mtime
        closing: list[Note] = []
        has_worked = False
        for step in sorted(self.steps, key=lambda step: step.time or last_time):
            key = f"{step.kind} {step.key} {step.time}"
            if step.key and key in claimed:
                continue
            claimed.add(key)
            time = step.time or last_time
            notes = [note._replace(time=time, branch=step.branch) for note in step.notes]
            if step.kind == "answer":
                closing = notes
                continue
            if step.kind == "prompt" and has_worked:
                yield from closing
                has_worked = False
            closing = []
            has_worked |= any(note.is_work or note.kind == "test" for note in notes)
            yield from notes
        if has_worked:
            yield from closing

    def likely_top(self, paths: Iterable[str], here: Path, own_tops: Sequence[str]) -> str:
        """The top of the checkout in which it changed `paths`, perhaps on another machine.

        It may have started in a subfolder, or not say where. The files `here` show which folder
        was the top.
        """
        absolute = [path for path in paths if _is_absolute(path)][:_PATHS_TRIED]
        projects: set[str] = set()
        if self.folder:
            start = PurePosixPath(join_path("", self.folder))
            above = (up for up in start.parents[:-1] if os.path.isdir(here / start.relative_to(up)))  # noqa: PTH112
            folders = [*map(str, (start, *above))]
        else:
            folders = [str(up) for path in absolute for up in PurePosixPath(path).parents[:-1]]
            # Cursor and Gemini may say where only in the name of their project's folder.
            stores = (up for up in self.file.parents if up.name in ("agent-transcripts", "chats"))
            projects = {folder_slug(up.parent.name) for up in stores}

        def is_project(folder: str) -> bool:
            hashed = hashlib.sha256(folder.encode(errors="replace")).hexdigest()
            return bool({folder_slug(folder), hashed} & projects)

        def evidence(folder: str) -> tuple[bool, bool, int]:
            inside = filter(None, (path_within(path, [folder]) for path in absolute))
            found = sum(os.path.isfile(here / path) for path in inside)  # noqa: PTH113
            return is_project(folder), folder in own_tops, found

        candidates = dict.fromkeys([*folders, *filter(is_project, own_tops)])
        best = max(candidates, key=evidence, default=".")
        return re.sub(f"{_WORKTREE}$", "", best)


def path_within(path: str, tops: Iterable[str]) -> str | None:
    """`path` from the top of the checkout, or its worktree, that holds it. None if none does."""
    if not is_printable(path):
        return None
    if not _is_absolute(path):
        return None if path.startswith(("..", "~")) else path
    for top in sorted(tops, key=len, reverse=True):
        if inside := re.fullmatch(f"{re.escape(top)}(?:{_WORKTREE})?/(.+)", path):
            return inside[1]
    return None


def is_within(folder: str, tops: Iterable[str]) -> bool:
    """Whether it is one of `tops`, or lies below one."""
    return path_within(f"{folder}/any-file", tops) is not None


def top_holding(folder: str, tops: Iterable[str]) -> str | None:
    """The first of `tops` that holds this absolute folder, as spelt or with links followed."""
    spelt = join_path("", folder)
    if not (_is_absolute(spelt) and is_printable(folder)):
        return None
    real = join_path("", os.path.realpath(folder))
    return next((top for top in tops if is_within(spelt, [top]) or is_within(real, [top])), None)


def worktrees_in(paths: Sequence[str], tops: Iterable[str]) -> set[str]:
    """The worktrees of these checkouts that `paths` lie in."""
    found = (re.match(re.escape(top) + _WORKTREE, path) for top in tops for path in paths)
    return {each[0] for each in found if each}


def _is_absolute(path: str) -> bool:
    return path.startswith("/") or path[1:3] == ":/"
