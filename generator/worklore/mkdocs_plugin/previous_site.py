"""Keeps the last built site until the new one is whole."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from worklore.diagnostics import WorkloreError
from worklore.repo.root import FOLDERS, Root

# MkDocs empties a site's folder of all but hidden entries.
_ASIDE = ".worklore-previous"


class PreviousSite:
    def __init__(self, folder: Path) -> None:
        self._folder, self.aside = folder, folder / _ASIDE

    def set_aside(self) -> None:
        # After a killed build, what was set aside is the last whole site.
        self.restore()
        self.aside.mkdir(parents=True)
        for entry in _visible(self._folder):
            entry.rename(self.aside / entry.name)
        (self.aside / ".complete").touch()

    def restore(self) -> None:
        if not self.aside.is_dir():
            return
        if (complete := self.aside / ".complete").exists():
            for entry in _visible(self._folder):
                shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
            complete.unlink()
        for entry in _visible(self.aside):
            entry.rename(self._folder / entry.name)
        self.aside.rmdir()

    def discard(self) -> None:
        if self.aside.is_dir():
            # Renamed first, so that a half-deleted site is never restored.
            doomed = self._folder / f"{_ASIDE}-discarded"
            shutil.rmtree(doomed, ignore_errors=True)
            self.aside.rename(doomed)
            # Deleting thousands of folders is mostly waiting for the disk.
            with ThreadPoolExecutor(16) as pool:
                pool.map(shutil.rmtree, [each for each in doomed.glob("*/*") if each.is_dir()])
            shutil.rmtree(doomed)


def is_replaceable(folder: Path) -> bool:
    """A build empties its folder, so that must be new, empty or an earlier build."""
    if not folder.is_dir():
        return not folder.exists()
    built = all((folder / name).exists() for name in ("sitemap.xml.gz", "404.html"))
    return built or (folder / _ASIDE).is_dir() or not _visible(folder)


def refuse_unless_replaceable(folder: Path, root: Root) -> None:
    remedy = "Choose a new or empty folder, with --site-dir or `site_dir` in mkdocs.yml."
    if any(folder.resolve().is_relative_to((root.path / name).resolve()) for name in FOLDERS):
        raise WorkloreError(f"{folder} is where Worklore reads the workspace. {remedy}")
    if not is_replaceable(folder):
        raise WorkloreError(
            f"{folder} holds files that are not an earlier build, and building would delete "
            f"them. {remedy}"
        )


def _visible(folder: Path) -> list[Path]:
    return [entry for entry in folder.iterdir() if not entry.name.startswith(".")]
