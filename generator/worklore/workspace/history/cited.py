"""Turns a `commit:` or `file:` id into a source."""

import os
from contextlib import suppress
from functools import cached_property

from worklore.diagnostics import InvalidFileError
from worklore.model.git_sources import CodeFile, CommitSource, cited_hash, cited_path
from worklore.model.ids import normal
from worklore.model.masking import mask, mask_path
from worklore.model.sources import Source
from worklore.model.text import shorten
from worklore.repo.files import read_text
from worklore.repo.git import graph
from worklore.repo.root import FOLDERS
from worklore.workspace.history.history import History


class Cited:
    """The commits and files that have been asked for by id.

    Files come from the working tree, or from the commit `revision`. However an id is spelt, one
    commit or file is always the same object.
    """

    def __init__(self, history: History, revision: str | None = None) -> None:
        self._history, self._revision = history, revision
        self._root = history.root
        self.repository = history.root.repository
        self._by_id: dict[str, Source | None] = {}
        self._stamps: dict[str, tuple[int, int] | None] = {}

    @property
    def looked_for(self) -> list[str]:
        """The paths whose presence decided what some id means."""
        return sorted(filter(None, map(cited_path, self._by_id)))

    def has_changed(self) -> bool:
        """Whether git, or a file that was read, has moved on since."""
        return graph.git_state(self._root.repository) != self._history.clone.state or any(
            self._stamp(path) != stamp for path, stamp in self._stamps.copy().items()
        )

    def source(self, source_id: str) -> Source | None:
        if source_id not in self._by_id:
            found = self._commit(source_id) or self._file(source_id)
            self._by_id[source_id] = found and self._by_id.setdefault(found.id, found)
        return self._by_id[source_id]

    def why_missing(self, source_id: str) -> tuple[bool, str, str]:
        """For an id that gives no source: whether it may once have, what is wrong, and a remedy."""
        shown, path, top = shorten(source_id, 120), cited_path(source_id), self._root.repository
        gap = self._history.clone.gap
        if path is None and cited_hash(source_id) is None:
            what = f"`{shown}` is not the id of a commit."
            return False, what, "Write `commit:` and at least 7 digits of its hash."
        if path is None and gap in ("absent", "shallow"):
            what = f"`{shown}` cannot be read, since this checkout lacks git history."
            remedy = "Run `git fetch --unshallow`, or check out with `fetch-depth: 0`."
            return True, what, remedy
        if path is None:
            what = f"git has no commit `{shown}` here, or more than one."
            remedy = "Find the commit on this branch with `worklore search`, and give 12 digits."
            return False, what, remedy
        if not self._is_code(path):
            what = f"`{shown}` is not a file of the code."
            remedy = "Give a path from the top of the repository, outside the workspace's folders."
            return False, what, remedy
        if not os.path.lexists(top / path) and graph.last_change(top, path):
            what = f"`{shown}` was deleted."
            return True, what, "Check the claim, and cite where that code is now."
        what = f"`{shown}` is not a text file that git tracks."
        return False, what, "Give its path from the top of the repository, or `git add` it."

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
        self._stamps[path] = self._stamp(path)
        # An export with no git holds only what was tracked. A link may lead to what is not.
        name = self._tracked.get(path) if (top / ".git").exists() else path
        with suppress(InvalidFileError, OSError):
            if name and not (top / name).is_symlink() and self._root.holds(top / name):
                return read_text(top / name, path)
        return None

    def _stamp(self, path: str) -> tuple[int, int] | None:
        with suppress(OSError):
            status = (self._root.repository / path).stat()
            return status.st_mtime_ns, status.st_size
        return None

    @cached_property
    def _tracked(self) -> dict[str, str]:
        return {normal(path): path for path in graph.tracked_files(self._root.repository)}
