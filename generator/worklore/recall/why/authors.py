"""Finds the commits that wrote some lines, and not those that only reformatted them."""

import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from worklore.repo.git.blame import blame
from worklore.repo.git.log import Patch, read_patches

_LAYOUT = re.compile(r"""[\s'",;]""")
# Wrapping a long line adds these too. On lines that stay as they are, they change the meaning.
_WRAPPING = re.compile(r"""[\s'",;()\\]""")
_MOST_INSPECTED = 20
_MOST_PASSES = 3


class Authors(NamedTuple):
    """The commits behind some lines: how many each wrote, and those that only formatted them."""

    written: Counter[str]
    formatting: set[str]


def find_authors(top: Path, path: str, lines: tuple[int, int] | None, known: set[str]) -> Authors:
    """`known` are commits whose subject says that they only format. Diffs reveal the others."""
    formatting, inspected = set(known), set(known)
    for _ in range(_MOST_PASSES):
        written, names = blame(top, path, lines, sorted(formatting))
        new = [hash_ for hash_, _ in written.most_common(_MOST_INSPECTED) if hash_ not in inspected]
        inspected.update(new)
        patches = read_patches(top, new, names)
        found = {hash_ for hash_, patch in patches.items() if _only_formats(patch)}
        if not found:
            break
        formatting |= found
    return Authors(written, formatting)


def _only_formats(patch: Patch) -> bool:
    lines = [line for each in patch.values() for line in each]
    before, after = ([line[1:] for line in lines if line[0] == sign] for sign in "-+")
    ignored = _LAYOUT if len(before) == len(after) else _WRAPPING
    return bool(before) and ignored.sub("", "".join(before)) == ignored.sub("", "".join(after))
