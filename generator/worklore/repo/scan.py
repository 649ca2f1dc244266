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
    """Paths are relative to the repository. Hidden files, such as editors' drafts, are left out."""

    def __init__(self, root: Root, include: Iterable[str] = ()) -> None:
        self.started_ns = time.time_ns()
        self.files: dict[str, Stamp] = {}
        self.included: dict[str, Stamp] = {}
        self.diagnostics: list[Diagnostic] = []
        self._root = root
        for name in (SETTINGS_NAME, *FOLDERS):
            if os.path.lexists(root.path / name):
                self._visit(str(root.path / name), root.prefix + name, self.files, ())
        for pattern in include:
            self._include(pattern)

    def is_settled(self, stamp: Stamp) -> bool:
        """False while a second edit could still fall into the same tick of the file's clock."""
        tick = _FINE_TICK_NS if stamp[0] % 1_000_000_000 else _COARSEST_TICK_NS
        return abs(self.started_ns - max(stamp[0], stamp[1])) > tick

    def _include(self, pattern: str) -> None:
        repository = self._root.repository
        if (repository / pattern).is_dir():
            pattern = f"{pattern.rstrip('/')}/**"
        for found in glob.iglob(pattern, root_dir=repository, recursive=True):  # noqa: PTH207
            path = found.replace(os.sep, "/")
            wanted = path.lower().endswith(INCLUDED_SUFFIXES) and path not in self.files
            if wanted and self._is_nameable(path) and not (repository / path).is_dir():
                self._visit(str(repository / path), path, self.included, ())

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
            into[path] = (status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino)
        elif stat.S_ISDIR(status.st_mode) and not any(
            f"{folder}{os.sep}".startswith(real + os.sep) for folder in above
        ):
            self._walk(real, path, above)

    def _walk(self, full: str, path: str, above: tuple[str, ...]) -> None:
        try:
            # Given a descriptor, each stat looks up one name, not a whole path.
            folder = os.open(full, os.O_RDONLY) if _HAS_DESCRIPTORS else full
            try:
                others = self._stamp_files(folder, path)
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
                self._visit(f"{full}{os.sep}{name}", f"{path}/{name}", self.files, (*above, full))
            else:
                self._walk(f"{full}{os.sep}{name}", f"{path}/{name}", above)

    def _stamp_files(self, folder: int | str, path: str) -> list[tuple[str, bool]]:
        """Returns the names of the folders and links, each with whether it is a link."""
        files, others = self.files, []
        with os.scandir(folder) as listing:
            for entry in listing:
                name = entry.name
                if name[0] == "." or not (
                    name.isprintable() or self._is_nameable(f"{path}/{name}")
                ):
                    continue
                if entry.is_file(follow_symlinks=False):
                    try:
                        s = entry.stat()
                    except OSError:
                        continue  # Deleted since the listing, as during a checkout.
                    files[f"{path}/{name}"] = (s.st_mtime_ns, s.st_ctime_ns, s.st_size, s.st_ino)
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
