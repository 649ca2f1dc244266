"""The tools with which a connected agent updates the wiki."""

from typing import Annotated

from mcp.types import CallToolResult
from pydantic import Field

from worklore.mcp_server.calls import Page, Worktree, result, root_in
from worklore.recall.reading import one_page
from worklore.repo.root import Root
from worklore.wiki import proposals
from worklore.wiki.proposal_format import ProposedPage

# Clients drop or cut a longer result.
_BRIEF_PAGE_CHARS = 24_000


class WikiTools:
    """The tools that hand out a batch of sources, and take back pages written from it."""

    def __init__(self, root: Root) -> None:
        self._root = root

    def wiki_backlog(
        self,
        source_ids: Annotated[list[str] | None, Field(description="Only these, whole.")] = None,
        tidy: Annotated[bool, Field(description="Merge and condense pages instead.")] = False,
        page: Page = 1,
        worktree: Worktree = None,
    ) -> CallToolResult:
        """Start here when asked to update or tidy the wiki. Gives the next batch of sources that
        it has not absorbed, with the rules for writing. Read every page of the brief, then answer
        with wiki_propose. Repeat until `source_ids` is empty.
        """
        batch = proposals.wiki_backlog(root_in(self._root, worktree), source_ids or (), tidy=tidy)
        shown = one_page(batch["brief"], page, _BRIEF_PAGE_CHARS)
        brief, pages = shown.pop("text"), shown["pages"]
        more = f"That is page {page} of {pages}. Call again with page={page + 1}."
        return result(batch | shown | {"brief": brief}, brief, [more] if page < pages else [])

    def wiki_propose(
        self,
        source_ids: Annotated[list[str], Field(description="The batch's. Empty when tidying.")],
        pages: Annotated[list[ProposedPage], Field(description="Only those that change.")],
        model: Annotated[str | None, Field(description="Your name, for the log.")] = None,
        dry_run: Annotated[bool, Field(description="Judge it, but land nothing.")] = False,
        worktree: Worktree = None,
    ) -> CallToolResult:
        """Propose changes to the wiki for a batch from wiki_backlog. A gate lands all of them or
        none. If it gives findings, mend every one and propose the whole again.
        """
        given = [page.model_dump(exclude_unset=True) for page in pages]
        proposal = {"source_ids": source_ids, "pages": given, "model": model}
        outcome = proposals.wiki_propose(root_in(self._root, worktree), proposal, dry_run=dry_run)
        return result(outcome, proposals.describe_proposal(outcome))
