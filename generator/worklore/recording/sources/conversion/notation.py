"""What all formats share: decoding, and how to spell the things that Markdown lacks."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import webencodings

from worklore.model.folding import SUPERSCRIPT_DIGITS
from worklore.model.text import shorten

LEFT_OUT = re.compile(r"<!-- left out: (.{1,200}?)(?: on page (\d{1,9}))? -->")

_SCRIPTED = "0123456789+-−"
_RAISED = str.maketrans(_SCRIPTED, f"{SUPERSCRIPT_DIGITS}⁺⁻⁻")
_LOWERED = str.maketrans(_SCRIPTED, "₀₁₂₃₄₅₆₇₈₉₊₋₋")
# Ordinals, signs and footnote marks, which read the same without being raised.
_NEEDS_NO_MARK = re.compile(r"st|nd|rd|th|\W*|\\?\[.*\]")
_SYNTAX = re.compile(r"[*`]|\\(?=[^\w\s])|(?<!\w)_|_(?!\w)|<(?=!--)|(?<=\])\(|&(?=#?\w+;)")
_LINE_SYNTAX = re.compile(r"^[ \t]*+(?=>|#+\s|[-+]\s|[-=]+$|\[[^\]\n]++\]:)", re.MULTILINE)
_NUMBERED = re.compile(r"(\d{1,9})([.)]\s)")
_FENCED = re.compile(r"(?ms)^((`{3,})\n.*?\n\2)$")
# Programs that name these write their supersets.
_MEANT = {"us-ascii": "utf-8", "gb2312": "gb18030", "gbk": "gb18030"}


class Converted(NamedTuple):
    """A file as Markdown, and what it calls itself."""

    markdown: str
    title: str | None = None


def decode(data: bytes, charset: str | None = None) -> str:
    """By its BOM, else `charset` as a browser would understand that name, else as UTF-8."""
    encoding = webencodings.lookup(_MEANT.get(charset or "", charset or "")) or "utf-8"
    text: str = webencodings.decode(data, encoding, errors="strict")[0]
    return text


def left_out(what: str, name: str = "") -> str:
    """Stands where something could not be kept. A comment, so that nobody can quote it."""
    name = shorten(re.sub(r"--+|[|<>]", " ", name), 100)
    return f'<!-- left out: {what} "{name}" -->' if name else f"<!-- left out: {what} -->"


def all_left_out(markdown: str) -> list[str]:
    """One entry for each kind of thing, with its pages or its count."""
    pages = defaultdict(list)
    for what, page in LEFT_OUT.findall(markdown):
        pages[what].append(int(page or 0))
    return [what + _where(numbers) for what, numbers in pages.items()]


def _where(pages: list[int]) -> str:
    if not all(pages):
        return f" ({len(pages)} times)" if len(pages) > 1 else ""
    runs = ([n for _, n in run] for _, run in groupby(enumerate(pages), lambda e: e[1] - e[0]))
    ranges = (f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return f" on {'pages' if len(pages) > 1 else 'page'} {', '.join(ranges)}"


def escape(text: str) -> str:
    """Sparing with backslashes, so that `snake_case` can be searched and a secret recognised."""
    text = _SYNTAX.sub(r"\\\g<0>", text)
    return text.replace("~", r"\~") if text.count("~") > 1 else text


def escape_lines(text: str) -> str:
    """So that "> 5 kg" and "- 5" keep their signs."""
    return _LINE_SYNTAX.sub(r"\g<0>\\", text)


def scripted(text: str, *, raised: bool) -> str:
    """A superscript or a subscript, which cannot be read as part of the number before it."""
    core = text.strip()
    if core and not core.strip(_SCRIPTED):
        return text.translate(_RAISED if raised else _LOWERED)
    if _NEEDS_NO_MARK.fullmatch(core):
        return text
    return text.replace(core, f"{'^' if raised else '_'}({core})")


def table(rows: Sequence[Sequence[str]]) -> str:
    """The first row is the header, since Markdown has no table without one."""
    width = max(map(len, rows))
    cells = [[" ".join(cell.split()).replace("|", r"\|") for cell in row] for row in rows]
    cells.insert(1, ["---"] * width)
    return "\n".join(f"| {' | '.join(row + [''] * (width - len(row)))} |" for row in cells)


def with_own_numbers(markdown: str) -> str:
    """Markdown counts on from a list's first number. An item that does not is made plain text."""
    pieces = _FENCED.split(markdown)
    return "".join(
        _own_numbers(prose) + code
        for prose, code in zip(pieces[::3], [*pieces[1::3], ""], strict=True)
    )


def _own_numbers(prose: str) -> str:
    blocks, expected = prose.split("\n\n"), None
    for index, block in enumerate(blocks):
        numbers = [int(item[1]) for line in block.split("\n") if (item := _NUMBERED.match(line))]
        if not _NUMBERED.match(block) and not block.startswith(" "):
            expected = None
        if not numbers:
            continue
        first = numbers[0] if expected is None else expected
        if numbers == list(range(first, first + len(numbers))):
            expected = numbers[-1] + 1
        else:
            plain = re.sub(f"(?m)^{_NUMBERED.pattern}", r"\n\1\\\2", block)
            blocks[index], expected = plain.lstrip("\n"), None
    return "\n\n".join(blocks)
