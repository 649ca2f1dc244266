"""Finds every clue in a workspace: what touches, names, cites or decides what."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from operator import attrgetter

from worklore.checks.review import ReviewedClaim
from worklore.model.commit import GitCommit, commit_id, inside_path
from worklore.model.session import Session
from worklore.model.sources import Item, Source
from worklore.model.text import Part
from worklore.recall.why.story import Clue, commit_weight
from worklore.workspace.workspace import Workspace

_NAME = re.compile(r"(?<![\w@./-])[\w@-]*+[./][\w@./-]++", re.ASCII)
# Only code marks show where a name with spaces, brackets or Chinese in it ends.
_CODE_SPAN = re.compile(r"`([^`\n]{3,200})`")
_NAMING_WEIGHTS = {"decision": 1.3, "spec": 0.7, "wiki": 0.7, "task": 0.6, "document": 0.3}
_RETIRED = 0.3
_MOST_FILES_OF_ONE_CHANGE = 40


def find_clues(
    workspace: Workspace,
    commits: Iterable[GitCommit],
    claims: Iterable[ReviewedClaim],
    parts_of: Callable[[Item], Iterable[Part]] = attrgetter("wording"),
) -> Iterator[Clue]:
    """`parts_of` gives an item's text, for a workspace whose items do not hold their own."""
    finder = _Finder(workspace)
    for commit in commits:
        yield from finder.of_commit(commit)
    for session in workspace.sessions:
        yield from finder.of_session(session)
    yield from finder.of_landings()
    for task in workspace.tasks:
        for path in filter(None, map(inside_path, task.paths)):
            for name in {path, finder.present_name(path)}:
                yield Clue(f"file:{name}", task.id, "lists", 0.8)
    for item in (*workspace.tasks, *workspace.spec, *workspace.documents):
        yield from finder.of_text(item, "\n".join(part.text for part in parts_of(item)))
    for claim in claims:
        yield from finder.of_claim(claim)


class _Finder:
    """Makes the clues of each kind of item in one workspace."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._history = workspace, workspace.history
        self._prefix = workspace.root.prefix
        self._records = {each.path: each for each in workspace.documents if each.is_decision_record}

    def present_name(self, path: str) -> str:
        return self._history.renames.current(path)

    def of_commit(self, commit: GitCommit) -> Iterator[Clue]:
        if commit.is_merge:
            return
        own_id, routine = commit.id, commit.routine(self._prefix)
        weight = commit_weight(len(commit.changes), routine)
        # An import brings decision records along with code that they say nothing about.
        is_one_change = commit.parents and len(commit.changes) <= _MOST_FILES_OF_ONE_CHANGE
        for change, path in zip(commit.changes, self._history.present_paths(commit), strict=True):
            # A commit that only moves a file wrote none of it.
            why_routine = "rename" if change.old_path and not routine else routine or ""
            own = weight / 4 if why_routine == "rename" else weight
            yield Clue(f"file:{path}", own_id, "changed", own, commit.committed, why_routine)
            if change.status == "A" and is_one_change and (record := self._records.get(path)):
                yield Clue(own_id, record.id, "came-with", 0.9 * self._standing(record))

    def of_session(self, session: Session) -> Iterator[Clue]:
        standing, time = self._standing(session), max(session.order[0], 0)
        paths = self._history.paths(session)
        weight = round(standing / (1 + len(paths) / 60), 3)
        for then, now in paths.items():
            if path := inside_path(now):
                yield Clue(f"file:{path}", session.id, "touched", weight, time)
            if then != now:
                yield Clue(f"file:{then}", session.id, "touched-as", weight / 4, time)
        if link := self._workspace.task_links.get(session.id):
            yield Clue(session.id, link.task.id, "task", 0.75)
        for item in session.record.confirmed_items:
            yield Clue(session.id, session.id, "decides", 0.85, time, item.text)
            for source in filter(None, map(self._workspace.source, item.source_ids)):
                if source.kind in ("file", "commit"):
                    rests = (2 if source.is_code else 0.85) * standing
                    yield Clue(_subject(source), session.id, "decides", rests, time, item.text)

    def of_landings(self) -> Iterator[Clue]:
        for hash_, sessions in self._history.recorded_by.items():
            for session in sessions:
                landings = (self._history.landing(session, each) for each in session.commits)
                is_own = any(x and x.commit.hash == hash_ and x.by != "squashed" for x in landings)
                weight = 1.1 * self._standing(session)
                yield Clue(commit_id(hash_), session.id, "recorded" if is_own else "shares", weight)
        for hash_, task in self._workspace.task_work.of_commits.items():
            yield Clue(commit_id(hash_), task.id, "task", 0.8)

    def of_text(self, item: Source, text: str) -> Iterator[Clue]:
        named = self._named_in(text)
        kind = "decision" if item.path in self._records else item.kind
        weight = _NAMING_WEIGHTS[kind] * self._standing(item) / (1 + len(named) / 30)
        for path, times in named.items():
            if path != item.path:
                # A text that keeps naming a file is about it.
                yield Clue(
                    f"file:{path}", item.id, "names", round(weight * min(times, 16) ** 0.2, 3)
                )

    def of_claim(self, claim: ReviewedClaim) -> Iterator[Clue]:
        if claim.claim.earlier:
            return
        page, standing = f"wiki/{claim.page.slug}", _RETIRED if claim.stale else 1
        for support in claim.supports:
            if source := support.source:
                quote = support.reference.quote if source.is_code else None
                weight = (2 if source.is_code else 0.5) * standing
                yield Clue(_subject(source), page, "cites", weight, 0, claim.text, quote or "")
        for path in sorted(self._named_in(claim.text)):
            weight = _NAMING_WEIGHTS["wiki"] * standing
            yield Clue(f"file:{path}", page, "names", weight, 0, claim.text)

    def _standing(self, source: Source) -> float:
        is_retired = source.id in self._workspace.superseded_by or source.retired_as
        return _RETIRED if is_retired else 1

    def _named_in(self, text: str) -> Counter[str]:
        """How often `text` names each file or folder."""
        names = Counter(_NAME.findall(text)) | Counter(_CODE_SPAN.findall(text))
        paths: Counter[str] = Counter()
        for name, times in names.items():
            if path := self._meant_by(name):
                paths[path] += times
        return paths

    def _meant_by(self, name: str) -> str | None:
        """A whole path, now or before a rename, or the end of only one file's path."""
        name = name.rpartition("./")[2].rstrip(".").lstrip("/")
        if "/" in name and name.rstrip("/") in self._history.clone.folders:
            return name.rstrip("/")
        if "." not in name and "/" not in name:
            return None
        for candidate in (name, self.present_name(name)):
            namesakes = self._by_file_name.get(candidate.rpartition("/")[2], ())
            ending = [path for path in namesakes if path.endswith(f"/{candidate}")]
            if candidate in namesakes or len(ending) == 1:
                return candidate if candidate in namesakes else ending[0]
        return None

    @cached_property
    def _by_file_name(self) -> dict[str, set[str]]:
        """With no git, the files that sessions and tasks list are all that are known."""
        workspace = self._workspace
        listed = (path for each in (*workspace.sessions, *workspace.tasks) for path in each.paths)
        paths = defaultdict(set)
        for path in self._history.clone.files or map(inside_path, set(listed)):
            if not path.startswith(self._prefix or "\0"):
                paths[path.rpartition("/")[2]].add(path)
        return paths


def _subject(source: Source) -> str:
    return f"file:{source.path}" if source.is_code else source.id
