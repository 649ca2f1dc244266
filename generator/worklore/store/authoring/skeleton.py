"""Writes the skeleton pages that a wiki lacks. No model is involved."""

from pathlib import Path

from worklore.model.settings import Language
from worklore.model.skeleton import SKELETON
from worklore.store.files import create_file
from worklore.store.front_matter import with_front_matter
from worklore.store.root import Root


def skeleton_files(language: Language | None) -> dict[str, str]:
    """Each skeleton page's text, by slug. It holds no time, so two branches write the same."""
    return {
        slug: with_front_matter(
            {
                "title": page.title,
                "kind": slug,
                "source_ids": [],
                "last_maintained_at": None,
                "last_maintained_by": "skeleton",
            },
            page.text,
        )
        for slug, page in SKELETON[language or "en"].items()
    }


def create_skeleton(root: Root, language: Language | None) -> list[Path]:
    """The pages that were missing."""
    folder = root.path / "wiki" / "pages"
    files = {folder / f"{slug}.md": text for slug, text in skeleton_files(language).items()}
    return [path for path, text in files.items() if create_file(path, text)]
