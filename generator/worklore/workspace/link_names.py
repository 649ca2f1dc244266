"""The names by which a `[[link]]` finds a wiki page or a document."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from typing import Generic, TypeVar

from worklore.diagnostics import InvalidFileError
from worklore.model.folding import CJK, unify
from worklore.model.sources import Document, Item
from worklore.model.task import strings_in
from worklore.model.wiki_page import SKELETON_SLUGS, WikiPage
from worklore.workspace.formats.front_matter import read_front_matter
from worklore.workspace.workspace import Workspace

T = TypeVar("T")
# Chinese writers differ on whether to leave a space, as in "API 设计".
_OPTIONAL_SPACE = re.compile(rf"(?<=[{CJK}]) | (?=[{CJK}])")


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
        """A document means another document first. Anything else means a wiki page first."""
        if isinstance(owner, Document) and (found := self._documents_named(name, owner)):
            return found
        if self.is_reserved(name):
            return []
        return self._pages_named(name) or self._documents_named(name, owner)

    def is_reserved(self, slug: str) -> bool:
        """Whether it is a page that was not read: a broken one, or a skeleton page with no file."""
        is_page = slug in SKELETON_SLUGS or slug in self._workspace.broken_slugs
        return is_page and slug not in self._workspace.pages

    def _pages_named(self, name: str) -> list[Item]:
        page = self._workspace.wiki_page(name)
        return [page] if page else [*self._pages.find(name)]

    def _documents_named(self, name: str, owner: Item | None) -> list[Item]:
        folder = posixpath.dirname(owner.path) if owner else ""
        beside = posixpath.normpath(posixpath.join(folder, name))
        return [*(self._documents.find(f"/{beside}") or self._documents.find(name))]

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
    plain = unify(name).casefold().removesuffix(".md").replace("`", "")
    return _OPTIONAL_SPACE.sub("", re.sub(r"[\s_-]+", " ", plain).strip())
