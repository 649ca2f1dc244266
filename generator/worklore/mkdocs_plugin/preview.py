"""Under `mkdocs serve`, renders each generated page when it is asked for.

This module alone uses the private parts of MkDocs' server, which is why MkDocs is pinned below 2.
"""

import posixpath
import re
import time
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote
from wsgiref.types import StartResponse, WSGIEnvironment

from mkdocs.exceptions import MkDocsException
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import get_plugin_logger

from worklore.model.masking import mask
from worklore.site.feeds import sitemaps
from worklore.site.preview.banner import banner
from worklore.site.preview.live import LiveSite, Shown
from worklore.site.routes import Routes
from worklore.site.templates import ROOT

log = get_plugin_logger("worklore")

_CONTENT_START = re.compile(rb"<article\b[^>]*>|\Z")


class Preview:
    def __init__(self, server: LiveReloadServer, live: LiveSite, docs_dir: str) -> None:
        self._server, self._live, self._docs_dir = server, live, docs_dir
        self._failure: str | None = None
        self._build, server.builder = server.builder, self._build_or_say_why
        server.set_app(self._respond)
        live.follow(self._workspace_changed, self._rebuild)

    def _build_or_say_why(self) -> None:
        """After a failed rebuild MkDocs would leave every request waiting, and say nothing."""
        try:
            self._build()
        except (MkDocsException, OSError) as error:
            self._failure = mask(str(error))
            log.error(self._failure)
            return
        if self._failure:
            # A watch ends with its folder, as on a switch to a branch that lacks it.
            self._server.unwatch(self._docs_dir)
            self._server.watch(self._docs_dir)
        self._failure = None

    def _workspace_changed(self) -> None:
        if self._failure or not Path(self._docs_dir).is_dir():
            self._rebuild()
        else:
            self._reload_browsers()

    def _reload_browsers(self) -> None:
        server = self._server
        with server._epoch_cond:
            # A rebuild that is under way reloads them when it is done.
            if server._visible_epoch == server._wanted_epoch:
                epoch = max(server._visible_epoch + 1, round(time.monotonic() * 1000))
                server._visible_epoch = server._wanted_epoch = epoch
                server._epoch_cond.notify_all()

    def _rebuild(self) -> None:
        with self._server._rebuild_cond:
            self._server._want_rebuild = True
            self._server._rebuild_cond.notify_all()

    def _respond(self, environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        server = self._server
        path = environ["PATH_INFO"].encode("latin-1").decode(errors="ignore")
        if not path.startswith(server.mount_path) or path.startswith("/livereload/"):
            return server.serve_request(environ, start)
        with server._epoch_cond:
            server._epoch_cond.wait_for(lambda: server._visible_epoch == server._wanted_epoch)
            epoch = server._visible_epoch
        url = path.removeprefix(server.mount_path).removesuffix("index.html")
        with self._live.undisturbed() as shown:
            html = self._page(shown, url)
        is_missing = not html and self._is_missing_page(url)
        if is_missing:
            # MkDocs' own answer would neither say why nor reload once the page is back.
            html = _read(Path(server.root), "404.html")
        if html:
            html = self._with_banner(html, shown, url, is_missing=is_missing)
            body, kind = server._inject_js_into_html(html, epoch), "text/html; charset=utf-8"  # type: ignore[no-untyped-call]
        elif (content := self._file(shown, url)) is not None:
            body, kind = content, server._guess_type(url)  # type: ignore[no-untyped-call]
        elif shown.site.shared(Routes).has_page(f"{url}/"):
            start("302 Found", [("Location", quote(f"{path}/"))])
            return []
        else:
            return server.serve_request(environ, start)
        headers = {
            "Content-Type": kind,
            "Content-Length": str(len(body)),
            "Cache-Control": "no-cache",
        }
        start("404 Not Found" if is_missing else "200 OK", list(headers.items()))
        return [body]

    def _page(self, shown: Shown, url: str) -> bytes | None:
        if url in shown.handwritten.urls:
            name = f"{url}index.html" if url.endswith("/") or not url else url
            return _read(Path(self._server.root), name) if name.endswith(".html") else None
        page = shown.site.shared(Routes).page(url)
        return page and shown.frame.wrap(url, page)

    def _is_missing_page(self, url: str) -> bool:
        """Another plugin may have written a page that Worklore does not know."""
        return url.endswith("/") and _read(Path(self._server.root), f"{url}index.html") is None

    def _with_banner(self, html: bytes, shown: Shown, url: str, *, is_missing: bool) -> bytes:
        notice = banner(shown.site, url, is_missing=is_missing)
        if self._failure:
            notice += str(shown.site.render("failure.html", failure=self._failure))
        notice = notice.replace(ROOT, quote(self._server.mount_path))
        return _CONTENT_START.sub(lambda tag: tag[0] + notice.encode(errors="replace"), html, 1)

    def _file(self, shown: Shown, path: str) -> bytes | None:
        site, routes = shown.site, shown.site.shared(Routes)
        if path.startswith("pagefind/"):
            return self._live.search.files().get(path.removeprefix("pagefind/"))
        if path == "sitemap.xml":
            pages = shown.handwritten.page_urls
            return sitemaps(site.host.url or "/", [*pages, *routes.page_urls()])[path].encode()
        if path not in shown.handwritten.urls and (make := routes.files().get(path)):
            content = make()
            return content.encode(errors="replace") if isinstance(content, str) else content
        return None


def _read(folder: Path, path: str) -> bytes | None:
    file = folder / posixpath.normpath(f"/{path}").lstrip("/")
    if "\\" in path or ":" in path or "\0" in path or not file.is_file():
        return None
    return file.read_bytes()
