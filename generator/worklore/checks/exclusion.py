"""Reports exclusions that would not work as meant, since a mistake there publishes a source."""

from collections.abc import Iterator

from worklore.diagnostics import Diagnostic, problem
from worklore.repo.root import SETTINGS_NAME
from worklore.workspace.earlier_ids import ids_named_in
from worklore.workspace.exclusion import Exclusion
from worklore.workspace.settings import line_with, misplaced_settings
from worklore.workspace.workspace import Workspace


def check_exclusion(workspace: Workspace) -> Iterator[Diagnostic]:
    root = workspace.root
    for file in misplaced_settings(root):
        what = "Settings belong in the workspace, so only `[publish] exclude` is read from here."
        remedy = f"Move them to `{root.prefix}{SETTINGS_NAME}`."
        yield problem("ignored-file", root.relative(file), 1, what, remedy)
    for pattern in workspace.settings.publish.exclude:
        exclusion = Exclusion(workspace, [pattern])
        if renamed := exclusion.renamed:
            what = f'"{pattern}" in `[publish] exclude` has been renamed to `{renamed[0].path}`.'
            remedy = (
                "Replace it with that path, since a clone without the history would publish it."
            )
            line = line_with(root, pattern)
            yield problem("unused-exclude", root.prefix + SETTINGS_NAME, line, what, remedy)
        elif (
            pattern != "*" and exclusion.hides_nothing and not _guards_quotes(workspace, exclusion)
        ):
            what = f'The pattern "{pattern}" in `[publish] exclude` matches nothing.'
            remedy = "Give an id, or a path from the workspace or the repository."
            line = line_with(root, pattern)
            found = problem("unused-exclude", root.prefix + SETTINGS_NAME, line, what, remedy)
            # A wildcard may be there for files that are yet to come.
            yield found.as_note() if "*" in pattern else found


def _guards_quotes(workspace: Workspace, exclusion: Exclusion) -> bool:
    """A deleted file's pattern still hides what others say of it."""
    ids = {source.id for run in workspace.runs for source in run.sources}
    ids.update(*map(ids_named_in, workspace.items))
    return any(map(exclusion.hides_id, ids))
