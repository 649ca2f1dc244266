"""For each file that has a page: the work that changed it, and what else explains it."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from worklore.model import urls
from worklore.model.commit import GitCommit, commit_id, inside_path
from worklore.model.session import Session
from worklore.model.task import Task
from worklore.recall.why.clues import find_clues
from worklore.recall.why.story import Clue, Telling, tell
from worklore.site.prose.plain import describe, paragraph_naming, words
from worklore.site.published_commits import CommitRow, Mention, PublishedCommits, cited_git_sources
from worklore.site.references import claim_anchor
from worklore.site.site import Site

# An import or a vendored library would give thousands of pages with one row each.
_LARGEST_PAGE_MAKING_COMMIT = 300
_MOST_EXPLANATIONS = 24
_LATEST_IN_FOLDER = 15
_MAX_DEPTH = 30
_WORK = ("changed", "touched", "touched-as")


class Step(NamedTuple):
    """One row of a file's history: a session, a task or a lone commit."""

    head: Mention
    developer: str
    text: str
    is_superseded: bool
    task: Mention | None
    commits: tuple[CommitRow, ...] = ()


class Explanation(NamedTuple):
    """A decision, claim, task or document that bears on a file. `how` is that of its clue."""

    head: Mention
    how: str
    text: str
    status: str | None
    via: Mention | None


class CitedLines(NamedTuple):
    """The whole lines that hold a quote, and the number of the first."""

    line: int
    text: str


def cited_lines(site: Site) -> dict[str, list[CitedLines]]:
    """By id: all that the site shows of the text of a cited file or commit."""
    found = {}
    for source in site.shared(cited_git_sources).values():
        lines = set()
        for passage in site.references.passages.get(source.url, {}).values():
            text = f"{passage.part.text}\n"
            start, end = text.rfind("\n", 0, passage.start) + 1, text.find("\n", passage.end - 1)
            if passage.part.role != "title":
                lines.add(CitedLines(passage.line, text[start:end]))
        found[source.id] = sorted(lines)
    return found


def shown_paths(site: Site, item: Session | Task) -> list[str]:
    """The paths of `item` that have a page. Worklore's and Trellis's own files have none."""
    paths = dict.fromkeys(map(inside_path, site.workspace.touched_paths(item)))
    return [path for path in paths if may_have_page(site, path)]


def may_have_page(site: Site, path: str) -> bool:
    own = site.workspace.root.prefix or "\0"
    return bool(path) and not path.startswith(own) and not site.exclusion.hides_path(path)


def files_given_pages(site: Site, commit: GitCommit) -> frozenset[str]:
    """The files that get a page because this published commit changes them."""
    history, is_shown = site.workspace.history, site.shared(PublishedCommits).shows_history
    if not is_shown or commit.is_merge or len(commit.changes) > _LARGEST_PAGE_MAKING_COMMIT:
        return frozenset()
    return history.clone.files.intersection(history.present_paths(commit))


def lineage(path: str) -> list[str]:
    """`a/b` gives the top, `a`, and `a/b`."""
    steps = path.split("/", _MAX_DEPTH) if path else []
    return ["/".join(steps[:depth]) for depth in range(len(steps) + 1)]


class FileStories:
    """The clues that `worklore why` follows, taken from what is published."""

    def __init__(self, site: Site) -> None:
        self._site, self._workspace = site, site.workspace
        self._commits = site.shared(PublishedCommits)
        self._steps: dict[str, Step] = {}

    @cached_property
    def children(self) -> dict[str, list[str]]:
        """By the path of each file and folder that has a page. The top is the empty path."""
        site = self._site
        cited = site.shared(cited_git_sources).values()
        paths = {source.path for source in cited if source.is_code}
        for subject, clues in self._clues.items():
            if subject.startswith("file:") and any(c.how in (*_WORK[1:], "lists") for c in clues):
                paths.add(subject.removeprefix("file:"))
        for commit in self._commits.in_git.values():
            paths.update(files_given_pages(site, commit))
        children: dict[str, list[str]] = {"": []}
        for path in sorted(path for path in paths if may_have_page(site, path)):
            steps = lineage(path)
            for folder, step in pairwise(steps):
                if step not in children:
                    children[step] = []
                    children[folder].append(step)
        return children

    def history(self, path: str) -> list[Step]:
        """Newest first. A session has those of its commits that changed this file."""
        clues = sorted(self._clues.get(f"file:{path}", ()), key=lambda clue: -clue.time)
        commits: dict[str, list[CommitRow]] = defaultdict(list)
        sessions = {clue.id: None for clue in clues if clue.how in _WORK[1:]}
        lone = []
        for row in (self._rows[clue.id] for clue in clues if clue.how == "changed"):
            holding = self._clues.get(commit_id(row.hash), ())
            own = [
                c.id
                for c in holding
                if c.how == "recorded" or (c.how == "shares" and c.id in sessions)
            ]
            for session_id in own:
                commits[session_id].append(row)
            lone += [] if own else [self._lone_commit(row)]
        tasks = {clue.id: None for clue in clues if clue.how == "lists"}
        steps = [self._step(each) for each in sessions | tasks if each not in commits]
        steps += [self._step(each)._replace(commits=tuple(rows)) for each, rows in commits.items()]
        return sorted([*steps, *lone], key=lambda step: step.head.date or "", reverse=True)

    def latest(self, path: str) -> list[Step]:
        """The newest work in a file or anywhere in a folder."""
        return [self._step(each) for each in self._work_below.get(path, [])[:_LATEST_IN_FOLDER]]

    def amount(self, path: str) -> tuple[int, str]:
        """How much work a file or folder has seen, and the title of the newest."""
        work = self._work_below.get(path, [])
        return len(work), self._step(work[0]).head.title if work else ""

    def explanations(self, path: str) -> list[Explanation]:
        """Most telling first, less what its history shows already."""
        clues = list(self._clues.get(f"file:{path}", ()))
        if self.children.get(path):
            latest = self._work_below.get(path, [])[:_LATEST_IN_FOLDER]
            clues += [
                Clue("", each, "changed" if each in self._rows else "touched", 1) for each in latest
            ]
            clues += [clue for clue in self._citing if clue.subject.startswith(f"file:{path}/")]
        told = tell(clues, lambda subject: self._clues.get(subject, ()))
        kept = (each for each in told if each.how in ("names", "came-with", "decides", "cites"))
        return [self._explanation(each, path) for each in list(kept)[:_MOST_EXPLANATIONS]]

    def renamed_to(self, path: str) -> str | None:
        present = self._workspace.history.renames.current(path)
        return present if present != path and present in self.children else None

    def has_moved(self, path: str) -> bool:
        """For a folder, whether most of what it held has."""
        if below := self.children[path]:
            return 2 * sum(map(self.has_moved, below)) > len(below)
        return self.renamed_to(path) is not None

    def urls_of_changes(self, hash_: str) -> list[str | None]:
        """The page of each file that a published commit changes, if it has one."""
        paths = self._workspace.history.present_paths(self._commits.in_git[hash_])
        return [urls.touched_path(path) if path in self.children else None for path in paths]

    def of_task(self, task: Task) -> list[str]:
        """The files that a task lists, and those of its sessions and its other commits."""
        site, history = self._site, self._workspace.history
        paths = shown_paths(site, task)
        for session in self._workspace.task_sessions.get(task.id, ()):
            paths += map(inside_path, history.paths(session).values())
        for row in self._commits.of_task(task):
            if row.hash in self._commits.in_git and row.hash not in history.recorded_by:
                paths += history.present_paths(self._commits.in_git[row.hash])
        return sorted({path for path in paths if path and path in self.children})

    @cached_property
    def _clues(self) -> dict[str, list[Clue]]:
        claims = [claim for claims in self._site.claims.values() for claim in claims]
        found = defaultdict(list)
        for clue in find_clues(self._workspace, self._commits.in_git.values(), claims):
            found[clue.subject].append(clue)
        return found

    @cached_property
    def _citing(self) -> list[Clue]:
        files = (clues for subject, clues in self._clues.items() if subject.startswith("file:"))
        return [clue for clues in files for clue in clues if clue.how in ("cites", "decides")]

    @cached_property
    def _rows(self) -> dict[str, CommitRow]:
        return {commit_id(hash_): self._commits.rows[hash_] for hash_ in self._commits.in_git}

    @cached_property
    def _work_below(self) -> dict[str, list[str]]:
        """By path: the ids of its sessions, tasks and lone commits, newest first."""
        below: dict[str, set[str]] = defaultdict(set)
        for path in reversed(self.children):
            own = self._clues.get(f"file:{path}", ())
            below[path].update(clue.id for clue in own if self._is_row(clue))
            for child in self.children[path]:
                below[path] |= below[child]
        ids = self._newest_first(below[""])
        places = {each: place for place, each in enumerate(ids)}
        return {path: sorted(work, key=places.__getitem__) for path, work in below.items()}

    def _is_row(self, clue: Clue) -> bool:
        if clue.how == "changed":
            return not (self._rows[clue.id].named_by or self._rows[clue.id].routine)
        return clue.how in (*_WORK, "lists")

    def _newest_first(self, ids: Iterable[str]) -> list[str]:
        def age(item_id: str) -> tuple[str, float, int, str]:
            if row := self._rows.get(item_id):
                return row.date or "", self._commits.in_git[row.hash].committed, 0, item_id
            item = self._workspace.sources[item_id]
            return item.date or "", item.order[0] or 0, item.order[1], item_id

        return sorted(ids, key=age, reverse=True)

    def _step(self, item_id: str) -> Step:
        if item_id not in self._steps:
            if row := self._rows.get(item_id):
                return self._lone_commit(row)
            item, link = self._workspace.sources[item_id], self._workspace.task_links.get(item_id)
            is_superseded = item_id in self._site.whole.superseded_by
            facts = Mention.of(item), item.developer or "", describe(item), is_superseded
            self._steps[item_id] = Step(*facts, link and Mention.of(link.task))
        return self._steps[item_id]

    @staticmethod
    def _lone_commit(row: CommitRow) -> Step:
        head = Mention("commit", row.url, row.subject, row.date)
        return Step(head, row.author, "", False, row.task, (row,))

    def _explanation(self, telling: Telling, path: str) -> Explanation:
        via = telling.via and telling.via.id != telling.id and self._step(telling.via.id).head
        if page := telling.id.startswith("wiki/") and self._workspace.pages[telling.id[5:]]:
            claim = next(c for c in self._site.claims[page.slug] if c.text == telling.detail)
            head = Mention("wiki", f"{page.url}#{claim_anchor(claim)}", page.title, None)
            return Explanation(
                head, telling.how, claim.text, "stale" if claim.stale else None, via or None
            )
        item = self._workspace.sources[telling.id]
        status = "superseded" if item.id in self._site.whole.superseded_by else item.retired_as
        head = Mention.of(item)
        if telling.how == "decides":
            return Explanation(
                head._replace(kind="decision"),
                telling.how,
                words(telling.detail),
                status,
                via or None,
            )
        # A task is about one thing, but a spec page's opening says nothing of any one file.
        is_general = telling.how == "names" and item.kind != "task"
        said = is_general and paragraph_naming(item, path.rpartition("/")[2])
        return Explanation(head, telling.how, said or describe(item), status, via or None)
