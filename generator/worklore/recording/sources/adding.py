"""Adds users' files to `sources/`. What is written depends on no clock, machine or user."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal, NamedTuple

from worklore.diagnostics import WorkloreError
from worklore.markdown.outline import opening_heading
from worklore.model.ids import digest, normal
from worklore.model.masking import Secret, find_secrets, mask, mask_secrets
from worklore.model.sources import Document
from worklore.model.wiki_page import SKELETON_SLUGS
from worklore.recording.sources.conversion.source_text import SourceText, source_text
from worklore.recording.sources.names import check_id, proposed_ids
from worklore.repo.files import create_file, write_file
from worklore.workspace.formats.documents import read_document
from worklore.workspace.formats.front_matter import with_front_matter
from worklore.workspace.workspace import Workspace


class Added(NamedTuple):
    """The result of adding one file.

    `path` is relative to the repository. `secrets` were masked; their lines are that file's.
    """

    id: str
    path: str
    outcome: Literal["added", "updated", "unchanged"]
    secrets: tuple[Secret, ...] = ()
    # The document that has the id which the file's name would have given.
    namesake: str | None = None
    left_out: tuple[str, ...] = ()


class SourceAdder:
    """Adds files to one workspace, and remembers the ids that it has given out."""

    def __init__(self, workspace: Workspace) -> None:
        self._root = workspace.root
        self._folder = workspace.root.path / "sources"
        self._documents = {each.id: each for each in (*workspace.documents, *workspace.spec)}
        pages = (*SKELETON_SLUGS, *workspace.pages, *workspace.broken_slugs)
        # What holds each name, case aside. A file that cannot be read still holds its own.
        self._holders = {
            **{_key(file.stem): self._root.relative(file) for file in self._text_files()},
            **{_key(source.id): source.path for source in workspace.sources.values()},
            **{_key(slug): f"the wiki page `{slug}`" for slug in pages},
        }

    def add(self, file: Path, source_id: str | None = None) -> Added:
        """With `source_id`, creates or replaces that source. Raises WorkloreError or OSError."""
        if source_id is not None:
            check_id(source_id := normal(source_id))
        self._check_places(file)
        source = source_text(file)
        raw = _with_origin(source, file)
        text = mask_secrets(raw)
        namesake = None
        if source_id is None:
            if twin := _holding(source, self._documents.values()):
                return Added(twin.id, twin.path, "unchanged")
            source_id, namesake = self._free_id(file, source)
        earlier = self._replaced_by(source_id)
        if earlier and _holding(source, [earlier]) and not find_secrets(self._raw(earlier)):
            return Added(earlier.id, earlier.path, "unchanged")
        path = self._write(source_id, source.suffix, text, earlier)
        self._documents[source_id] = read_document(Document, source_id, text, path)
        self._holders[_key(source_id)] = path
        secrets = tuple(find_secrets(raw))
        left_out = tuple(map(mask, source.left_out))
        return Added(
            source_id, path, "updated" if earlier else "added", secrets, namesake, left_out
        )

    def _text_files(self) -> list[Path]:
        return [file for file in self._folder.glob("*") if file.suffix.lower() in (".md", ".txt")]

    def _raw(self, document: Document) -> str:
        return (self._root.repository / document.path).read_text("utf-8")

    def _check_places(self, file: Path) -> None:
        if (self._root.path / "wiki" / "pages").resolve() in file.resolve().parents:
            raise WorkloreError(
                f"{file} is a wiki page, and the wiki is never evidence. Cite the source behind it."
            )
        if not self._root.holds(self._folder):
            raise WorkloreError(
                f"{self._root.relative(self._folder)} links out of the repository, where nothing "
                "is read. Make it a folder."
            )

    def _free_id(self, file: Path, source: SourceText) -> tuple[str, str | None]:
        best, *others = proposed_ids(mask_secrets(file.stem), digest(mask_secrets(source.text)))
        for proposed in (best, *others):
            if _key(proposed) not in self._holders:
                return proposed, best if best in self._documents else None
        raise WorkloreError(f"Every id that suits {file} is taken. Choose one with --id.")

    def _replaced_by(self, source_id: str) -> Document | None:
        """The document in `sources/` that has this id. Anything else that has it is an error."""
        earlier = self._documents.get(source_id)
        if earlier and earlier.path.startswith(f"{self._root.prefix}sources/"):
            return earlier
        if holder := self._holders.get(_key(source_id)):
            raise WorkloreError(
                f"The id `{source_id}` is taken, upper and lower case aside, by {holder}. "
                "Choose another, or edit that in place."
            )
        if find_secrets(source_id):
            raise WorkloreError("That id looks like a secret. Choose another.")
        return None

    def _write(self, source_id: str, suffix: str, text: str, earlier: Document | None) -> str:
        if earlier is None:
            target = self._folder / f"{source_id}{suffix}"
            if not create_file(target, text):
                raise WorkloreError(f"{self._root.relative(target)} has just appeared. Try again.")
            return self._root.relative(target)
        old = self._root.repository / earlier.path
        if earlier.is_markdown == (suffix == ".md"):
            write_file(old, text)
            return earlier.path
        target = old.with_suffix(suffix)
        if not create_file(target, text):
            raise WorkloreError(f"{self._root.relative(target)} is in the way. Rename it.")
        old.unlink()
        return self._root.relative(target)


def _key(name: str) -> str:
    return normal(name).casefold()


def _with_origin(source: SourceText, file: Path) -> str:
    """Markdown and text are stored as they are, so their line numbers are the original's."""
    if not source.converted:
        return source.text
    name = normal(file.name).encode(errors="replace").decode()
    title = source.title or opening_heading(source.text) or name.rpartition(".")[0]
    return with_front_matter({"title": title, "converted_from": name}, source.text)


def _holding(source: SourceText, documents: Iterable[Document]) -> Document | None:
    """The document that has this content, whatever the two files are called."""
    if source.converted:
        body = mask(source.text).rstrip()
        return next((each for each in documents if each.body.text == body), None)
    digests = {digest(text.strip()) for text in (source.text, mask_secrets(source.text))}
    return next((each for each in documents if each.digest in digests), None)
