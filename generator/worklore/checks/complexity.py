"""Reports Markdown that is past the renderer's limits."""

from collections.abc import Iterator
from weakref import WeakKeyDictionary

from worklore.diagnostics import Diagnostic, problem
from worklore.markdown.parse import too_complex
from worklore.model.limits import MAX_NESTING, MAX_TABLE_COLUMNS
from worklore.model.sources import Item

_known: WeakKeyDictionary[Item, list[Diagnostic]] = WeakKeyDictionary()


def check_complexity(item: Item) -> list[Diagnostic]:
    if item not in _known:
        _known[item] = list(_problems(item))
    return _known[item]


def _problems(item: Item) -> Iterator[Diagnostic]:
    for file in item.files if item.is_markdown else ():
        if line := too_complex(file.text):
            what = (
                f"Markdown nested over {MAX_NESTING} deep, or with a table of over "
                f"{MAX_TABLE_COLUMNS} columns, is shown as plain text."
            )
            found = problem("too-complex", file.path, file.line + line - 1, what, "Simplify it.")
            # A record cannot be simplified, since it cannot be edited.
            yield found.as_note() if item.is_history or item.kind == "session" else found
