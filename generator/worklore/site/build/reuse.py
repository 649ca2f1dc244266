"""Keeps a file of the previous build wherever making it again would give the same bytes."""

import io
import marshal
import os
import shutil
import stat
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from worklore.repo.scan import Stamp, stamp_of
from worklore.site.build.fingerprints import OpaqueError
from worklore.site.build.reads import Reads
from worklore.site.sealed import read_sealed, write_sealed


class Recipe(NamedTuple):
    """How a page, or a shard of the index, is made.

    `make` has the site's stand-in, and its result depends only on what it holds and reads.
    `files` turns that into each file's path and content, in the same way throughout a build.
    """

    name: str
    make: Callable[[], Any]
    files: Callable[[str, Any], dict[str, bytes]]


class Made(NamedTuple):
    """The files of one recipe. `entry` is what the ledger keeps of it, if it has a key."""

    name: str
    paths: list[str]
    size: int
    is_kept: bool = False
    entry: bytes = b""


class Ledger:
    """The record of the last build: each recipe's reads, the key of those, and its files.

    `conditions` covers what every recipe depends on, such as the code.
    """

    def __init__(self, file: Path, conditions: str, reads: Reads, previous: Path | None) -> None:
        self._file, self._conditions, self._reads = file, conditions, reads
        self._previous = previous
        stored = read_sealed(file, conditions) if previous else None
        self._entries: dict[str, bytes] = marshal.loads(stored) if stored else {}

    def follow(self, recipe: Recipe, folder: Path) -> Made:
        """Writes the recipe's files into `folder`, unless the previous site has them."""
        if kept := self._kept(recipe):
            return kept
        noted = self._reads.start()
        files = recipe.files(recipe.name, recipe.make())
        written = {
            path: (write_new(f"{folder}/{path}", content), zlib.crc32(content))
            for path, content in files.items()
        }
        try:
            key = self._reads.fingerprints.digest(recipe.make, *noted.values())
            entry = marshal.dumps((key, list(noted), written))
        except OpaqueError:
            entry = b""
        return Made(recipe.name, list(files), sum(map(len, files.values())), entry=entry)

    def previous_files(self) -> list[str]:
        """Empty if none of them can be kept."""
        return list(_files_in(self._previous)) if self._previous and self._entries else []

    def save(self, made: Iterable[Made]) -> None:
        entries = {
            each.name: self._entries[each.name] if each.is_kept else each.entry
            for each in made
            if each.is_kept or each.entry
        }
        write_sealed(self._file, marshal.dumps(entries), self._conditions)

    def move_kept(self, made: Iterable[Made], previous_files: list[str], folder: Path) -> None:
        """Completes the site in `folder`. The previous one is taken apart for it."""
        kept = _by_section(path for each in made if each.is_kept for path in each.paths)
        found = _by_section(previous_files)
        for section, paths in kept.items():
            old, new = Path(f"{self._previous}/{section}"), folder / section
            fresh = set(_files_in(new)) if new.exists() else set()
            # Whichever files are fewer move: the kept ones to the new, or the new to the kept.
            # A kept file that was not found lies behind a link, which must not be published.
            if len(paths) <= len(fresh) or not paths <= found[section]:
                _move(paths, old, new)
                continue
            for path in found[section] - paths - fresh:
                _remove(old / path)
            _move(fresh, new, old)
            if new.exists():
                shutil.rmtree(new)
            old.rename(new)

    def _kept(self, recipe: Recipe) -> Made | None:
        if recipe.name not in self._entries:
            return None
        key, reads, files = marshal.loads(self._entries[recipe.name])
        try:
            if self._reads.fingerprints.digest(recipe.make, *self._reads.repeat(reads)) != key:
                return None
        except Exception:  # What it read then may be gone, and asking for that can raise anything.
            return None
        for path, (stamp, checksum) in files.items():
            # Only sections are moved over, so a file at the top is always made again.
            if "/" not in path or not _is_intact(f"{self._previous}/{path}", stamp, checksum):
                return None
        size = sum(size for (_, _, size, _), _ in files.values())
        return Made(recipe.name, list(files), size, is_kept=True)


def write_new(path: str, content: bytes) -> Stamp:
    """Written with as few system calls as will do, since a site has many small files."""
    parent = path.rpartition("/")[0]
    try:
        os.mkdir(parent)  # noqa: PTH102
    except FileNotFoundError:
        Path(parent).mkdir(parents=True, exist_ok=True)
    except FileExistsError:
        pass
    with io.FileIO(path, "w") as file:
        rest = memoryview(content)
        while rest:
            rest = rest[file.write(rest) :]
        return stamp_of(os.fstat(file.fileno()))


def _is_intact(path: str, stamp: Stamp, checksum: int) -> bool:
    """A file that CI restored from its cache has another stamp, but the same checksum."""
    try:
        status = os.lstat(path)
        if stamp_of(status) == stamp:
            return True
        return stat.S_ISREG(status.st_mode) and zlib.crc32(Path(path).read_bytes()) == checksum
    except OSError:
        return False


def _files_in(folder: Path) -> Iterator[str]:
    """Relative paths. A link or an empty folder counts as a file, so that it is removed too."""
    pending = [""]
    while pending:
        prefix = pending.pop()
        with os.scandir(f"{folder}/{prefix}") as listing:
            entries = list(listing)
        if prefix and not entries:
            yield prefix
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                pending.append(f"{prefix}{entry.name}/")
            else:
                yield prefix + entry.name


def _by_section(paths: Iterable[str]) -> dict[str, set[str]]:
    sections = defaultdict(set)
    for path in paths:
        section, _, rest = path.partition("/")
        sections[section].add(rest)
    return sections


def _move(paths: Iterable[str], source: Path, target: Path) -> None:
    for path in paths:
        (target / path).parent.mkdir(parents=True, exist_ok=True)
        (source / path).replace(target / path)


def _remove(path: Path) -> None:
    """With the folders that it leaves empty. Its section keeps a file, so they end there."""
    path.rmdir() if path.is_dir() and not path.is_symlink() else path.unlink()
    with suppress(OSError):
        os.removedirs(path.parent)
