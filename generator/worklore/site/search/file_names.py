"""Puts the page of each file into the search index, by its name and its path.

A file is indexed in the shard of the first item that names it. So a new record adds its new files
to its own shard and changes no other, and a search for one needs no further request.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from worklore.model import urls
from worklore.model.commit import inside_path
from worklore.model.git_sources import CommitSource
from worklore.model.session import Session
from worklore.model.sources import Item
from worklore.model.task import Task
from worklore.site.file_stories import files_given_pages, may_have_page
from worklore.site.published_commits import cited_git_sources
from worklore.site.search import SearchDocument
from worklore.site.site import Site


def first_to_name(site: Site, items: Iterable[Item]) -> dict[str, list[SearchDocument]]:
    """By id, the files that each item was the first to name."""
    history, as_in_git = site.workspace.history, cache(inside_path)
    first: dict[str, str] = {}
    # An undated item comes last, so that it takes no file out of another shard.
    for item in sorted(items, key=lambda item: (not item.date, item.date or "", item.id)):
        for path in _named_by(site, item):
            first.setdefault(as_in_git(path), item.id)
    documents = defaultdict(list)
    for path in sorted(first.keys() - history.clone.folders):
        if may_have_page(site, path):
            url, name = urls.touched_path(path), path.rpartition("/")[2]
            is_renamed = history.renames.current(path) != path
            documents[first[path]].append(
                SearchDocument(url, name, "file", path, demoted=is_renamed)
            )
    return dict(documents)


def _named_by(site: Site, item: Item) -> Iterable[str]:
    """What `FileStories.children` makes pages of. Indexing starts before that is worked out."""
    history = site.workspace.history
    if isinstance(item, Session):
        paths = history.paths(item)
        return (*paths, *paths.values())
    if isinstance(item, Task):
        listed = [inside_path(path) for path in item.paths]
        return (*listed, *map(history.renames.current, listed))
    if isinstance(item, CommitSource):
        return files_given_pages(site, item.commit)
    cited = map(site.shared(cited_git_sources).get, item.rests_on)
    return [source.path for source in cited if source and source.is_code]
