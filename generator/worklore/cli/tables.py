"""Reads the workspace for the `source` and `wiki` commands, and aligns what they list."""

from collections.abc import Iterator, Sequence
from typing import Any
from unicodedata import east_asian_width

from worklore.checks.report import one_line
from worklore.cli.shell import current_root, warn
from worklore.model.text import shorten
from worklore.recall.index.cache import error_notice
from worklore.workspace.reader import read_workspace
from worklore.workspace.workspace import Workspace

# One very long id must not push every other row to the right.
_WIDEST = 40


def readable_workspace() -> Workspace:
    """The workspace, with a warning if some file had to be left out."""
    workspace = read_workspace(current_root())
    if errors := sum(each.severity == "error" for each in workspace.diagnostics):
        warn(f"warning: {error_notice(errors)}")
    return workspace


def columns(rows: Sequence[dict[str, Any]], *keys: str) -> Iterator[str]:
    """A line for each row, with the values of `keys` aligned."""
    cells = [[shorten(one_line(row[key] or ""), 200) for key in keys] for row in rows]
    widths = [min(_WIDEST, max(map(_width, column))) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (c + " " * (w - _width(c)) for c, w in zip(row, widths, strict=True) if w)
        yield "  ".join(padded).rstrip()


def _width(text: str) -> int:
    """A Chinese character takes two columns of a terminal."""
    return len(text) + (0 if text.isascii() else sum(east_asian_width(c) in "WF" for c in text))
