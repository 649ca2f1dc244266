"""Finds a source by an id that it once had, so that a rename breaks nothing that names it."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from os.path import exists
from pathlib import Path
from typing import NamedTuple

from worklore.markdown.marks import Citation, find_marks, has_marks
from worklore.model.ids import digest, normal, path_id
from worklore.model.patterns import plain_pattern
from worklore.model.per_item import per_item
from worklore.model.sources import Item, Source
from worklore.repo.git.graph import commits_changing, files_at, text_at, uncommitted_renames
from worklore.repo.git.log import read_commits
from worklore.repo.root import ROOT_NAMES, Root
from worklore.repo.scan import INCLUDED_SUFFIXES
from worklore.workspace.trellis.task_names import TASK_FOLDER

# What ends an id in `[src: …]`, or makes it that of a commit or a file.
_UNCITABLE = re.compile(
    r"""(?: ?[\[\]"“”,，;；、`])++ ?|^\s++|\s$|(?<=^src)[:：]|(?<=^file):|(?<=^commit):"""
)


def citable_id(plain: str) -> str:
    """`Terms, v2` gives `Terms-v2`."""
    mended, changes = _UNCITABLE.subn("-", plain)
    return (re.sub(r"^[\s-]+|[\s-]+$", "", mended) or "src") if changes else plain


def suffixed_id(root: Root, plain: str, path: str) -> str:
    """The id of a file whose plain id belongs to another."""
    return f"{plain}-{digest(path.removeprefix(root.prefix), length=6)}"


def is_path(name: str) -> bool:
    return "/" in name or "." in name


def root_prefixes(root: Root) -> list[str]:
    """ROOT's prefix, and the one that it had before a `.worklore` was merged into `.trellis`."""
    names = ROOT_NAMES if root.path.name in ROOT_NAMES else ()
    return [*{root.prefix, *(f"{root.relative(root.path.with_name(name))}/" for name in names)}]


@per_item
def ids_named_in(item: Item) -> frozenset[str]:
    """The ids that it rests on, or cites anywhere in its text."""
    parts = item.wording if has_marks(item) else ()
    marks = (mark for part in parts for _, mark in find_marks(part.text))
    citations = (mark for mark in marks if isinstance(mark, Citation))
    cited = (reference.source_id for each in citations for reference in each.references)
    return frozenset([*item.rests_on, *cited])


class _Move(NamedTuple):
    """A commit's renaming or deletion of a file.

    `to` is empty for a deletion. `before` is the last commit with the file at its old path.
    """

    to: str
    before: str


class EarlierIds:
    """Finds sources by the ids that they had before a rename.

    `sources` are the tasks, spec pages and documents, whose ids come from their paths. `named`
    gives the ids that may be asked for, so that git is searched once for all that are missing.
    `repository` has the history, which a copy of ROOT lacks.
    """

    def __init__(
        self,
        root: Root,
        sources: Sequence[Source],
        named: Callable[[], Iterable[str]],
        repository: Path,
    ) -> None:
        self._root, self._sources, self._named = root, sources, named
        self._repository = repository
        self._prefixes = root_prefixes(root)

    def plain_id(self, path: str) -> str:
        """The id that its path alone gives a file, or a task's folder."""
        prefix = next((each for each in self._prefixes if path.startswith(each)), "")
        name = path.removeprefix(prefix) if prefix or not self._root.prefix else ""
        top, _, below = name.partition("/")
        if top == "tasks" and (task := TASK_FOLDER.match(name)):
            return f"task-{task['name']}"
        if top == "sources":
            return normal(below.rpartition("/")[2].rpartition(".")[0])
        return path_id("spec", below) if top == "spec" else path_id("doc", path)

    def source(self, source_id: str) -> Source | None:
        """git is not asked about an id that nothing names."""
        name = normal(source_id)
        return self.aliases.get(name) or (self.fates.get(name) if name in self._missing else None)

    def is_gone(self, source_id: str) -> bool:
        """Whether git knows of its file, which is no source now."""
        name = normal(source_id)
        return name in self._missing and name in self.fates and self.fates[name] is None

    def ids_meant_by(self, pattern: str) -> Iterator[str]:
        """What a setting may have named, if it is one id or path and no file is there now."""
        name = plain_pattern(pattern)
        paths = (name, self._root.prefix + name)
        if "*" in name or any(map(exists, (self._root.repository / path for path in paths))):
            return
        yield name
        if is_path(name):
            yield from map(self.plain_id, paths)

    @cached_property
    def aliases(self) -> dict[str, Source]:
        """The ids that a source has when its name clashes, and had if it could not be cited."""
        found: dict[str, Source] = {}
        for source in self._sources:
            plain = self.plain_id(source.path)
            found[suffixed_id(self._root, citable_id(plain), source.path)] = source
            if plain != citable_id(plain):
                found.setdefault(plain, source)
        return found

    @cached_property
    def fates(self) -> dict[str, Source | None]:
        """By each missing id that git knows: what its file became, or None if it was deleted."""
        missing = self._missing
        moves = self._moves(missing) if missing else {}
        fates: dict[str, Source | None] = {}
        for path in moves:
            plain = self.plain_id(path)
            for name in missing & {plain, citable_id(plain), suffixed_id(self._root, plain, path)}:
                fates[name] = fates.get(name) or self._follow(path, moves)
        return fates

    @cached_property
    def _missing(self) -> set[str]:
        present = {source.id for source in self._sources} | self.aliases.keys()
        return set(map(normal, self._named())) - present

    def _follow(self, path: str, moves: dict[str, _Move]) -> Source | None:
        seen = set()
        while path not in self._by_path and path in moves and path not in seen:
            seen.add(path)
            if not moves[path].to:
                # git sees no rename unless both halves are in one commit.
                text = text_at(self._repository, moves[path].before, path) or "\0"
                as_read = text.removeprefix("\ufeff").replace("\r\n", "\n").strip()
                return self._by_digest.get(digest(as_read))
            path = moves[path].to
        return self._by_path.get(path)

    @cached_property
    def _by_path(self) -> dict[str, Source]:
        return {path: source for source in self._sources for path in source.link_paths}

    @cached_property
    def _by_digest(self) -> dict[str, Source]:
        return {source.digest: source for source in self._sources}

    def _moves(self, ids: Collection[str]) -> dict[str, _Move]:
        """By each path that a file has left."""
        top = self._repository
        hashes = commits_changing(top, "D", self._places(ids))
        moves = {}
        for commit in reversed(read_commits(top, hashes)):
            for status, path, old_path in commit.changes:
                if status in "DR":
                    moves[old_path or path] = _Move(path if old_path else "", f"{commit.hash}^")
        staged = uncommitted_renames(top)
        for path in files_at(top, "HEAD"):
            if (
                path.lower().endswith((*INCLUDED_SUFFIXES, "task.json"))
                and not (top / path).exists()
            ):
                moves[path] = _Move(staged.get(path, ""), "HEAD")
        return moves

    def _places(self, ids: Collection[str]) -> list[str]:
        """Where files with these ids may have been. All of a long history is slow to search."""
        has_task = any(each.startswith("task-") for each in ids)
        folders = ("spec", "sources", *["tasks"] * has_task)
        places = {prefix + folder for prefix in self._prefixes for folder in folders}
        for name in (each.removeprefix("doc-") for each in ids if each.startswith("doc-")):
            places |= {*accumulate(name.split("-"), "{}-{}".format)}
            places |= {name + suffix for suffix in INCLUDED_SUFFIXES}
            places |= {s.path.partition("/")[0] for s in self._sources if s.id.startswith("doc-")}
        return sorted(places - {""})
