"""The gate's rules for a page as a whole: its front matter, its status, and its deletion."""

from collections import Counter
from collections.abc import Iterator

from worklore.checks.resolution import items_about
from worklore.checks.review import review_page
from worklore.diagnostics import Diagnostic
from worklore.model.masking import mask_secrets
from worklore.model.wiki_page import SKELETON_SLUGS, WikiPage
from worklore.wiki.gate.comparison import Comparison, finding
from worklore.wiki.landing import Change
from worklore.wiki.page_text import clean
from worklore.workspace.workspace import Workspace


def page_problems(comparison: Comparison) -> Iterator[Diagnostic]:
    workspace = comparison.after
    for before, after in comparison.old_pages():
        yield from _lost_keys(before, after) if after else _deletion(workspace, before)
    for old, new in comparison.pages():
        yield from _peoples_page(old, new)
        yield from _conflict_problems(workspace, old, new)
        yield from _reopening(workspace, old, new)
    for change in comparison.changes:
        yield from _touched_secrets(change)


def _lost_keys(old: WikiPage, new: WikiPage) -> Iterator[Diagnostic]:
    now = new.fields.model_extra or {}
    lost = [k for k, value in (old.fields.model_extra or {}).items() if now.get(k, ...) != value]
    if not set(old.fields.redirect_from) <= set(new.fields.redirect_from):
        lost.append("redirect_from")
    for key in lost:
        what = f"The front matter key `{key}` of `{old.slug}` was removed or changed."
        yield finding("protected-text", new.path, 1, what, "Put it here as it was.")


def _deletion(workspace: Workspace, old: WikiPage) -> Iterator[Diagnostic]:
    heir = workspace.wiki_page(old.slug)
    if old.slug in SKELETON_SLUGS or old.fields.imported:
        what, remedy = "A skeleton page or an imported one is never deleted.", "Put it back."
    elif heir is None:
        what = "No page has taken over from this one."
        remedy = f'Give the page that should `"redirect_from": ["{old.slug}"]`.'
    elif old.status and _standing(heir) != _standing(old):
        what = f"This page is {old.status}, and `{heir.slug}` does not say the same."
        remedy = "Put it back, or merge it with a page of its own kind and status."
    else:
        yield from _lost_keys(old, heir)
        return
    yield finding("deleted-page", old.path, 1, what, remedy)


def _standing(page: WikiPage) -> tuple[str | None, str | None]:
    return page.status, page.fields.resolved_by


def _peoples_page(old: WikiPage | None, new: WikiPage) -> Iterator[Diagnostic]:
    """A topic or an imported page is excused its citations, so only people may make one."""
    was_topic = old is not None and old.fields.kind == "topic"
    if new.fields.kind == "topic" and not was_topic:
        what = "Only a person creates a page of kind `topic`."
        remedy = "Make it an `entity`, a `term` or a `rule`, with a slug that starts so."
    elif new.fields.imported != (old.fields.imported if old else None):
        what, remedy = "Only `wiki import` sets the key `imported`.", "Leave it as it was."
    elif old and old.is_unchecked != new.is_unchecked:
        what = "Whether this page has sources is for its author to decide."
        remedy = "Put your claims on another page, and link to this one."
    else:
        return
    yield finding("protected-text", new.path, 1, what, remedy)


def _touched_secrets(change: Change) -> Iterator[Diagnostic]:
    """A run record holds the lines that the run replaced, and must never hold a secret."""
    before, after = _secret_lines(change.before), _secret_lines(change.after)
    if before != after:
        what = "A line that holds a masked secret was changed, which only a person may do."
        yield finding("protected-text", f"pages/{change.slug}.md", 1, what, "Put it back.")


def _secret_lines(exact: str | None) -> Counter[str]:
    text = clean(exact or "")
    pairs = zip(text.split("\n"), mask_secrets(text).split("\n"), strict=True)
    return Counter(line for line, masked in pairs if line != masked)


def _conflict_problems(
    workspace: Workspace, old: WikiPage | None, new: WikiPage
) -> Iterator[Diagnostic]:
    supports = [support for claim in review_page(workspace, new) for support in claim.supports]
    if old is None and new.fields.kind == "conflict" and len({s.reference for s in supports}) < 2:
        what, remedy = "A conflict has two sides.", "Give each its own claim and quote."
        yield finding("one-sided-conflict", new.path, 1, what, remedy)
    settled = old and _standing(old) == _standing(new)
    session = workspace.session(new.fields.resolved_by)
    if new.status != "resolved" or settled or session is None:
        return
    is_about = items_about(workspace, session, old or new, supports)
    stands = is_about and session.id not in workspace.superseded_by
    # `check` has reported a session that has no confirmed item at all.
    if session.record.confirmed_items and not stands:
        what = f"No standing confirmed item of `{session.id}` is about this page."
        remedy = "Quote the confirmed item that settles it, or leave the page open."
        line = new.files[0].line_of_key("resolved_by")
        yield finding("unbacked-resolution", new.path, line, what, remedy)


def _reopening(workspace: Workspace, old: WikiPage | None, new: WikiPage) -> Iterator[Diagnostic]:
    """People settled the page, so only a record of theirs can unsettle it."""
    if old is None or old.status != "resolved" or new.status == "resolved":
        return
    session = workspace.session(old.fields.resolved_by)
    if session and session.record.confirmed_items and session.id not in workspace.superseded_by:
        what = f"This page was reopened, though the decision in `{session.id}` stands."
        remedy = (
            "Leave it resolved. If a source disagrees with the decision, record a new conflict."
        )
        yield finding("protected-text", new.path, 1, what, remedy)
