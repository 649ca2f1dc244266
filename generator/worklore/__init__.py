"""Worklore's Python API. Each name is imported on first use, so that commands start quickly."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from worklore.diagnostics import WorkloreError as WorkloreError
    from worklore.recall import Filters as Filters
    from worklore.recall import find_evidence as find_evidence
    from worklore.recall import get_context as get_context
    from worklore.recall import list_sessions as list_sessions
    from worklore.recall import list_wiki_pages as list_wiki_pages
    from worklore.recall import read_source as read_source
    from worklore.recall import read_wiki_page as read_wiki_page
    from worklore.recall import search as search
    from worklore.recall import show_source as show_source
    from worklore.store.recording.session import Recorded as Recorded
    from worklore.store.recording.session import record_session as record_session
    from worklore.store.root import Root as Root
    from worklore.store.root import find_root as find_root

_HOMES = {
    "Filters": "recall",
    "Recorded": "store.recording.session",
    "Root": "store.root",
    "WorkloreError": "diagnostics",
    "find_evidence": "recall",
    "find_root": "store.root",
    "get_context": "recall",
    "list_sessions": "recall",
    "list_wiki_pages": "recall",
    "read_source": "recall",
    "read_wiki_page": "recall",
    "record_session": "store.recording.session",
    "search": "recall",
    "show_source": "recall",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'worklore' has no attribute {name!r}")
    return getattr(import_module(f"worklore.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
