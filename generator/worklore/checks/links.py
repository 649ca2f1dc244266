"""Checks links. In the wiki a broken one is an error; in history it is a note."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import unquote

from worklore.checks.review import parsed_body
from worklore.diagnostics import Diagnostic, problem
from worklore.markdown.marks import WikiLink
from worklore.markdown.outline import Link, links, marks_outside_code
from worklore.markdown.parse import parse
from worklore.model.per_item import per_item
from worklore.model.sources import Document, Item
from worklore.model.text import Part, shorten
from worklore.model.wiki_page import SKELETON_SLUGS, WikiPage
from worklore.workspace.links import LinkResolver, Target
from worklore.workspace.workspace import Workspace


class ResolvedLink(NamedTuple):
    owner: Item
    path: str
    line: int
    written: str
    target: Target


def resolve_links(workspace: Workspace, resolver: LinkResolver) -> list[ResolvedLink]:
    """Every ordinary link in the workspace, and every wikilink in the wiki or a document."""
    found = []
    for item in workspace.items:
        for part, link in links_in(item):
            target = resolver.resolve(link.destination, part.path, item)
            line = part.line if part.encoded else part.line + link.line - 1
            found.append(ResolvedLink(item, part.path, line, unquote(link.destination), target))
    for owner, mark in wikilinks(workspace):
        target = resolver.wikilink(mark, owner)
        line = owner.body.line + mark.line - 1
        found.append(ResolvedLink(owner, owner.path, line, mark.raw, target))
    return found


def wikilinks(workspace: Workspace) -> Iterator[tuple[WikiPage | Document, WikiLink]]:
    pages: list[WikiPage | Document] = [*workspace.pages.values()]
    for owner in [*pages, *workspace.documents, *workspace.spec]:
        yield from ((owner, mark) for mark in _wikilinks_in(owner))


def resolve_links_in_wiki(workspace: Workspace, resolver: LinkResolver) -> list[ResolvedLink]:
    wiki = replace(workspace, sessions=[], tasks=[], spec=[], documents=[], notes=[])
    return resolve_links(wiki, resolver)


def check_links(workspace: Workspace, resolved: list[ResolvedLink]) -> Iterator[Diagnostic]:
    for owner, path, line, written, target in resolved:
        in_wiki = isinstance(owner, WikiPage)
        shown = f"`{shorten(written, 120)}`" if written else "This link"
        if target.namesakes:
            what = f"{shown} could mean any of {shorten(', '.join(target.namesakes), 300)}."
            remedy = "Link by the slug, or by the path."
            yield problem("broken-link" if in_wiki else "dead-link", path, line, what, remedy)
        elif target.kind == "dead":
            what = f"{shown} leads nowhere, so it is shown as text."
            remedy = "Correct the link, or create what it names."
            yield problem("broken-link" if in_wiki else "dead-link", path, line, what, remedy)
        elif target.missing_heading:
            what = f"{shown} names a heading that {target.path} does not have."
            remedy = "Use the heading's present words."
            yield problem("broken-anchor" if in_wiki else "dead-link", path, line, what, remedy)
    for page in orphan_pages(workspace, resolved):
        remedy = f"Link to it with [[{page.slug}]] from a related page."
        yield problem("orphan-page", page.path, 1, "No other page links to this one.", remedy)


def orphan_pages(workspace: Workspace, resolved: list[ResolvedLink]) -> list[WikiPage]:
    linked = {link.target.item for link in resolved if link.target.item is not link.owner}
    pages = workspace.pages.values()
    return [page for page in pages if page not in linked and page.slug not in SKELETON_SLUGS]


@per_item
def links_in(item: Item) -> list[tuple[Part, Link]]:
    may_link = item.is_markdown and any(_may_link(file.text) for file in item.files)
    return [
        (part, link)
        for part in (item.parts if may_link else ())
        if part.role not in ("title", "fact", "commit") and _may_link(part.text)
        for link in links(parse(part.text, positions=True))
    ]


@per_item
def _wikilinks_in(owner: WikiPage | Document) -> list[WikiLink]:
    if "[[" not in owner.body.text or not owner.is_markdown:
        return []
    parsed = parsed_body(owner) if isinstance(owner, WikiPage) else parse(owner.body.text)
    return [mark for mark in marks_outside_code(parsed) if isinstance(mark, WikiLink)]


def _may_link(text: str) -> bool:
    return "](" in text or "]:" in text
