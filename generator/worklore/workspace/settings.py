"""Reads `worklore.toml`."""

import re
import tomllib
from contextlib import suppress
from pathlib import Path

from worklore.diagnostics import InvalidFileError, problem
from worklore.model.settings import PublishSettings, Settings
from worklore.model.text import Part
from worklore.repo.files import read_text
from worklore.repo.root import SETTINGS_NAME, Root
from worklore.workspace.formats.validation import syntax_remedy, validate


def read_settings(root: Root) -> Settings:
    """The defaults where there is no file. Raises InvalidFileError."""
    settings = _read(root, root.path / SETTINGS_NAME)
    # Whoever put the file in the wrong place still meant these to stay private.
    for file in misplaced_settings(root):
        settings.publish.exclude += _read(root, file).publish.exclude
    return settings


def misplaced_settings(root: Root) -> list[Path]:
    """Settings files at the top of the repository, or beside ROOT instead of in it."""
    folders = sorted({root.repository, root.path.parent} - {root.path})
    files = (folder / SETTINGS_NAME for folder in folders if folder.is_relative_to(root.repository))
    own = (root.path / SETTINGS_NAME).resolve()
    return [file for file in files if file.is_file() and file.resolve() != own]


def _read(root: Root, file: Path) -> Settings:
    if not file.exists() or not root.holds(file):
        return Settings()
    path = root.relative(file)
    text = read_text(file, path)
    try:
        fields = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        at = re.search(r"at line (\d+), column (\d+)", str(error))
        line = int(at[1]) if at else text.count("\n") + 1
        what = f"This is not valid TOML: {error}."
        remedy = "Put text in straight quotes, and write paths with forward slashes."
        if at:
            remedy = syntax_remedy(text.split("\n")[line - 1][int(at[2]) - 1 :], remedy)
        raise InvalidFileError(problem("bad-settings", path, line, what, remedy)) from None
    return validate(Settings, fields, Part(path, 1, text, "file"), "bad-settings")


def cautious_settings(root: Root) -> Settings:
    """Stands in for a broken file. If that may have hidden some sources, this hides them all."""
    files = (root.path / SETTINGS_NAME, *misplaced_settings(root))
    may_hide = any(b"publish" in _bytes(file).replace(b"\0", b"").lower() for file in files)
    return Settings(publish=PublishSettings(exclude=["*"] if may_hide else []))


def line_with(root: Root, value: str) -> int:
    before, found, _ = _bytes(root.path / SETTINGS_NAME).partition(value.encode() or b'""')
    return before.count(b"\n") + 1 if found else 1


def _bytes(file: Path) -> bytes:
    with suppress(OSError):
        return file.read_bytes()
    return b""
