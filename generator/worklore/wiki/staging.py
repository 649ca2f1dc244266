"""The copy of the wiki that Claude edits, and the changes that follow from what it left there."""

import re
from pathlib import Path
from typing import NamedTuple

from worklore.diagnostics import Diagnostic, InvalidFileError
from worklore.model.folding import CJK_RUN
from worklore.model.settings import Language
from worklore.model.wiki_page import SLUG
from worklore.repo.files import read_text
from worklore.wiki.gate.comparison import finding
from worklore.wiki.landing import Change, exact_text
from worklore.wiki.page_text import restored, staged, stamped
from worklore.workspace.formats.pages import skeleton_files
from worklore.workspace.workspace import Workspace

_PAGE = re.compile(rf"pages/({SLUG.pattern})\.md")


class Draft(NamedTuple):
    """`problems` are those that can be told from the files alone."""

    changes: list[Change]
    problems: list[Diagnostic]


def wiki_language(workspace: Workspace) -> Language | None:
    """None where there is no setting and the pages, if any, are not in Chinese."""
    titles = [page.title for page in workspace.pages.values()]
    chinese = sum(bool(CJK_RUN.search(title)) for title in titles)
    return workspace.settings.language or ("zh" if chinese * 2 > len(titles) else None)


class Staging:
    """Fills `folder` with `pages/<slug>.md`. A page too broken to read is left out."""

    def __init__(self, workspace: Workspace, folder: Path) -> None:
        self.folder = folder
        self._broken = workspace.broken_slugs
        found = {slug: exact_text(workspace.root, slug) for slug in workspace.pages}
        self._originals = {slug: text for slug, text in found.items() if text is not None}
        self._skeleton = {
            slug: text
            for slug, text in skeleton_files(wiki_language(workspace)).items()
            if slug not in self._originals and slug not in self._broken
        }
        self._staged = {slug: staged(text) for slug, text in self._originals.items()}
        self._staged |= self._skeleton
        (folder / "pages").mkdir()
        for slug, text in self._staged.items():
            (folder / "pages" / f"{slug}.md").write_bytes(text.encode(errors="replace"))

    def draft(self, time: str) -> Draft:
        """The folder as it is now, with the changed pages stamped at `time`."""
        texts, problems = self._read()
        for slug in self._staged.keys() - texts.keys():
            what, remedy = "This page was deleted or emptied.", "Put it back."
            problems.append(finding("deleted-page", f"pages/{slug}.md", 1, what, remedy))
        changes = {}
        for slug, text in texts.items():
            old = self._staged.get(slug, "")
            if text == old or (text := stamped(text, time)).strip() == stamped(old, time).strip():
                continue
            before = self._originals.get(slug)
            changes[slug] = Change(slug, before, restored(before or "", text))
        for slug, text in self._skeleton.items() if changes else ():
            changes.setdefault(slug, Change(slug, None, text))
        return Draft(sorted(changes.values()), sorted(problems))

    def _read(self) -> tuple[dict[str, str], list[Diagnostic]]:
        texts: dict[str, str] = {}
        problems: list[Diagnostic] = []
        for file in self.folder.rglob("*"):
            path = file.relative_to(self.folder).as_posix()
            try:
                # Claude cannot delete, so it takes back a file of its own by emptying it.
                if file.is_dir() or not (text := read_text(file, path)).strip():
                    continue
            except InvalidFileError as error:
                problems += error.diagnostics
                continue
            page = _PAGE.fullmatch(path)
            if page is None or file.is_symlink():
                what = "Only pages/<slug>.md may be written: lower-case ASCII, digits and hyphens."
                problems.append(finding("stray-file", path, 1, what, "Empty this file."))
            elif page[1] in self._broken:
                what = "A page of this name awaits repair by a person."
                problems.append(finding("protected-text", path, 1, what, "Empty this file."))
            else:
                texts[page[1]] = text
        return texts, problems
