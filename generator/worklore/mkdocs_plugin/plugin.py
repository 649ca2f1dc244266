"""The MkDocs plugin. MkDocs hosts the site and renders hand-written pages; Worklore, the rest."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

import click
import jinja2
from mkdocs.config import base, config_options
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, event_priority, get_plugin_logger
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url
from mkdocs.utils.templates import TemplateContext

from worklore.diagnostics import WorkloreError, explain_os_error, fails, plural, tally
from worklore.mkdocs_plugin import frames, navigation, setup
from worklore.mkdocs_plugin.preview import Preview
from worklore.mkdocs_plugin.previous_site import PreviousSite, refuse_unless_replaceable
from worklore.model.masking import mask
from worklore.site.build.frame import Frame
from worklore.site.build.handwritten import Handwritten
from worklore.site.build.output import PAGES_LIMIT_BYTES, write_site
from worklore.site.preview.live import LiveSite
from worklore.site.site import Site
from worklore.site.templates import ROOT
from worklore.wiki.landing import recover

log = get_plugin_logger("worklore")


class WorkloreConfig(base.Config):  # type: ignore[no-untyped-call]
    root = config_options.Optional(config_options.Type(str))
    search = config_options.Type(bool, default=True)
    links = config_options.DictOfItems(config_options.Type(str), default={})


class WorklorePlugin(BasePlugin[WorkloreConfig]):  # type: ignore[no-untyped-call]
    """One instance lives across the rebuilds of `mkdocs serve`."""

    site: Site

    def __init__(self) -> None:
        self._serving = self._on_demand = self._dirty = False
        self._live: LiveSite | None = None
        self._previous: PreviousSite | None = None

    def on_startup(self, *, command: Literal["build", "gh-deploy", "serve"], dirty: bool) -> None:
        self._serving, self._dirty = command == "serve", dirty
        # With --no-livereload MkDocs never hands over its server, so all pages must be files.
        invocation = click.get_current_context(silent=True)
        self._on_demand = self._serving and bool(
            invocation is None or invocation.params.get("livereload", True)
        )

    def on_config(self, config: MkDocsConfig) -> None:
        self._site_dir = config.site_dir
        with _as_plugin_error():
            root = setup.configured_root(config, self.config.root)
            if said := recover(root):
                log.info(said)
            self._live = self._live or LiveSite(
                root, _report, log.warning, on_demand=self._on_demand
            )
            host_for = partial(
                setup.host_for,
                config,
                search=self.config.search,
                is_preview=self._serving,
                links=self.config.links,
            )
            self.site = self._live.read(root, host_for)
        self._frames = frames.Frames(self.site.host, config)
        self._handwritten = Handwritten()
        setup.localise_theme(config, self.site.host.language)
        config.nav = navigation.hide_generated_links(config.nav)

    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        """MkDocs empties the site's folder next, so this is the last moment to refuse."""
        _report(self.site)
        if self._serving:
            return
        if fails(self.site.diagnostics, strict=config.strict):
            raise PluginError("Worklore built nothing, and any earlier site is as it was.")
        with _as_plugin_error():
            refuse_unless_replaceable(Path(config.site_dir), self.site.whole.root)
            if not self._dirty:
                self._previous = PreviousSite(Path(config.site_dir))
                self._previous.set_aside()
        if not config.site_url:
            log.info("Before publishing, set site_url: the sitemap and the feed need it.")

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> None:
        with _as_plugin_error():
            setup.add_assets(files, config, self.site, previewing=self._serving)
        for file in files:
            if file.inclusion.is_included():  # type: ignore[no-untyped-call]
                self._handwritten.add_file(file.dest_uri)
        for placeholder in frames.placeholders(config):
            files.append(placeholder)

    def on_nav(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> None:
        self._nav = nav
        navigation.add_sections(nav, self.site.host, own_theme=config.theme.name == "worklore")

    def on_env(self, env: jinja2.Environment, /, *, config: MkDocsConfig, files: Files) -> None:
        frames.make_links_movable(env)
        not_found = str(self.site.render("not_found.html"))
        env.globals["worklore_not_found"] = not_found.replace(ROOT, _mount_path(config))

    def on_page_context(
        self, context: TemplateContext, /, *, page: Page, config: MkDocsConfig, nav: Navigation
    ) -> None:
        if frames.is_placeholder(page):
            self._frames.prepare(page, context)
            navigation.open_our_section(nav, True)
        elif not (page.meta.get("search") or {}).get("exclude"):
            self._handwritten.add_page(page.url, str(page.title), page.content or "")

    @event_priority(-100)
    def on_post_page(self, output: str, /, *, page: Page, config: MkDocsConfig) -> str:
        if frames.is_placeholder(page):
            self._frames.keep(page, output)
            navigation.open_our_section(self._nav, False)
            return output
        return self._frames.decorate(output, f"{get_relative_url('.', page.url).rstrip('/')}/")

    def on_post_template(self, html: str, /, *, template_name: str, config: MkDocsConfig) -> str:
        if template_name != "404.html":
            return html
        if not (config.site_url or self._serving):
            html = html.replace("</body>", f"{self.site.render('find_root.html')}</body>", 1)
        return self._frames.decorate(html, _mount_path(config))

    def on_post_build(self, *, config: MkDocsConfig) -> None:
        frame, folder = Frame(self._frames.html, self.site.templates), Path(config.site_dir)
        self._frames.finish(folder)
        assert self._live
        if self._on_demand:
            self._live.show(frame, self._handwritten)
            return
        previous = self._previous.aside if self._previous else None
        with _as_plugin_error():
            save = self._live.reader.save
            written = write_site(self.site, frame, folder, self._handwritten, previous, save)
            if self._previous:
                self._previous.discard()
        pages = plural(written.pages, "generated page")
        log.info(f"The site has {pages}. This build rendered {written.rendered:,}.")
        if written.size > PAGES_LIMIT_BYTES:
            log.warning(
                f"The site is {written.size / 1e9:.1f} GB, and GitHub Pages takes at most 1 GB. "
                "Host it elsewhere, or leave out old sessions with `[publish] exclude`."
            )

    def on_build_error(self, *, error: Exception) -> None:
        if self._previous:
            self._previous.restore()
        if isinstance(error, OSError):
            raise _plain_error(error, self._site_dir) from None

    def on_serve(self, server: LiveReloadServer, /, *, config: MkDocsConfig, **_: object) -> None:
        if self._live:
            Preview(server, self._live, config.docs_dir)

    def on_shutdown(self) -> None:
        # After Ctrl-C the earlier site is still aside.
        if self._previous:
            self._previous.restore()
        if self._live:
            self._live.stop()


def _report(site: Site) -> None:
    for diagnostic in site.diagnostics:
        if diagnostic.severity != "note":
            (log.error if diagnostic.severity == "error" else log.warning)(mask(str(diagnostic)))
    if site.diagnostics:
        log.info(f"{tally(site.diagnostics)}. The health page lists them all.")


def _mount_path(config: MkDocsConfig) -> str:
    return urlsplit(config.site_url or "/").path


@contextmanager
def _as_plugin_error() -> Iterator[None]:
    """MkDocs prints this kind of error without a traceback."""
    try:
        yield
    except WorkloreError as error:
        raise PluginError(str(error)) from None


def _plain_error(error: OSError, site_dir: str) -> PluginError:
    # A failed copy names its source first, and a failed write names nothing.
    path = error.filename2 or error.filename or site_dir
    return PluginError(explain_os_error(OSError(error.errno, error.strerror or str(error), path)))
