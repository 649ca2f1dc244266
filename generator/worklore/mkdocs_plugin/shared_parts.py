"""Moves what the theme repeats in every page, its icons and inline scripts, into shared files."""

import re
from pathlib import Path

from worklore.model.ids import digest
from worklore.site.build.frame import SLOTS
from worklore.site.templates import ROOT

_FOLDER = "assets/worklore/frame"
_ICON = re.compile(r'<svg xmlns="[^"]*" (viewBox="[^"]*")>((?:<path d="[^"]*"/>)+)</svg>')
_SCRIPT = re.compile(r"<script>([^\0]*?)</script>")
_SHORT_LABEL = re.compile(
    r'(class="md-nav__link">)\s*<span class="md-ellipsis">\s*([^<\n]{1,20})\s*</span>\s*'
)
_SEARCH_WORDS = re.compile(r'"search\.result\.[\w.]+": "[^"]*", ')
# A shorter one is not worth a request.
_SHORTEST_SCRIPT = 500


class SharedParts:
    """The icons and scripts taken out of frames. Each is named after its content."""

    def __init__(self) -> None:
        self._icons: dict[str, str] = {}
        self._scripts: dict[str, str] = {}

    def shrink(self, frame: str, *, has_search: bool) -> str:
        """`has_search` is whether the theme's own search is on the page."""
        frame = _SCRIPT.sub(self._script, _ICON.sub(self._icon, frame))
        frame = _SHORT_LABEL.sub(r"\1\2", frame)
        return frame if has_search else _SEARCH_WORDS.sub("", frame)

    def write(self, site_dir: Path) -> None:
        icons = "".join(f'<g id="{name}">{paths}</g>' for name, paths in self._icons.items())
        sprite = f'<svg xmlns="http://www.w3.org/2000/svg">{icons}</svg>'
        for name, text in ({"icons.svg": sprite} if icons else {}).items() | self._scripts.items():
            (site_dir / _FOLDER).mkdir(parents=True, exist_ok=True)
            (site_dir / _FOLDER / name).write_bytes(text.encode())

    def _icon(self, icon: re.Match[str]) -> str:
        name = f"i{digest(icon[2], length=5)}"
        self._icons[name] = icon[2]
        return f'<svg {icon[1]}><use href="{ROOT}{_FOLDER}/icons.svg#{name}"/></svg>'

    def _script(self, script: re.Match[str]) -> str:
        if len(script[1]) < _SHORTEST_SCRIPT or any(slot in script[1] for slot in SLOTS):
            return script[0]
        name = f"{digest(script[1], length=8)}.js"
        self._scripts[name] = script[1]
        return f'<script src="{ROOT}{_FOLDER}/{name}"></script>'
