"""`commits/`: each commit that a session or a task names."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from worklore.model import urls
from worklore.model.ids import safe_name, same_commit
from worklore.model.record import Commit
from worklore.model.session import Session
from worklore.model.task import Task
from worklore.site.page import Route, listing
from worklore.site.site import Site
from worklore.site.templates import ROOT

_PAGE_SIZE = 100


@dataclass(slots=True)
class NamedCommit:
    hash: str
    subject: str | None
    page: int
    key: str
    named_by: list[Session | Task] = field(default_factory=list)

    @property
    def anchor(self) -> str:
        return f"c-{safe_name(self.key)}"


def routes(site: Site) -> Iterator[Route]:
    commits = list(site.shared(_commits).values())
    title = site.templates.translate("Commits")
    return listing(site, "commits/", title, "commits.html", commits, _PAGE_SIZE)


def commit_link(site: Site, hash_: str) -> str:
    """To the forge, else to the commit's row on the site."""
    if url := site.forge and site.forge.commit(hash_):
        return url
    commits = site.shared(_commits)
    commit = commits[_key(commits, hash_)]
    return f"{ROOT}{urls.page('commits/', commit.page)}#{commit.anchor}"


def commit_subject(site: Site, commit: Commit) -> str | None:
    """As recorded, else as git knows it."""
    if commit.subject:
        return commit.subject
    facts = site.workspace.history.original(commit.hash)
    return facts.subject if facts else None


def _key(commits: dict[str, NamedCommit], hash_: str) -> str:
    """The first seven digits, unless another commit has taken them."""
    whole = hash_.lower()
    first = commits.get(whole[:7])
    return whole[:7] if first is None or same_commit(first.hash, whole) else whole


def _commits(site: Site) -> dict[str, NamedCommit]:
    """Newest session first, then those that only a task names."""
    commits: dict[str, NamedCommit] = {}

    def add(hash_: str, subject: str | None, item: Session | Task) -> None:
        known = commits.get(key := _key(commits, hash_))
        if known is None:
            page = len(commits) // _PAGE_SIZE + 1
            known = commits[key] = NamedCommit(hash_, subject, page, key)
        known.subject = known.subject or subject
        if item not in known.named_by[-1:]:
            known.named_by.append(item)

    for session in reversed(site.workspace.sessions):
        for commit in reversed(session.record.commits):
            add(commit.hash, commit_subject(site, commit), session)
    for task in reversed(site.workspace.tasks):
        for hash_ in task.commits:
            add(hash_, None, task)
    return commits
