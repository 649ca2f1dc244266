"""Adds the generated sections to the site's navigation."""

from typing import Any

from mkdocs.structure.nav import Link, Navigation, Section

from worklore.site.routes import SECTIONS, section_of
from worklore.site.site import Host
from worklore.site.templates import templates_for

_MARK = "/worklore-section/"


def hide_generated_links(nav: Any) -> Any:
    """A `nav` setting may name a generated URL, such as `wiki/`. MkDocs would call it missing."""
    if isinstance(nav, list):
        return [hide_generated_links(item) for item in nav]
    if isinstance(nav, dict):
        return {title: hide_generated_links(item) for title, item in nav.items()}
    is_generated = isinstance(nav, str) and nav.endswith("/")
    return _MARK + nav if is_generated and section_of(nav) in (*SECTIONS, "workspace/") else nav


def add_sections(nav: Navigation, host: Host, *, own_theme: bool) -> None:
    """First under Worklore's theme, else as one last section. Not at all if `nav` places them."""
    if _reveal_generated_links(nav.items):
        return
    t = templates_for(host.language).translate
    links: list[Any] = [Link(t("Workspace" if host.home else "Home"), host.home or ".")]
    links += [Link(t(section.label), url) for url, section in SECTIONS.items() if section.label]
    if own_theme:
        after_home = 1 if nav.items and nav.items[0] is nav.homepage else 0
        nav.items[after_home:after_home] = links
    else:
        nav.items.append(Section("Worklore", [*links, Link(t("Search"), "search/")]))


def open_our_section(nav: Navigation, is_open: bool) -> None:
    """Around a generated page, the sections that hold generated links are the active ones."""
    for item in nav.items:
        if item.is_section and _holds_generated_link(item):
            item.active = is_open


def _holds_generated_link(item: Any) -> bool:
    if item.is_link:
        return section_of(item.url) in SECTIONS
    return any(map(_holds_generated_link, item.children or ()))


def _reveal_generated_links(items: list[Any]) -> bool:
    found = False
    for item in items:
        if item.is_link and item.url.startswith(_MARK):
            item.url, found = item.url.removeprefix(_MARK), True
        found = _reveal_generated_links(item.children or []) or found
    return found
