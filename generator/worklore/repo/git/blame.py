"""Asks git which commit wrote each line."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from worklore.repo.git.process import ask_git

IGNORED_COMMITS_FILE = ".git-blame-ignore-revs"
_RUN_OF_LINES = re.compile(r"^([0-9a-f]{40,64}) \d+ \d+ (\d+)$", re.MULTILINE)


class Blame(NamedTuple):
    """git's answer: a count of lines by the full hash of their commit, and the file's names."""

    written: Counter[str]
    names: list[str]


def blame(
    folder: Path, path: str, lines: tuple[int, int] | None, past: Iterable[str] = ()
) -> Blame:
    """Who wrote the working file, or its first to last `lines`.

    It looks past changes to white space, the commits in `past`, and those that the repository
    lists for forges to ignore. Lines not committed yet are left out.
    """
    options = ["--incremental", "-w", "--no-textconv", *(f"--ignore-rev={each}" for each in past)]
    options += [f"-L{lines[0]},{lines[1]}"] if lines else []
    has_list = (folder / IGNORED_COMMITS_FILE).is_file()
    lists = [f"--ignore-revs-file={IGNORED_COMMITS_FILE}"] * has_list
    output = ask_git(folder, "blame", *lists, *options, "--", path)
    # git refuses a list that is missing, or has a bad line in it.
    output = output or ask_git(folder, "blame", "--no-ignore-revs-file", *options, "--", path)
    written: Counter[str] = Counter()
    for hash_, count in _RUN_OF_LINES.findall(output or ""):
        if hash_.strip("0"):
            written[hash_] += int(count)
    return Blame(written, sorted({*re.findall(r"^filename (.+)", output or "", re.MULTILINE)}))
