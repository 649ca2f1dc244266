"""The patterns by which settings take files out: `publish.exclude` and `sources.exclude`."""

import fnmatch
import re
from collections.abc import Iterable

from worklore.model.ids import normal


def plain_pattern(pattern: str) -> str:
    return normal(pattern).strip().replace("\\", "/").removeprefix("./").strip("/")


def any_of(patterns: Iterable[str]) -> re.Pattern[str] | None:
    """Matches what one of them names, case aside. A folder means all in it. None if empty."""
    globs = {
        glob + below
        for pattern in map(plain_pattern, patterns)
        for glob in (pattern, pattern.replace("**/", ""))
        for below in ("", "/*")
    }
    return re.compile("|".join(map(fnmatch.translate, sorted(globs))), re.I) if globs else None
