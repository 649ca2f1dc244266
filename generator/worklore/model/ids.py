"""Ids and digests. Citations and URLs depend on them, so their recipes never change."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

KINDS = ("session", "task", "spec", "document", "wiki", "note", "commit")
COMMIT_HASH = re.compile(r"[0-9a-fA-F]{4,64}")
_SAFE_NAME = re.compile(r"[a-z0-9](?:[a-z0-9_.-]{0,98}[a-z0-9])?")
# Device names on Windows, and names that the site's own folders and files use.
_RESERVED = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?|page|.*\.(?:html|json|xml)")


def digest(*texts: str, length: int = 16) -> str:
    return hashlib.sha256("\0".join(texts).encode("utf-8", "surrogatepass")).hexdigest()[:length]


def session_id(date: str | None, suffix: str) -> str:
    """`date` is YYYY-MM-DD, or None for a journal block that has none."""
    return f"s-{(date or '0000-00-00').replace('-', '')}-{suffix}"


def path_id(prefix: str, path: str) -> str:
    """`spec` and `backend/errors.md` give `spec-backend-errors`."""
    stem = re.sub(r"(?<=[^/])\.[^./]+$", "", path)
    return normal(f"{prefix}-{stem.replace('/', '-')}")


def same_commit(one: str, other: str) -> bool:
    """A commit is written at many lengths, and two commits may share their first seven digits."""
    return one[: len(other)].lower() == other[: len(one)].lower()


def distinct_commits(hashes: Iterable[str]) -> list[str]:
    """Each commit once, where it first stands, as it was last written."""
    kept: list[str] = []
    for hash_ in hashes:
        at = next((at for at, each in enumerate(kept) if same_commit(each, hash_)), len(kept))
        kept[at : at + 1] = [hash_]
    return kept


def normal(name: str) -> str:
    """macOS may store a file name decomposed, while people type it composed."""
    return unicodedata.normalize("NFC", name)


def slugify(text: str) -> str:
    """Lower-case ASCII letters, digits and hyphens. Empty for text that has none."""
    unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return re.sub(r"[^a-z0-9]+", "-", unaccented.lower()).strip("-")[:60].rstrip("-")


@lru_cache(maxsize=50_000)
def safe_name(name: str) -> str:
    """A URL segment or file name that is distinct for each name, even where case is ignored."""
    if _SAFE_NAME.fullmatch(name) and not _RESERVED.fullmatch(name):
        return name
    return digested_name(name)


def digested_name(name: str) -> str:
    return f"{slugify(name)}-{digest(normal(name), length=8)}".lstrip("-")
