"""The site's search index: Pagefind, run on tokens of our own, one shard at a time."""

from worklore.site.search.cache import build_search_index
from worklore.site.search.document import SearchDocument

__all__ = ["SearchDocument", "build_search_index"]
