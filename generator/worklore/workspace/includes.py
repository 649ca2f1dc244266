"""Chooses the repository's own files that `[sources]` makes citable."""

import posixpath
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from worklore.diagnostics import Diagnostic, problem
from worklore.model.ids import normal
from worklore.model.patterns import any_of, plain_pattern
from worklore.model.settings import SourceSettings
from worklore.repo.git.questions import ignored_paths
from worklore.repo.root import SETTINGS_NAME, Root
from worklore.repo.scan import INCLUDED_SUFFIXES, Scan
from worklore.workspace.settings import line_with


class Included(NamedTuple):
    """The files to read, and notes on the patterns and links that gave nothing."""

    paths: list[str]
    diagnostics: list[Diagnostic]


def included_files(root: Root, settings: SourceSettings, scan: Scan) -> Included:
    """A file that git ignores is private to this machine, so no pattern brings it in."""
    excluded = any_of(readings(root, settings.exclude))

    def is_wanted(path: str) -> bool:
        return not (excluded and excluded.match(normal(path)))

    ignored = ignored_paths(root.repository, scan.included)
    notes = [each.as_note() for each in scan.include_diagnostics if is_wanted(each.path)]
    for pattern, paths in scan.matches.items():
        if ignored.issuperset(paths):
            notes.append(_unused(root, pattern, is_ignored=bool(paths)))
    return Included(sorted(filter(is_wanted, scan.included.keys() - ignored)), notes)


def readings(root: Root, patterns: Iterable[str]) -> Iterator[str]:
    """Each pattern that takes files out, in every way that its author may have meant it."""
    for pattern in patterns:
        path = plain_pattern(pattern)
        if path.startswith("../"):
            path = root.prefix + path
        path = posixpath.normpath(path) if "/" in path else path
        # Brackets are as likely to be part of a name, as in `app/[id]`, as to list letters.
        yield from dict.fromkeys((pattern, path, path.replace("[", "[[]")))


def _unused(root: Root, pattern: str, *, is_ignored: bool) -> Diagnostic:
    found = "only files that git ignores" if is_ignored else "nothing"
    what = f'The pattern "{pattern}" in `[sources] include` matches {found}.'
    remedy = f"Name {', '.join(INCLUDED_SUFFIXES)} files that git keeps, or their folder."
    path, line = root.prefix + SETTINGS_NAME, line_with(root, pattern)
    return problem("unused-include", path, line, what, remedy)
