"""Decides which commits the site shows, how much of each, and where their links lead."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from worklore.checks.quotes import citations_in
from worklore.model import urls
from worklore.model.commit import FEWEST_DIGITS, GitCommit
from worklore.model.git_sources import CommitSource
from worklore.model.ids import safe_name, same_commit
from worklore.model.session import Session
from worklore.model.sources import Item, Source
from worklore.model.task import Task
from worklore.site.page import page_holding
from worklore.site.site import Site
from worklore.site.templates import ROOT

LIST_SIZE = 100
_LOOKED_AT_FOR_NEWEST = 100


class Mention(NamedTuple):
    """As much of an item as a link to it shows."""

    kind: str
    url: str
    title: str
    date: str | None

    @classmethod
    def of(cls, item: Item) -> "Mention":
        return cls(item.kind, item.url, item.title, item.date)


class CommitRow(NamedTuple):
    """A commit as lists show it. It may be one that git does not know.

    `url` is its own page, if it has one. `link` leads to the forge if that has the commit, and
    otherwise to that page or to this row. The first of `anchors` is its own, the rest its former.
    """

    hash: str
    subject: str
    author: str
    date: str | None
    routine: str | None
    is_absent: bool
    url: str
    link: str
    anchors: tuple[str, ...]
    named_by: tuple[Mention, ...]
    task: Mention | None


class Listed(NamedTuple):
    """A commit as one session or task lists it. `by` says how it became `row`, if it changed."""

    hash: str
    subject: str
    by: str | None
    row: CommitRow


def cited_git_sources(site: Site) -> dict[str, Source]:
    """The commits and files that something published cites, by id."""
    workspace = site.workspace
    ids = [each for page in workspace.pages.values() for each in page.fields.source_ids]
    ids += [each for decision in site.references.all_decisions for each in decision.item.source_ids]
    citations = (citation for item in workspace.items for citation in citations_in(item))
    ids += [each.source_id for citation in citations for each in citation.references]
    shown = (each for each in dict.fromkeys(ids) if not site.exclusion.hides_id(each))
    return {source.id: source for source in map(workspace.cited.source, shown) if source}


class PublishedCommits:
    """The commits that records and tasks list, and with `publish.history` the newest of all.

    Without that setting a commit gives only its hash, date and subject.
    """

    def __init__(self, site: Site) -> None:
        self._site, self._history = site, site.workspace.history
        setting = site.workspace.settings.publish.history
        self.shows_history = site.host.is_preview if setting is None else setting
        self._listed: dict[Item, list[Listed]] = {}

    @cached_property
    def with_pages(self) -> dict[str, CommitSource]:
        """By id, newest first, with only the text that may be published."""
        site, prefix = self._site, self._history.root.prefix
        sources = site.shared(cited_git_sources).values()
        cited = [source.commit for source in sources if isinstance(source, CommitSource)]
        commits = [*(self._history.recent if self.shows_history else ()), *cited]
        shown = (self._trimmed(each) for each in commits if not site.exclusion.hides_commit(each))
        return {commit.id: CommitSource.of(commit, prefix) for commit in shown}

    @cached_property
    def in_git(self) -> dict[str, GitCommit]:
        """By full hash: those with pages, and those that hold some listed work."""
        found = {source.commit.hash: source.commit for source in self.with_pages.values()}
        for item, hash_ in self._listings():
            commit, _ = self._landed(item, hash_)
            if (
                commit
                and commit.hash not in found
                and not self._site.exclusion.hides_commit(commit)
            ):
                found[commit.hash] = self._trimmed(commit)
        return found

    @cached_property
    def rows(self) -> dict[str, CommitRow]:
        """Newest first, by full hash, or for a commit that is not here by the hash as written."""
        rows = {hash_: self._row_of(commit) for hash_, commit in self.in_git.items()}
        named_by: dict[str, dict[Item, None]] = defaultdict(dict)
        former: dict[str, set[str]] = defaultdict(set)
        for item, hash_ in self._listings():
            key = self._key(rows, item, hash_)
            if key not in rows:
                rows[key] = self._row_as_listed(item, hash_)
            elif not rows[key].subject:
                rows[key] = rows[key]._replace(subject=self._subject(item, hash_))
            named_by[key][item] = None
            former[key].add(hash_[:FEWEST_DIGITS].lower())
        for hash_, sessions in self._history.recorded_by.items():
            named_by[hash_].update(dict.fromkeys(reversed(sessions)))
        ordered = sorted(rows, key=lambda key: rows[key].date or "", reverse=True)
        taken: set[str] = set()
        for index, key in enumerate(ordered):
            own = key if key[:FEWEST_DIGITS] in taken else key[:FEWEST_DIGITS]
            names = [own, *sorted(former.get(key, set()) - taken - {own})]
            taken.update(names)
            anchors = tuple([f"c-{safe_name(name)}" for name in names])
            page = urls.page("commits/", page_holding(index, len(ordered), LIST_SIZE))
            rows[key] = rows[key]._replace(
                link=rows[key].link or f"{ROOT}{rows[key].url or f'{page}#{anchors[0]}'}",
                anchors=anchors,
                named_by=tuple(map(Mention.of, named_by.get(key, ()))),
            )
        return {key: rows[key] for key in ordered}

    def newest(self, count: int) -> list[GitCommit]:
        """Those with pages that are not routine. A preview's home page cannot wait for `rows`."""
        site = self._site
        reach = min(_LOOKED_AT_FOR_NEWEST, site.workspace.settings.history.max_commits)
        if self.shows_history:
            shown = [
                c for c in self._history.clone.newest(reach) if not site.exclusion.hides_commit(c)
            ]
        else:
            shown = [source.commit for source in self.with_pages.values()]
        prefix = self._history.root.prefix
        telling = [each for each in map(self._trimmed, shown) if not each.routine(prefix)]
        return sorted(telling, key=lambda each: each.authored_at[:10], reverse=True)[:count]

    def listed_by(self, item: Session | Task) -> list[Listed]:
        if item not in self._listed:
            self._listed[item] = [self._as_listed(item, hash_) for hash_ in item.commits]
        return self._listed[item]

    def _as_listed(self, item: Session | Task, hash_: str) -> Listed:
        row = self.rows[self._key(self.rows, item, hash_)]
        by = None if same_commit(row.hash, hash_) else self._landed(item, hash_)[1]
        return Listed(hash_, self._subject(item, hash_) or ("" if by else row.subject), by, row)

    def of_task(self, task: Task) -> list[CommitRow]:
        """Its own, its sessions', and those that change its folder along with code."""
        items = (task, *self._site.workspace.task_sessions.get(task.id, ()))
        rows = [listed.row for item in items for listed in self.listed_by(item)]
        rows += reversed(self._by_task_url.get(task.url, []))
        return sorted({row.hash: row for row in rows}.values(), key=lambda row: row.date or "")

    @cached_property
    def _by_task_url(self) -> dict[str, list[CommitRow]]:
        found = defaultdict(list)
        for row in self.rows.values():
            if row.task and not row.routine:
                found[row.task.url].append(row)
        return found

    def _listings(self) -> Iterator[tuple[Session | Task, str]]:
        """Newest session first, then the tasks."""
        workspace = self._site.workspace
        for session in reversed(workspace.sessions):
            yield from ((session, hash_) for hash_ in reversed(session.commits))
        for task in reversed(workspace.tasks):
            yield from ((task, hash_) for hash_ in task.commits)

    def _landed(self, item: Session | Task, hash_: str) -> tuple[GitCommit | None, str]:
        if isinstance(item, Task):
            return self._history.landed(hash_), "rewritten"
        return self._history.landing(item, hash_) or (None, "")

    def _key(self, rows: dict[str, CommitRow], item: Session | Task, hash_: str) -> str:
        commit, _ = self._landed(item, hash_)
        if commit and commit.hash in self.in_git:
            return commit.hash
        # One commit is written at many lengths, and two may share their first seven digits.
        whole = hash_.lower()
        first = rows.get(whole[:FEWEST_DIGITS])
        return whole[:FEWEST_DIGITS] if first is None or same_commit(first.hash, whole) else whole

    def _subject(self, item: Session | Task, hash_: str) -> str:
        """As recorded, else as git knows it."""
        listed = item.record.commits if isinstance(item, Session) else ()
        if recorded := next((each.subject for each in listed if each.hash == hash_), None):
            return recorded
        original = self._history.original(hash_)
        is_shown = original and not self._site.exclusion.hides_commit(original)
        return self._trimmed(original).subject if original and is_shown else ""

    def _row_of(self, commit: GitCommit) -> CommitRow:
        task = self._site.workspace.task_work.of_commits.get(commit.hash)
        return CommitRow(
            hash=commit.hash,
            subject=commit.subject,
            author=commit.author,
            date=commit.authored_at[:10] or None,
            routine=commit.routine(self._history.root.prefix),
            is_absent=not self._history.clone.in_branch(commit.hash),
            url=urls.commit(commit.id) if commit.id in self.with_pages else "",
            link=self._forge_link(commit.hash),
            anchors=(),
            named_by=(),
            task=Mention.of(task) if task else None,
        )

    def _row_as_listed(self, item: Session | Task, hash_: str) -> CommitRow:
        listed = item.record.commits if isinstance(item, Session) else ()
        is_nested = any(each.repository for each in listed if each.hash == hash_)
        is_absent = not (is_nested or self._cannot_tell or self._landed(item, hash_)[0])
        link = "" if is_nested else self._forge_link(hash_)
        subject = self._subject(item, hash_)
        return CommitRow(hash_, subject, "", item.date, None, is_absent, "", link, (), (), None)

    def _forge_link(self, hash_: str) -> str:
        """A commit that no branch holds any more may never have been pushed."""
        forge, clone = self._site.forge, self._history.clone
        if forge is None:
            return ""
        if not self._cannot_tell and not clone.in_branch(hash_):
            known = self._history.original(hash_) or clone.find([hash_]).get(hash_)
            if not (known and known.hash in clone.only_on_remotes):
                return ""
        return forge.commit(hash_) or ""

    @property
    def _cannot_tell(self) -> bool:
        return self._history.clone.gap in ("absent", "shallow")

    def _trimmed(self, commit: GitCommit) -> GitCommit:
        exclusion = self._site.exclusion
        if not self.shows_history:
            # A bot's name stays, since it is what makes its commits routine.
            is_bot = commit.routine(self._history.root.prefix) == "bot"
            commit = commit._replace(author=commit.author if is_bot else "", body="")
        if not exclusion.patterns:
            return commit
        hidden = set(filter(exclusion.hides_path, commit.paths))
        text = self._site.redaction.text
        return commit._replace(
            subject=text(commit.subject),
            body="" if exclusion.shares_commit(commit) else text(commit.body),
            changes=tuple(each for each in commit.changes if hidden.isdisjoint(each[1:])),
        )
