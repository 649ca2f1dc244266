"""`tasks/`: each task's story, from its documents through its sessions to how it ended."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from markupsafe import Markup

from worklore.markdown.outline import opening_heading
from worklore.model.session import Session
from worklore.model.task import Task
from worklore.model.text import Part, Role
from worklore.site.file_stories import FileStories
from worklore.site.page import Page, Pager, Route, listing, paged
from worklore.site.pages.backlinks import backlinks
from worklore.site.pages.list_entries import Rows, checklist
from worklore.site.prose.plain import describe
from worklore.site.prose.rendering import Prose
from worklore.site.published_commits import PublishedCommits
from worklore.site.site import Site
from worklore.workspace.trellis.finish_summary import finish_summary


@dataclass
class Family:
    """The parent and the children of each task. By task id."""

    parents: dict[str, Task]
    children: dict[str, list[Task]]


def routes(site: Site) -> Iterator[Route]:
    title, tasks = site.templates.translate("Tasks"), site.shared(by_recency)
    active = sum(task.active for task in tasks)
    yield from listing(
        site,
        "tasks/",
        title,
        "tasks.html",
        tasks,
        active=active,
        rows=Rows(site),
        newest_first=True,
    )
    for task in tasks:
        sessions = site.workspace.task_sessions.get(task.id, [])
        yield from paged(task.url, sessions, partial(_task_page, site, task))


def by_recency(site: Site) -> list[Task]:
    """Active tasks first, each group by its latest sign of life."""

    def key(task: Task) -> tuple[bool, str, str]:
        sessions = site.workspace.task_sessions.get(task.id)
        return task.active, max(task.date or "", (sessions and sessions[-1].date) or ""), task.id

    return sorted(site.workspace.tasks, key=key, reverse=True)


def _family(site: Site) -> Family:
    """Either side's task.json may name the other, and a folder inside a task is its child."""
    named, folders = site.workspace.task_index.named, {t.path: t for t in site.workspace.tasks}
    parents = {}
    for task in site.workspace.tasks:
        for child in filter(None, map(named, task.fields.children)):
            parents[child.id] = task
    children = defaultdict(list)
    for task in site.workspace.tasks:
        own = named(task.fields.parent) if task.fields.parent else None
        parent = own or parents.get(task.id) or folders.get(task.path.rpartition("/")[0])
        if parent and parent is not task:
            parents[task.id] = parent
            children[parent.id].append(task)
    return Family(parents, children)


def _task_page(site: Site, task: Task, sessions: Sequence[Session], pager: Pager) -> Page:
    prose, family, parts = Prose(site, task), site.shared(_family), task.parts

    def field(text: str, role: Role) -> Markup:
        """A derived summary's text is in no file of the task."""
        written = (part for part in parts if part.role == role and part.text == text)
        return prose.inline(next(written, Part(f"{task.path}/task.json", 1, text, role)))

    html = site.render(
        "task.html",
        task=task,
        fields=task.fields,
        branch=task.branch,
        parent=family.parents.get(task.id),
        children=family.children.get(task.id, []),
        progress=checklist(task),
        finish=finish_summary(site.workspace, task),
        paths=site.shared(FileStories).of_task(task),
        sessions=sessions,
        pager=pager,
        rows=Rows(site),
        prose=prose,
        field=field,
        opening_heading=opening_heading,
        commits=site.shared(PublishedCommits).of_task(task),
        mentions=site.workspace.task_work.mentions.get(task.id, []),
        backlinks=partial(backlinks, site, task, prose),
    )
    return Page(task.title, html, describe(task), prose.headings)
