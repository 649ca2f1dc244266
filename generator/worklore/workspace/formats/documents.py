"""Reads spec pages, source documents and loose notes. Front matter is optional in all of them."""

import re
from typing import TypeVar

from worklore.diagnostics import Diagnostic, InvalidFileError
from worklore.markdown.outline import opening_heading
from worklore.model.ids import digest, path_id
from worklore.model.masking import mask
from worklore.model.sources import Document, Note, Source
from worklore.model.text import Part
from worklore.workspace.formats.front_matter import has_front_matter, read_front_matter

D = TypeVar("D", bound=Document)

_LIKE_FIELDS = re.compile(r"\s*+---[ \t]*+\n(?:[\w-]++:|[{\[]|- )")
_CLOSED_FIELDS = re.compile(r"\s*+---[ \t]*+\n(?!- )(?:(?!---).++\n)++---[ \t]*+(?:\n++|\Z)")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_FIRST_HEADING = re.compile(r"^#{1,2}[ \t].*", re.MULTILINE)


def is_markdown(path: str) -> bool:
    return path.lower().endswith((".md", ".markdown"))


def read_markdown(
    raw: str, path: str, notes: list[Diagnostic] | None = None
) -> tuple[str | None, Part]:
    """The title, if the text has one, and the body, both masked. Flaws are added to `notes`."""
    title, body = None, Part(path, 1, raw.rstrip(), "document")
    if has_front_matter(raw):
        try:
            fields, rest = read_front_matter(raw, path)
        except InvalidFileError as error:
            # A rule may open a document too. All of it is then shown as text.
            if _LIKE_FIELDS.match(raw):
                if notes is not None:
                    notes += [each.as_note() for each in error.diagnostics]
                return _without_fields(body)
        else:
            # Between two rules, `# Heading` reads as a YAML comment, and would be lost.
            title, body = fields.get("title"), rest if fields else body
    text = mask(body.text)
    title = mask(title.strip()) if isinstance(title, str) else None
    return title or opening_heading(text), Part(path, body.line, text, "document")


def _without_fields(whole: Part) -> tuple[str | None, Part]:
    """Front matter that cannot be read is left out, unless it may be more than fields."""
    closed = _CLOSED_FIELDS.match(whole.text)
    start = closed.end() if closed else 0
    body = whole._replace(line=whole.line_at(start), text=mask(whole.text[start:]))
    heading = _FIRST_HEADING.search(body.text)
    return heading and opening_heading(heading[0]), body


def read_document(
    kind: type[D], source_id: str, raw: str, path: str, notes: list[Diagnostic] | None = None
) -> D:
    file = Part(path, 1, mask(raw), "file")
    title, body = read_markdown(raw, path, notes) if is_markdown(path) else (None, file)
    return kind(
        id=source_id,
        title=title or path.rpartition("/")[2],
        path=path,
        digest=digest(raw.strip()),
        files=(file,),
        body=body._replace(role="document"),
        is_markdown=is_markdown(path),
    )


def read_note(raw: Part, path_in_root: str, developer: str | None) -> Note:
    title, body = read_markdown(raw.text, raw.path)
    return Note(
        id=path_id("note", path_in_root.removeprefix("workspace/")),
        title=title or raw.path.rpartition("/")[2],
        path=raw.path,
        digest=digest(raw.text.strip()),
        files=(Part(raw.path, raw.line, mask(raw.text), "file"),),
        body=body._replace(line=raw.line + body.line - 1),
        developer=developer,
    )


def stated_date(source: Source) -> str | None:
    """Its own date, else the one that its front matter gives."""
    if source.date or not (source.files and has_front_matter(source.files[0].text)):
        return source.date
    try:
        fields = read_front_matter(source.files[0].text, source.path)[0]
    except InvalidFileError:
        return None
    days = (_DAY.match(str(fields.get(key))) for key in ("updated", "last_updated", "date"))
    return next((day[0] for day in days if day), None)
