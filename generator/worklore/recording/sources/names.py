"""Chooses and checks the id of a document in `sources/`, which is its file's stem too."""

import re
import unicodedata
from collections.abc import Iterator

from worklore.diagnostics import WorkloreError
from worklore.model.text import shorten
from worklore.model.wiki_page import DETAIL_PREFIXES, SKELETON_SLUGS

# At four bytes a character, the file name still fits the usual 255 bytes.
MAX_ID_CHARS = 60
_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?", re.IGNORECASE)
# What a later session, task, spec page or wiki page could be called.
_OTHERS = re.compile(rf"s-\d{{8}}-|task-|spec-|doc-|note-|{'|'.join(DETAIL_PREFIXES.values())}")


def proposed_ids(stem: str, content_digest: str) -> Iterator[str]:
    """Ids for a file with this name and content, best first. Chinese stays Chinese."""
    lowered = unicodedata.normalize("NFKC", stem).lower()
    name = "-".join("".join(c if _is_letter(c) else " " for c in lowered).split())
    name = name[: MAX_ID_CHARS - 20].rstrip("-")
    if name in SKELETON_SLUGS or _OTHERS.match(f"{name}-") or _DEVICE.fullmatch(name):
        name = f"src-{name}"
    if name:
        yield name
    for length in (6, 12):
        yield f"{name or 'src'}-{content_digest[:length]}"


def check_id(source_id: str) -> None:
    """Refuses an id that a citation, or some system's disk, could not hold."""
    plain = all(_is_letter(character) or character in "-_." for character in source_id)
    if not plain or not source_id[:1].isalnum() or source_id.endswith("."):
        raise WorkloreError(
            f"`{shorten(source_id, 80)}` cannot be an id. Start with a letter or a digit, and go "
            "on with letters, digits, `-`, `_` and `.`."
        )
    if len(source_id) > MAX_ID_CHARS:
        raise WorkloreError(f"An id has at most {MAX_ID_CHARS} characters. Shorten it.")
    if _DEVICE.fullmatch(source_id):
        raise WorkloreError(f"Windows cannot hold a file named `{source_id}`. Choose another id.")


def _is_letter(character: str) -> bool:
    """Digits and combining marks count too."""
    return unicodedata.category(character)[0] in "LNM"
