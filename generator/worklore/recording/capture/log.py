"""The notes that hooks have taken of each session, kept on this machine and never committed."""

import json
import re
from collections.abc import Iterable, Iterator

from worklore.recording.capture.local_files import file_name, hooks_folder, make_folder
from worklore.recording.capture.notes import Note
from worklore.repo.checkouts import last_staged
from worklore.repo.root import Root

_PENDING = ".pending"


class SessionLog:
    """One session's notes, which are only ever added to.

    To *settle* a log is to bring the session's record up to date with it. It is *pending* from its
    first work until git has that record. Meanwhile a marker file beside it holds the agent, the
    session, and the `stamp` at which it was last settled.
    """

    def __init__(self, root: Root, agent: str, session: str) -> None:
        self.root, self.agent, self.session = root, agent, session
        self.file = hooks_folder(root) / "sessions" / f"{file_name(agent, session)}.jsonl"
        # What `live` has made of the notes so far.
        self.state_file = self.file.with_suffix(".json")
        self._marker = self.file.with_suffix(_PENDING)

    def read(self) -> list[Note]:
        notes = []
        for line in self.file.read_bytes().splitlines() if self.file.exists() else ():
            try:
                notes.append(Note(*json.loads(line)))
            except (ValueError, TypeError):  # Blank, or cut short by a kill.
                continue
        return notes

    def add(self, notes: Iterable[Note]) -> None:
        notes = list(notes)
        make_folder(self.root, "sessions")
        # One write to a file opened for appending does not mix with another hook's.
        with self.file.open("ab", buffering=0) as stream:
            stream.write("".join(f"\n{json.dumps(note)}" for note in notes).encode())
        if any(note.is_work for note in notes):
            self.mark_pending()

    def record_ids(self) -> list[str]:
        """The records that were captured for this session."""
        state = self.state_file.read_text("utf-8") if self.state_file.exists() else ""
        return re.findall(r'/sessions/([\w-]+)\.md"', state)

    @property
    def is_pending(self) -> bool:
        return self._marker.exists()

    @property
    def stamp(self) -> str:
        """Changes with each new note and each new commit."""
        return f"{self.file.stat().st_size} {last_staged(self.root.repository)}"

    @property
    def needs_settling(self) -> bool:
        return self.is_pending and self._marker.read_text("utf-8").split("\n")[-1] != self.stamp

    def mark_pending(self, settled_at: str = "") -> None:
        self._marker.write_text(f"{self.agent}\n{self.session}\n{settled_at}", "utf-8")

    def mark_done(self, settled_at: str) -> None:
        self._marker.unlink(missing_ok=True)
        if self.stamp.split()[0] != settled_at.split()[0]:  # A hook added a note meanwhile.
            self.mark_pending()

    def others_pending(self) -> Iterator["SessionLog"]:
        return (other for other in pending_logs(self.root) if other.file != self.file)


def pending_logs(root: Root) -> Iterator[SessionLog]:
    for marker in sorted((hooks_folder(root) / "sessions").glob(f"*{_PENDING}")):
        lines = marker.read_text("utf-8", "replace").split("\n")
        if len(lines) == 3 and (log := SessionLog(root, *lines[:2])).file.exists():
            yield log
