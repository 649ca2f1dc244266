"""HTML as Markdown. A DOCX file and an e-mail come this way too."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import groupby

from bs4 import BeautifulSoup, Tag
from bs4.dammit import EncodingDetector
from markdownify import ATX, MarkdownConverter

from worklore.model.limits import MAX_TABLE_COLUMNS
from worklore.recording.sources.conversion import notation
from worklore.recording.sources.conversion.notation import Converted, left_out
from worklore.recording.sources.conversion.numerals import numeral

# By the `type` of a list.
_NUMERAL_STYLES = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
_LIST_STYLES = {
    "lower-(?:alpha|latin)": "a",
    "upper-(?:alpha|latin)": "A",
    "lower-roman": "i",
    "upper-roman": "I",
    r"list-style(?:-type)?:\s*none": "none",
}
# Exports from word processors say these in CSS.
_TAG_STYLES = {
    r"vertical-align:\s*(?:super|[1-9]\d%)": "sup",
    r"vertical-align:\s*(?:sub|-[1-9]\d%)": "sub",
    r"text-decoration[\w-]*:[^;]*line-through": "del",
}
_RULE = re.compile(r"(?<![^{}])([^{}]++)\{([^{}]*+)\}")
_KNOWN_STYLE = re.compile("|".join([*_LIST_STYLES, *_TAG_STYLES]))
# A tab is only a click away, and a hidden body is waiting for its scripts.
_HIDDEN = (
    'body :is([hidden], [style*="display:none" i], [style*="display: none" i])'
    ":not([role=tabpanel], [hidden=until-found])"
)
# Markdownify takes these for parts of a line, so their figures would run together.
_BLOCKS = (
    "address, aside, center, details, dialog, fieldset, figure, footer, form, header, hgroup, "
    "legend, main, nav, summary, textarea"
)
_LABEL = re.compile(r"[(（第\d]|\w{1,4}[.)、]|$")
_NOT_TEXT = {
    "img": "picture",
    "svg": "drawing",
    "canvas": "drawing",
    "math": "formula",
    "video": "video",
    "audio": "recording",
    "iframe": "embedded page",
    "object": "embedded object",
    "embed": "embedded object",
    "unseen": "hidden text",
}


def declared_charset(data: bytes) -> str | None:
    declared = EncodingDetector.find_declared_encoding(data, is_html=True)
    # A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    return None if declared and declared.startswith(("utf-16", "unicode")) else declared


def convert_html(html: str) -> Converted:
    page = BeautifulSoup(html, "lxml", huge_tree=True)
    title = page.title.get_text() if page.title else None
    _styles_as_tags(page)
    for unseen in page.find_all(["title", "script", "style", "template"]):
        unseen.extract()
    for hidden in page.select(_HIDDEN):
        if hidden.name == "li":
            hidden.wrap(page.new_tag("div"))  # Or its mark would start the next item's line.
        hidden.replace_with(page.new_tag("unseen") if hidden.get_text().strip() else "")
    for block in page.select(_BLOCKS):
        block.name = "div"
    # The inner ones first, while the lists around them are still lists.
    for ordered in reversed(page.find_all("ol")):
        _number_items(ordered)
    converter = _Converter(heading_style=ATX, bullets="-", wrap=True, wrap_width=None)
    return Converted(converter.convert_soup(page), title)


def _styles_as_tags(page: BeautifulSoup) -> None:
    sheets = re.sub(r"(?s)/\*.*?\*/", "", "".join(sheet.get_text() for sheet in page("style")))
    for selector, declarations in _RULE.findall(sheets):
        if _KNOWN_STYLE.search(declarations):
            # Soup Sieve raises on what only a browser can match, such as `::before`.
            with suppress(Exception):
                for element in page.select(selector.rpartition(";")[2]):
                    element["style"] = f"{element.get('style', '')};{declarations}"
    for element in page.select("[style]"):
        style = str(element["style"])
        for pattern, name in _TAG_STYLES.items():
            if element.name not in ("sup", "sub") and re.search(pattern, style):
                _wrap_contents(page, element, name)
        # A list's numbers may be styled on its items.
        listing = element.parent if element.name == "li" else element
        for pattern, kind in _LIST_STYLES.items():
            if listing and listing.name == "ol" and re.search(pattern, style):
                listing["type"] = kind


def _wrap_contents(page: BeautifulSoup, element: Tag, name: str) -> None:
    if element.name in ("table", "thead", "tbody", "tfoot", "tr", "ol", "ul"):
        for child in element.find_all(True, recursive=False):
            _wrap_contents(page, child, name)
    else:
        inner = page.new_tag(name)
        inner.extend(element.contents[:])
        element.append(inner)


def _integer(element: Tag, attribute: str, default: int) -> int:
    value = re.fullmatch(r"\s*(-?[0-9]{1,9})\s*", str(element.get(attribute, "")))
    return int(value[1]) if value else default


def _number_items(ordered: Tag) -> None:
    """A list that Markdown would count differently becomes paragraphs that say their numbers."""
    items = [li for li in ordered("li") if li.find_parent(["ol", "ul", "li"]) is ordered]
    step = -1 if ordered.has_attr("reversed") else 1
    numbers = [_integer(ordered, "start", len(items) if step < 0 else 1) - step]
    for item in items:
        numbers.append(_integer(item, "value", numbers[-1] + step))
    style = _NUMERAL_STYLES.get(str(ordered.get("type")))
    if ordered.get("type") == "none" and all(map(_opens_with_label, items)):
        for element in (ordered, *items):
            element.name = "div"
        return
    counts_on = numbers == list(range(max(numbers[0], -1), numbers[0] + len(numbers)))
    if counts_on and not style and all(item.parent is ordered for item in items):
        ordered["start"] = str(numbers[0] + 1)
        return
    ordered.name = "div"
    for item, number in zip(items, numbers[1:], strict=True):
        item.name = "div"
        item["data-label"] = f"{numeral(number, style)}. " if style else f"{number}\\. "


def _opens_with_label(item: Tag) -> bool:
    """Without one, a style sheet draws the number, which is then still wanted."""
    return _LABEL.match(item.get_text().lstrip()) is not None


class _Converter(MarkdownConverter):  # type: ignore[misc]
    """Markdownify, with rules for all that it would get wrong or drop without a word."""

    def process_tag(self, node: Tag, parent_tags: set[str] | None = None) -> str:
        if node.name in _NOT_TEXT:
            name = node.get("alt") or node.get("alttext") or node.get("title") or ""
            return left_out(_NOT_TEXT[node.name], str(name))
        if node.name == "table":
            return self._table(node, parent_tags or set())
        text: str = super().process_tag(node, parent_tags)
        return f"\n\n{node['data-label']}{text.lstrip()}" if node.has_attr("data-label") else text

    def escape(self, text: str, parent_tags: set[str]) -> str:
        escaped = notation.escape(text)
        is_in_line = text.startswith(" ") or "_inline" in parent_tags
        return escaped if is_in_line else notation.escape_lines(escaped)

    def convert_sup(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return text if _links_within_page(el.parent) else notation.scripted(text, raised=True)

    def convert_sub(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return notation.scripted(text, raised=False)

    def convert_del(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        # Markdown strikes within one block only, and not next to a space or another tilde.
        if parent_tags & {"del", "s", "strike"}:
            return text
        return re.sub(r"(?m)^([\s>]*(?:(?:-|#+|\d+\.) )?)(\S(?:.*\S)?)", r"\1~~\2~~", text)

    convert_s = convert_strike = convert_del

    def convert_a(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if _links_within_page(el):
            # A footnote's number must not join the figure next to it.
            is_note = text.isdecimal() and (el.sup or (el.parent and el.parent.contents[0] is el))
            return f"[{text}] " if is_note else text.replace("↑", "")
        if str(el.get("href", "")).startswith("data:"):
            return text + left_out("embedded file")
        link: str = super().convert_a(el, text, parent_tags)
        return link

    def convert_input(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if el.get("type") in ("checkbox", "radio"):
            return "☑ " if el.has_attr("checked") else "☐ "
        is_shown = el.get("value") and el.get("type") not in ("hidden", "password")
        return f" {notation.escape(str(el['value']))} " if is_shown else ""

    def convert_option(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return f" {'☑' if el.has_attr('selected') else '☐'} {text.strip()} "

    def convert_button(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return f" {text} "

    def convert_pre(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
        code = text.lstrip("\n").rstrip()
        return f"\n\n{fence}\n{code}\n{fence}\n\n" if code else ""

    def _table(self, table: Tag, parent_tags: set[str]) -> str:
        rows = _take_rows(table)
        # What remains is the caption, and whatever else stood in no cell.
        blocks = [self._content(table, parent_tags)]
        if table.get("role") == "presentation" or max(map(len, rows), default=0) < 2:
            # Such a table only lays out the page.
            blocks += (self._content(cell, parent_tags) for row in rows for cell in row)
        else:
            grid = _grid(rows, lambda cell: self._content(cell, parent_tags | {"_inline", "td"}))
            nested = "; ".join(" / ".join(row) for row in grid)
            blocks.append(nested if "td" in parent_tags else notation.table(grid))
        return "\n\n{}\n\n".format("\n\n".join(filter(None, blocks)))

    def _content(self, element: Tag, parent_tags: set[str]) -> str:
        element.name = "div"
        text = self.process_tag(element, parent_tags)
        return re.sub(r"\n\s*\n", "\n\n", text).strip()


def _take_rows(table: Tag) -> list[list[Tag]]:
    """Takes the cells out of a table, in rows as a browser shows them, however loose the HTML."""
    cells = [c for c in table(["td", "th"]) if c.find_parent(["table", "td", "th"]) is table]
    places = {"thead": 0, "tfoot": 2}
    cells.sort(key=lambda c: places.get((c.find_parent([*places, "table"]) or table).name, 1))
    rows = [[*row] for _, row in groupby(cells, lambda c: id(c.find_parent(["tr", "table"])))]
    for cell in cells:
        cell.extract()
    for row in table("tr"):
        if row.find_parent("table") is table:
            row.name = "div"
    return rows


def _links_within_page(element: Tag | None) -> bool:
    return element is not None and str(element.get("href", "")).startswith("#")


def _grid(rows: Sequence[Sequence[Tag]], content: Callable[[Tag], str]) -> list[list[str]]:
    """Each cell in its own column. One that spans rows is repeated, so each row is complete."""
    grid: list[dict[int, str]] = [{} for _ in rows]
    for number, cells in enumerate(rows):
        column = 0
        for cell in cells:
            while column in grid[number]:
                column += 1
            width = max(1, min(_integer(cell, "colspan", 1), MAX_TABLE_COLUMNS))
            height = _integer(cell, "rowspan", 1) or len(rows)
            covered = dict.fromkeys(range(column, column + width), "") | {column: content(cell)}
            for row in grid[number : number + max(1, height)]:
                row.update(covered)
    return [[row.get(column, "") for column in range(max(row) + 1)] for row in grid if row]
