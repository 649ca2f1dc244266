"""Worklore's Python API. Each name is imported on first use, so that commands start quickly."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from worklore.diagnostics import WorkloreError as WorkloreError
    from worklore.recall.briefing.context import get_context as get_context
    from worklore.recall.digest import digest as digest
    from worklore.recall.filters import Filters as Filters
    from worklore.recall.listing import list_sessions as list_sessions
    from worklore.recall.listing import list_wiki_pages as list_wiki_pages
    from worklore.recall.reading import read_source as read_source
    from worklore.recall.reading import show_source as show_source
    from worklore.recall.search.evidence import find_evidence as find_evidence
    from worklore.recall.search.hits import search as search
    from worklore.recall.search.related import find_related as find_related
    from worklore.recall.why.answer import explain_code as explain_code
    from worklore.recall.wiki_details import read_wiki_page as read_wiki_page
    from worklore.recording.session import Recorded as Recorded
    from worklore.recording.session import record_session as record_session
    from worklore.repo.root import Root as Root
    from worklore.repo.root import find_root as find_root
    from worklore.wiki.proposals import wiki_backlog as wiki_backlog
    from worklore.wiki.proposals import wiki_propose as wiki_propose

_HOMES = {
    "Filters": "recall.filters",
    "Recorded": "recording.session",
    "Root": "repo.root",
    "WorkloreError": "diagnostics",
    "digest": "recall.digest",
    "explain_code": "recall.why.answer",
    "find_evidence": "recall.search.evidence",
    "find_related": "recall.search.related",
    "find_root": "repo.root",
    "get_context": "recall.briefing.context",
    "list_sessions": "recall.listing",
    "list_wiki_pages": "recall.listing",
    "read_source": "recall.reading",
    "read_wiki_page": "recall.wiki_details",
    "record_session": "recording.session",
    "search": "recall.search.hits",
    "show_source": "recall.reading",
    "wiki_backlog": "wiki.proposals",
    "wiki_propose": "wiki.proposals",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    from importlib import import_module  # Every hook loads this module.

    if name not in _HOMES:
        raise AttributeError(f"module 'worklore' has no attribute {name!r}")
    return getattr(import_module(f"worklore.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
