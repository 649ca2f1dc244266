"""Divides what is searched into shards by date, so that a new record changes a small one.

Days are counted in runs of 8, 64 and 512. Each past run of 512 is a shard. The present one is
three: its past runs of 64, the past runs of 8 after those, and the latest run of 8. So a site has
few shards however old it is, and which one holds a page does not depend on how it was built.
"""

import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import date
from typing import NamedTuple, TypeVar

T = TypeVar("T")

# Pagefind holds about 50 times its input in memory. Each further shard costs a reader requests.
SHARD_CHARACTERS = 16_000_000
_RUNS = (512, 64, 8)


class Placing(NamedTuple):
    """What decides a page's shard. `date` is YYYY-MM-DD or empty, and `size` is in characters."""

    date: str
    url: str
    size: int


def shards_of(pages: Iterable[T], placing: Callable[[T], Placing]) -> dict[str, list[T]]:
    """By a label that lasts from build to build. The largest shard comes first."""
    placed = sorted(((placing(page), page) for page in pages), key=lambda each: each[0])
    days = {text: _day(text) for text in {place.date for place, _ in placed}}
    latest = max(days.values(), default=0)
    periods = {text: _period(day, latest) for text, day in days.items()}
    sizes: dict[str, int] = defaultdict(int)
    for place, _ in placed:
        sizes[periods[place.date]] += place.size
    shards = defaultdict(list)
    for place, page in placed:
        period = periods[place.date]
        count = 1 + sizes[period] // SHARD_CHARACTERS
        number = zlib.crc32(place.url.encode(errors="replace")) % count
        shards[f"{period}-{number}"].append(page)
    return dict(sorted(shards.items(), key=lambda shard: -len(shard[1])))


def _day(text: str) -> int:
    try:
        return date.fromisoformat(text).toordinal()
    except ValueError:
        return 0


def _period(day: int, latest: int) -> str:
    if not day:
        return "undated"
    if day // _RUNS[0] < latest // _RUNS[0]:
        return f"past-{day // _RUNS[0]}"
    return next((f"before-{run}" for run in _RUNS[1:] if day // run < latest // run), "latest")
