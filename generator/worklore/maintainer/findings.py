"""The reasons for which the gate rejects a draft, beyond those that `check` knows."""

from typing import Literal

from worklore.diagnostics import Diagnostic

Rule = Literal[
    "stray-file",
    "deleted-page",
    "protected-text",
    "rewritten-page",
    "dropped-claim",
    "reworded-claim",
    "uncited-claim",
    "unchecked-text",
    "one-sided-conflict",
    "unbacked-resolution",
]


def finding(rule: Rule, path: str, line: int, what: str, remedy: str) -> Diagnostic:
    return Diagnostic(path, line, "error", rule, f"{what} {remedy}")
