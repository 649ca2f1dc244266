"""What a proposal holds, and the draft that follows from it."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from worklore.diagnostics import Diagnostic, InvalidFileError, WorkloreError
from worklore.markdown.marks import Citation
from worklore.markdown.outline import marks_outside_code
from worklore.markdown.parse import parse
from worklore.model.limits import MAX_FILE_BYTES
from worklore.model.masking import mask
from worklore.model.text import shorten
from worklore.model.wiki_page import SLUG
from worklore.wiki.gate.comparison import Rule, finding
from worklore.wiki.page_text import clean, with_fields
from worklore.wiki.run_records import now
from worklore.wiki.staging import Draft, Originals
from worklore.workspace.formats.front_matter import has_front_matter, read_front_matter
from worklore.workspace.formats.pages import read_page
from worklore.workspace.workspace import Workspace

_SHAPE = 'Send {"source_ids": […], "pages": [{"slug": …, "base": …, "text": …}]}.'


class _Strict(BaseModel):
    """Refuses unknown keys, so that a misspelt `text` does not read as a page to delete."""

    model_config = ConfigDict(extra="forbid", str_max_length=MAX_FILE_BYTES // 4)


class Edit(_Strict):
    """One replacement in a page."""

    old: str = Field(min_length=1, description="Text that the page has exactly once.")
    new: str


class ProposedPage(_Strict):
    """One page's new text, or the edits that lead to it."""

    slug: str = Field(max_length=200)
    base: str | None = Field(None, description="The page's `digest`, or null for a new page.")
    text: str | None = Field(
        None, description="The whole file, or an existing page's body. Null deletes, in tidying."
    )
    edits: list[Edit] | None = Field(None, description="In place of `text`.")

    @model_validator(mode="after")
    def _has_text_or_edits(self) -> Self:
        if self.edits is None and "text" not in self.model_fields_set:
            raise ValueError("it needs `text` or `edits`")
        if self.edits is not None and self.text is not None:
            raise ValueError("it takes `text` or `edits`, not both")
        return self


class Proposal(_Strict):
    """An author's answer to a batch. With no sources, it tidies."""

    source_ids: list[str] = []
    pages: list[ProposedPage] = []
    model: str | None = Field(None, max_length=100)


class _PageRefusedError(Exception):
    """Why one proposed page cannot even be put before the gate."""

    def __init__(self, rule: Rule, what: str, remedy: str) -> None:
        self.rule, self.what, self.remedy = rule, what, remedy


def read_proposal(given: Mapping[str, Any]) -> Proposal:
    """Raises WorkloreError."""
    try:
        proposal = Proposal.model_validate(given)
    except ValidationError as error:
        faults = [
            f"`{shorten('.'.join(map(str, each['loc'])), 80) or 'the whole'}`: "
            f"{each['msg'].removeprefix('Value error, ')}."
            for each in error.errors()[:5]
        ]
        raise WorkloreError(f"This is not a proposal. {' '.join(faults)} {_SHAPE}") from None
    if not proposal.model_fields_set:
        raise WorkloreError(f"This proposal is empty. {_SHAPE}")
    for slug, count in Counter(page.slug for page in proposal.pages).items():
        if count > 1:
            raise WorkloreError(f"`{slug}` is in `pages` {count} times. Give each page once.")
    proposal.model = proposal.model and mask(proposal.model)
    return proposal


def proposed_draft(workspace: Workspace, proposal: Proposal) -> Draft:
    originals = Originals(workspace)
    texts = dict(originals.texts)
    problems: list[Diagnostic] = []
    for page in proposal.pages:
        try:
            _check_base(workspace, originals, page)
            texts[page.slug] = _new_text(originals.texts.get(page.slug), page)
        except _PageRefusedError as refusal:
            path = f"pages/{mask(page.slug)}.md"
            problems.append(finding(refusal.rule, path, 1, mask(refusal.what), refusal.remedy))
    written = {slug: text for slug, text in texts.items() if text.strip()}
    return originals.draft(written, now(), problems, tidies=not proposal.source_ids)


def _check_base(workspace: Workspace, originals: Originals, proposed: ProposedPage) -> None:
    slug, base = proposed.slug, proposed.base
    again = (
        f"Run `worklore wiki read {slug}`, make your change to that text, and give its `digest`."
    )
    if slug in workspace.broken_slugs:
        what = "A page of this name awaits repair by a person."
        raise _PageRefusedError("protected-text", what, "Leave it out.")
    if slug in originals.texts:
        page, _ = read_page(clean(originals.exact.get(slug, originals.texts[slug])), f"{slug}.md")
        if base is None and slug in originals.exact:
            raise _PageRefusedError("stale-base", "This page exists, but `base` is null.", again)
        if base is not None and (page is None or page.digest != base):
            what = "This page has changed since it had that `base`."
            raise _PageRefusedError("stale-base", what, again)
    elif not SLUG.fullmatch(slug):
        what = "A slug has only lower-case ASCII letters, digits and hyphens."
        raise _PageRefusedError("stray-file", what, "Give the slug alone, with no folder or `.md`.")
    elif base is not None:
        what = "There is no such page, or it is gone, but `base` is not null."
        raise _PageRefusedError("stale-base", what, "For a new page, make `base` null.")


def _new_text(old: str | None, proposed: ProposedPage) -> str:
    if proposed.edits is not None:
        return _declaring_sources(_edited(old or "", proposed.edits))
    text = clean(proposed.text or "")
    if old is None or not text.strip() or has_front_matter(text):
        return text
    body = read_front_matter(old, "")[1]
    header = "\n".join(old.split("\n")[: body.line - 1]).rstrip()
    return _declaring_sources(f"{header}\n\n{text.strip(chr(10))}\n")


def _edited(text: str, edits: list[Edit]) -> str:
    for edit in edits:
        if (count := text.count(clean(edit.old))) != 1:
            what = f'The page has "{shorten(edit.old, 80)}" {count} times.'
            raise _PageRefusedError("bad-edit", what, "Make `old` text that it has exactly once.")
        text = text.replace(clean(edit.old), clean(edit.new))
    return text


def _declaring_sources(text: str) -> str:
    """`text` with every source that it cites in `source_ids`."""
    try:
        fields, body = read_front_matter(text, "")
    except InvalidFileError:
        return text  # The gate reports it.
    citations = (m for m in marks_outside_code(parse(body.text)) if isinstance(m, Citation))
    cited = dict.fromkeys(each.source_id for mark in citations for each in mark.references)
    listed = fields.get("source_ids") or []
    if not isinstance(listed, list):
        return text
    missing = [source_id for source_id in cited if source_id not in listed]
    return with_fields(text, {"source_ids": listed + missing}) if missing else text
