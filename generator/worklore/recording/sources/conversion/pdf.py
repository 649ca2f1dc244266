"""PDF as Markdown. A page has only placed characters, so lines and cells come from geometry."""

import io
import logging
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

import pdfplumber
from pdfplumber.page import Page
from pdfplumber.table import Table
from pdfplumber.utils.text import extract_words

from worklore.recording.sources.conversion import notation
from worklore.recording.sources.conversion.notation import Converted, left_out

Box = tuple[float, float, float, float]
Word = dict[str, Any]

# Distances, as shares of the size of the type.
_SPACE, _COLUMN_GAP, _NEXT_LINE, _NEXT_PARAGRAPH = 0.15, 2.0, 0.75, 1.7
_SCRIPT_SIZE, _SCRIPT_SHIFT, _SCRIPT_GAP = 0.9, 0.08, 0.4
_STRIKE_BAND = (0.18, 0.55)
_THICKEST_STRIKE = 2
_OVERPRINT_CHARS = 20
# A page that is mostly picture, with no more text than a scanner's stamp.
_SCAN_AREA, _STAMP_CHARS = 0.5, 200
_UNKNOWN_GLYPHS = re.compile(r"(?:\(cid:\d+\) ?)+")
_ITEM = re.compile(r"[•\uf0b7]|(?:\d+(?:\.\d+)+|\(?(?:\d+|[a-z])[.)])\s|第.{1,5}[条章节]")


def convert_pdf(data: bytes) -> Converted:
    # The parser remarks on every oddity of a file, which is nothing that a user can act on.
    logging.getLogger("pdfminer").setLevel(logging.CRITICAL)
    blocks = []
    with pdfplumber.open(io.BytesIO(data)) as pdf:
        for page in pdf.pages:
            blocks += [*_blocks(_upright(page)), *_omissions(page)]
            page.close()
    unreadable = left_out("characters that their font does not name")
    return Converted(_UNKNOWN_GLYPHS.sub(unreadable, "\n\n".join(filter(None, blocks))))


def _upright(page: Page) -> Page:
    """The page turned so that most of its text runs from left to right."""
    angles = Counter(
        round(math.degrees(math.atan2(char["matrix"][1], char["matrix"][0])) / 90) * 90 % 360
        for char in page.chars
    )
    if not (turn := max(angles, key=angles.__getitem__, default=0)):
        return page
    page.page_obj.rotate = page.page_obj.attrs["Rotate"] = (page.rotation + turn) % 360
    return Page(page.pdf, page.page_obj, page.page_number)


def _omissions(page: Page) -> Iterator[str]:
    pictured = sum(image["width"] * image["height"] for image in page.images)
    is_picture = pictured > _SCAN_AREA * page.width * page.height
    if (is_picture and len(page.chars) < _STAMP_CHARS) or (
        not page.chars and (page.images or page.curves)
    ):
        yield left_out(f"a scan, which needs OCR, on page {page.page_number}")
    elif page.images:
        yield left_out(f"pictures on page {page.page_number}")


def _blocks(page: Page) -> Iterator[str]:
    """In the order of the file, which keeps columns apart where positions would mix them."""
    _find_strikes(page)
    for char in page.chars:
        # The size given for a sideways label's letter is its width, which would split the word.
        char["size"] = char["size"] if char["upright"] else char["width"]
    words = extract_words(
        _printed_once(page.chars),
        use_text_flow=True,
        x_tolerance_ratio=_SPACE,
        extra_attrs=["size", "struck"],
        return_chars=True,
    )
    tables = [each for each in page.find_tables() if len(each.rows) > 1 and len(each.columns) > 1]
    shown: set[Table] = set()
    for table, run in groupby(words, lambda w: next((t for t in tables if _in(w, t.bbox)), None)):
        if table is None:
            yield _text(run)
        elif table not in shown:
            shown.add(table)
            yield _table(table, [word for word in words if _in(word, table.bbox)])


def _printed_once(chars: list[Word]) -> list[Word]:
    """Some programs make bold by printing twice, which would turn 10 into 1100."""
    kept: list[Word] = []
    for char in chars:
        reach = min(char["width"], char["height"]) / 4
        if not any(
            other["text"] == char["text"]
            and math.dist((char["x0"], char["y0"]), (other["x0"], other["y0"])) < reach
            for other in kept[-_OVERPRINT_CHARS:]
        ):
            kept.append(char)
    return kept


def _find_strikes(page: Page) -> None:
    """Notes on each character whether a thin line runs through its middle."""
    rules = defaultdict(list)
    for rule in (*page.lines, *page.rects):
        if rule["height"] < _THICKEST_STRIKE:
            rules[round((rule["y0"] + rule["y1"]) / 2)].append(rule)
    for char in page.chars:
        base, x = char["matrix"][5], (char["x0"] + char["x1"]) / 2
        heights = range(*(round(base + share * min(char["size"], 100)) for share in _STRIKE_BAND))
        char["struck"] = any(r["x0"] < x < r["x1"] for y in heights for r in rules.get(y, ()))


def _in(word: Word, box: Box) -> bool:
    left, top, right, bottom = box
    x, y = (word["x0"] + word["x1"]) / 2, (word["top"] + word["bottom"]) / 2
    return bool(left <= x < right and top <= y < bottom)


def _table(table: Table, words: list[Word]) -> str:
    """A cell that spans rows is repeated, so that each row is complete."""
    lefts = sorted({cell[0] for cell in table.cells})
    tops = sorted({cell[1] for cell in table.cells})
    grid = [[""] * len(lefts) for _ in tops]
    placed: set[int] = set()
    for cell in table.cells:
        inside = [word for word in words if _in(word, cell)]
        placed.update(map(id, inside))
        for row, top in zip(grid, tops, strict=True):
            if cell[1] <= top < cell[3]:
                row[lefts.index(cell[0])] = _text(inside)
    if len(placed) == len(words) and not any(" | " in cell for row in grid for cell in row):
        return notation.table(grid)
    # The rules do not part all of its cells, so only its lines can be trusted.
    return _text(sorted(words, key=lambda word: (round(_baseline(word) / 3), word["x0"])))


def _text(words: Iterable[Word]) -> str:
    paragraphs: list[list[str]] = []
    above = None
    for line in _lines(words):
        text, body = _line_text(line), max(line, key=lambda word: word["size"])
        drop = (_baseline(body) - _baseline(above)) / (body["size"] or 1) if above else 0
        if not 0 < drop < _NEXT_PARAGRAPH or _ITEM.match(text) or " | " in text:
            paragraphs.append([])
        paragraphs[-1].append(re.sub("^[•\uf0b7] ?", "- ", text))
        above = body
    return "\n\n".join("\n".join(lines) for lines in paragraphs)


def _baseline(word: Word) -> float:
    """Downward from the top of the page. A word's box would depend on its font."""
    return -float(word["chars"][0]["matrix"][5])


def _lines(words: Iterable[Word]) -> list[list[Word]]:
    lines: list[list[Word]] = []
    for word in words:
        last = lines[-1][-1] if lines else None
        reach = _NEXT_LINE * max(word["size"], last["size"]) if last else 0
        if last and abs(_baseline(word) - _baseline(last)) < reach and word["x1"] > last["x0"]:
            lines[-1].append(word)
        else:
            lines.append([word])
    return lines


def _line_text(line: list[Word]) -> str:
    pieces: list[str] = []
    body, right = line[0], line[0]["x0"]
    for word in line:
        text, size = notation.escape(word["text"]), body["size"]
        gap, rise, right = word["x0"] - right, _baseline(body) - _baseline(word), word["x1"]
        is_small = word["size"] < _SCRIPT_SIZE * size and abs(gap) < _SCRIPT_GAP * size
        if is_small and abs(rise) > _SCRIPT_SHIFT * size:
            text = notation.scripted(text, raised=rise > 0)
        else:
            body = word
        # Without a mark, the figures of a table that has no rules would run together.
        is_column = gap > _COLUMN_GAP * size and not _ITEM.fullmatch(f"{''.join(pieces)} ")
        pieces.append(" | " if is_column else " " if abs(gap) > _SPACE * size else "")
        pieces.append(f"~~{text}~~" if word["struck"] else text)
    return notation.escape_lines("".join(pieces).replace("~~ ~~", " ").replace("~~~~", ""))
