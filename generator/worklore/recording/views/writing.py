"""Writes the reading views, and never over a file that `render` did not write."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from worklore.diagnostics import WorkloreError
from worklore.progress import progress
from worklore.recording.views.text import MARK, view_texts
from worklore.repo.files import write_file
from worklore.repo.root import FOLDERS, Root
from worklore.workspace.workspace import Workspace


class Views(NamedTuple):
    """What `render` wrote and removed. `files` and `removed` are relative to `folder`."""

    folder: Path
    files: list[str]
    removed: list[str]


def write_views(workspace: Workspace, max_journal_lines: int, out: Path | None = None) -> Views:
    folder = (out or workspace.root.make_cache() / "views").absolute()
    if folder.exists() and not folder.is_dir():
        raise WorkloreError(f"{folder} is a file. Give --out a folder.")
    texts = view_texts(workspace, max_journal_lines)
    for name in texts:
        _check_target(workspace.root, folder / name)
    for name, text in progress(texts.items(), "Writing"):
        file = folder / name
        if not file.exists() or file.read_bytes() != text.encode():
            write_file(file, text)
    return Views(folder, sorted(texts), _remove_stale(workspace.root, folder, texts))


def _check_target(root: Root, file: Path) -> None:
    if _is_read(root, file):
        raise WorkloreError(
            f"{file.parent} is part of the workspace, where a view would be read as real history. "
            "Nothing was written. Give --out another folder, or leave it out."
        )
    if file.exists() and not _is_view(file):
        raise WorkloreError(
            f"{file} is not a view that `worklore render` wrote, so it is not replaced. "
            "Nothing was written. Give --out another folder, or move that file."
        )


def _remove_stale(root: Root, folder: Path, current: dict[str, str]) -> list[str]:
    # Where case is ignored, a current view may be listed under an older spelling.
    spellings = {name.lower(): name for name in current}
    removed = []
    for file in sorted((*folder.glob("*/index.md"), *folder.glob("*/journal-*.md"))):
        name = file.relative_to(folder).as_posix()
        is_current = name.lower() in spellings and file.samefile(folder / spellings[name.lower()])
        if not is_current and _is_view(file) and not _is_read(root, file):
            file.unlink()
            removed.append(name)
            with suppress(OSError):  # It stays if anything else is in it.
                file.parent.rmdir()
    return removed


def _is_read(root: Root, file: Path) -> bool:
    real = file.resolve()
    return any(real.is_relative_to((root.path / name).resolve()) for name in FOLDERS)


def _is_view(file: Path) -> bool:
    if not file.is_file():
        return False
    with file.open(encoding="utf-8-sig", errors="replace") as stream:
        return stream.read(len(MARK)) == MARK
