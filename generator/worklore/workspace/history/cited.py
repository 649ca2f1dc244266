"""Turns a `commit:` or `file:` id into a source."""

from contextlib import suppress
from functools import cached_property

from worklore.diagnostics import InvalidFileError
from worklore.model.git_sources import CodeFile, CommitSource, cited_hash, cited_path
from worklore.model.ids import normal
from worklore.model.masking import mask, mask_path
from worklore.model.sources import Source
from worklore.repo.files import read_text
from worklore.repo.git import graph
from worklore.repo.root import FOLDERS
from worklore.workspace.history.history import History
from worklore.workspace.history.renames import Renames


class Cited:
    """Reads files from the working tree, or as they were at the commit `revision`.

    However an id is spelt, one commit or file is always the same object.
    """

    def __init__(self, history: History, revision: str | None = None) -> None:
        self._history, self._revision = history, revision
        self._root = history.root
        self._by_id: dict[str, Source | None] = {}

    @property
    def looked_for(self) -> list[str]:
        """The paths whose presence decided what some id means."""
        return sorted(filter(None, map(cited_path, self._by_id)))

    def source(self, source_id: str) -> Source | None:
        if source_id not in self._by_id:
            found = self._commit(source_id) or self._file(source_id)
            self._by_id[source_id] = found and self._by_id.setdefault(found.id, found)
        return self._by_id[source_id]

    def was_removed(self, path: str) -> bool:
        """Whether this branch once had a file at `path`, and has none there now."""
        top = self._root.repository
        return (
            self._is_code(path) and bool(graph.last_change(top, path)) and not (top / path).exists()
        )

    def _commit(self, source_id: str) -> CommitSource | None:
        if (hash_ := cited_hash(source_id)) is None:
            return None
        history = self._history
        commit = history.clone.find([hash_]).get(hash_) or history.landed(hash_)
        return commit and CommitSource.of(commit, self._root.prefix)

    def _file(self, source_id: str) -> CodeFile | None:
        path = cited_path(source_id)
        if not path or not self._is_code(path):
            return None
        if (text := self._text(path)) is None:
            path = self._history.present_name(path)
            text = self._text(path) if self._is_code(path) else None
        return None if text is None or "\0" in text else CodeFile.of(path, mask(text))

    def _is_code(self, path: str) -> bool:
        """What ROOT holds has ids of its own, and the wiki among it is never evidence."""
        own = tuple(f"{self._root.prefix}{folder}/".lower() for folder in FOLDERS)
        is_plain = path.isprintable() and {"", ".", ".."}.isdisjoint(path.split("/"))
        return is_plain and not path.lower().startswith(own) and mask_path(path) == path

    def _text(self, path: str) -> str | None:
        top = self._root.repository
        if self._revision:
            return graph.text_at(top, self._revision, path)
        # An export with no git holds only what was tracked. A link may lead to what is not.
        name = self._tracked.get(path) if (top / ".git").exists() else path
        with suppress(InvalidFileError, OSError):
            if name and not (top / name).is_symlink() and self._root.holds(top / name):
                return read_text(top / name, path)
        return None

    @cached_property
    def _tracked(self) -> dict[str, str]:
        return {normal(path): path for path in graph.tracked_files(self._root.repository)}
