"""Keeps what was parsed from one build to the next, since loading it is several times quicker."""

import io
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from itertools import chain
from typing import Any

from pydantic import BaseModel

from worklore.checks.run import prepare_checks
from worklore.fingerprint import code_digest
from worklore.model.sources import Item
from worklore.repo.root import Root
from worklore.repo.scan import Scan, Stamp
from worklore.site.build.workers import run_jobs
from worklore.site.sealed import read_sealed, write_sealed
from worklore.workspace.contents import Contents
from worklore.workspace.reader import Reader, Unit

# Saving takes as long as parsing a fifth of the files, so a few new ones are not worth it.
_SHARE_WORTH_SAVING = 0.02
_BATCH = 250

_Parsed = dict[str, tuple[tuple[Stamp, ...], Contents]]


class RememberingReader(Reader):
    """A reader that starts from what the last build saved, and parses the rest on every core.

    `prepare` works out there whatever else will be asked of each new item.
    """

    def __init__(self, root: Root, prepare: Callable[[Item], None] = prepare_checks) -> None:
        super().__init__(root)
        self._prepare = prepare
        self._file = root.cache / "parsed"
        self._current: _Parsed = {}
        self._newly_parsed = 0
        self._parsed_ahead: dict[str, Contents] | None = None

    def _units(self, scan: Scan, included: list[str]) -> list[Unit]:
        units = super()._units(scan, included)
        if self._parsed_ahead is None:
            new = [unit for unit in units if self._saved.get(unit.key, (None,))[0] != unit.stamps]
            batches = (new[n : n + _BATCH] for n in range(0, len(new), _BATCH))
            jobs = [partial(_parse, self._prepare, batch) for batch in batches]
            self._parsed_ahead = dict(chain(*run_jobs(jobs, "Reading")))
        return units

    def load(self, unit: Unit, scan: Scan) -> Contents:
        stamps, contents = self._saved.pop(unit.key, (None, None))
        is_new = stamps != unit.stamps
        if contents is None or is_new:
            contents = (self._parsed_ahead or {}).pop(unit.key, None) or unit.parse()
        # Only items are masked. A journal's blocks are not, so they stay out of the cache.
        is_masked = contents.found and all(isinstance(each, Item) for each in contents.found)
        if is_masked and all(map(scan.is_settled, unit.stamps)):
            self._current[unit.key] = unit.stamps, contents
            self._newly_parsed += is_new
        return contents

    def save(self) -> None:
        # What is left of the saved files is gone from the workspace, so it must go here too.
        if self._saved or self._newly_parsed > _SHARE_WORTH_SAVING * len(self._current):
            with suppress(OSError):  # A read-only checkout is parsed every time.
                write_sealed(self._file, pickle.dumps(self._current), code_digest())

    @cached_property
    def _saved(self) -> _Parsed:
        content = read_sealed(self._file, code_digest()) if self._file.exists() else None
        try:
            saved: _Parsed = _DataUnpickler(io.BytesIO(content)).load() if content else {}
        except pickle.UnpicklingError:
            return {}
        return saved


def _parse(prepare: Callable[[Item], None], units: list[Unit]) -> list[tuple[str, Contents]]:
    parsed = [(unit.key, unit.parse()) for unit in units]
    for found in chain(*(contents.found for _, contents in parsed)):
        if isinstance(found, Item):
            prepare(found)
    return parsed


class _DataUnpickler(pickle.Unpickler):
    """An unpickler that makes only Worklore's data, so a planted cache file can run nothing."""

    def find_class(self, module: str, name: str) -> Any:
        found = getattr(sys.modules.get(module), name, None)
        is_data = isinstance(found, type) and issubclass(found, Item | Contents | BaseModel | tuple)
        if not (is_data and module.startswith("worklore.")):
            raise pickle.UnpicklingError(f"{module}.{name} is not data")
        return found
