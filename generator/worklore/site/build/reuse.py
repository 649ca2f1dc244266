"""Takes a section from the previous build when nothing that goes into it has changed."""

import hashlib
import json
import os
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from worklore.fingerprint import code_digest
from worklore.model.ids import digest
from worklore.repo.files import write_file
from worklore.site.build.frame import Frame
from worklore.site.build.handwritten import Handwritten
from worklore.site.prose.media import media_files
from worklore.site.site import Site

_LIBRARIES = ("comrak-ext", "jinja2", "pagefind-bin", "pydantic", "pygments")


class Ledger:
    """Remembers, in the cache, what went into a site's folders and when they were written."""

    def __init__(
        self, site: Site, frame: Frame, handwritten: Handwritten, folder: Path, cache: Path
    ) -> None:
        self._file = cache / "builds" / f"{digest(str(folder))}.json"
        fingerprint = hashlib.sha256(code_digest(*_LIBRARIES).encode())
        for each in _inputs(site, frame, handwritten):
            fingerprint.update(repr(each).encode(errors="replace"))
        self._fingerprint = fingerprint.hexdigest()
        self._written_ns: dict[str, int] = {}
        with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
            stored = json.loads(self._file.read_bytes())[self._fingerprint]
            self._written_ns = {name: int(time_ns) for name, time_ns in stored.items()}

    def intact_size(self, folder: Path) -> int | None:
        """The bytes in a section's folder, if it is just as a build of this input left it."""
        if folder.name not in self._written_ns or not folder.is_dir():
            return None
        changed_ns, size = survey(folder)
        return size if changed_ns <= self._written_ns[folder.name] <= time.time_ns() else None

    def save(self, written: Iterable[Path]) -> None:
        self._written_ns.update(dict.fromkeys((folder.name for folder in written), time.time_ns()))
        write_file(self._file, json.dumps({self._fingerprint: self._written_ns}))


def survey(folder: Path) -> tuple[int, int]:
    """When anything below `folder` last changed, and the size of its files."""
    changed_ns, size, pending = folder.stat().st_mtime_ns, 0, [str(folder)]
    while pending:
        with os.scandir(pending.pop()) as entries:
            for entry in entries:
                status = entry.stat(follow_symlinks=False)
                changed_ns = max(changed_ns, status.st_mtime_ns, status.st_ctime_ns)
                if entry.is_dir(follow_symlinks=False):
                    pending.append(entry.path)
                else:
                    size += status.st_size
    return changed_ns, size


def _inputs(site: Site, frame: Frame, handwritten: Handwritten) -> Iterator[object]:
    """All that a page or the search index can depend on. Files count by content, not by time."""
    whole = site.whole
    yield from (site.host, site.forge, whole.settings, whole.root.prefix, frame.html("", True))
    yield from (frame.html("", False), sorted(handwritten.urls), handwritten.documents)
    yield from (
        whole.runs,
        whole.earlier_log,
        sorted(whole.broken_slugs),
        whole.history.clone.state,
    )
    yield from (site.diagnostics, list(site.shared(media_files)))
    for item in whole.items:
        # A migrated record keeps its block's digest whatever is done to the record.
        is_migrated = item.kind == "session" and item.is_history
        yield item.id, item.path, item.digest, item.files if is_migrated else None
    for link in site.links:
        if link.target.kind == "file":
            is_inlined = link.target.path.lower().endswith(".svg")
            file = whole.root.repository / link.target.path
            yield link.path, link.target.path, is_inlined and file.is_file() and file.read_bytes()
