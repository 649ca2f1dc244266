"""The pages and files that the host writes itself. They win over generated ones."""

import re
from html import unescape
from urllib.parse import quote

from worklore.model.masking import mask
from worklore.site.search import SearchDocument

_NOT_WORDS = re.compile(
    r'<(script|style)\b.*?</\1>|<a class="headerlink".*?</a>|<[^>]*>', re.DOTALL | re.IGNORECASE
)


class Handwritten:
    """The pages and files that the host writes.

    `urls` is relative to the site's root: `guide/` for a page, `logo.png` for a file.
    """

    def __init__(self) -> None:
        self.urls: set[str] = set()
        self.page_urls: list[str] = []
        self.documents: list[SearchDocument] = []

    def add_file(self, path: str) -> None:
        url = path.removesuffix("index.html") if f"/{path}".endswith("/index.html") else path
        self.urls.add(url)
        if path.endswith(".html") and path != "404.html":
            self.page_urls.append(quote(url))

    def add_page(self, url: str, title: str, html: str) -> None:
        """Makes a page searchable."""
        title, text = (mask(unescape(_NOT_WORDS.sub("", each))).strip() for each in (title, html))
        self.documents.append(SearchDocument(url, title, "page", text.removeprefix(title).strip()))
