"""Answers an agent's questions about a workspace. The CLI, MCP and the Python API all use this."""

from worklore.recall.evidence import evidence_text, find_evidence
from worklore.recall.filters import KINDS, Filters
from worklore.recall.hits import hits_text, search
from worklore.recall.reading import read_source, show_source
from worklore.recall.sessions import list_sessions

__all__ = [
    "KINDS",
    "Filters",
    "evidence_text",
    "find_evidence",
    "hits_text",
    "list_sessions",
    "read_source",
    "search",
    "show_source",
]
