"""Commits a record by itself."""

from pathlib import Path

from worklore.diagnostics import InvalidFileError
from worklore.repo.files import read_text, write_file
from worklore.repo.git.committing import commit_files
from worklore.repo.git.questions import is_detached
from worklore.repo.root import Root
from worklore.workspace.formats.records import read_record
from worklore.workspace.trellis.config import TrellisConfig


def record_message(file: Path, config: TrellisConfig) -> str:
    return config.commit_message or f"chore: record session {file.stem}"


def commit_record(root: Root, file: Path, config: TrellisConfig) -> list[str]:
    """Returns warnings. Raises GitError."""
    path, written, warnings = root.relative(file), file.read_bytes(), []

    def keep_readable() -> None:
        try:
            read_record(read_text(file, path), path)
        except InvalidFileError:
            write_file(file, written)
            warnings.append(
                "A hook left the record unreadable, so it was put back as written. "
                f"Have your formatter skip {root.prefix}."
            )

    commit_files(root, [path], record_message(file, config), keep_readable)
    if is_detached(root.repository):
        warnings.append(
            "HEAD is detached, so no branch holds this record, and the next checkout will remove "
            "it. Keep it with `git switch -c NAME`."
        )
    return warnings
