"""Problems found in a workspace, and the exceptions that users see."""

import errno
from collections import Counter
from collections.abc import Iterable
from typing import Literal, NamedTuple

Severity = Literal["error", "warning", "note"]

# Codes are public, and each has an entry in the manual.
SEVERITIES: dict[str, Severity] = {
    "unreadable-file": "error",
    "not-utf8": "error",
    "file-too-large": "error",
    "bad-front-matter": "error",
    "bad-settings": "error",
    "invalid-record": "error",
    "invalid-run": "error",
    "newer-schema": "error",
    "duplicate-record": "error",
    "invalid-page": "error",
    "bad-slug": "error",
    "wrong-kind": "error",
    "missing-sources": "error",
    "bad-citation": "error",
    "unknown-source": "error",
    "wiki-as-source": "error",
    "undeclared-source": "error",
    "broken-link": "error",
    "broken-anchor": "error",
    "unbacked-resolution": "error",
    "history-changed": "error",
    "quote-not-found": "warning",
    "superseded-source": "warning",
    "rejected-source": "warning",
    "moved-source": "warning",
    "absent-source": "warning",
    "uncited-claim": "warning",
    "secret": "warning",
    "source-id-clash": "warning",
    "unknown-superseded": "warning",
    "outside-repository": "warning",
    "ignored-file": "warning",
    "unused-exclude": "warning",
    "too-complex": "warning",
    "split-workspace": "warning",
    "sparse-checkout": "warning",
    "future-date": "warning",
    "trellis-disconnected": "warning",
    "record-withdrawn": "note",
    "source-gone": "note",
    "renamed-file": "note",
    "unchecked-page": "note",
    "orphan-page": "note",
    "id-clash": "note",
    "journal-prose": "note",
    "journal-union-merge": "note",
    "journal-conflict": "note",
    "journal-undated": "note",
    "journal-edited": "note",
    "unused-include": "note",
    "other-file": "note",
    "task-incomplete": "note",
    "dead-link": "note",
}
_REMEDIES = {
    errno.ENOSPC: "Free some disk space and try again.",
    errno.EROFS: "Run this in a checkout that you can write to.",
    errno.EACCES: "Check the permissions of that path.",
    errno.EPERM: "Check the permissions of that path.",
}


class Diagnostic(NamedTuple):
    """One problem. `path` is relative to the repository, with forward slashes."""

    path: str
    line: int
    severity: Severity
    code: str
    message: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.severity}[{self.code}] {self.message}"

    def as_note(self) -> "Diagnostic":
        """The same problem in history that Worklore only reads, where nothing may fail."""
        return self._replace(severity="note")


def problem(code: str, path: str, line: int, what: str, remedy: str) -> Diagnostic:
    """A diagnostic at its code's usual severity: what is wrong, then what to do."""
    return Diagnostic(path, line, SEVERITIES[code], code, f"{what} {remedy}")


def fails(diagnostics: Iterable[Diagnostic], *, strict: bool = False) -> bool:
    failing = ("error", "warning") if strict else ("error",)
    return any(diagnostic.severity in failing for diagnostic in diagnostics)


def tally(diagnostics: Iterable[Diagnostic]) -> str:
    """For example `1 error, 0 warnings, 12 notes`."""
    counts = Counter(diagnostic.severity for diagnostic in diagnostics)
    severities: tuple[Severity, ...] = ("error", "warning", "note")
    return ", ".join(plural(counts[severity], severity) for severity in severities)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def explain_os_error(error: OSError) -> str:
    place = f"{error.filename}: " if error.filename else ""
    return f"{place}{error.strerror or error}. {_REMEDIES.get(error.errno or 0, '')}".strip()


class WorkloreError(Exception):
    """A failure whose message names the cause and the remedy. Shown without a traceback."""


class InvalidFileError(WorkloreError):
    """A file that cannot be used, with every reason found."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__("\n".join(map(str, diagnostics)))
        self.diagnostics = diagnostics
