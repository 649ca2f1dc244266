"""Answers an agent's questions about a workspace. The CLI, MCP and the Python API all use this."""

from worklore.recall.briefing import DEFAULT_BUDGET, get_context
from worklore.recall.evidence import evidence_text, find_evidence
from worklore.recall.filters import KINDS, Filters
from worklore.recall.hits import hits_text, search
from worklore.recall.reading import read_source, show_source
from worklore.recall.sessions import list_sessions
from worklore.recall.wiki import list_wiki_pages, read_wiki_page

__all__ = [
    "DEFAULT_BUDGET",
    "KINDS",
    "Filters",
    "evidence_text",
    "find_evidence",
    "get_context",
    "hits_text",
    "list_sessions",
    "list_wiki_pages",
    "read_source",
    "read_wiki_page",
    "search",
    "show_source",
]
