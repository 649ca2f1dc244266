"""What the search index is made from."""

from typing import NamedTuple


class SearchDocument(NamedTuple):
    """One page that search can find."""

    url: str  # relative to the site's root
    title: str
    kind: str  # an item's kind, `file`, or `page` for a hand-written one
    text: str  # plain, and already masked
    developer: str = ""
    date: str = ""  # YYYY-MM-DD
    demoted: bool = False  # listed after every result that is not
    captured: bool = False  # listed after written results that match as well
