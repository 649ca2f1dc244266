"""Reads `worklore.toml`."""

import re
import tomllib
from contextlib import suppress

from worklore.diagnostics import InvalidFileError, problem
from worklore.model.settings import PublishSettings, Settings
from worklore.model.text import Part
from worklore.repo.files import read_text
from worklore.repo.root import SETTINGS_NAME, Root
from worklore.workspace.formats.validation import syntax_remedy, validate


def read_settings(root: Root) -> Settings:
    """The defaults where there is no file. Raises InvalidFileError."""
    file = root.path / SETTINGS_NAME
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
    may_hide = b"publish" in _bytes(root).replace(b"\0", b"").lower()
    return Settings(publish=PublishSettings(exclude=["*"] if may_hide else []))


def line_with(root: Root, value: str) -> int:
    before, found, _ = _bytes(root).partition(value.encode() or b'""')
    return before.count(b"\n") + 1 if found else 1


def _bytes(root: Root) -> bytes:
    with suppress(OSError):
        return (root.path / SETTINGS_NAME).read_bytes()
    return b""
