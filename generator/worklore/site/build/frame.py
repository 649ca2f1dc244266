"""Sets a page's body in the frame that the host rendered once from its theme."""

import re
from collections.abc import Callable
from html import escape

from worklore.site.page import Page
from worklore.site.routes import section_of
from worklore.site.templates import ROOT, Templates

# The host renders its frame with these words where each page's own text goes.
TITLE, DESCRIPTION, URL, BODY, CONTENTS = SLOTS = tuple(
    f"WORKLORE{name}SLOT" for name in ("TITLE", "DESCRIPTION", "URL", "BODY", "CONTENTS")
)
_SLOT = re.compile(f"({'|'.join(SLOTS)})")
_MIN_CONTENTS, _MAX_CONTENTS = 3, 120


class Frame:
    """The theme's page around every body.

    `html(section, has_contents)` is a whole page whose links start with ROOT.
    """

    def __init__(self, html: Callable[[str, bool], str], templates: Templates) -> None:
        self.html, self._templates = html, templates
        self._pieces: dict[tuple[str, bool, int], list[bytes | str]] = {}

    def wrap(self, url: str, page: Page) -> bytes:
        headings = [heading for heading in page.headings if heading.level <= 3]
        if len(headings) > _MAX_CONTENTS:
            headings = [heading for heading in headings if heading.level == 2][:_MAX_CONTENTS]
        has_contents = len(headings) >= _MIN_CONTENTS
        depth = url.count("/")
        values = {
            TITLE: escape(page.title),
            DESCRIPTION: escape(page.description),
            URL: url,
            BODY: str.replace(page.html, ROOT, _way_up(depth)),
            CONTENTS: self._templates.render("contents.html", headings=headings)
            if has_contents
            else "",
        }
        return b"".join(
            [
                piece if isinstance(piece, bytes) else values[piece].encode(errors="replace")
                for piece in self._cut(section_of(url), has_contents, depth)
            ]
        )

    def _cut(self, section: str, has_contents: bool, depth: int) -> list[bytes | str]:
        key = section, has_contents, depth
        if key not in self._pieces:
            html = self.html(section, has_contents).replace(ROOT, _way_up(depth))
            self._pieces[key] = [
                each if each in SLOTS else each.encode() for each in _SLOT.split(html)
            ]
        return self._pieces[key]


def _way_up(depth: int) -> str:
    return "../" * depth or "./"
