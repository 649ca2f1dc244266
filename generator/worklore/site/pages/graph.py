"""The wiki as a graph of pages and the sources that they cite."""

import json
from collections import Counter
from collections.abc import Iterable

from worklore.model.sources import Item
from worklore.model.text import shorten
from worklore.model.wiki_page import WikiPage
from worklore.site.site import Site

_MAX_NODES = 1_200
_MAX_NEIGHBOURS = 40

Edge = tuple[Item, Item]


def whole_graph(site: Site) -> str:
    return _as_json(site.shared(_edges), site.workspace.pages.values(), _MAX_NODES, None)


def neighbourhood(site: Site, page: WikiPage) -> str | None:
    edges = site.shared(_incident).get(page.url)
    return _as_json(edges, [page], _MAX_NEIGHBOURS + 1, page) if edges else None


def _edges(site: Site) -> list[Edge]:
    pages = site.workspace.pages
    edges: dict[Edge, None] = {}
    for page in pages.values():
        sources = filter(None, map(site.workspace.source, page.fields.source_ids))
        edges.update(dict.fromkeys((page, source) for source in sources))
        for other in site.references.backlinks.get(page.url, {}).values():
            if isinstance(other, WikiPage) and (page, other) not in edges:
                edges[other, page] = None
    return list(edges)


def _incident(site: Site) -> dict[str, list[Edge]]:
    """By the URL of either end."""
    incident: dict[str, list[Edge]] = {}
    for edge in site.shared(_edges):
        for end in edge:
            incident.setdefault(end.url, []).append(edge)
    return incident


def _as_json(edges: list[Edge], always: Iterable[Item], limit: int, focus: Item | None) -> str:
    """Past `limit`, pages are kept before sources, and the well connected before the rest."""
    degrees = Counter(end for edge in edges for end in edge)
    ranked = sorted(degrees, key=lambda item: (item.citable, -degrees[item]))
    kept = dict.fromkeys([*dict.fromkeys([*always, *ranked])][:limit])
    graph = {
        "nodes": [
            {
                "id": item.url,
                "title": shorten(item.title, 80),
                "kind": item.fields.kind if isinstance(item, WikiPage) else item.kind,
                "url": item.url,
            }
            for item in kept
        ],
        "links": [[one.url, other.url] for one, other in edges if one in kept and other in kept],
        "focus": focus and focus.url,
    }
    return json.dumps(graph, ensure_ascii=False, separators=(",", ":"))
