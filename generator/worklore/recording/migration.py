"""Turns journal blocks into records. It only ever adds files, so it can stop at any point."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from worklore.diagnostics import Diagnostic, problem
from worklore.model.limits import MAX_FILE_BYTES
from worklore.progress import progress
from worklore.recording.developer import checked_folder
from worklore.repo.files import create_file, drafts_in
from worklore.repo.root import Root
from worklore.workspace.contents import JOURNAL
from worklore.workspace.formats.front_matter import with_front_matter
from worklore.workspace.reader import read_workspace
from worklore.workspace.trellis.journals import PlacedBlock, record_fields
from worklore.workspace.workspace import Workspace

# Each file waits for the disk, which serves many waiting files with one flush.
_WRITERS = 16
_UNREAD = ("not-utf8", "unreadable-file", "file-too-large", "outside-repository")


class NewRecord(NamedTuple):
    """The record made from the journal block at that line."""

    id: str
    path: str
    journal: str
    line: int
    supersedes: tuple[str, ...]


class Migration(NamedTuple):
    """What `migrate` did, or would do.

    `failures` name the sessions left without a record. `notes` are other remarks on journals.
    """

    records: list[NewRecord]
    already_migrated: int
    failures: list[Diagnostic]
    notes: list[Diagnostic]


def migrate(root: Root, *, dry_run: bool = False) -> Migration:
    started = time.time()
    workspace = read_workspace(root)
    failures, notes = _findings(workspace)
    records, texts = [], []
    for placed in workspace.unmigrated:
        record = _new_record(placed)
        text = with_front_matter(record_fields(placed), placed.entry.source.text)
        if obstacle := _obstacle(root, record, text):
            failures.append(obstacle)
        else:
            records.append(record)
            texts.append(text)
    files = [root.repository / record.path for record in records]
    for folder in {file.parent for file in files}:
        checked_folder(root, folder)
    if not dry_run:
        _create_all(files, texts)
        _remove_drafts(root, started)
    return Migration(records, _already_migrated(workspace), sorted(failures), sorted(notes))


def _new_record(placed: PlacedBlock) -> NewRecord:
    source = placed.entry.source
    path = f"{source.path.rpartition('/')[0]}/sessions/{placed.record_id}.md"
    return NewRecord(placed.record_id, path, source.path, source.line, placed.supersedes)


def _obstacle(root: Root, record: NewRecord, text: str) -> Diagnostic | None:
    file = root.repository / record.path
    if len(text.encode()) > MAX_FILE_BYTES:
        what = f"This block's record would be over the limit of {MAX_FILE_BYTES // 1_000_000} MB."
        return problem("file-too-large", record.journal, record.line, what, "Shorten the block.")
    # The same text means that another `migrate` has just written it.
    if file.exists() and file.read_bytes() != text.encode():
        what = f"This block's record, {record.path}, exists but is damaged."
        remedy = "Restore or delete that file, then migrate again."
        return problem("invalid-record", record.journal, record.line, what, remedy)
    return None


def _create_all(files: list[Path], texts: list[str]) -> None:
    pool = ThreadPoolExecutor(_WRITERS)
    try:
        jobs = [pool.submit(create_file, *job) for job in zip(files, texts, strict=True)]
        for job in progress(jobs, "Migrating"):
            job.result()
    finally:
        pool.shutdown(cancel_futures=True)


def _remove_drafts(root: Root, before: float) -> None:
    """What a killed migration left behind, which `git add` would otherwise pick up."""
    for draft in chain(*map(drafts_in, root.path.glob("workspace/*/sessions"))):
        with suppress(OSError):
            data = draft.read_bytes()
            if draft.stat().st_mtime < before and (not data or b'\n  "origin": {' in data):
                draft.unlink()


def _already_migrated(workspace: Workspace) -> int:
    records = (each.record for each in workspace.sessions if not JOURNAL.search(each.path))
    return sum(1 for record in records if record.origin and not record.supersedes)


def _findings(workspace: Workspace) -> tuple[list[Diagnostic], list[Diagnostic]]:
    failures, notes = [], []
    for found in workspace.diagnostics:
        name = found.path.removeprefix(workspace.root.prefix)
        is_journal = JOURNAL.fullmatch(name) is not None
        is_folder = name.split("/")[0] == "workspace" and (workspace.root.path / name).is_dir()
        if found.code in _UNREAD and (is_journal or is_folder):
            failures.append(found._replace(severity="error"))
        elif (is_journal and found.code != "journal-edited") or (
            name.startswith("workspace/") and found.code in ("other-file", *_UNREAD)
        ):
            notes.append(found)
    return failures, notes
