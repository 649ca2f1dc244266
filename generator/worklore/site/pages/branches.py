"""`branches/`: the sessions and tasks of each branch."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from worklore.model import urls
from worklore.model.session import Session
from worklore.model.task import Task
from worklore.site.page import Route, listing
from worklore.site.pages.list_entries import Rows
from worklore.site.site import Site


@dataclass(slots=True)
class Branch:
    """The sessions and tasks of one branch. Newest first."""

    name: str
    sessions: list[Session] = field(default_factory=list)
    tasks: list[Task] = field(default_factory=list)


def routes(site: Site) -> Iterator[Route]:
    found, rows = site.shared(branches), Rows(site)
    title = site.templates.translate("Branches")
    yield from listing(site, "branches/", title, "branches.html", found, 100, newest_first=True)
    for branch in found:
        url, items = urls.branch(branch.name), [*branch.sessions, *branch.tasks]
        yield from listing(
            site,
            url,
            branch.name,
            "branch.html",
            items,
            branch=branch,
            rows=rows,
            newest_first=True,
        )


def branches(site: Site) -> list[Branch]:
    """The one with the latest session first."""
    found: dict[str, Branch] = {}
    for session in reversed(site.workspace.sessions):
        if name := session.record.branch:
            (found.get(name) or found.setdefault(name, Branch(name))).sessions.append(session)
    for task in reversed(site.workspace.tasks):
        if name := task.branch:
            found.setdefault(name, Branch(name)).tasks.append(task)
    return list(found.values())
