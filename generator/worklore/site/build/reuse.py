"""Keeps a file of the previous build wherever making it again would give the same bytes."""

import json
import os
import shutil
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from worklore.site.build.fingerprints import OpaqueError
from worklore.site.build.reads import Reads
from worklore.site.sealed import read_sealed, write_sealed

_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class Recipe(NamedTuple):
    """How a page, or a shard of the index, is made.

    `make` has the site's stand-in, and its result depends only on what it holds and reads.
    `files` turns that into each file's path and content, in the same way throughout a build.
    """

    name: str
    make: Callable[[], Any]
    files: Callable[[str, Any], dict[str, bytes]]


class Made(NamedTuple):
    """The files of one recipe. `entry` is its line in the ledger, or empty if it has no key."""

    paths: list[str]
    size: int
    is_kept: bool
    entry: str


class Ledger:
    """The record of the last build: each recipe's reads, the key of those, and its files.

    `conditions` covers what every recipe depends on, such as the code.
    """

    def __init__(self, file: Path, conditions: str, reads: Reads, previous: Path | None) -> None:
        self._file, self._conditions, self._reads = file, conditions, reads
        self._previous = previous
        stored = read_sealed(file, conditions) if previous else None
        lines = stored.decode().split("\n") if stored else []
        self._entries = {line.partition("\t")[0]: line for line in lines}
        self._found = set(_files_in(previous)) if previous and lines else set()

    def follow(self, recipe: Recipe, folder: Path) -> Made:
        """Writes the recipe's files into `folder`, unless the previous site has them."""
        if kept := self._kept(recipe):
            return kept
        noted = self._reads.start()
        files = recipe.files(recipe.name, recipe.make())
        size = sum([write_new(f"{folder}/{path}", content) for path, content in files.items()])
        try:
            key = self._reads.fingerprints.digest(recipe.make, *noted.values())
        except OpaqueError:
            return Made(list(files), size, False, "")
        checksums = {path: zlib.crc32(content) for path, content in files.items()}
        entry = _encode([key, list(map(Reads.as_json, noted)), checksums])
        return Made(list(files), size, False, f"{recipe.name}\t{entry}")

    def save(self, made: Iterable[Made]) -> None:
        entries = "\n".join([each.entry for each in made if each.entry])
        write_sealed(self._file, entries.encode(), self._conditions)

    def move_kept(self, made: Iterable[Made], folder: Path) -> None:
        """Completes the site in `folder`. The previous one is taken apart for it."""
        kept = _by_section(path for each in made if each.is_kept for path in each.paths)
        found = _by_section(self._found)
        for section, paths in kept.items():
            old, new = Path(f"{self._previous}/{section}"), folder / section
            fresh = set(_files_in(new)) if new.exists() else set()
            # Whichever files are fewer move: the kept ones to the new, or the new to the kept.
            if len(paths) <= len(fresh):
                _move(paths, old, new)
                continue
            for path in found[section] - paths - fresh:
                _remove(old / path)
            _move(fresh, new, old)
            if new.exists():
                shutil.rmtree(new)
            old.rename(new)

    def _kept(self, recipe: Recipe) -> Made | None:
        entry = self._entries.get(recipe.name)
        if entry is None:
            return None
        key, reads, checksums = json.loads(entry.partition("\t")[2])
        try:
            if self._reads.fingerprints.digest(recipe.make, *map(self._reads.repeat, reads)) != key:
                return None
        except Exception:  # What it read then may be gone, and asking for that can raise anything.
            return None
        size = 0
        for path, checksum in checksums.items():
            content = self._previous_file(path)
            if content is None or zlib.crc32(content) != checksum:
                return None
            size += len(content)
        return Made(list(checksums), size, True, entry)

    def _previous_file(self, path: str) -> bytes | None:
        # Only sections are moved over, so a file at the top is always made again.
        if path not in self._found or "/" not in path:
            return None
        try:
            with open(f"{self._previous}/{path}", "rb", buffering=0) as file:  # noqa: PTH123
                return file.readall()
        except OSError:
            return None


def write_new(path: str, content: bytes) -> int:
    """Written with as few system calls as will do, since a site has many small files."""
    parent = path.rpartition("/")[0]
    try:
        os.mkdir(parent)  # noqa: PTH102
    except FileNotFoundError:
        Path(parent).mkdir(parents=True, exist_ok=True)
    except FileExistsError:
        pass
    with open(path, "wb", 8192) as file:  # noqa: PTH123
        return file.write(content)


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
