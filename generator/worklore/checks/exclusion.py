"""Reports `[publish] exclude` patterns that hide nothing, since a typo there publishes a source."""

from collections.abc import Iterator

from worklore.diagnostics import Diagnostic, problem
from worklore.repo.root import SETTINGS_NAME
from worklore.workspace.exclusion import Exclusion
from worklore.workspace.settings import line_with
from worklore.workspace.workspace import Workspace


def check_exclusion(workspace: Workspace) -> Iterator[Diagnostic]:
    root = workspace.root
    for pattern in workspace.settings.publish.exclude:
        if pattern != "*" and Exclusion(workspace, [pattern]).hides_nothing:
            what = f'The pattern "{pattern}" in `[publish] exclude` matches nothing.'
            remedy = "Give an id, or a path from the workspace or the repository."
            line = line_with(root, pattern)
            found = problem("unused-exclude", root.prefix + SETTINGS_NAME, line, what, remedy)
            # A wildcard may be there for files that are yet to come.
            yield found.as_note() if "*" in pattern else found
