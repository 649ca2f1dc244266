"""The tools that read. Their docstrings are what the model is told."""

from typing import Annotated, Any, Literal

from mcp.types import CallToolResult
from pydantic import Field

import worklore
from worklore.mcp_server.calls import Page, Task, Worktree, result, root_in
from worklore.model.text import shorten
from worklore.recall.briefing.context import DEFAULT_BUDGET
from worklore.recall.search.evidence import evidence_text
from worklore.recall.search.hits import hits_text
from worklore.recall.search.related import related_text
from worklore.recall.search.wordings import Mode
from worklore.recall.why.answer import explanation_text
from worklore.recall.wiki_details import page_text
from worklore.repo.root import Root

Limit = Annotated[int, Field(ge=1, le=20, description="Results in a page.")]
Day = Annotated[str | None, Field(description="YYYY-MM-DD, or 7d or 2w back. Inclusive.")]
Kind = Literal["session", "task", "spec", "document", "wiki", "note", "commit"]
Also = Annotated[
    list[str] | str,
    Field(description="Other wordings of the query: a few keywords, and a translation of them."),
]

_WIKI_PAGES_LISTED = 80


class ReadingTools:
    """The tools that recall, for one workspace."""

    def __init__(self, root: Root) -> None:
        self._root = root

    def get_context(
        self,
        budget: Annotated[int, Field(ge=1, description="Characters.")] = DEFAULT_BUDGET,
        task: Annotated[str | None, Field(description="The task at hand, if known.")] = None,
        worktree: Worktree = None,
    ) -> CallToolResult:
        """The briefing to start from: this branch's and task's sessions, open next steps, recent
        decisions, open conflicts, and commits that no record covers. Pass any source id in it to
        read_source, and any wiki slug to wiki_read_page.
        """
        briefing = worklore.get_context(root_in(self._root, worktree), budget=budget, task=task)
        return result(briefing, briefing["text"])

    def search_memory(
        self,
        query: Annotated[str, Field(description="Leave empty to list the newest sessions.")] = "",
        also: Also = "",
        mode: Mode = "auto",
        kind: Kind | None = None,
        developer: str | None = None,
        task: Task = None,
        branch: str | None = None,
        commit: Annotated[str | None, Field(description="A hash, short or full.")] = None,
        path: Annotated[str | None, Field(description="A file or folder that was touched.")] = None,
        issue: str | int | None = None,
        since: Day = None,
        until: Day = None,
        limit: Limit = 10,
        page: Page = 1,
        worktree: Worktree = None,
    ) -> CallToolResult:
        """Find earlier sessions, tasks, spec, documents and wiki pages, best first. Give words, an
        identifier, an error message, a hash or a whole question, in English or Chinese. With a
        question, always send `also`: the keywords that a record would use, and their translation
        into the team's other language. To learn who touched a file and why, give `path` and no
        query. Snippets are only for choosing: read a hit with read_source, or with wiki_read_page
        if it is a wiki page, which is never citable.
        """
        root, offset = root_in(self._root, worktree), (page - 1) * limit
        number = None if issue is None else str(issue)
        filters = worklore.Filters(developer, task, branch, commit, path, number, since, until)
        notices: list[str] = []
        if query.strip() or kind not in (None, "session"):
            kinds, warn = [kind] if kind else [], notices.append
            hits = worklore.search(
                root,
                query,
                filters,
                kinds=kinds,
                limit=limit + 1,
                offset=offset,
                also=also,
                mode=mode,
                warn=warn,
            )
        else:
            found = worklore.list_sessions(
                root, filters, limit=offset + limit + 1, warn=notices.append
            )
            hits = [_as_hit(session) for session in found[offset:]]
        text = hits_text(hits[:limit]) or "Nothing matches."
        return _paged({"results": hits[:limit]}, text, page, len(hits) > limit, notices)

    def explain_code(
        self,
        path: Annotated[str, Field(description="A file or folder. May end in :12 or :12-20.")],
        limit: Limit = 10,
        page: Page = 1,
        worktree: Worktree = None,
    ) -> CallToolResult:
        """Why is this code like this? The sessions, commits, tasks, decisions and wiki claims that
        explain a file or some of its lines, most telling first, each with its reason. Ask before
        you change code that looks odd, then read an entry with read_source.
        """
        root, offset = root_in(self._root, worktree), (page - 1) * limit
        notices: list[str] = []
        found = worklore.explain_code(root, path, limit=offset + limit + 1, warn=notices.append)
        entries = found[offset:][:limit]
        text = explanation_text(entries) or "Nothing explains this yet."
        return _paged({"results": entries}, text, page, len(found) > offset + limit, notices)

    def find_related(
        self,
        text: Annotated[str, Field(description="What you are about to do.")] = "",
        paths: Annotated[list[str] | str, Field(description="The files that it touches.")] = "",
        worktree: Worktree = None,
    ) -> CallToolResult:
        """Before you start a change: at most three decisions, rules, open conflicts or earlier
        fixes that bear on it, each with its reason. Usually there are none. To look for something
        yourself, use search_memory.
        """
        notices: list[str] = []
        hits = worklore.find_related(
            root_in(self._root, worktree), text, paths, warn=notices.append
        )
        return result({"results": hits}, related_text(hits) or "Nothing bears on this.", notices)

    def read_source(
        self, source_id: str, page: Page = 1, worktree: Worktree = None
    ) -> CallToolResult:
        """Read one session, task, spec page, document or commit by its id, word for word. Long
        ones come in pages. You may cite what it says, as [src: ID "exact words"]. Wiki slugs are
        refused.
        """
        source = worklore.read_source(root_in(self._root, worktree), source_id, page=page)
        return _paged(source, source["text"], page, page < source["pages"], [])

    def query_project_evidence(
        self,
        query: str,
        source_ids: Annotated[list[str] | None, Field(description="Look only in these.")] = None,
        also: Also = "",
        mode: Mode = "auto",
        limit: Limit = 5,
        page: Page = 1,
        worktree: Worktree = None,
    ) -> CallToolResult:
        """Answers "what does the source say?" with verbatim passages, each with its source id, file
        and lines. Use it for every citation, and to check what the wiki claims. It never returns
        wiki text, and returns nothing when nothing is relevant. Cite as [src: ID "exact words"].
        With a question, always send `also`: keywords, and their translation.
        """
        notices: list[str] = []
        root, end = root_in(self._root, worktree), page * limit
        found = worklore.find_evidence(
            root,
            query,
            sources=source_ids or (),
            limit=end + 1,
            also=also,
            mode=mode,
            warn=notices.append,
        )
        shown = found[end - limit : end]
        text = evidence_text(shown) or "No passage matches. Try other words, in `also`."
        return _paged({"passages": shown}, text, page, len(found) > end, notices)

    def wiki_list_pages(self, page: Page = 1, worktree: Worktree = None) -> CallToolResult:
        """List the wiki's pages: overview, terms, entities, rules, conflicts and open questions.
        Go to the wiki for "how do we understand this?". It is understanding, never evidence.
        """
        notices: list[str] = []
        pages = worklore.list_wiki_pages(root_in(self._root, worktree), warn=notices.append)
        end = page * _WIKI_PAGES_LISTED
        shown = [
            {name: value for name, value in each.items() if name != "source_ids"}
            for each in pages[end - _WIKI_PAGES_LISTED : end]
        ]
        text = "\n".join(map(_wiki_line, shown)) or "There are no wiki pages to list."
        return _paged({"wiki_pages": shown}, text, page, len(pages) > end, notices)

    def wiki_read_page(
        self, slug: str, page: Page = 1, worktree: Worktree = None
    ) -> CallToolResult:
        """Read a wiki page, for "how do we understand this?". Never cite it: for "what does the
        source say?", and for any citation, use query_project_evidence.
        """
        found = worklore.read_wiki_page(root_in(self._root, worktree), slug, page=page)
        return _paged(found, page_text(found), page, page < found["pages"], [])


def _paged(
    data: dict[str, Any], text: str, page: int, has_more: bool, notices: list[str]
) -> CallToolResult:
    more = [f"There is more: call again with page={page + 1}."] if has_more else []
    return result(data | {"next_page": page + 1 if has_more else None}, text, [*notices, *more])


def _as_hit(session: dict[str, Any]) -> dict[str, Any]:
    kept = ("id", "title", "superseded_by", "developer", "date", "path", "url")
    hit = {"kind": "session", "snippet": shorten(session["summary"] or "", 200), "citable": True}
    return {name: session[name] for name in kept} | hit | {"all_terms": True}


def _wiki_line(page: dict[str, Any]) -> str:
    facts = ", ".join(filter(None, (page["kind"], page["status"])))
    return f"{page['slug']}  {shorten(page['title'], 120)}  ({facts})"
