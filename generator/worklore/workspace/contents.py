"""Decides from its path what a file is, and reads it. One bad file never hides another."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from worklore.diagnostics import Diagnostic, InvalidFileError, problem
from worklore.model.ids import normal, path_id
from worklore.model.limits import MAX_FILE_BYTES, MAX_JOURNAL_BYTES
from worklore.model.masking import find_secrets, mask
from worklore.model.run import Run
from worklore.model.sources import Document, Item, SpecPage
from worklore.model.text import Part
from worklore.repo.files import read_text
from worklore.repo.root import Root
from worklore.workspace.formats.decision_records import read_decision
from worklore.workspace.formats.documents import is_markdown, read_document, read_note
from worklore.workspace.formats.pages import read_page
from worklore.workspace.formats.records import read_record, read_run
from worklore.workspace.trellis.journals import JournalBlock, read_journal
from worklore.workspace.trellis.task_names import before_archiving
from worklore.workspace.trellis.tasks import read_task

_RECORD = re.compile(r"workspace/[^/]+/sessions/.+\.(?i:md|json)")
_RUN = re.compile(r"wiki/runs/[^/]+\.json")
JOURNAL = re.compile(r"workspace/([^/]+)/journal-(\d{1,9})\.md")
_INDEX = re.compile(r"workspace/(?:[^/]+/)?index\.md")
_LITTER = re.compile(r"~$|/(?:Thumbs\.db|desktop\.ini|#[^/]*#)$|\.(?:swp|bak|orig|tmp)$")
_IMAGE = re.compile(r"\.(?:png|jpe?g|gif|webp|avif|svg)$", re.IGNORECASE)


@dataclass(slots=True)
class Contents:
    """What one file, or one task's folder, adds to a workspace."""

    found: list[Item | Run | JournalBlock | Part] = field(default_factory=list)
    diagnostics: list[Diagnostic] = field(default_factory=list)


def is_record(name: str) -> bool:
    """Whether the file at `name`, relative to ROOT, is a session record or a run record."""
    return bool(_RECORD.fullmatch(name) or _RUN.fullmatch(name))


def is_image(path: str) -> bool:
    return _IMAGE.search(path) is not None


class ContentsReader:
    """Reads one file, or one task, by what its path says it is.

    Paths named `name` are relative to ROOT, and those named `path` to the repository.
    """

    def __init__(self, root: Root) -> None:
        self._prefix = root.prefix
        self._repository = str(root.repository)

    def file(self, name: str) -> Contents:
        contents = Contents()
        read, is_history = self._reader_for(name)
        try:
            if read:
                read(name, self._prefix + name, contents)
        except InvalidFileError as error:
            contents.diagnostics += [d.as_note() if is_history else d for d in error.diagnostics]
        return contents

    def included(self, path: str) -> Contents:
        contents = Contents()
        try:
            self._document(Document, path_id("doc", path), path, contents)
        except InvalidFileError as error:
            # The file was not written for Worklore, so it must not stop a build.
            contents.diagnostics += [found.as_note() for found in error.diagnostics]
        return contents

    @staticmethod
    def secretly_named(path: str) -> Contents:
        what = "This path holds a secret, which ids and URLs would repeat, so it is not read."
        remedy = "Revoke the secret, and rename the file or folder."
        return Contents([], [problem("secret", mask(path), 1, what, remedy)])

    def task(self, folder: str, names: list[str]) -> Contents:
        contents, texts = Contents(), {}
        for name in names:
            try:
                texts[name.removeprefix(f"{folder}/")] = self._text(self._prefix + name, contents)
            except InvalidFileError as error:
                contents.diagnostics += [found.as_note() for found in error.diagnostics]
        archived = before_archiving(folder) != folder
        task, notes = read_task(self._prefix + folder, texts, archived=archived)
        return Contents([task], contents.diagnostics + notes)

    def _reader_for(self, name: str) -> tuple[Callable[[str, str, Contents], None] | None, bool]:
        """How to read the file, and whether it is history, whose flaws are only notes."""
        if _RECORD.fullmatch(name):
            return self._record, False
        if _LITTER.search(name) or is_image(name) or _INDEX.fullmatch(name):
            return None, True
        top = name.partition("/")[0]
        if top == "spec":
            return self._spec if is_markdown(name) else None, True
        if top in ("workspace", "tasks"):
            return self._journal if JOURNAL.fullmatch(name) else self._loose, True
        return {"sources": self._source, "wiki": self._wiki}.get(top), False

    def _text(self, path: str, contents: Contents, limit: int = MAX_FILE_BYTES) -> str:
        raw = read_text(f"{self._repository}/{path}", path, limit)
        for secret in find_secrets(raw):
            what = f"This line holds a secret ({secret.kind}). Worklore masks it, but git keeps it."
            remedy = "Revoke the secret, then remove it from the file."
            contents.diagnostics.append(problem("secret", path, secret.line, what, remedy))
        return raw

    def _record(self, name: str, path: str, contents: Contents) -> None:
        contents.found.append(read_record(self._text(path, contents), path))

    def _journal(self, name: str, path: str, contents: Contents) -> None:
        developer = normal(name.split("/")[1])
        journal = read_journal(self._text(path, contents, MAX_JOURNAL_BYTES), path, developer)
        contents.found += journal.blocks
        contents.diagnostics += journal.diagnostics
        if journal.prose:
            contents.found.append(read_note(journal.prose, name, developer))

    def _loose(self, name: str, path: str, contents: Contents) -> None:
        outcome = "it is not shown"
        if is_markdown(name):
            top, folder, *below = name.split("/")
            developer = normal(folder) if top == "workspace" and below else None
            raw = Part(path, 1, self._text(path, contents), "document")
            contents.found.append(read_note(raw, name, developer))
            outcome = "it is shown as a note"
        what = f"This file is no journal, record or task, so {outcome}."
        remedy = "To make it citable, run `worklore source add` on it."
        contents.diagnostics.append(problem("other-file", path, 1, what, remedy))

    def _spec(self, name: str, path: str, contents: Contents) -> None:
        self._document(SpecPage, path_id("spec", name.removeprefix("spec/")), path, contents)

    def _document(self, kind: type[Document], id_: str, path: str, contents: Contents) -> None:
        raw = self._text(path, contents)
        document = read_document(kind, id_, raw, path, contents.diagnostics)
        contents.found.append(read_decision(document) if kind is Document else document)

    def _source(self, name: str, path: str, contents: Contents) -> None:
        if is_markdown(name) or name.lower().endswith(".txt"):
            stem = normal(name.rpartition("/")[2].rpartition(".")[0])
            self._document(Document, stem, path, contents)
        else:
            what = "Only .md and .txt files are sources, so this one is not read."
            remedy = "Convert it with `worklore source add`."
            contents.diagnostics.append(problem("ignored-file", path, 1, what, remedy))

    def _wiki(self, name: str, path: str, contents: Contents) -> None:
        folder = name.rpartition("/")[0]
        if name == "wiki/log.md":
            contents.found.append(Part(path, 1, mask(self._text(path, contents)), "document"))
        elif _RUN.fullmatch(name):
            contents.found.append(read_run(self._text(path, contents), path))
        elif folder == "wiki/pages" and name.endswith(".md"):
            page, problems = read_page(self._text(path, contents), path)
            contents.found += [page] if page else []
            contents.diagnostics += problems
        elif folder != "wiki":
            what = "The wiki reads only pages/<slug>.md and runs/<id>.json, so this is not read."
            remedy = "Rename it, or move it out of the wiki."
            contents.diagnostics.append(problem("ignored-file", path, 1, what, remedy))
