"""Reports Markdown that is past the renderer's limits."""

from worklore.diagnostics import Diagnostic, problem
from worklore.markdown.parse import too_complex
from worklore.model.limits import MAX_NESTING, MAX_TABLE_COLUMNS
from worklore.model.per_item import per_item
from worklore.model.sources import Item


@per_item
def check_complexity(item: Item) -> list[Diagnostic]:
    problems = []
    for file in item.files if item.is_markdown else ():
        if line := too_complex(file.text):
            what = (
                f"Markdown nested over {MAX_NESTING} deep, or with a table of over "
                f"{MAX_TABLE_COLUMNS} columns, is shown as plain text."
            )
            found = problem("too-complex", file.path, file.line + line - 1, what, "Simplify it.")
            # A record cannot be simplified, since it cannot be edited.
            is_fixed = item.is_history or item.kind == "session"
            problems.append(found.as_note() if is_fixed else found)
    return problems
