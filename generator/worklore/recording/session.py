"""Records a session: one new file, written whole, and committed by itself."""

from contextlib import nullcontext
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from worklore.diagnostics import WorkloreError
from worklore.model.masking import mask
from worklore.recording.capture.replacing import running_session, withdraw_captured
from worklore.recording.committing import commit_record
from worklore.recording.developer import sessions_folder
from worklore.recording.draft import Draft, already_recorded
from worklore.recording.retries import RetryKey
from worklore.repo.files import create_file
from worklore.repo.git import GitError
from worklore.repo.git.committing import in_own_hook
from worklore.repo.root import Root
from worklore.repo.unseen import unseen_files
from worklore.workspace.trellis.config import read_trellis_config


class Recorded(NamedTuple):
    """The result of recording a session.

    `path` is relative to the repository. `created` is false when a retry found the record.
    """

    id: str
    path: str
    committed: bool
    warnings: list[str]
    created: bool = True


def record_session(
    root: Root,
    fields: dict[str, Any],
    *,
    body: str = "",
    commit: bool | None = None,
    idempotency_key: str | None = None,
    folder: Path | None = None,
) -> Recorded:
    """Writes a record from any of its fields, of which only `title` is required.

    `commit=None` follows `session_auto_commit` in config.yaml. `folder` is where the work was done,
    if not in the current folder. A commit that cannot be made is a warning. Anything else that goes
    wrong raises WorkloreError or OSError, and writes no record.
    """
    if in_own_hook():
        raise WorkloreError("A git hook ran this for a record's own commit, which is no session.")
    config = read_trellis_config(root)
    draft = Draft(root, fields, body, folder)
    record = draft.record
    if not record.platform_session and (running := running_session(root)):
        record.platform, record.platform_session = record.platform or running[0], running[1]
    file, created = _write(root, draft, idempotency_key, config.default_package)
    if created and record.platform_session and record.tells_of_work:
        withdraw_captured(root, record.platform_session)
    warnings = [*config.warnings, *draft.warnings, *(each.message for each in unseen_files(root))]
    committed = False
    if config.auto_commit if commit is None else commit:
        try:
            warnings += commit_record(root, file, config)
            committed = True
        except GitError as error:
            warnings.append(f"The record is saved, but not committed. {error}")
    return Recorded(file.stem, root.relative(file), committed, list(map(mask, warnings)), created)


def describe(recorded: Recorded) -> str:
    done = "Recorded" if recorded.created else "Already recorded"
    state = "committed" if recorded.committed else "not committed"
    return f"{done} {recorded.id} in {recorded.path} ({state})"


def _write(root: Root, draft: Draft, key: str | None, package: str | None) -> tuple[Path, bool]:
    record = draft.record
    folder = sessions_folder(root, record.developer)
    retry = RetryKey(root, key, record.developer, record.branch) if key else None
    with retry.locked() if retry else nullcontext():
        if retry and (earlier := retry.earlier(folder, date.fromisoformat(record.date or ""))):
            return earlier, False
        draft.complete(retry.suffix if retry else None, package)
        text = draft.text()
        if retry:
            retry.remember(record.id)
        file = folder / f"{record.id}.md"
        if not create_file(file, text):
            raise already_recorded(record.id)
        return file, True
