"""The copy of the wiki that an author edits, and the changes that follow from what they left."""

from pathlib import Path
from typing import NamedTuple

from worklore.diagnostics import Diagnostic, InvalidFileError
from worklore.model.folding import CJK_RUN
from worklore.model.settings import Language
from worklore.model.wiki_page import SKELETON_SLUGS, SLUG
from worklore.repo.files import read_text
from worklore.wiki.gate.comparison import finding
from worklore.wiki.landing import Change, exact_text
from worklore.wiki.page_text import restored, staged, stamped
from worklore.wiki.redirects import with_redirects
from worklore.workspace.formats.pages import skeleton_files
from worklore.workspace.workspace import Workspace


class Draft(NamedTuple):
    """Changes that the gate has yet to judge. `problems` could be told from the files alone."""

    changes: list[Change]
    problems: list[Diagnostic]
    tidies: bool = False

    @property
    def operation(self) -> str:
        """What the record of its run calls it."""
        return "tidy" if self.tidies else "maintain"


def wiki_language(workspace: Workspace) -> Language | None:
    """None where there is no setting and the pages, if any, are not in Chinese."""
    titles = [page.title for page in workspace.pages.values()]
    chinese = sum(bool(CJK_RUN.search(title)) for title in titles)
    return workspace.settings.language or ("zh" if chinese * 2 > len(titles) else None)


class Originals:
    """The pages as an author is shown them, masked. A page too broken to read is left out."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        found = {slug: exact_text(workspace.root, slug) for slug in workspace.pages}
        self.exact = {slug: text for slug, text in found.items() if text is not None}
        self._skeleton = {
            slug: text
            for slug, text in skeleton_files(wiki_language(workspace)).items()
            if slug not in self.exact and slug not in workspace.broken_slugs
        }
        self.texts = {slug: staged(text) for slug, text in self.exact.items()} | self._skeleton

    def draft(
        self, texts: dict[str, str], time: str, problems: list[Diagnostic], *, tidies: bool
    ) -> Draft:
        """`texts` are all the pages as the author left them. Changed ones are stamped at `time`."""
        deleted = sorted(self.texts.keys() - texts.keys())
        merged = [slug for slug in deleted if tidies and slug not in SKELETON_SLUGS]
        changes = {slug: Change(slug, self.exact[slug], None) for slug in merged}
        what, remedy = "This page was deleted or emptied.", "Put it back."
        lost = [f"pages/{slug}.md" for slug in deleted if slug not in merged]
        problems = problems + [finding("deleted-page", path, 1, what, remedy) for path in lost]
        if merged:
            pages = [self._workspace.pages[slug] for slug in merged]
            texts = with_redirects(self._workspace, texts, pages, time)
        for slug, text in texts.items():
            old = self.texts.get(slug, "")
            if text == old or (text := stamped(text, time)).strip() == stamped(old, time).strip():
                continue
            before = self.exact.get(slug)
            changes[slug] = Change(slug, before, restored(before or "", text))
        for slug, text in self._skeleton.items() if changes else ():
            changes.setdefault(slug, Change(slug, None, text))
        return Draft(sorted(changes.values()), sorted(problems), tidies)


class Staging:
    """A folder with the originals as `pages/<slug>.md`, for Claude to edit."""

    def __init__(self, workspace: Workspace, folder: Path, *, tidies: bool = False) -> None:
        self.folder = folder
        self._broken, self._tidies = workspace.broken_slugs, tidies
        self._originals = Originals(workspace)
        (folder / "pages").mkdir()
        for slug, text in self._originals.texts.items():
            (folder / "pages" / f"{slug}.md").write_bytes(text.encode(errors="replace"))

    def draft(self, time: str) -> Draft:
        """The folder as it is now."""
        texts, problems = self._read()
        return self._originals.draft(texts, time, problems, tidies=self._tidies)

    def _read(self) -> tuple[dict[str, str], list[Diagnostic]]:
        texts: dict[str, str] = {}
        problems: list[Diagnostic] = []
        for file in self.folder.rglob("*"):
            path = file.relative_to(self.folder).as_posix()
            try:
                # Claude cannot delete, so it empties a file instead.
                if file.is_dir() or not (text := read_text(file, path)).strip():
                    continue
            except InvalidFileError as error:
                problems += error.diagnostics
                continue
            slug = file.stem if path == f"pages/{file.stem}.md" else ""
            if file.is_symlink() or not (slug in self._originals.texts or SLUG.fullmatch(slug)):
                what = "Only pages/<slug>.md may be written: lower-case ASCII, digits and hyphens."
                problems.append(finding("stray-file", path, 1, what, "Empty this file."))
            elif slug in self._broken:
                what = "A page of this name awaits repair by a person."
                problems.append(finding("protected-text", path, 1, what, "Empty this file."))
            else:
                texts[slug] = text
        return texts, problems
