"""One wiki page with what only the whole workspace can tell: lists, backlinks, stale claims."""

from difflib import get_close_matches
from typing import Any

from worklore.checks.links import resolve_links_in_wiki
from worklore.checks.review import review_page
from worklore.diagnostics import WorkloreError
from worklore.model.text import shorten
from worklore.model.wiki_page import LISTED_KINDS, SKELETON_SLUGS, WikiPage
from worklore.recall.reading import PAGE_CHARS, one_page
from worklore.repo.root import Root
from worklore.workspace.formats.pages import read_page, skeleton_files
from worklore.workspace.links import LinkResolver
from worklore.workspace.reader import read_workspace
from worklore.workspace.workspace import Workspace

NOT_CITABLE = "This wiki page is not citable. Cite the sources that it names."


def read_wiki_page(
    root: Root, slug: str, *, page: int = 1, page_chars: int = PAGE_CHARS
) -> dict[str, Any]:
    """What `worklore wiki read` gives, with `page`, `pages`, and that page of its `text`."""
    details = page_details(read_workspace(root), slug)
    return details | one_page(details["text"], page, page_chars)


def page_details(workspace: Workspace, slug: str) -> dict[str, Any]:
    """Raises WorkloreError if no such page can be read."""
    page = _find(workspace, slug)
    kinds = LISTED_KINDS.get(page.slug, ())
    listed = (each for _, each in sorted(workspace.pages.items()) if each.fields.kind in kinds)
    stale = [claim for claim in review_page(workspace, page) if claim.stale]
    return _describe(page) | {
        "digest": page.digest,
        "front_matter": page.fields.model_dump(exclude_unset=True),
        "unchecked": page.is_unchecked,
        "text": page.body.text,
        "listed": [*map(_describe, listed)],
        "backlinks": _backlinks(workspace, page),
        "stale_claims": [{"line": claim.line, "text": claim.text} for claim in stale],
    }


def page_text(page: dict[str, Any]) -> str:
    """What `page_details` gives, for reading."""
    facts = {
        "Digest": page["digest"],
        "Unchecked": page["unchecked"] and _why_unchecked(page),
        "Status": page["status"],
        "Resolved by": page["resolved_by"],
        "Aliases": ", ".join(page["aliases"]),
        "Sources": ", ".join(page["source_ids"]),
        "Linked from": ", ".join(page["backlinks"]),
    }
    head = [f"{page['slug']} ({page['kind']}): {shorten(page['title'], 300)}", NOT_CITABLE]
    head += [f"{label}: {value}" for label, value in facts.items() if value]
    head += [f"Stale claim: {shorten(claim['text'], 200)}" for claim in page["stale_claims"]]
    listed = "\n".join(map(_list_item, page["listed"]))
    # Unlabelled, an agent would copy the list into the page that it proposes.
    listed = listed and f"Listed by the site, and not part of the page's text:\n{listed}"
    return "\n\n".join(filter(None, ["\n".join(head), page["text"], listed]))


def _why_unchecked(page: dict[str, Any]) -> str:
    if imported := page["front_matter"].get("imported"):
        return f"imported from {imported['path']}, and not checked against its sources"
    return "this page has no sources"


def _find(workspace: Workspace, name: str) -> WikiPage:
    slug = name.strip("[]/").replace("\\", "/").rpartition("/")[2].removesuffix(".md")
    path = f"{workspace.root.prefix}wiki/pages/{slug}.md"
    page = workspace.wiki_page(slug)
    if slug in workspace.broken_slugs:
        reasons = (str(each) for each in workspace.diagnostics if each.path == path)
        raise WorkloreError("\n".join([f"The page `{slug}` cannot be read.", *reasons]))
    if page is None and slug in SKELETON_SLUGS:
        # As on the site, a skeleton page is there before its file is.
        page, _ = read_page(skeleton_files(workspace.settings.language)[slug], path)
    if page:
        return page
    if workspace.source(slug):
        raise WorkloreError(f"`{slug}` is a source. Read it with `worklore show {slug}`.")
    close = get_close_matches(slug[:200], [*workspace.pages, *SKELETON_SLUGS], 1, 0.7)
    remedy = f"Did you mean `{close[0]}`?" if close else "List them with `worklore wiki list`."
    raise WorkloreError(f"No wiki page has the slug `{shorten(slug, 120)}`. {remedy}")


def _describe(page: WikiPage) -> dict[str, Any]:
    fields = page.fields
    return {
        "slug": page.slug,
        "kind": fields.kind,
        "title": page.title,
        "citable": page.citable,
        "status": page.status,
        "resolved_by": fields.resolved_by,
        "aliases": fields.aliases,
        "source_ids": fields.source_ids,
        "last_maintained_at": fields.last_maintained_at,
        "last_maintained_by": fields.last_maintained_by,
        "path": page.path,
        "url": page.url,
    }


def _backlinks(workspace: Workspace, page: WikiPage) -> list[str]:
    links = resolve_links_in_wiki(workspace, LinkResolver(workspace))
    owners = {link.owner.id for link in links if link.target.path in (page.path, page.slug)}
    return sorted(owners - {page.slug})


def _list_item(row: dict[str, Any]) -> str:
    remarks = ", ".join(filter(None, [row["status"], *row["aliases"]]))
    line = f"- [[{row['slug']}]] {shorten(row['title'], 300)}"
    return f"{line} ({remarks})" if remarks else line
