"""Reads text, and writes files whole or not at all."""

import codecs
import os
from collections.abc import Iterator
from pathlib import Path

from worklore.diagnostics import InvalidFileError, problem
from worklore.model.limits import MAX_FILE_BYTES

_DRAFT_NAME_BYTES = 6


def read_text(file: Path | str, shown_as: str, limit: int = MAX_FILE_BYTES) -> str:
    """The file's text, with LF line ends and no BOM. Raises InvalidFileError."""
    try:
        with open(file, encoding="utf-8-sig") as stream:  # noqa: PTH123
            if os.fstat(stream.fileno()).st_size <= limit:
                return stream.read()
        what = f"This file is over the limit of {limit // 1_000_000} MB."
        found = problem("file-too-large", shown_as, 1, what, "Split it into smaller files.")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        found = problem("not-utf8", shown_as, line, "This file is not UTF-8.", "Save it as UTF-8.")
    except OSError as error:
        what = f"This file cannot be read: {error.strerror}."
        found = problem("unreadable-file", shown_as, 1, what, "Check its path and permissions.")
    raise InvalidFileError(found)


def write_file(path: Path, content: str | bytes) -> None:
    """Creates or replaces `path`. Readers, and a crash, see the old file or the new one."""
    draft = _draft(path, content)
    try:
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def create_file(path: Path, content: str | bytes) -> bool:
    """Creates `path` whole. Returns False, and changes nothing, if it exists."""
    if path.exists():
        return False
    draft = _draft(path, content)
    try:
        # Unlike a rename, a link fails if another process got there first.
        os.link(draft, path)
    except OSError:
        if path.exists():
            return False
        draft.replace(path)  # Some file systems have no hard links.
    finally:
        draft.unlink(missing_ok=True)
    return True


def ignore_in(gitignore: Path, pattern: str) -> bool:
    """Adds a line to a .gitignore, in its own line ends. Returns False if it is there already."""
    before = gitignore.read_bytes() if gitignore.exists() else b""
    lines = {
        line.rstrip().strip(b"/") for line in before.removeprefix(codecs.BOM_UTF8).splitlines()
    }
    if pattern.strip("/").encode() in lines:
        return False
    newline = b"\r\n" if b"\r\n" in before else b"\n"
    gap = newline if before and not before.endswith(b"\n") else b""
    write_file(gitignore, before + gap + pattern.encode() + newline)
    return True


def drafts_in(folder: Path) -> Iterator[Path]:
    """The half-written files of writers that were killed, or are still at work."""
    return folder.glob(f".{'[0-9a-f]' * 2 * _DRAFT_NAME_BYTES}.tmp")


def _draft(path: Path, content: str | bytes) -> Path:
    """A hidden name, so that a draft left by a kill is never read as data."""
    data = content.encode() if isinstance(content, str) else content
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.urandom(_DRAFT_NAME_BYTES).hex()}.tmp")
    try:
        with draft.open("xb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
    except OSError as error:
        if draft.exists():
            draft.unlink()
        raise OSError(error.errno, error.strerror, str(path)) from None
    return draft
