"""What the site's search finds: each item and file once, and never a list or a journal."""

from collections.abc import Iterable

from worklore.model.git_sources import CommitSource
from worklore.model.per_item import per_item
from worklore.model.session import Session
from worklore.model.sources import Item
from worklore.site.file_stories import may_have_page, shown_paths
from worklore.site.prose.plain import part_words
from worklore.site.published_commits import PublishedCommits
from worklore.site.search import SearchDocument
from worklore.site.search.file_names import first_to_name
from worklore.site.site import Site

# A commit to more files than this is not about any one of them.
_MOST_PATHS_OF_A_COMMIT = 20


def searched_items(site: Site) -> list[Item]:
    """Routine commits have pages, but would only crowd the results."""
    commits = site.shared(PublishedCommits).with_pages.values()
    return [*site.workspace.items, *(commit for commit in commits if not commit.routine)]


def search_documents(site: Site, items: Iterable[Item] | None = None) -> list[SearchDocument]:
    """Each item's own, and those of the files that it was the first to name."""
    files = site.shared(_files_by_item)
    return [
        document
        for item in (searched_items(site) if items is None else items)
        for document in (_document(site, item), *files.get(item.id, ()))
    ]


def _files_by_item(site: Site) -> dict[str, list[SearchDocument]]:
    return first_to_name(site, searched_items(site))


def _document(site: Site, item: Item) -> SearchDocument:
    return SearchDocument(
        url=item.url,
        title=item.title,
        kind=item.kind,
        text="\n".join([_text(item), *_paths_from_git(site, item)]),
        developer=item.developer or "",
        date=(item.citable and item.date) or "",
        demoted=item.id in site.whole.superseded_by,
        captured=item.is_captured,
    )


@per_item
def _text(item: Item) -> str:
    # An excerpt may start at the top, so statuses and paths come after the prose.
    parts = sorted(item.wording, key=lambda part: part.role == "fact")
    pieces = [part_words(item, part) for part in parts if part.role != "title"]
    return "\n".join([*pieces, *_names(item)]).strip().removeprefix(f"{item.title}\n")


def _names(item: Item) -> list[str]:
    """Its developer, its id and its files, less a name such as task.json that all tasks share."""
    files = [file.path.rpartition("/")[2] for file in item.files]
    names = [name for name in files if not name.endswith(".json") or name.startswith(item.id)]
    has_id = any(name.startswith(item.id) for name in names)
    return list(filter(None, [item.developer, *([] if has_id else [item.id]), *names]))


def _paths_from_git(site: Site, item: Item) -> list[str]:
    """The page of a commit shows its files, and so does that of a journal block that names it."""
    if isinstance(item, CommitSource):
        paths = item.commit.paths if site.shared(PublishedCommits).shows_history else []
        is_focused = len(paths) <= _MOST_PATHS_OF_A_COMMIT
        return [path for path in paths if is_focused and may_have_page(site, path)]
    return shown_paths(site, item) if isinstance(item, Session) and not item.paths else []
