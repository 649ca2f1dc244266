"""Reads another wiki as it is, however loosely it was written. Nothing here writes."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from worklore.diagnostics import InvalidFileError, WorkloreError
from worklore.markdown.outline import opening_heading
from worklore.model.ids import digest, normal
from worklore.model.masking import mask_secrets
from worklore.model.task import strings_in
from worklore.repo.files import read_text
from worklore.repo.root import Root
from worklore.workspace.formats.documents import is_markdown
from worklore.workspace.formats.front_matter import read_front_matter

_HEADER = re.compile(
    r"\s*+---[ \t]*+\n((?=(?:#[^\n]*+|\s)*+[\w-]++:).*?\n)---[ \t]*+(?:\n++|\Z)", re.DOTALL
)
_ENTRY = re.compile(r"^([\w-]++):(.*(?:\n(?![\w-]++:).*)*)", re.MULTILINE)
_WIKILINK = re.compile(r"\[\[([^\[\]|#]+)[^\[\]]*\]\]")
_SUMMARY = re.compile(r"(?:sources?|src|summary|summaries)(?:[-_ /]|$)", re.IGNORECASE)


class Skipped(NamedTuple):
    """A file that was not brought in."""

    path: str
    reason: str


@dataclass(frozen=True, eq=False)
class OtherPage:
    """One page of the other wiki, with secrets masked. Its body starts at `line`."""

    path: str
    digest: str
    fields: dict[str, Any]
    body: str
    line: int

    @property
    def stem(self) -> str:
        return self.path.rpartition("/")[2].rpartition(".")[0]

    @property
    def title(self) -> str:
        given = " ".join(" ".join(strings_in(self.fields.get("title"))).split())
        return given or opening_heading(self.body) or self.stem

    @property
    def summarises(self) -> str | None:
        """If the page is the summary of a source, its name for that source."""
        kinds = [*self.names_under("type"), self.path.removeprefix("wiki/")]
        if not any(map(_SUMMARY.match, kinds)):
            return None
        prefix = _SUMMARY.match(self.stem)
        return self.stem[prefix.end() if prefix else 0 :]

    def names_under(self, *keys: str) -> list[str]:
        """The values of these keys, be they lists, `[[links]]` or both."""
        values = strings_in([self.fields.get(key) for key in keys])
        names = (name.strip() for value in values for name in _WIKILINK.findall(value) or [value])
        return [*dict.fromkeys(filter(None, names))]


class OtherWiki:
    """The files of `raw/` and `wiki/`, by their paths in `folder`."""

    def __init__(self, given: Path) -> None:
        self.folder = given.resolve()
        if self.folder.name == "wiki" and not (self.folder / "wiki").is_dir():
            self.folder = self.folder.parent
        if not (self.folder / "wiki").is_dir():
            raise WorkloreError(f"{given} has no wiki/. Give the folder that holds raw/ and wiki/.")
        self.skipped: list[Skipped] = []
        self.files = {path: file for top in ("raw", "wiki") for path, file in self._list(top)}
        self.pages: dict[str, OtherPage] = {}
        for path in filter(is_page, self.files):
            try:
                self.pages[path] = _read_page(path, read_text(self.files[path], path))
            except InvalidFileError as error:
                self.skipped.append(Skipped(path, error.diagnostics[0].message))

    def _list(self, top: str) -> list[tuple[str, Path]]:
        found = []
        for folder, below, names in os.walk(self.folder / top):
            below[:] = [name for name in below if not name.startswith(".")]
            links = [name for name in below if Path(folder, name).is_symlink()]
            for file in (Path(folder, name) for name in (*names, *links) if name[0] != "."):
                path = file.relative_to(self.folder).as_posix().encode(errors="replace").decode()
                if file.is_file() and file.resolve().is_relative_to(self.folder):
                    found.append((normal(path), file))
                else:
                    self.skipped.append(Skipped(path, "This link is not followed."))
        # Where two pages have one name, the one nearer the top keeps it.
        return sorted(found, key=lambda each: (each[0].count("/"), each[0]))


def is_page(path: str) -> bool:
    return path.startswith("wiki/") and is_markdown(path)


def has_other_wiki(root: Root) -> bool:
    """Whether the repository has, at its top, a wiki that is not Worklore's."""
    top = root.repository
    is_marked = (top / "raw").is_dir() or (top / "wiki" / "log.md").is_file()
    return root.path != top and is_marked and any((top / "wiki").glob("**/*.md"))


def _read_page(path: str, raw: str) -> OtherPage:
    text = mask_secrets(raw)
    fields: dict[str, Any] = {}
    body, line = text.rstrip(), 1
    if header := _HEADER.match(text):
        body, line = text[header.end() :].rstrip(), header[0].count("\n") + 1
        # One key at a time, so that invalid YAML in one value loses no other.
        fields = {entry[1]: _value(entry) for entry in _ENTRY.finditer(header[1])}
    else:
        with suppress(InvalidFileError):
            stored, rest = read_front_matter(text, path)
            if stored:
                fields, body, line = stored, rest.text, rest.line
    return OtherPage(path, digest(raw.strip()), fields, body, line)


def _value(entry: re.Match[str]) -> Any:
    try:
        return read_front_matter(f"---\n{entry[0]}\n---\n", "")[0][entry[1]]
    except (InvalidFileError, KeyError):
        return entry[2].strip()
