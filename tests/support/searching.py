"""Uses a site's search page as a reader does, and holds its answers against a plain scan."""

import random
import re
from urllib.parse import unquote, urlencode

DONE = "#search-results[data-total]"
_SHOW_ALL = """async () => {
  const list = document.querySelector("#search-results");
  while (list.children.length < Number(list.dataset.total)) {
    document.querySelector(".wl-search__more").click();
    await new Promise((resolve) => new MutationObserver(resolve).observe(list, {childList: true}));
  }
  return [...list.querySelectorAll("a")].map((link) => link.origin + link.pathname);
}"""
_HAN = "[\u4e00-\u9fff]"
QUERY_PATTERNS = {
    "Chinese word": rf"(?<!{_HAN}){_HAN}{{2,4}}(?!{_HAN})",
    "Chinese substring": rf"(?<={_HAN})(?=({_HAN}{{2,5}}))",
    "mixed": rf"(?<![A-Za-z0-9])[A-Za-z]{{2,}} ?{_HAN}{{2}}|{_HAN}{{2}} ?[A-Za-z]{{3,}}",
    "English word": r"(?<![A-Za-z0-9_])[a-z]{3,}(?![A-Za-z0-9_])",
    "identifier": r"(?a:\b(?:[a-z]+(?:[A-Z][a-z]+)+|[A-Za-z]{2,}(?:[_./-][A-Za-z]{2,}){1,4})\b)",
    "hash prefix": r"(?a:\b(?=[a-f]*\d)(?=\d*[a-f])([0-9a-f]{6})[0-9a-f]{1,34}\b)",
}


def open_search(page, base, query, **filters):
    page.goto(f"{base}search/?{urlencode({'q': query, **filters})}")
    page.wait_for_selector(DONE, state="attached")


def all_results(page, base):
    """The URLs of every result, relative to the site, after asking for more until none is left."""
    page.wait_for_selector(DONE, state="attached")
    return [unquote(url.removeprefix(base)) for url in page.evaluate(_SHOW_ALL)]


def full_matches(page, base):
    """The results that hold every term, which come before the partial ones."""
    urls = all_results(page, base)
    return urls[: len(urls) - page.locator("#search-results > [data-partial]").count()]


def search(page, base, query, **filters):
    open_search(page, base, query, **filters)
    return all_results(page, base)


class PlainScan:
    """What `grep -i` would say: a document matches if it holds every part between spaces."""

    def __init__(self, documents):
        self.texts = {document.url: f"{document.title}\n{document.text}" for document in documents}
        self.lowered = {url: text.lower() for url, text in self.texts.items()}

    def find(self, query):
        parts = query.lower().split()
        return {url for url, text in self.lowered.items() if all(part in text for part in parts)}

    def queries(self, count, seed):
        """(kind, query) pairs, drawn evenly from the distinct strings of each kind present."""
        rng, everything = random.Random(seed), "\n".join(self.texts.values())
        pools = {
            kind: sorted({match[match.lastindex or 0] for match in re.finditer(regex, everything)})
            for kind, regex in QUERY_PATTERNS.items()
        }
        pools = {kind: pool for kind, pool in pools.items() if pool}
        share = count // len(pools)
        return [
            (kind, query)
            for kind, pool in pools.items()
            for query in rng.sample(pool, min(share, len(pool)))
        ]

    def absent_strings(self, count, seed):
        """Near misses: real queries with their ends changed, so that no document holds them."""
        rng, absent = random.Random(seed), []
        for _, query in rng.sample(queries := self.queries(count * 3, seed), len(queries)):
            endings = "的了是在测数" if re.match(_HAN, query[-1]) else "0123abcdef"
            changed = query + "".join(rng.choices(endings, k=2))
            if not self.find(changed):
                absent.append(changed)
        return absent[:count]


def recall_and_precision(found, expected):
    right = len(set(found) & expected)
    return right / len(expected), right / len(found) if found else 0.0
