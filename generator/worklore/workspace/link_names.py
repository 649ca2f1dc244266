"""The names by which a `[[link]]` finds a wiki page or a document."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from typing import Generic, TypeVar

from worklore.diagnostics import InvalidFileError
from worklore.model.folding import unify
from worklore.model.sources import Document, Item
from worklore.model.task import strings_in
from worklore.model.wiki_page import WikiPage
from worklore.workspace.formats.front_matter import read_front_matter
from worklore.workspace.workspace import Workspace

T = TypeVar("T")


class NameIndex(Generic[T]):
    """Finds things by name, case and separators aside. A name of a lower rank wins."""

    def __init__(self) -> None:
        self._named: dict[str, dict[int, list[T]]] = defaultdict(lambda: defaultdict(list))

    def add(self, thing: T, *ranked_names: Iterable[str]) -> None:
        for rank, names in enumerate(ranked_names):
            for key in set(map(link_key, names)):
                self._named[key][rank].append(thing)

    def find(self, name: str) -> list[T]:
        """Several, if the name does not tell them apart."""
        ranks = self._named.get(link_key(name))
        return ranks[min(ranks)] if ranks else []


class LinkNames:
    """What each name leads to in one workspace."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def find(self, name: str, owner: Item | None) -> list[Item]:
        """A document means another document before it means a wiki page."""
        if isinstance(owner, Document):
            beside = posixpath.normpath(posixpath.join(posixpath.dirname(owner.path), name))
            if found := self._documents.find(f"/{beside}") or self._documents.find(name):
                return [*found]
        page = self._workspace.wiki_page(name)
        return [page] if page else [*self._pages.find(name)]

    @cached_property
    def _pages(self) -> NameIndex[WikiPage]:
        index = NameIndex[WikiPage]()
        for page in self._workspace.pages.values():
            index.add(page, [page.slug], [page.title], page.fields.aliases)
        return index

    @cached_property
    def _documents(self) -> NameIndex[Document]:
        index = NameIndex[Document]()
        for each in (*self._workspace.documents, *self._workspace.spec):
            index.add(each, path_endings(each.path), [each.id, each.title], _aliases(each))
        return index


def path_endings(path: str) -> list[str]:
    """`docs/a.md` gives `/docs/a.md`, `docs/a.md` and `a.md`."""
    folders = path.split("/")
    return [f"/{path}", *("/".join(folders[at:]) for at in range(len(folders)))]


def _aliases(document: Document) -> list[str]:
    with suppress(InvalidFileError):
        for file in document.files:
            if "alias" in file.text:
                fields = read_front_matter(file.text, file.path)[0]
                return strings_in([fields.get("aliases"), fields.get("alias")])
    return []


def link_key(name: str) -> str:
    return re.sub(r"[\s_-]+", " ", unify(name).casefold().removesuffix(".md")).strip()
