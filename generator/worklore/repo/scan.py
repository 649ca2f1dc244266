"""Lists the files of a workspace without reading them. Light enough for every command."""

import glob
import os
import stat
import time
from collections.abc import Iterable

from worklore.diagnostics import Diagnostic, problem
from worklore.model.control_characters import harmless
from worklore.repo.root import FOLDERS, SETTINGS_NAME, Root

# Modified time, changed time, size and inode. A file with the same settled stamp is unchanged.
Stamp = tuple[int, int, int, int]

INCLUDED_SUFFIXES = (".md", ".markdown", ".txt", ".rst", ".adoc")
_COARSEST_TICK_NS = 2_000_000_000
_FINE_TICK_NS = 50_000_000
_HAS_DESCRIPTORS = os.scandir in os.supports_fd


class Scan:
    """The stamp of each file in a workspace, at one moment.

    Paths are relative to the repository. Hidden files, such as editors' drafts, are left out.
    """

    def __init__(self, root: Root, include: Iterable[str] = ()) -> None:
        self.started_ns = time.time_ns()
        self.files: dict[str, Stamp] = {}
        self.included: dict[str, Stamp] = {}
        self.diagnostics: list[Diagnostic] = []
        self._root = root
        for name in (SETTINGS_NAME, *FOLDERS):
            if os.path.lexists(root.path / name):
                self._visit(str(root.path / name), root.prefix + name, self.files, ())
        own_count = len(self.diagnostics)
        # By pattern: the paths that it gave.
        self.matches = {pattern: self._include(pattern) for pattern in include}
        self.include_diagnostics = self.diagnostics[own_count:]
        del self.diagnostics[own_count:]

    def is_settled(self, stamp: Stamp) -> bool:
        """False while a second edit could still fall into the same tick of the file's clock."""
        tick = _FINE_TICK_NS if stamp[0] % 1_000_000_000 else _COARSEST_TICK_NS
        return abs(self.started_ns - max(stamp[0], stamp[1])) > tick

    def _include(self, pattern: str) -> list[str]:
        """A pattern that names no file means all in the folders that it names."""
        top = self._root.repository
        if (top / pattern).is_dir():
            pattern = glob.escape(pattern)
        named = glob.iglob(pattern, root_dir=top, recursive=True)  # noqa: PTH207
        paths = [path.replace(os.sep, "/").rstrip("/") for path in named]
        files = [path for path in paths if is_includable(path) and not (top / path).is_dir()]
        found: dict[str, Stamp] = {}
        for path in filter(self._is_nameable, files or [p for p in paths if (top / p).is_dir()]):
            self._visit(str(top / path), path, found, ())
        texts = [*filter(is_includable, found)]
        self.included.update((path, found[path]) for path in texts if path not in self.files)
        return texts

    def _visit(self, full: str, path: str, into: dict[str, Stamp], above: tuple[str, ...]) -> None:
        """Takes a path that may be a link, or lie under one."""
        real = os.path.realpath(full)
        if not self._root.holds(self._root.repository / full):
            what = "This link leads out of the repository, so it is not read."
            self._report("outside-repository", path, what, "Copy the file in instead.")
            return
        try:
            status = os.stat(full)  # noqa: PTH116
        except OSError as error:
            self._report("ignored-file", path, f"{error.strerror}.", "Repair or remove the link.")
            return
        if stat.S_ISREG(status.st_mode):
            into[path] = stamp_of(status)
        elif stat.S_ISDIR(status.st_mode) and not any(
            f"{folder}{os.sep}".startswith(real + os.sep) for folder in above
        ):
            self._walk(real, path, into, above)

    def _walk(self, full: str, path: str, into: dict[str, Stamp], above: tuple[str, ...]) -> None:
        try:
            # Given a descriptor, each stat looks up one name, not a whole path.
            folder = os.open(full, os.O_RDONLY) if _HAS_DESCRIPTORS else full
            try:
                others = self._stamp_files(folder, path, into)
            finally:
                if isinstance(folder, int):
                    os.close(folder)
        except FileNotFoundError:
            return
        except OSError as error:
            self._report("unreadable-file", path, f"{error.strerror}.", "Check its permissions.")
            return
        for name, is_link in others:
            if is_link:
                self._visit(f"{full}{os.sep}{name}", f"{path}/{name}", into, (*above, full))
            else:
                self._walk(f"{full}{os.sep}{name}", f"{path}/{name}", into, above)

    def _stamp_files(
        self, folder: int | str, path: str, into: dict[str, Stamp]
    ) -> list[tuple[str, bool]]:
        """Returns the names of the folders and links, each with whether it is a link."""
        others = []
        with os.scandir(folder) as listing:
            for entry in listing:
                name = entry.name
                if name[0] == "." or not (
                    name.isprintable() or self._is_nameable(f"{path}/{name}")
                ):
                    continue
                if entry.is_file(follow_symlinks=False):
                    try:
                        into[f"{path}/{name}"] = stamp_of(entry.stat())
                    except OSError:
                        continue  # Deleted since the listing, as during a checkout.
                elif entry.is_symlink() or entry.is_dir():
                    others.append((name, entry.is_symlink()))
        return others

    def _is_nameable(self, path: str) -> bool:
        """Bytes that are not UTF-8, or control characters, fit no id, URL or line of output."""
        shown = harmless(path.encode(errors="replace").decode())
        if shown != path:
            what = "This name is not UTF-8 or has a control character, so the file is not read."
            self._report("ignored-file", shown, what, "Rename it.")
        return shown == path

    def _report(self, code: str, path: str, what: str, remedy: str) -> None:
        self.diagnostics.append(problem(code, path, 1, what, remedy))


def stamp_of(status: os.stat_result) -> Stamp:
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def is_includable(path: str) -> bool:
    return path.lower().endswith(INCLUDED_SUFFIXES)
