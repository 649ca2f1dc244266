"""Chromium for tests, and a loopback server for the folder it should look at."""

import os
import shutil
import threading
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

LOOPBACK = "127.0.0.1"
PATIENCE_MS = 20_000
QUIET_CHROMIUM = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-sync",
    "--no-first-run",
    "--no-pings",
    "--no-proxy-server",
    # No other host can be reached, whatever a page asks for.
    f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {LOOPBACK}",
]


def find_chromium():
    names = ("chromium", "chromium-browser", "google-chrome")
    return os.environ.get("WORKLORE_CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


@contextmanager
def launch_chromium():
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=find_chromium(), args=QUIET_CHROMIUM)
        yield chromium
        chromium.close()


@contextmanager
def watched_page(browser, **context_options):
    """A page in a fresh context, which must end with nothing in `page.problems`.

    Console errors, uncaught exceptions and requests to another host are collected there.
    A test that causes one on purpose checks the list and clears it.
    """
    context = browser.new_context(**context_options)
    context.set_default_timeout(PATIENCE_MS)
    problems = []

    def on_console(message):
        if message.type == "error":
            problems.append(f"console error: {message.text} ({message.location.get('url')})")

    def on_request(request):
        url = urlsplit(request.url)
        if url.scheme in ("http", "https") and url.hostname != LOOPBACK:
            problems.append(f"request to another host: {request.url}")

    context.on("console", on_console)
    context.on("request", on_request)
    context.on("weberror", lambda error: problems.append(f"uncaught: {error.error}"))
    page = context.new_page()
    page.problems = problems
    try:
        yield page
        found = list(problems)
    finally:
        context.close()
    assert not found, "\n".join(found)


@pytest.fixture(scope="session")
def browser():
    if find_chromium() is None:
        reason = "Chromium is not on PATH; install it, or set WORKLORE_CHROMIUM to its executable"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    expect.set_options(timeout=PATIENCE_MS)
    with launch_chromium() as chromium:
        yield chromium


@pytest.fixture
def page(browser):
    with watched_page(browser) as page:
        yield page


def serious_violations(page, within=None):
    """What axe-core rates serious or critical, each as its rule and the elements at fault."""
    return [
        (violation["id"], [node["html"][:160] for node in violation["nodes"][:5]])
        for violation in Axe().run(page, context=within).response["violations"]
        if violation["impact"] in ("serious", "critical")
    ]


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth > window.innerWidth")


class _SubPathHandler(SimpleHTTPRequestHandler):
    # Windows may map .js to text/plain, which a browser refuses as a module.
    extensions_map = {".js": "text/javascript", ".css": "text/css"}  # noqa: RUF012

    def __init__(self, *args, sub_path, sent, **kwargs):
        self.sub_path, self.sent = sub_path, sent
        super().__init__(*args, **kwargs)

    def send_head(self):
        if self.path.startswith(self.sub_path):
            return super().send_head()
        if self.path == "/favicon.ico":  # Chromium's own guess, for a page that names no icon
            self.send_response(204)
            self.end_headers()
        else:
            self.send_error(404)
        return None

    def send_error(self, code, *args):
        """With the site's own page for it, as GitHub Pages does."""
        page = Path(self.directory, f"{code}.html")
        if self.path.startswith(self.sub_path) and page.is_file():
            self.error_message_format = page.read_text("utf-8").replace("%", "%%")
        super().send_error(code, *args)

    def translate_path(self, path):
        return super().translate_path("/" + path.removeprefix(self.sub_path))

    def copyfile(self, source, outputfile):
        self.sent.append((self.path, os.fstat(source.fileno()).st_size))
        with suppress(ConnectionError):  # the page was closed or moved on
            super().copyfile(source, outputfile)

    def log_message(self, *args):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


@contextmanager
def serve_folder(folder, sub_path="/team/lore/", sent=None):
    """Serve `folder` under `sub_path` only, uncompressed, and yield its URL with a final slash.

    If `sent` is a list, it receives (path, bytes) for each file that goes out.
    """
    handler = partial(
        _SubPathHandler, directory=str(folder), sub_path=sub_path, sent=[] if sent is None else sent
    )
    with _Server((LOOPBACK, 0), handler) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True)
        thread.start()
        try:
            yield f"http://{LOOPBACK}:{server.server_port}{sub_path}"
        finally:
            server.shutdown()
            thread.join()
