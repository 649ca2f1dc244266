"""Keeps the record of a running session up to date, until git or a person takes it over."""

import json
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from worklore.model.commit import FEWEST_DIGITS, GitCommit
from worklore.model.ids import digest
from worklore.recording.capture.discarded import without_discarded
from worklore.recording.capture.log import SessionLog
from worklore.recording.capture.notes import Note, after_last
from worklore.recording.capture.work import Work, as_file
from worklore.recording.committing import commit_record
from worklore.repo.checkouts import branch_in_head, worktree_of
from worklore.repo.files import write_file
from worklore.repo.git import working_tree
from worklore.repo.git.graph import last_change
from worklore.repo.git.questions import is_detached, resolve_commit
from worklore.repo.root import find_root
from worklore.workspace.trellis.config import read_trellis_config

_LOCK_SECONDS = 120
# A session that has been silent for this long in the middle of a turn was killed.
_ABANDONED_SECONDS = 3_600
_FORGOTTEN_SECONDS = 30 * 86_400


class RecordCommit(NamedTuple):
    """The short hashes of a record's own commit, and of its work's last one if that is known."""

    record: str
    work: str
    follows_push: bool


@dataclass
class _Piece:
    """A session's current record in one checkout. It holds the notes from `start` to `end`."""

    start: int = 0
    end: int = 0
    path: str = ""
    # Digests of the last two texts written here. Any other text is a person's edit.
    digests: list[str] = field(default_factory=list)
    # HEAD when the work was last seen uncommitted.
    base: str = ""
    # git's hashes of the edited files, as the session left them.
    blobs: list[str] = field(default_factory=list)
    # The notes before `merged_until` belong to this other checkout, which has their work.
    merged_into: str = ""
    merged_until: int = 0
    earlier_paths: list[str] = field(default_factory=list)
    is_deleted: bool = False

    def close(self, at: int) -> None:
        """Leaves the record as it is. The notes from `at` on go into a further one."""
        self.earlier_paths += filter(None, [self.path])
        self.start = self.end = at
        self.path, self.digests, self.base, self.blobs = "", [], "", []


def settle(log: SessionLog, *, may_commit: bool = True) -> list[RecordCommit]:
    """Writes, commits or withdraws the session's record in each checkout that it worked in."""
    with FileLock(log.file.with_suffix(".lock"), timeout=_LOCK_SECONDS):
        stamp, notes = log.stamp, log.read()
        pieces = _Pieces(log)
        notes = _with_merged_work(log, notes, pieces)
        silence = time.time() - (notes[-1].time if notes else 0)
        last = next((note.kind for note in reversed(notes) if note.kind != "resumed"), "")
        is_between_turns = silence > _ABANDONED_SECONDS or last in ("said", "ended")
        commits_now = may_commit and is_between_turns
        is_open, made = False, []
        for folder in dict.fromkeys(note.folder for note in notes if note.is_work):
            # A removed worktree took its record along. A copied repository has the original's logs.
            if Path(folder).parent.is_dir() and worktree_of(Path(folder), log.root.repository):
                keeper = _RecordKeeper(log, folder, notes, pieces)
                keeper.update()
                if commits_now and (commit := keeper.commit_if_done()):
                    made.append(commit)
                is_open |= bool(keeper.piece.path)
        if is_open and silence < _FORGOTTEN_SECONDS:
            log.mark_pending(stamp if commits_now else "")
        else:
            log.mark_done(stamp)
        return made


class _Pieces(dict[str, _Piece]):
    """A session's pieces, by the path of each checkout's ROOT, saved beside its log."""

    def __init__(self, log: SessionLog) -> None:
        self._file = log.state_file
        saved = json.loads(self._file.read_bytes()) if self._file.exists() else {}
        super().__init__({folder: _Piece(**fields) for folder, fields in saved.items()})

    def save(self) -> None:
        write_file(self._file, json.dumps({key: asdict(piece) for key, piece in self.items()}))


def _with_merged_work(log: SessionLog, notes: list[Note], pieces: _Pieces) -> list[Note]:
    """The notes, with those of a worktree that has been merged here made this checkout's own.

    A sub-agent's worktree may be merged, and removed, before the turn ends.
    """
    commits = {note.folder: note.text for note in notes if note.is_commit}
    home, count = str(log.root.path), len(notes)
    for folder, hash_ in commits.items():
        if folder not in (home, *pieces) and working_tree.head_has(log.root.repository, hash_):
            pieces[folder] = _Piece(count, count, merged_into=home, merged_until=count)
    return [
        note._replace(folder=piece.merged_into, branch=branch_in_head(log.root.repository))
        if (piece := pieces.get(note.folder)) and at < piece.merged_until
        else note
        for at, note in enumerate(notes)
    ]


class _RecordKeeper:
    """Writes, commits or withdraws one session's record in one checkout."""

    def __init__(self, log: SessionLog, folder: str, notes: list[Note], pieces: _Pieces) -> None:
        self._log, self._pieces = log, pieces
        self._root = find_root(folder, must_exist=False)
        self._top = self._root.repository
        # Positions are kept, so another checkout's note is blanked and not dropped.
        self._notes = [
            note if note.folder in ("", folder) else Note("elsewhere", time=note.time)
            for note in notes
        ]
        self.piece = pieces.setdefault(folder, _Piece())

    def update(self) -> None:
        """Rewrites the record, or withdraws it if the agent wrote its own or no work is left."""
        piece = self.piece
        if piece.path:
            self._let_go_if_taken()
        if (recorded_until := after_last("recorded", self._notes)) > piece.start:
            self._withdraw()
            piece.close(recorded_until)
        # Even with no new note, since git may have undone the work.
        if not piece.is_deleted:
            if work := self._work():
                if any(note.changes_file for note in self._notes[piece.end :]):
                    piece.blobs = working_tree.blob_hashes(self._top, work.edited)
                self._write(work)
            else:
                self._withdraw()
                # Words such as "Committed." must not open the next record.
                piece.close(max(piece.start, after_last("said", self._notes)))
        self._pieces.save()

    def commit_if_done(self) -> RecordCommit | None:
        """Raises GitError if the record should be committed and cannot be."""
        piece, config = self.piece, read_trellis_config(self._root)
        # A commit on a detached HEAD would be lost at the next checkout.
        is_wanted = piece.path and config.auto_commit and not is_detached(self._top)
        made = None
        if is_wanted and self._is_committed(work := self._work()):
            if taken_in := [] if work.commits else self._commits_of_a_person(work):
                self._write(work, taken_in)
            commit_record(self._root, self._top / piece.path, config)
            made = self._record_commit([each.hash for each in work.commits or taken_in])
            piece.close(piece.end)
        self._pieces.save()
        return made

    def _record_commit(self, work: list[str]) -> RecordCommit:
        """Found by the record's path, since another process may have moved HEAD by now."""
        record = last_change(self._top, self.piece.path) or ""
        # A rebase leaves the work under a hash that the session never saw.
        last = work[-1] if work and working_tree.head_has(self._top, work[-1]) else ""
        follows_push = working_tree.is_pushed(self._top, last or f"{record}~")
        return RecordCommit(record[:FEWEST_DIGITS], last[:FEWEST_DIGITS], follows_push)

    def _work(self) -> Work:
        start = self.piece.start
        notes = without_discarded(self._top, self._notes[start:])
        return Work(self._root, notes, self._notes[:start], self.piece.earlier_paths)

    def _let_go_if_taken(self) -> None:
        """Closes the piece if git has its record, or a person has edited or deleted that."""
        piece, file = self.piece, self._top / self.piece.path
        if file.exists():
            is_edited = digest(file.read_text("utf-8", "replace")) not in piece.digests
            if not is_edited and not working_tree.tracked_paths(self._top, [piece.path]):
                return
        elif after_last("cleaned", self._notes) <= piece.end:  # A clean-up is nobody's verdict.
            since = self._notes[0].time - 86_400
            piece.is_deleted = not working_tree.was_saved(self._top, piece.path, since)
        piece.close(piece.end)

    def _commits_of_a_person(self, work: Work) -> list[GitCommit]:
        """Those that took in a file exactly as the session left it."""
        after = self.piece.base or work.started
        return working_tree.commits_adding(self._top, self.piece.blobs, after)

    def _write(self, work: Work, taken_in: Sequence[GitCommit] = ()) -> None:
        piece, fields = self.piece, work.fields(self._log.agent, self._log.session, "hook")
        fields["commits"] += [{"hash": each.hash, "subject": each.subject} for each in taken_in]
        if piece.path:  # The id came from the first work, which may be discarded by now.
            fields["id"] = Path(piece.path).stem
        file, text = as_file(self._root, fields)
        file = self._top / piece.path if piece.path else file
        # Saved first, so that after a kill the new text is not taken for a person's edit.
        piece.digests = [*piece.digests[-1:], digest(text)]
        self._pieces.save()
        # Writing the same text again would make recall's cache stale.
        if not file.exists() or file.read_bytes() != text.encode():
            write_file(file, text)
        piece.path, piece.end = self._root.relative(file), len(self._notes)

    def _withdraw(self) -> None:
        if self.piece.path:
            (self._top / self.piece.path).unlink(missing_ok=True)
            self.piece.path = ""

    def _is_committed(self, work: Work) -> bool:
        """Work that was undone or stashed leaves the files clean too, but is in no commit."""
        if working_tree.uncommitted_paths(self._top, work.edited):
            self.piece.base = resolve_commit(self._top, "HEAD") or ""
            return False
        if work.commits and working_tree.head_has(self._top, work.commits[-1].hash):
            return True
        return bool(work) and working_tree.head_changed(
            self._top, work.paths, self.piece.base or work.started
        )
