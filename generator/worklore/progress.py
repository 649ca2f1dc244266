"""Progress on standard error, for work that turns out to be long."""

import sys
import time
from collections.abc import Collection, Iterator
from typing import TypeVar

T = TypeVar("T")

_PATIENCE_SECONDS = 1.0


def progress(items: Collection[T], label: str) -> Iterator[T]:
    """Yields `items`. A terminal gets a bar once a second has passed; a pipe gets nothing."""
    remaining = iter(items)
    if _is_watched():
        deadline = time.monotonic() + _PATIENCE_SECONDS
        for done, item in enumerate(remaining, 1):
            yield item
            if time.monotonic() > deadline:
                from tqdm import tqdm  # Quick commands never pay for this import.

                tqdm.monitor_interval = 0  # Its thread would keep a build from forking workers.
                yield from tqdm(remaining, label, len(items), initial=done, leave=False, unit="")
    yield from remaining


def announce(sentence: str) -> None:
    """For a long step that cannot be counted."""
    if _is_watched():
        print(sentence, file=sys.stderr)


def _is_watched() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()
