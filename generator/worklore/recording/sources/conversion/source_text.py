"""Chooses how to read a user's file, and words each way that it can fail."""

import re
import warnings
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from worklore.diagnostics import WorkloreError
from worklore.extras import how_to_install
from worklore.markdown.outline import links
from worklore.markdown.parse import parse
from worklore.model.limits import MAX_CONVERTED_BYTES, MAX_FILE_BYTES
from worklore.recording.sources.conversion import notation
from worklore.recording.sources.conversion.notation import Converted
from worklore.workspace.formats.documents import is_markdown

_FORMATS = {
    ".pdf": "PDF",
    ".docx": "DOCX",
    **dict.fromkeys((".html", ".htm", ".xhtml"), "HTML"),
    **dict.fromkeys((".eml", ".mht", ".mhtml"), "e-mail"),
}
_NOT_TEXT = (
    *(".doc", ".rtf", ".odt", ".pages", ".xls", ".xlsx", ".ppt", ".pptx", ".epub", ".zip"),
    *(".mbox", ".msg", ".emlx"),
)
_ACCEPTED = "A source is Markdown or text, an e-mail (.eml), or a PDF, DOCX or HTML file."
_EMBEDDED_PICTURE = re.compile(
    r"!\[([^\[\]\n]*+)\]\(<?data:[^()\s]*+[^()\n]*+\)|^\[([^\[\]\n]*+)\]: *<?data:image/.*"
    r"|<img [^<>]*?src=.data:[^<>]*+>",
    re.MULTILINE,
)
# As HTML and as Obsidian write one.
_OTHER_PICTURE = re.compile(
    r"""<img [^<>]*?src=["']([^"'<>]++)|!\[\[([^\[\]|\n]+\.(?:png|jpe?g|gif|svg|webp))[|\]]"""
)


class SourceText(NamedTuple):
    """What a file says, not masked. `title` is what a converted file calls itself."""

    text: str
    suffix: str
    converted: bool = False
    title: str | None = None
    left_out: tuple[str, ...] = ()


def source_text(file: Path) -> SourceText:
    """Raises WorkloreError, with a message that names the file."""
    if file.is_dir():
        raise WorkloreError(f"{file} is a folder. Name the files in it.")
    if not file.is_file():
        raise WorkloreError(f"{file} is not a file. Check the path.")
    kind = _FORMATS.get(file.suffix.lower())
    limit = MAX_CONVERTED_BYTES if kind else MAX_FILE_BYTES
    if file.stat().st_size > limit:
        raise WorkloreError(f"{file} is over the limit of {limit // 1_000_000} MB. Split it.")
    try:
        source = _converted(file, kind) if kind else _as_written(file)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise WorkloreError(
            f"{file}:{line}: This file is not UTF-8 text, nor in an encoding that it declares. "
            "Save it as UTF-8."
        ) from None
    if len(source.text.encode()) > MAX_FILE_BYTES:
        raise WorkloreError(f"{file} has over {MAX_FILE_BYTES // 1_000_000} MB of text. Split it.")
    return source


def _as_written(file: Path) -> SourceText:
    data = file.read_bytes()
    is_binary = b"\0" in data[:1024] and not data.startswith((BOM_UTF16_LE, BOM_UTF16_BE))
    if file.suffix.lower() in _NOT_TEXT or is_binary or "\0" in (text := notation.decode(data))[:9]:
        raise WorkloreError(f"{file} is not UTF-8 text. {_ACCEPTED} Save it as one of those.")
    text = re.sub(r"\r\n?", "\n", text).rstrip() + "\n"
    if not text.strip():
        raise WorkloreError(f"{file} has no text, so nothing could cite it.")
    if not is_markdown(file.name):
        return SourceText(text, ".txt")
    text = _EMBEDDED_PICTURE.sub(lambda m: notation.left_out("picture", m[1] or m[2] or ""), text)
    pictures = [link.destination for link in links(parse(text, positions=True)) if link.is_image]
    pictures += (found[1] or found[2] for found in _OTHER_PICTURE.finditer(text))
    beside = (f'picture "{unquote(each)}"' for each in pictures if "//" not in each)
    return SourceText(text, ".md", left_out=(*notation.all_left_out(text), *dict.fromkeys(beside)))


def _converted(file: Path, kind: str) -> SourceText:
    data = file.read_bytes()
    try:
        with warnings.catch_warnings(action="ignore"):
            markdown, title = _convert(data, kind)
    except ImportError:
        raise WorkloreError(f"{file} needs a converter. {how_to_install('convert')}") from None
    except Exception as error:  # A broken file can make a parser raise anything.
        if isinstance(error, UnicodeDecodeError) and kind in ("HTML", "e-mail"):
            raise
        raise WorkloreError(
            f"{file} cannot be read as {kind} ({type(error).__name__}). It may be damaged, "
            "too large or protected by a password. Export it again."
        ) from None
    text = notation.with_own_numbers(re.sub(r"\r\n?|\f", "\n", markdown).replace("\0", "").strip())
    if not any(map(str.isalnum, notation.LEFT_OUT.sub("", text))):
        raise WorkloreError(f"{file} has no text. If it is a scan, run OCR on it first.")
    text = f"{text}\n".encode(errors="replace").decode()
    title = " ".join((title or "").split()) or None
    return SourceText(text, ".md", True, title, tuple(notation.all_left_out(text)))


def _convert(data: bytes, kind: str) -> Converted:
    """Each converter is imported when needed, since its libraries come with an extra."""
    if kind == "PDF":
        from worklore.recording.sources.conversion.pdf import convert_pdf

        return convert_pdf(data)
    if kind == "DOCX":
        from worklore.recording.sources.conversion.word import convert_docx

        return convert_docx(data)
    if kind == "HTML":
        from worklore.recording.sources.conversion.web_page import convert_html, declared_charset

        return convert_html(notation.decode(data, declared_charset(data)))
    from worklore.recording.sources.conversion.mail import convert_mail

    return convert_mail(data)
