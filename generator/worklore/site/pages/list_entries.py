"""Sessions and tasks as rows. One appears in many lists, so each row is rendered once."""

from collections.abc import Iterable
from typing import NamedTuple

from markupsafe import Markup

from worklore.markdown.outline import checkboxes
from worklore.model.per_item import per_item
from worklore.model.session import Session
from worklore.model.task import Task
from worklore.site.prose.plain import describe
from worklore.site.site import Site

_DONE = ("completed", "done")


class Checklist(NamedTuple):
    done: int
    total: int


@per_item
def checklist(task: Task) -> Checklist:
    """The task's subtasks that have a status, and the checkboxes in its documents."""
    ticks = [tick for part in task.documents for tick in checkboxes(part.text)]
    ticks += [each.status.lower() in _DONE for each in task.fields.subtasks if each.status]
    return Checklist(sum(ticks), len(ticks))


class Rows(NamedTuple):
    """Templates call it with the sessions and tasks to list."""

    site: Site

    def __call__(self, items: Iterable[Session | Task]) -> Markup:
        return Markup("".join([self.site.piece(_row, item) for item in items]))


def _row(site: Site, item: Session | Task) -> Markup:
    text = describe(item)
    if isinstance(item, Task):
        sessions = len(site.workspace.task_sessions.get(item.id, ()))
        return site.render(
            "rows/task.html", task=item, text=text, sessions=sessions, progress=checklist(item)
        )
    superseded = item.id in site.whole.superseded_by
    return site.render("rows/session.html", session=item, text=text, superseded=superseded)
