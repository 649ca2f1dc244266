"""Turns a user's file into the text of a source. Nothing here uses the network."""

import logging
import re
import warnings
from pathlib import Path
from typing import Any, NamedTuple

from worklore.diagnostics import WorkloreError
from worklore.extras import how_to_install
from worklore.model.limits import MAX_CONVERTED_BYTES, MAX_FILE_BYTES
from worklore.repo.files import read_text
from worklore.workspace.formats.documents import is_markdown

_FORMATS = {".pdf": "PDF", ".docx": "DOCX", ".html": "HTML", ".htm": "HTML", ".xhtml": "HTML"}
_NOT_TEXT = (".doc", ".rtf", ".odt", ".pages", ".xls", ".xlsx", ".ppt", ".pptx", ".epub", ".zip")
_ACCEPTED = "A source is UTF-8 Markdown or text, or a PDF, DOCX or HTML file."
_NEEDS_EXTRA = how_to_install("convert")
_IMAGE = re.compile(r"!\[[^\[\]]*+\]\([^()]*+\)")


class SourceText(NamedTuple):
    """Not masked. `title` is what a converted file calls itself."""

    text: str
    suffix: str
    converted: bool = False
    title: str | None = None


def source_text(file: Path) -> SourceText:
    """Raises WorkloreError, with a message that names the file."""
    if file.is_dir():
        raise WorkloreError(f"{file} is a folder. Name the files in it.")
    if not file.is_file():
        raise WorkloreError(f"{file} is not a file. Check the path.")
    if file.suffix.lower() in _FORMATS:
        return _converted(file, _FORMATS[file.suffix.lower()])
    with file.open("rb") as stream:
        opening = stream.read(1024)
    if file.suffix.lower() in _NOT_TEXT or b"\0" in opening:
        raise WorkloreError(f"{file} is not UTF-8 text. {_ACCEPTED} Save it as one of those.")
    text = read_text(file, str(file))
    if not text.strip():
        raise WorkloreError(f"{file} has no text, so nothing could cite it.")
    return SourceText(text.rstrip() + "\n", ".md" if is_markdown(file.name) else ".txt")


def _converted(file: Path, kind: str) -> SourceText:
    if file.stat().st_size > MAX_CONVERTED_BYTES:
        limit = MAX_CONVERTED_BYTES // 1_000_000
        raise WorkloreError(f"{file} is over the limit of {limit} MB. Split it.")
    result = _run_converter(file, kind)
    text = re.sub(r"\r\n?|\f", "\n", result.markdown).replace("\0", "").strip()
    if not any(map(str.isalnum, _IMAGE.sub("", text))):
        raise WorkloreError(f"{file} has no text. If it is a scan, run OCR on it first.")
    data = f"{text}\n".encode(errors="replace")
    if len(data) > MAX_FILE_BYTES:
        limit = MAX_FILE_BYTES // 1_000_000
        raise WorkloreError(f"{file} has over {limit} MB of text. Split it.")
    return SourceText(data.decode(), ".md", True, " ".join((result.title or "").split()) or None)


def _run_converter(file: Path, kind: str) -> Any:
    html = read_text(file, str(file)) if kind == "HTML" else ""
    # The parsers remark on every oddity of a file, which is nothing that a user can act on.
    logging.getLogger("pdfminer").setLevel(logging.CRITICAL)
    with warnings.catch_warnings(action="ignore"):
        try:
            from markitdown import MissingDependencyException, StreamInfo, converters
        except ImportError:
            raise WorkloreError(f"{file} needs a converter. {_NEEDS_EXTRA}") from None
        # With no backslashes added, `snake_case` can be quoted, and a secret is recognised.
        options: dict[str, Any] = {"escape_underscores": False}
        # Each converter is named, since MarkItDown's own choice takes a broken file as text.
        with file.open("rb") as stream:
            try:
                if kind == "HTML":
                    return converters.HtmlConverter().convert_string(html, **options)
                converter = converters.PdfConverter if kind == "PDF" else converters.DocxConverter
                return converter().convert(stream, StreamInfo(), **options)
            except MissingDependencyException:
                raise WorkloreError(f"{file} needs a converter. {_NEEDS_EXTRA}") from None
            except Exception as error:  # A broken file can make a parser raise anything.
                raise WorkloreError(
                    f"{file} cannot be read as {kind} ({type(error).__name__}). It may be damaged, "
                    "too large or protected by a password. Export it again."
                ) from None
