"""The wiki's log, projected from its run records."""

from worklore.model.run import Run
from worklore.workspace.workspace import Workspace


def log_text(workspace: Workspace) -> str:
    """Markdown, oldest entry first, after any `wiki/log.md` that was there before."""
    opening = workspace.earlier_log.text.strip() if workspace.earlier_log else "# Wiki log"
    return "\n\n".join([opening, *map(_entry, workspace.runs)]) + "\n"


def _entry(run: Run) -> str:
    facts = {
        "Run": run.id,
        "Trigger": run.trigger,
        "Pages changed": ", ".join(page.slug for page in run.pages) or "none",
        "Source ids": ", ".join(source.id for source in run.sources) or "none",
        "Read in part": ", ".join(source.id for source in run.sources if source.partial),
        "Undoes": run.undoes,
    }
    lines = (f"- {label}: {value}" for label, value in facts.items() if value)
    return "\n".join([f"## [{run.created_at}] {run.operation}", "", *lines])
