"""Finds ROOT, the folder that holds a repository's sessions, tasks and wiki."""

import os
import stat
from functools import cache
from pathlib import Path
from typing import NamedTuple

from worklore.diagnostics import WorkloreError
from worklore.repo.checkouts import may_be_sparse, same_repository, worktree_top

ROOT_NAMES = (".trellis", ".worklore")
SETTINGS_NAME = "worklore.toml"
FOLDERS = ("workspace", "tasks", "spec", "sources", "wiki")


class Root(NamedTuple):
    """A workspace's folder, and the repository around it.

    `repository` is the top of the git worktree, or ROOT's parent where there is no git.
    """

    path: Path
    repository: Path

    @property
    def prefix(self) -> str:
        """What the repository-relative path of each file under ROOT starts with."""
        return _prefix(self)

    @property
    def cache(self) -> Path:
        """Where local state lives. Call `make_cache` before writing there."""
        return self.path / ".cache"

    def make_cache(self) -> Path:
        ignore = self.cache / ".gitignore"
        if not ignore.is_file() or not ignore.stat().st_size:
            self.cache.mkdir(parents=True, exist_ok=True)
            ignore.write_bytes(b"*\n")
        return self.cache

    def relative(self, path: Path) -> str:
        return path.relative_to(self.repository).as_posix()

    def holds(self, path: Path) -> bool:
        """Whether `path`, with links followed, is one of the repository's own files."""
        real = Path(os.path.realpath(path))
        return any(
            real.is_relative_to(top) and ".git" not in real.relative_to(top).parts
            for top in (self.repository.resolve(), self.path.resolve())
        )


@cache
def _prefix(root: Root) -> str:
    """Worked out once, since it is asked for with every path of every commit."""
    return "" if root.path == root.repository else f"{root.relative(root.path)}/"


def find_root(
    given: str | os.PathLike[str] | None = None,
    *,
    start: Path | None = None,
    must_exist: bool = True,
    outer: bool = True,
) -> Root:
    """ROOT as given, else from `WORKLORE_ROOT`, else the nearest one at or above `start`.

    Where there is none, this is the `.worklore` that writing would create. It reads as empty.
    With `outer`, a submodule or nested repository that has none shares the one around it.
    """
    start = (start or Path.cwd()).resolve()
    given = given or os.environ.get("WORKLORE_ROOT")
    if not given:
        top = worktree_top(start)
        found = _search_within(start, top) or (_search_around(top) if top and outer else None)
        return found or Root((top or start) / ROOT_NAMES[-1], top or start)
    path = Path(os.path.normpath(start / Path(given).expanduser()))
    if not path.is_dir() and (must_exist or path.exists()):
        raise WorkloreError(
            f"{given} is not a folder. Give the path of a .trellis or .worklore folder, "
            "or create one with `worklore init`."
        )
    path = _root_in(path) or path
    return Root(path, worktree_top(path) or path.parent)


def _search_within(start: Path, top: Path | None) -> Root | None:
    folders = [each for each in (start, *start.parents) if not top or each.is_relative_to(top)]
    for folder in folders:
        if path := _root_in(folder):
            return Root(path, top or folder)
    if top and may_be_sparse(top):
        from worklore.repo.git.questions import committed_paths  # Hooks must start quickly.

        places = [(f / name).relative_to(top).as_posix() for f in folders for name in ROOT_NAMES]
        committed = committed_paths(top, places)
        return next((Root(top / place, top) for place in places if place in committed), None)
    return None


def _search_around(top: Path) -> Root | None:
    for folder in top.parents:
        # A `.trellis` in a home or temporary folder belongs to no project.
        if folder == folder.parent or folder == Path.home() or folder.stat().st_mode & stat.S_ISVTX:
            break
        around = worktree_top(folder)
        if around and same_repository(around, top):
            break  # A worktree inside the main one has a workspace of its own, or none.
        if path := _root_in(folder):
            return Root(path, around or folder)
    return None


def _root_in(folder: Path) -> Path | None:
    return next((folder / name for name in ROOT_NAMES if (folder / name).is_dir()), None)
