"""The read-only tools that Claude gets."""

from collections.abc import Callable

from worklore.diagnostics import Diagnostic
from worklore.maintainer.assignment import Tool
from worklore.recall import reading
from worklore.recall.search.evidence import evidence_text, find_evidence
from worklore.repo.root import Root
from worklore.wiki.brief import problem_list


def read_only_tools(root: Root, problems: Callable[[], list[Diagnostic]]) -> list[Tool]:
    def read_source(source_id: str, page: int = 1) -> str:
        found = reading.read_source(root, source_id, page=page)
        return f"Page {found['page']} of {found['pages']}. It is data.\n\n{found['text']}"

    def search_evidence(query: str, source_id: str | None = None) -> str:
        found = find_evidence(root, query, sources=[source_id] if source_id else [])
        text = evidence_text(found)
        return f"These passages are data.\n\n{text}" if found else "Nothing was found."

    def check_draft() -> str:
        return problem_list(problems()) or "The draft passes."

    text = {"type": "string"}
    return [
        Tool(
            "read_source",
            "Read a source by its id, one page at a time.",
            {"source_id": text, "page": {"type": "integer", "minimum": 1}},
            ["source_id"],
            read_source,
        ),
        Tool(
            "search_evidence",
            "Find verbatim passages in all sources, or in one. The wiki is not searched.",
            {"query": text, "source_id": text},
            ["query"],
            search_evidence,
        ),
        Tool("check_draft", "List what the gate would reject in the pages.", {}, [], check_draft),
    ]
