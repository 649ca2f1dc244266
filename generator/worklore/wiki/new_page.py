"""Starts wiki pages with no model: the skeleton, and a page for a person to write."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from worklore.diagnostics import WorkloreError
from worklore.model.ids import digest, normal, slugify
from worklore.model.masking import Secret, find_secrets, mask_secrets
from worklore.model.settings import Language
from worklore.model.text import shorten
from worklore.model.wiki_page import DETAIL_PREFIXES, SKELETON_SLUGS, SLUG
from worklore.repo.files import create_file
from worklore.repo.root import Root
from worklore.wiki.backlog import named_sources
from worklore.wiki.run_records import now
from worklore.workspace.formats.front_matter import with_front_matter
from worklore.workspace.formats.pages import skeleton_files
from worklore.workspace.workspace import Workspace

_MAX_SLUG_CHARS = 100


class NewPage(NamedTuple):
    """A page that `wiki new` wrote. `path` is relative to the repository. `secrets` were masked."""

    slug: str
    path: str
    source_ids: list[str]
    secrets: list[Secret]


def create_page(
    workspace: Workspace,
    kind: str,
    title: str,
    *,
    source_ids: Sequence[str] = (),
    aliases: Sequence[str] = (),
    slug: str | None = None,
) -> NewPage:
    """Writes the front matter of a topic or a detail page. Raises WorkloreError."""
    secrets = find_secrets("\n".join([title, *aliases]))
    title, *names = (" ".join(mask_secrets(text).split()) for text in (title, *aliases))
    if not title:
        raise WorkloreError("The title is empty. Give the page one.")
    prefix = DETAIL_PREFIXES.get(kind, "")
    slug = _checked_slug(workspace, prefix, slug_for(title, names) if slug is None else slug)
    fields: dict[str, Any] = {"title": title, "kind": kind}
    if any(names):
        fields["aliases"] = [*dict.fromkeys(filter(None, names))]
    if kind in ("conflict", "open_question"):
        fields["status"] = "open"
    fields |= {
        "source_ids": [source.id for source in named_sources(workspace, source_ids)],
        "last_maintained_at": now(),
        "last_maintained_by": "manual",
    }
    root = workspace.root
    file = root.path / "wiki" / "pages" / f"{slug}.md"
    if not root.holds(file.parent):
        folder = root.relative(file.parent)
        raise WorkloreError(f"{folder} links out of the repository. Make it a folder.")
    if not create_file(file, with_front_matter(fields)):
        raise WorkloreError(f"{root.relative(file)} exists. Edit it, or give another --slug.")
    return NewPage(slug, root.relative(file), fields["source_ids"], secrets)


def slug_for(title: str, aliases: Sequence[str]) -> str:
    """The first name that ASCII can spell. Failing that, a digest tells such titles apart."""
    for text in (title, *aliases):
        letters = filter(str.isalnum, unicodedata.normalize("NFKD", text))
        if all(map(str.isascii, letters)) and slugify(text):
            return slugify(text)
    return f"{slugify(title)}-{digest(normal(title), length=6)}".lstrip("-")


def _checked_slug(workspace: Workspace, prefix: str, name: str) -> str:
    slug = prefix + name.removeprefix(prefix)
    if not SLUG.fullmatch(name) or slug == prefix or len(slug) > _MAX_SLUG_CHARS:
        raise WorkloreError(
            f"`{shorten(name, 120)}` is not a slug. Use lower-case ASCII letters, digits and "
            f"hyphens, {_MAX_SLUG_CHARS} at most."
        )
    if slug in SKELETON_SLUGS:
        raise WorkloreError(f"`{slug}` is a skeleton page. Edit it, or give another --slug.")
    if slug in workspace.sources:
        raise WorkloreError(f"`{slug}` is the id of a source. Give another --slug.")
    return slug


def create_skeleton(root: Root, language: Language | None) -> list[Path]:
    """The pages that were missing."""
    folder = root.path / "wiki" / "pages"
    files = {folder / f"{slug}.md": text for slug, text in skeleton_files(language).items()}
    return [path for path, text in files.items() if create_file(path, text)]
