"""Gets the frame of generated pages from the theme, and adds Worklore's tags to every page."""

import re
from collections.abc import Callable
from pathlib import Path

import jinja2
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, InclusionLevel
from mkdocs.structure.pages import Page
from mkdocs.utils.templates import TemplateContext

from worklore.mkdocs_plugin.shared_parts import SharedParts
from worklore.mkdocs_plugin.unused_styles import without_unused
from worklore.site.build.frame import BODY, CONTENTS, DESCRIPTION, TITLE, URL
from worklore.site.site import Host
from worklore.site.templates import ROOT, templates_for

# ROOT would not survive the theme's JSON filter.
BASE = "WORKLOREBASESLOT"

_NOT_IN_NAV = InclusionLevel.NOT_IN_NAV
_NAMES = {"worklore-frame-wide.md": False, "worklore-frame-with-contents.md": True}
# Material adds a heading to a page that has none.
_HEADING = "<h1>WORKLORE</h1>"
_CONTENTS_ITEM = re.compile(rf'<li\b[^>]*>\s*<a href="#{CONTENTS.lower()}".*?</li>', re.DOTALL)
_THEME_STYLES = re.compile(r"(assets/stylesheets/main\.\w+)\.min\.css")
_THEMES_SEARCH = 'data-md-component="search"'
_SEARCH_PLACE = re.compile(r'<div class="md-header__source">|</nav>')


def placeholders(config: MkDocsConfig) -> list[File]:
    """Two pages for MkDocs to render: one with a table of contents, and one without."""
    files = []
    for name, has_contents in _NAMES.items():
        source = (
            f"---\ntitle: {TITLE}\ndescription: {DESCRIPTION}\nsearch: {{exclude: true}}\n"
            f"hide: [{'' if has_contents else 'toc, '}feedback, footer]\n---\n## {CONTENTS}\n"
        )
        files.append(File.generated(config, name, content=source, inclusion=_NOT_IN_NAV))
    return files


def is_placeholder(page: Page | None) -> bool:
    return page is not None and page.file.src_uri in _NAMES


def make_links_movable(env: jinja2.Environment) -> None:
    """Has the theme's links, in a placeholder, start at the site's root wherever that is."""

    def from_the_root(original: Callable[..., str]) -> Callable[..., str]:
        @jinja2.pass_context
        def link(context: jinja2.runtime.Context, value: object) -> str:
            is_frame = is_placeholder(context.get("page"))
            return original({"page": None, "base_url": BASE} if is_frame else context, value)

        return link

    for name in ("url", "script_tag"):
        env.filters[name] = from_the_root(env.filters[name])


def _write_search_styles(site_dir: Path, frame: str) -> None:
    """A shared search is often a reader's first page, and it needs a third of Material's styles."""
    if link := _THEME_STYLES.search(frame):
        styles = (site_dir / link[0]).read_text("utf-8")
        (site_dir / f"{link[1]}.search.css").write_bytes(without_unused(styles, frame).encode())


class Frames:
    """The theme's page around a generated body: one with a table of contents, and one without."""

    def __init__(self, host: Host, config: MkDocsConfig) -> None:
        # Instant navigation rewrites every relative link, and fails on that of an icon.
        is_plain = "navigation.instant" not in (config.theme.get("features") or ())
        self._shared = SharedParts() if config.theme.name == "worklore" and is_plain else None
        self._host = host
        self._html: dict[bool, str] = {}
        self._written: list[Path] = []

    def prepare(self, page: Page, context: TemplateContext) -> None:
        context["base_url"] = BASE
        page.content = f'<div class="wl-page" id="wl-page">{_HEADING}{BODY}</div>'
        page.canonical_url = self._host.url and self._host.url + URL
        page.edit_url = None

    def keep(self, page: Page, html: str) -> None:
        self._written.append(Path(page.file.abs_dest_path))
        html = html.replace(_HEADING, "")
        html = _CONTENTS_ITEM.sub(CONTENTS, html)
        html = re.sub(rf'[^"]*#{CONTENTS.lower()}"', '#wl-page"', html)
        html = html.replace(f"{BASE}/", ROOT).replace(BASE, f"{ROOT}.")
        if "<pre" not in html:
            html = re.sub(r"\n\s+", "\n", html)
        if _THEMES_SEARCH in html:
            # The theme's search knows only hand-written pages.
            link = templates_for(self._host.language).render("search_link.html")
            html = html.replace(BODY, str(link) + BODY)
        if self._shared:
            html = self._shared.shrink(html, has_search=_THEMES_SEARCH in html)
        self._html[_NAMES[page.file.src_uri]] = self.decorate(html, ROOT)

    def finish(self, site_dir: Path) -> None:
        if self._shared:
            self._shared.write(site_dir)
            _write_search_styles(site_dir, self._html[False])
        # The placeholders were let through to disk, since MkDocs logs a page that is dropped.
        for file in self._written:
            file.unlink()
            if file.name == "index.html":
                file.parent.rmdir()

    def html(self, section: str, has_contents: bool) -> str:
        link = f'href="{ROOT}{section or "."}" class="md-nav__link'
        active = f'aria-current="true" {link} md-nav__link--active'
        html = self._html[has_contents].replace(link, active)
        is_light = self._shared and section == "search/"
        return _THEME_STYLES.sub(r"\1.search.css", html) if is_light else html

    def decorate(self, html: str, root: str) -> str:
        """Styles, scripts, and a way into search unless the theme has its own."""
        templates = templates_for(self._host.language)
        head = str(templates.render("head.html", host=self._host)).replace(ROOT, root)
        html = html.replace("</head>", f"{head}\n</head>", 1)
        header = html.find('<header class="md-header')
        place = _SEARCH_PLACE.search(html, header) if header >= 0 else None
        if place and _THEMES_SEARCH not in html:
            button = str(templates.render("search_button.html")).replace(ROOT, root)
            html = html[: place.start()] + button + html[place.start() :]
        return html
