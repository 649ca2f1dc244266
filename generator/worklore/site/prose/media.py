"""The repository's images that published pages show."""

from base64 import b64encode
from pathlib import Path

from worklore.model.ids import digest
from worklore.model.limits import MAX_FILE_BYTES
from worklore.model.masking import mask
from worklore.site.site import Site
from worklore.site.templates import ROOT
from worklore.workspace.contents import is_image

_MAX_INLINE_BYTES = 500_000


def media_files(site: Site) -> dict[str, Path]:
    """Each published path with the file to copy there."""
    paths = {link.target.path for link in site.links if link.target.kind == "file"}
    return {
        _published_path(path): file
        for path in sorted(paths)
        if not _is_svg(path) and (file := _image_file(site, path, MAX_FILE_BYTES))
    }


def image_url(site: Site, path: str) -> str | None:
    """None if `path` is no image that may be published."""
    if not _is_svg(path):
        published = _published_path(path)
        return ROOT + published if published in site.shared(media_files) else None
    # Opened as a file of the site, an SVG could run scripts. Inside a data URL it cannot.
    file = _image_file(site, path, _MAX_INLINE_BYTES)
    if file is None:
        return None
    text = mask(file.read_text("utf-8-sig", errors="replace"))
    return f"data:image/svg+xml;base64,{b64encode(text.encode()).decode()}"


def _is_svg(path: str) -> bool:
    return path.lower().endswith(".svg")


def _published_path(path: str) -> str:
    return f"assets/media/{digest(path, length=12)}.{path.rpartition('.')[2].lower()}"


def _image_file(site: Site, path: str, limit: int) -> Path | None:
    file = site.whole.root.repository / path
    publishable = is_image(path) and not site.exclusion.hides_path(path) and file.is_file()
    return file if publishable and file.stat().st_size <= limit else None
