"""Lists paths under `update.skip` in Trellis's config.yaml, and takes them out again.

The file is edited by lines, so that comments and layout stay. Each edit leaves a comment that is
enough to undo it in any clone. `trellis update` reads only a block list, under bare `update:` and
`skip:` lines, so other spellings of those two lines are rewritten.
"""

import re
from itertools import takewhile

import yaml

from worklore.diagnostics import WorkloreError

_ADDED = "# `worklore connect trellis` added: "
_REWROTE = "# `worklore connect trellis` rewrote: "
_WHOLE_FILE = "this file"
_UPDATE = re.compile(r"update[ \t]*:(?:\s|$)")
_SKIP = re.compile(r"[ \t]+skip[ \t]*:(?:\s|$)")
_BARE_KEY = re.compile(r"[ \t]*(?:update|skip):\s*")
_ITEM = re.compile(r"[ \t]+-[ \t]+(.*)")


def with_skips(text: str | None, paths: list[str], shown_as: str) -> str:
    """`text` is None where there is no file yet."""
    if re.search(r"\r(?!\n)", text or ""):
        raise WorkloreError(
            f"{shown_as}:1: `trellis update` cannot read lines that end in CR alone. "
            "Save the file with LF or CRLF line ends, and run this again."
        )
    config = _Config(text or "")
    for find in (config.find_update, config.find_skip):
        if (at := find()) is not None and not _BARE_KEY.fullmatch(config.lines[at]):
            config.rewrite(at, shown_as)
    if missing := [path for path in paths if path not in config.skipped()]:
        config.add(missing, [_WHOLE_FILE] if text is None else [])
    return config.text()


def without_skips(text: str) -> str | None:
    """The text as it was, with whatever the user has changed since. None if there was no file."""
    config = _Config(text)
    notes = [line for line in config.lines if line.lstrip().startswith(_ADDED)]
    config.lines = [line for line in config.lines if line not in notes]
    added = [name for note in notes for name in note.strip().removeprefix(_ADDED).split(", ")]
    config.remove(added)
    config.undo_rewrites()
    return None if _WHOLE_FILE in added and not config.lines else config.text()


class _Config:
    """Trellis's config.yaml, held as lines so that an edit keeps the rest.

    `lines` all end in a line break. `text` restores a BOM, and the lack of a last break.
    """

    def __init__(self, text: str) -> None:
        self._bom = "\ufeff" if text.startswith("\ufeff") else ""
        self._break = "\r\n" if "\r\n" in text else "\n"
        text = text.removeprefix(self._bom)
        self._added_break = self._break if text and not text.endswith("\n") else ""
        self.lines: list[str] = re.findall(r"[^\n]*\n", text + self._added_break)

    def text(self) -> str:
        return self._bom + "".join(self.lines).removesuffix(self._added_break)

    def find_update(self) -> int | None:
        return next((at for at, line in enumerate(self.lines) if _UPDATE.match(line)), None)

    def find_skip(self) -> int | None:
        children = self._children(self.find_update())
        level = [at for at in children if self._indent(at) == self._indent(children[0])]
        return next((at for at in level if _SKIP.match(self.lines[at])), None)

    def skipped(self) -> dict[str, int]:
        """Each listed path, with its line."""
        skip, found = self.find_skip(), {}
        for at in self._content_after(skip):
            if not (item := _ITEM.match(self.lines[at])):
                break
            found[item[1].strip().strip("'\"")] = at
        return found

    def add(self, paths: list[str], names: list[str]) -> None:
        """Lists `paths` under a comment that names all that was added, after any `names`."""
        update, skip = self.find_update(), self.find_skip()
        if update is None:
            at, indent, keys = len(self.lines), "", ["update:", "  skip:"]
            item_indent = "    "
        elif skip is None:
            children = self._children(update)
            at, indent = update + 1, self._indent(children[0]) if children else "  "
            keys, item_indent = [f"{indent}skip:"], f"{indent}  "
        else:
            items = self.skipped().values()
            indent = self._indent(min(items)) if items else f"{self._indent(skip)}  "
            at, keys, item_indent = skip + 1, [], indent
        names = [*names, *(key.strip(" :") for key in keys), *paths]
        new = [indent + _ADDED + ", ".join(names), *keys, *(f"{item_indent}- {p}" for p in paths)]
        self.lines[at:at] = [line + self._break for line in new]

    def remove(self, added: list[str]) -> None:
        for name in added:
            if (at := self.skipped().get(name)) is not None:
                del self.lines[at]
        # The keys stay if the user has since put entries of their own under them.
        if "skip" in added and (at := self.find_skip()) is not None and not self.skipped():
            del self.lines[at]
        if "update" in added and (at := self.find_update()) is not None and not self._children(at):
            del self.lines[at]

    def rewrite(self, at: int, shown_as: str) -> None:
        line = self.lines[at]
        if not (block := self._as_block(line)):
            raise WorkloreError(
                f"{shown_as}:{at + 1}: `trellis update` cannot read this. Write `update:` and "
                "`skip:` each alone on a line, with one `- path` a line below, and run this again."
            )
        self.lines[at : at + 1] = [_REWROTE + line, *block]

    def undo_rewrites(self) -> None:
        for at in reversed(range(len(self.lines))):
            if self.lines[at].startswith(_REWROTE):
                line = self.lines.pop(at).removeprefix(_REWROTE)
                block = self._as_block(line)
                end = at + len(block)
                following = self._content_after(end - 1)[:1]
                has_grown = any(self._is_under(each, line) for each in following)
                has_value = line.partition(":")[2].partition("#")[0].strip()
                if block and self.lines[at:end] == block and not (has_value and has_grown):
                    self.lines[at:end] = [line]

    def _as_block(self, line: str) -> list[str]:
        """The lines that say the same in the one form that Trellis reads. Empty if none do."""
        try:
            ((key, value),) = yaml.safe_load(line.strip()).items()
        except (yaml.YAMLError, AttributeError, ValueError):
            return []
        indent = line[: len(line) - len(line.lstrip())]
        block = [f"{indent}{key}:"]
        if key == "update" and isinstance(value, dict) and value.keys() == {"skip"}:
            block, indent, value = [*block, "  skip:"], "  ", value["skip"]
        elif key == "update" and value:
            return []
        paths = value or []
        if not isinstance(paths, list) or not all(isinstance(path, str) for path in paths):
            return []
        return [each + self._break for each in (*block, *(f'{indent}  - "{p}"' for p in paths))]

    def _content_after(self, at: int | None) -> list[int]:
        below = range(len(self.lines) if at is None else at + 1, len(self.lines))
        return [each for each in below if self.lines[each].strip()[:1] not in ("", "#")]

    def _children(self, at: int | None) -> list[int]:
        return list(takewhile(self._indent, self._content_after(at)))

    def _is_under(self, at: int, key_line: str) -> bool:
        deeper = len(self._indent(at)) > len(key_line) - len(key_line.lstrip())
        return deeper or _ITEM.match(self.lines[at]) is not None

    def _indent(self, at: int) -> str:
        line = self.lines[at]
        return line[: len(line) - len(line.lstrip())]
