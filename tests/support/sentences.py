"""The sentences that diagnostics are made of, read from the source."""

import ast
import re
from pathlib import Path

import worklore

PACKAGE = Path(worklore.__file__).parent
# What these report is printed, and is never on the site.
NOT_ON_THE_SITE = ("checks/since/", "recording/", "wiki/", "cli/", "maintainer/")
# These word a diagnostic that another module makes.
SUPPLIERS = ("checks/quotes.py", "workspace/history/cited.py")


def diagnostic_sentences():
    """From each module that makes a diagnostic, with `{}` for a value."""
    for file in sorted(PACKAGE.rglob("*.py")):
        source = file.read_text("utf-8")
        makes_one = re.search(r"^from worklore.diagnostics import .*\bproblem\b", source, re.M)
        name = file.relative_to(PACKAGE).as_posix()
        if name in SUPPLIERS or (makes_one and not name.startswith(NOT_ON_THE_SITE)):
            texts = _texts(ast.parse(source))
            yield from (text for text in texts if re.fullmatch(r".*[a-z].* .*\.", text, re.S))


def _texts(node):
    if isinstance(node, ast.JoinedStr):
        yield "".join(
            each.value if isinstance(each, ast.Constant) else "{}" for each in node.values
        )
    elif isinstance(node, ast.Constant):
        yield from [node.value] if isinstance(node.value, str) else []
    elif not (_is_docstring(node) or _is_error_for_the_terminal(node)):
        for child in ast.iter_child_nodes(node):
            yield from _texts(child)


def _is_docstring(node):
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _is_error_for_the_terminal(node):
    return isinstance(node, ast.Call) and ast.unparse(node.func) == "WorkloreError"
