"""What programs read: the Atom feed, `llms.txt` and sitemaps."""

import re
from collections.abc import Iterable, Sequence
from html import escape
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from worklore.model.fields import moment
from worklore.model.ids import digest
from worklore.model.session import Session
from worklore.model.sources import Item
from worklore.model.text import shorten
from worklore.site.prose.plain import describe
from worklore.site.site import Site

_FEED_ENTRIES = 50
_LISTED_FOR_MODELS = 100
_SITEMAP_LIMIT = 50_000
_SITEMAP = '<?xml version="1.0" encoding="UTF-8"?>\n<{0} xmlns="{1}">\n{2}</{0}>\n'
_SITEMAP_NAMESPACE = "http://www.sitemaps.org/schemas/sitemap/0.9"
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def atom_feed(site: Site) -> str:
    """The latest sessions. With no site URL its links are relative, which Atom allows."""
    base = site.host.url or "./"
    sessions = site.workspace.sessions[: -_FEED_ENTRIES - 1 : -1]
    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    feed_id = site.host.url or f"urn:worklore:{digest(site.host.name)}"
    _add(feed, title=site.host.name, id=feed_id, updated=_time(next(iter(sessions), None)))
    SubElement(feed, "link", rel="self", href=f"{base}feed.xml")
    SubElement(feed, "link", href=base + site.host.home)
    for session in sessions:
        entry = SubElement(feed, "entry")
        _add(entry, title=session.title, id=f"urn:worklore:{session.id}", updated=_time(session))
        _add(SubElement(entry, "author"), name=session.developer)
        SubElement(entry, "link", href=base + session.url)
        _add(entry, summary=describe(session))
    indent(feed)
    return _NOT_IN_XML.sub("", tostring(feed, "unicode", xml_declaration=True)) + "\n"


def llms_text(site: Site) -> str:
    workspace = site.workspace
    groups: dict[str, Sequence[Item]] = {
        "Wiki (understanding, not evidence)": list(workspace.pages.values()),
        "Spec": workspace.spec,
        "Sources": workspace.documents,
        "Active tasks": [task for task in reversed(workspace.tasks) if task.active],
        "Recent sessions": workspace.sessions[::-1],
    }
    lines = [
        f"# {shorten(site.host.name, 200)}",
        "",
        "> What this team and its coding agents have learned. Sessions, tasks, spec pages and "
        "sources are evidence. The wiki explains them, and cites them.",
    ]
    for heading, items in groups.items():
        if items:
            lines += ["", f"## {heading}", ""]
            lines += (_list_entry(site, item) for item in items[:_LISTED_FOR_MODELS])
    return "\n".join(lines) + "\n"


def sitemaps(base: str, urls: Sequence[str]) -> dict[str, str]:
    """`sitemap.xml`, which past the protocol's limit is an index of several. No build dates."""
    if len(urls) <= _SITEMAP_LIMIT:
        return {"sitemap.xml": _sitemap("urlset", "url", base, urls)}
    parts = {
        f"sitemap-{number}.xml": _sitemap(
            "urlset", "url", base, urls[start : start + _SITEMAP_LIMIT]
        )
        for number, start in enumerate(range(0, len(urls), _SITEMAP_LIMIT), 1)
    }
    return {"sitemap.xml": _sitemap("sitemapindex", "sitemap", base, parts), **parts}


def _sitemap(outer: str, inner: str, base: str, urls: Iterable[str]) -> str:
    entries = "".join(f"<{inner}><loc>{escape(base + url)}</loc></{inner}>\n" for url in urls)
    return _SITEMAP.format(outer, _SITEMAP_NAMESPACE, entries)


def _add(parent: Element, **children: str) -> None:
    for tag, text in children.items():
        SubElement(parent, tag).text = text


def _time(session: Session | None) -> str:
    created_at = session and session.record.created_at
    return moment(created_at or "1970-01-01").isoformat(timespec="seconds")


def _list_entry(site: Site, item: Item) -> str:
    title, text = (
        re.sub(r"([\\\[\]<])", r"\\\1", each) for each in (shorten(item.title, 200), describe(item))
    )
    return f"- [{title}]({site.host.url or ''}{item.url})" + (f": {text}" if text else "")
