"""Finds ROOT, the folder that holds a repository's sessions, tasks and wiki."""

import os
from pathlib import Path
from typing import NamedTuple

from worklore.diagnostics import WorkloreError

ROOT_NAMES = (".trellis", ".worklore")
SETTINGS_NAME = "worklore.toml"
FOLDERS = ("workspace", "tasks", "spec", "sources", "wiki")


class Root(NamedTuple):
    """`repository` is the top of the git worktree, or ROOT's parent where there is no git."""

    path: Path
    repository: Path

    @property
    def prefix(self) -> str:
        """What the repository-relative path of each file under ROOT starts with."""
        return "" if self.path == self.repository else f"{self.relative(self.path)}/"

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


def find_root(
    given: str | os.PathLike[str] | None = None,
    *,
    start: Path | None = None,
    must_exist: bool = True,
) -> Root:
    """ROOT as given, else from `WORKLORE_ROOT`, else the nearest one at or above `start`.

    Where there is none, this is the `.worklore` that writing would create. It reads as empty.
    """
    start = (start or Path.cwd()).resolve()
    given = given or os.environ.get("WORKLORE_ROOT")
    if not given:
        return _search_upward(start)
    path = Path(os.path.normpath(start / Path(given).expanduser()))
    if not path.is_dir() and (must_exist or path.exists()):
        raise WorkloreError(
            f"{given} is not a folder. Give the path of a .trellis or .worklore folder, "
            "or create one with `worklore init`."
        )
    path = _root_in(path) or path
    return Root(path, _worktree_top(path) or path.parent)


def _search_upward(start: Path) -> Root:
    top = _worktree_top(start)
    for folder in (start, *start.parents):
        if path := _root_in(folder):
            return Root(path, top or folder)
        if folder == top:
            break
    return Root((top or start) / ROOT_NAMES[-1], top or start)


def _root_in(folder: Path) -> Path | None:
    return next((folder / name for name in ROOT_NAMES if (folder / name).is_dir()), None)


def _worktree_top(path: Path) -> Path | None:
    return next((folder for folder in (path, *path.parents) if (folder / ".git").exists()), None)
