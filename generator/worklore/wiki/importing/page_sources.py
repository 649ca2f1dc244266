"""Works out which raw files each imported page rests on."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import PurePosixPath

from worklore.diagnostics import InvalidFileError
from worklore.model.folding import fold
from worklore.repo.files import read_text
from worklore.wiki.importing.other_wiki import OtherPage, OtherWiki
from worklore.wiki.importing.relinking import Relinker, Unresolved

_SOURCE_KEYS = ("sources", "source", "source_file", "source_files", "raw")
_RAW_FILE_NAMED = re.compile(r"(?<![\w/])raw/[^`\n\])>\"]+?\.\w{2,8}(?![\w.-]*\w)")
# A paper's title may come after its venue. A short one could be there by chance.
_OPENING_CHARS, _SHORTEST_TITLE = 600, 20


class PageSources:
    """The sources of each page. `ids` has those of the raw files, by their old paths."""

    def __init__(self, other: OtherWiki, relinker: Relinker, ids: Mapping[str, str]) -> None:
        self._other, self._relinker, self._ids = other, relinker, ids

    def of(self, page: OtherPage, cited: list[str]) -> tuple[list[str], list[str]]:
        """The ids of the page's raw files, and the names of its other sources.

        A summary is no evidence, so a page that cites one gets the raw files behind it. `cited`
        has the old paths that the page's footnotes lead to.
        """
        names: dict[str, str] = {}
        others = []
        for name in self._listed(page):
            if found := self._relinker.find(name, page, prefer_files=True):
                names[found] = name
            else:
                others.append(name)
                if "://" not in name:
                    self._relinker.unresolved.append(Unresolved(page.path, 1, name))
        source_ids = []
        for path in dict.fromkeys([*names, page.path, *cited]):
            summary = self._other.pages.get(path)
            files = self._raw_files(summary) if summary else [path]
            ids = [self._ids[file] for file in files if file in self._ids]
            source_ids += ids
            if not ids and path != page.path:
                others.append(names.get(path) or (summary.title if summary else path))
        return list(dict.fromkeys(source_ids)), others

    def _listed(self, page: OtherPage) -> Iterator[str]:
        """A list that is not valid YAML is read as one text, but a name may have a comma too."""
        for name in page.names_under(*_SOURCE_KEYS):
            pieces = [piece.strip(" \"'") for piece in name.strip("[]").split(",")]
            is_list = not self._relinker.find(name, page) and any(
                self._relinker.find(piece, page) for piece in pieces
            )
            yield from filter(None, pieces) if is_list else [name]

    def _raw_files(self, page: OtherPage) -> list[str]:
        names = [*self._listed(page), *_RAW_FILE_NAMED.findall(page.body)]
        found = (self._relinker.find(name, page, prefer_files=True) for name in names)
        named = [path for path in found if path and path in self._ids]
        return named or next((each for each in self._likenesses(page) if len(each) == 1), [])

    def _likenesses(self, page: OtherPage) -> Iterator[list[str]]:
        """A summary that names no raw file may share a name with one, or have its title."""
        if not page.summarises:
            return
        name, title = _letters(page.summarises), _letters(page.title)
        yield [path for path, stem in self._stems.items() if stem == name]
        if len(title) >= _SHORTEST_TITLE:
            yield [path for path, opening in self._openings.items() if title in opening]

    @cached_property
    def _stems(self) -> dict[str, str]:
        return {path: _letters(PurePosixPath(path).stem) for path in self._ids}

    @cached_property
    def _openings(self) -> dict[str, str]:
        openings = {}
        for path in self._ids:
            with suppress(InvalidFileError):  # Such as a PDF.
                openings[path] = _letters(read_text(self._other.files[path], path)[:_OPENING_CHARS])
        return openings


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", fold(text))
