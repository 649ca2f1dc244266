"""Restores the pages that a run changed, as a new run."""

from worklore.diagnostics import WorkloreError
from worklore.model.run import Run, RunPage
from worklore.model.text import shorten
from worklore.repo.files import read_text
from worklore.repo.root import Root
from worklore.wiki.gate.comparison import Comparison
from worklore.wiki.landing import Change, exact_text
from worklore.wiki.run_lock import NO_WORKSPACE, sole_run
from worklore.wiki.run_records import land_run, reversal
from worklore.wiki.source_states import undone_by
from worklore.workspace.formats.front_matter import read_json_object
from worklore.workspace.reader import read_workspace
from worklore.workspace.workspace import Workspace


def undo(root: Root, run_id: str) -> Run:
    if not root.path.is_dir():
        raise WorkloreError(NO_WORKSPACE)
    with sole_run(root):
        workspace = read_workspace(root)
        run = _as_stored(workspace, run_id.removesuffix(".json"))
        if later := undone_by(workspace).get(run.id):
            raise WorkloreError(f"{run.id} was already undone by {later}.")
        changes = [_reversed(workspace, run, page) for page in run.pages]
        found = Comparison(workspace, changes).new_diagnostics()
        restored = tuple(f"/{change.slug}.md" for change in changes)
        # A restored page may have its old errors back, but no other page may gain one.
        if broken := [d for d in found if d.severity == "error" and not d.path.endswith(restored)]:
            lines = [f"Later edits rest on {run.id}. Undoing it would cause:", *map(str, broken)]
            raise WorkloreError("\n".join(lines))
        return land_run(workspace, changes, operation="undo", trigger="manual", undoes=run.id)


def _as_stored(workspace: Workspace, run_id: str) -> Run:
    """The workspace's own copy is masked, and would not restore a home path."""
    if not any(run.id == run_id for run in workspace.runs):
        raise WorkloreError(
            f"No run has the id `{shorten(run_id, 80)}`. Find it with `worklore wiki log`."
        )
    file = workspace.root.path / "wiki" / "runs" / f"{run_id}.json"
    path = f"{workspace.root.prefix}wiki/runs/{run_id}.json"
    return Run.model_validate(read_json_object(read_text(file, path), path))


def _reversed(workspace: Workspace, run: Run, page: RunPage) -> Change:
    if page.before is None and page.after is None:
        raise WorkloreError(f"{run.id} does not hold the earlier text of {page.slug}.md. Use git.")
    if change := reversal(page, exact_text(workspace.root, page.slug)):
        return change
    raise WorkloreError(
        f"{page.slug}.md was edited after {run.id}, so nothing was undone. "
        "Undo the later runs first, or edit the page by hand."
    )
