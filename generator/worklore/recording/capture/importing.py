"""Makes records of past sessions from their transcripts."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from worklore.diagnostics import WorkloreError, explain_os_error, plural
from worklore.model.masking import mask
from worklore.progress import announce, progress
from worklore.recording.capture.log import SessionLog
from worklore.recording.capture.notes import Note, after_last
from worklore.recording.capture.past_session import (
    PastSession,
    is_within,
    path_within,
    top_holding,
    worktrees_in,
)
from worklore.recording.capture.privacy import made_private
from worklore.recording.capture.shell import join_path
from worklore.recording.capture.transcripts import find_transcripts, read_transcript
from worklore.recording.capture.work import Work, as_file
from worklore.recording.developer import current_developer
from worklore.repo.files import create_file
from worklore.repo.git.questions import worktrees
from worklore.repo.git.working_tree import commit_with_subject
from worklore.repo.root import Root
from worklore.workspace.reader import read_workspace

# How far a commit's own time may be from that of the command that made it.
_COMMIT_SECONDS = 600


def import_sessions(
    root: Root,
    sources: Sequence[Path] = (),
    *,
    since: str | None = None,
    dry_run: bool = False,
    again: bool = False,
) -> dict[str, list[dict[str, Any]]]:
    """Gives `records`, `skipped` and `failures`. With no `sources`, the agents' folders are read.

    `since` is YYYY-MM-DD. `again` also imports sessions whose record was deleted.
    """
    run = _Import(root, since, anywhere=bool(sources), dry_run=dry_run, again=again)
    files = [*_files_in(sources)] if sources else find_transcripts([*map(Path, run.tops)])
    # `zstd -d` leaves the compressed file beside the one that it unpacks.
    unpacked = {file.with_name(f"{file.name}.zst") for file in files}
    files = [file for file in files if file not in unpacked]
    announce(f"Reading {plural(len(files), 'file')}.")
    for file in progress(files, "Reading transcripts"):
        run.read(file, is_named=file in sources)
    for session in progress(run.in_order(), "Making records"):
        run.make_record(session)
    return {"records": run.records, "skipped": run.skipped, "failures": run.failures}


class _Import:
    """One run of the command. With `anywhere`, sessions of other checkouts count too."""

    def __init__(
        self, root: Root, since: str | None, *, anywhere: bool, dry_run: bool, again: bool
    ) -> None:
        self._root, self._since = root, since
        self._anywhere, self._dry_run, self._again = anywhere, dry_run, again
        self._developer = current_developer(root)
        tops = (root.repository, *worktrees(root.repository))
        self.tops = [*dict.fromkeys(join_path("", str(top)) for top in tops)]
        self.records: list[dict[str, Any]] = []
        self.skipped: list[dict[str, Any]] = []
        self.failures: list[dict[str, Any]] = []
        self._sessions: dict[tuple[str, str], PastSession] = {}
        self._claimed_steps: set[str] = set()
        recorded = [each for each in read_workspace(root).sessions if each.record.tells_of_work]
        self._recorded_sessions = {each.record.platform_session for each in recorded}
        self._recorded_commits = {hash_[:7].lower() for each in recorded for hash_ in each.commits}

    def read(self, file: Path, *, is_named: bool) -> None:
        """A file that is no transcript is a failure only if the user named it."""
        try:
            agent, steps = read_transcript(file)
            if not agent and is_named:
                raise WorkloreError("This is no transcript of an agent that Worklore knows.")
            is_wanted = self._anywhere
            for step in steps:
                # The first folder that it names shows whose session this is.
                if not is_wanted and step.folder:
                    if not top_holding(step.folder, self.tops):
                        return
                    is_wanted = True
                new = PastSession(agent, step.session, file)
                self._sessions.setdefault((agent, step.session), new).add(step, file)
        except (WorkloreError, OSError) as error:
            self._fail(file, error)

    def in_order(self) -> list[PastSession]:
        """A fork starts with a copy of its original's steps, so the original has to go first."""

        def order(session: PastSession) -> tuple[bool, list[float]]:
            was_imported = any(note.kind == "imported" for note in self._log(session).read())
            return not was_imported, sorted(step.time for step in session.steps)

        return sorted(self._sessions.values(), key=order)

    def make_record(self, session: PastSession) -> None:
        about = {"agent": session.agent, "session": session.id, "transcript": str(session.file)}
        try:
            notes = self._notes_here(session)
            # What came before a record that the agent wrote is told there.
            start = after_last("recorded", notes)
            work = Work(self._root, notes[start:], notes[:start])
            if reason := self._reason_to_skip(session, work, wrote_its_own=start > 0):
                self.skipped.append(about | {"reason": reason})
            else:
                self.records.append(self._write(session, work) | about)
        except (WorkloreError, OSError) as error:
            self._fail(session.file, error)

    def _reason_to_skip(self, session: PastSession, work: Work, *, wrote_its_own: bool) -> str:
        if (
            session.id in self._recorded_sessions
            or (wrote_its_own and not work)
            or any(commit.hash[:7] in self._recorded_commits for commit in work.commits)
        ):
            return "already has a record"
        if not work:
            return "changed nothing of its own here"
        had_record = any(n.is_work or n.kind == "imported" for n in self._log(session).read())
        if had_record and not self._again:
            return "had a record, which is deleted or on another branch"
        if self._since and work.completed_at[:10] < self._since:
            return "is too old"
        return ""

    def _write(self, session: PastSession, work: Work) -> dict[str, str]:
        fields = work.fields(session.agent, session.id, "transcript")
        file, text = as_file(self._root, fields | {"developer": self._developer})
        if not self._dry_run:
            create_file(file, text)
            self._log(session).add([Note("imported")])
        return {
            "id": fields["id"],
            "title": mask(fields["title"]),
            "date": fields["created_at"][:10],
            "path": self._root.relative(file),
        }

    def _notes_here(self, session: PastSession) -> list[Note]:
        """With paths relative to the session's checkout, and without what happened outside it."""
        notes = [*session.claim_notes(self._claimed_steps)]
        paths, here = [note.text for note in notes if note.changes_file], self._root.repository
        top = top_holding(session.folder, self.tops) or session.likely_top(paths, here, self.tops)
        if top_holding(top, self.tops):
            tops = self.tops
        elif self._anywhere:
            tops = [top]
        else:
            return []
        every_top = {*tops, *worktrees_in(paths, tops)}
        kept = []
        for note in notes:
            if note.changes_file:
                if path := path_within(note.text, tops):
                    kept.append(note._replace(text=path))
            elif not note.folder or is_within(note.folder, tops):
                if note.is_commit and note.detail and not note.text:
                    hash_ = commit_with_subject(here, note.detail, note.time, _COMMIT_SECONDS)
                    note = note._replace(text=hash_)
                kept.append(made_private(note._replace(folder=""), every_top))
        return kept

    def _log(self, session: PastSession) -> SessionLog:
        return SessionLog(self._root, session.agent, session.id)

    def _fail(self, file: Path, error: Exception) -> None:
        said = explain_os_error(error) if isinstance(error, OSError) else str(error)
        self.failures.append({"transcript": str(file), "error": mask(said)})


def _files_in(sources: Iterable[Path]) -> Iterator[Path]:
    for source in dict.fromkeys(sources):
        if source.is_dir():
            found = (each for each in source.rglob("*.json*") if each.is_file())
            yield from sorted(each for each in found if each.suffix in (".json", ".jsonl", ".zst"))
        else:
            yield source
