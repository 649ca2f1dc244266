"""Lands pages and their run record together, or not at all.

A journal of what is about to change is written first and the run record last. While the journal
exists and the record does not, the pages are put back. Every command imports this: keep it light.
"""

import json
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from worklore.diagnostics import WorkloreError
from worklore.repo.files import create_file, drafts_in, write_file
from worklore.repo.root import Root

# The journal has a folder of its own, which git ignores, since the cache may be deleted.
_FOLDER, _JOURNAL, _LOCK = ".landing", "landing.json", "landing.lock"
_NAME = re.compile(r"[^./\\\0][^/\\\0]*")
_PATIENCE_SECONDS = 5


class Change(NamedTuple):
    """A page's exact text, with its BOM and line ends. None means that there is no file."""

    slug: str
    before: str | None
    after: str | None


class EditedMeanwhileError(WorkloreError):
    """A page is not as it was when the change to it was worked out."""


def why_unwritable(root: Root) -> str | None:
    for folder in (root.path / "wiki" / "pages", root.path / "wiki" / "runs", root.cache):
        nearest = next(each for each in (folder, *folder.parents) if os.path.lexists(each))
        inside = folder == root.cache or root.holds(folder)
        if not (inside and nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
            return f"{root.relative(folder)} is not a writable folder in this repository."
    return None


def page_file(root: Root, slug: str) -> Path:
    """With links followed, so that a linked page stays a link."""
    file = root.path / "wiki" / "pages" / f"{slug}.md"
    if not _NAME.fullmatch(slug) or not root.holds(file):
        raise WorkloreError(f"`{slug}` is not a page inside this repository, so it is not written.")
    return Path(os.path.realpath(file))


def exact_text(root: Root, slug: str) -> str | None:
    try:
        return page_file(root, slug).read_bytes().decode(errors="surrogateescape")
    except FileNotFoundError:
        return None


def refuse_if_edited(root: Root, changes: Sequence[Change]) -> None:
    edited = [f"{each.slug}.md" for each in changes if exact_text(root, each.slug) != each.before]
    if edited:
        raise EditedMeanwhileError(
            f"Someone edited {', '.join(edited)} during the run. That edit is kept. Run again."
        )


def land(root: Root, changes: Sequence[Change], run_id: str, record: str) -> None:
    from filelock import FileLock

    record_file = _record_file(root, run_id)
    if not root.holds(record_file):
        raise WorkloreError("wiki/runs leads out of the repository, so nothing is written there.")
    with FileLock(root.make_cache() / _LOCK):
        _settle(root)
        refuse_if_edited(root, changes)
        write_file(root.path / _FOLDER / ".gitignore", "*\n")
        write_file(root.path / _FOLDER / _JOURNAL, json.dumps({"run": run_id, "changes": changes}))
        try:
            for change in changes:
                refuse_if_edited(root, [change])
                _put(root, change.slug, change.after)
            create_file(record_file, record)
        finally:
            _settle(root)


def recover(root: Root) -> str | None:
    """Settles a landing that a crash cut short, and says so. Otherwise it costs two `stat`s."""
    # Unlike Path.exists, this never raises.
    if not any(map(os.path.exists, (root.path / _FOLDER, root.cache / _JOURNAL))):
        return None
    from filelock import FileLock, Timeout

    try:
        # A live landing holds the lock for a moment, and leaves nothing to settle.
        with FileLock(root.make_cache() / _LOCK, timeout=_PATIENCE_SECONDS):
            rolled_back = _settle(root)
    except Timeout:
        return None
    except OSError as error:
        return f"A wiki update was cut short, and cannot be rolled back here: {error.strerror}."
    except WorkloreError as error:
        return str(error)
    return "A wiki update was cut short, and has been rolled back." if rolled_back else None


def _settle(root: Root) -> bool:
    import shutil  # Slow to import.

    # Earlier versions had the journal in the cache.
    rolled_back = [_roll_back(root, each / _JOURNAL) for each in (root.cache, root.path / _FOLDER)]
    shutil.rmtree(root.path / _FOLDER, ignore_errors=True)
    return any(rolled_back)


def _roll_back(root: Root, journal: Path) -> bool:
    try:
        stored = json.loads(journal.read_bytes())
        landed = _record_file(root, stored["run"]).exists()
        changes = [Change(*change) for change in stored["changes"]]
        files = [page_file(root, change.slug) for change in changes]
    except FileNotFoundError:
        return False
    except (ValueError, KeyError, TypeError, WorkloreError):
        raise WorkloreError(
            f"{root.relative(journal)} is damaged. Check the wiki with `git diff`, then delete it."
        ) from None
    for change in () if landed else changes:
        # Anything else is a page that was not reached, or that a person has edited since.
        if exact_text(root, change.slug) == change.after:
            _put(root, change.slug, change.before)
    for folder in {root.path / "wiki" / "runs", *(file.parent for file in files)}:
        for draft in drafts_in(folder) if root.holds(folder) else ():
            with suppress(OSError):
                draft.unlink()
    journal.unlink()
    return not landed


def _put(root: Root, slug: str, text: str | None) -> None:
    if text is None:
        page_file(root, slug).unlink(missing_ok=True)
    else:
        write_file(page_file(root, slug), text.encode(errors="surrogateescape"))


def _record_file(root: Root, run_id: str) -> Path:
    return root.path / "wiki" / "runs" / f"{run_id}.json"
