"""Answers an agent's questions about a workspace. The CLI, MCP and the Python API all use this.

Each name is imported on first use, since imports are a large part of a warm command's time.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from worklore.recall.briefing import DEFAULT_BUDGET as DEFAULT_BUDGET
    from worklore.recall.briefing import get_context as get_context
    from worklore.recall.evidence import evidence_text as evidence_text
    from worklore.recall.evidence import find_evidence as find_evidence
    from worklore.recall.filters import KINDS as KINDS
    from worklore.recall.filters import Filters as Filters
    from worklore.recall.hits import hits_text as hits_text
    from worklore.recall.hits import search as search
    from worklore.recall.reading import read_source as read_source
    from worklore.recall.reading import show_source as show_source
    from worklore.recall.sessions import list_sessions as list_sessions
    from worklore.recall.wiki import list_wiki_pages as list_wiki_pages
    from worklore.recall.wiki import read_wiki_page as read_wiki_page

_NAMES = {
    "briefing": ("DEFAULT_BUDGET", "get_context"),
    "evidence": ("evidence_text", "find_evidence"),
    "filters": ("KINDS", "Filters"),
    "hits": ("hits_text", "search"),
    "reading": ("read_source", "show_source"),
    "sessions": ("list_sessions",),
    "wiki": ("list_wiki_pages", "read_wiki_page"),
}


def __getattr__(name: str) -> Any:
    for module, names in _NAMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
