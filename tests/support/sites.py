"""Looks at a site: its pages rendered in this process, its built files, or a live server."""

import gzip
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from html.parser import HTMLParser
from urllib.error import HTTPError, URLError
from urllib.request import ProxyHandler, build_opener

from worklore.site.routes import Routes
from worklore.site.site import Host, Site
from worklore.site.templates import ROOT


class Html(HTMLParser):
    """A page's visible `text`, and its `elements` as (tag, attributes)."""

    def __init__(self, source):
        super().__init__()
        self.source, self.elements, self._text = source, [], []
        self.feed(source)
        self.text = " ".join("".join(self._text).split())

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))

    def handle_data(self, data):
        self._text.append(data)

    def all(self, tag=None, class_=None):
        return [
            attributes
            for name, attributes in self.elements
            if tag in (None, name) and (not class_ or class_ in attributes.get("class", "").split())
        ]

    @property
    def links(self):
        return [link["href"] for link in self.all("a")]

    @property
    def ids(self):
        return [element["id"] for element in self.all() if "id" in element]


class Pages:
    """`pages[url]` is a generated page's body, with internal links starting at `/`."""

    def __init__(self, project, **host):
        self.site = Site(project.read(), Host("Test", **host))
        self.routes = Routes(self.site)
        self.urls = self.routes.page_urls()

    def __getitem__(self, url):
        return Html(str(self.routes.page(url).html).replace(ROOT, "/"))


def files_in(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }


def files_holding(folder, text):
    """Looks inside compressed files too, and through the spaces that search tokens add."""
    wanted = "".join(text.lower().split()).encode()
    found = []
    for name, content in files_in(folder).items():
        plain = gzip.decompress(content) if content.startswith(b"\x1f\x8b") else content
        if wanted in b"".join(plain.lower().replace("\u2423".encode(), b"").split()):
            found.append(name)
    return found


def mkdocs(folder, *arguments):
    done = subprocess.run(
        [sys.executable, "-m", "mkdocs", *map(str, arguments)],
        cwd=folder,
        capture_output=True,
        encoding="utf-8",
        env={**os.environ, "PYTHONUTF8": "1"},
        check=False,
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def get(url):
    """The response's text, or None for an error or no server."""
    try:
        with build_opener(ProxyHandler({})).open(url, timeout=60) as response:
            return response.read().decode()
    except (HTTPError, URLError, ConnectionError):
        return None


def eventually(url, holds):
    deadline = time.monotonic() + 60
    while not ((text := get(url)) and holds(text)):
        assert time.monotonic() < deadline, f"{url} never got there: {text}"
        time.sleep(0.05)
    return text


@contextmanager
def serving(folder, program, *arguments, path="/"):
    """Runs `mkdocs serve` or `worklore serve`, and yields the site's URL."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    log = folder.parent / "serve.log"
    with log.open("wb") as output:
        command = [sys.executable, "-m", program, "serve", "-a", address, *arguments]
        server = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)
    try:
        eventually(f"http://{address}{path}", bool)
        yield f"http://{address}{path}"
    finally:
        server.send_signal(signal.SIGTERM)
        server.wait(30)
    assert "Traceback" not in log.read_text("utf-8", errors="replace"), log.read_text("utf-8")
