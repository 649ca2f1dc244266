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
    if sys.stderr is not None and sys.stderr.isatty():
        deadline = time.monotonic() + _PATIENCE_SECONDS
        for done, item in enumerate(remaining, 1):
            yield item
            if time.monotonic() > deadline:
                from tqdm import tqdm  # Quick commands never pay for this import.

                yield from tqdm(remaining, label, len(items), initial=done, leave=False, unit="")
    yield from remaining
