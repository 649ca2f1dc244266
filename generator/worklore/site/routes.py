"""Every page and file of the site, by URL."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from worklore.site import feeds
from worklore.site.page import Page, Route
from worklore.site.pages import (
    branches,
    commits,
    decisions,
    developers,
    documents,
    graph,
    health,
    home,
    next_steps,
    paths,
    sessions,
    tasks,
    weeks,
    wiki,
)
from worklore.site.prose.media import media_files
from worklore.site.prose.quote_marks import with_marked_quotes
from worklore.site.site import Site


class Section(NamedTuple):
    """One top-level folder of the site.

    `label` is its English name in the navigation, if it is listed there.
    """

    label: str | None
    routes: Callable[[Site], Iterator[Route]]


SECTIONS = {
    "sessions/": Section("Sessions", sessions.routes),
    "weeks/": Section("Weeks", weeks.routes),
    "tasks/": Section("Tasks", tasks.routes),
    "next-steps/": Section("Next steps", next_steps.routes),
    "wiki/": Section("Wiki", wiki.routes),
    "decisions/": Section("Decisions", decisions.routes),
    "developers/": Section("Developers", developers.routes),
    "branches/": Section("Branches", branches.routes),
    "commits/": Section("Commits", commits.routes),
    "paths/": Section("Files", paths.routes),
    "spec/": Section("Spec", documents.spec_routes),
    "sources/": Section("Sources", documents.source_routes),
    "health/": Section("Health", health.routes),
    "notes/": Section(None, documents.note_routes),
    "search/": Section(None, home.search_routes),
}


def section_of(url: str) -> str:
    return url[: url.find("/") + 1]


class Routes:
    """A section's routes are listed when one is first asked for, so a preview starts quickly."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._listed = {site.host.home: dict(home.routes(site))}

    def page(self, url: str) -> Page | None:
        render = self.renderer(url)
        return render() if render else None

    def renderer(self, url: str) -> Callable[[], Page] | None:
        """All that goes into a page. A build keys the page by what this holds and reads."""
        render = self._section(section_of(url)).get(url)
        return render and partial(with_marked_quotes, self._site, url, render)

    def has_page(self, url: str) -> bool:
        return url in self._section(section_of(url))

    def page_urls(self) -> list[str]:
        return [url for name in (self._site.host.home, *SECTIONS) for url in self._section(name)]

    def files(self) -> dict[str, Callable[[], str | bytes]]:
        """What is published beside the pages, by path."""
        site = self._site
        return {
            "feed.xml": partial(feeds.atom_feed, site),
            "llms.txt": partial(feeds.llms_text, site),
            "wiki/graph.json": partial(graph.whole_graph, site),
            **{path: file.read_bytes for path, file in site.shared(media_files).items()},
        }

    def _section(self, name: str) -> dict[str, Callable[[], Page]]:
        if name not in self._listed and name in SECTIONS:
            self._listed[name] = dict(SECTIONS[name].routes(self._site))
        return self._listed.get(name, {})
