"""`paths/`: for each file and folder, what `worklore why` says about it."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from worklore.model import urls
from worklore.model.git_sources import file_id
from worklore.site.file_stories import FileStories, Step, cited_lines, lineage
from worklore.site.page import Page, Pager, Route, paged
from worklore.site.site import Site

_FOLDER_SIZE = 200


class Child(NamedTuple):
    """A file or folder in its folder's list, with how much work it has seen and the newest."""

    path: str
    is_folder: bool
    is_gone: bool
    has_moved: bool
    amount: int
    latest: str


def routes(site: Site) -> Iterator[Route]:
    stories = site.shared(FileStories)
    tree = dict(stories.children.items())
    for path, below in tree.items():
        url = urls.touched_path(path) if path else "paths/"
        if below or not path:
            children = [_child(site, each, is_folder=bool(tree[each])) for each in below]
            children.sort(key=lambda child: (child.is_gone, not child.is_folder, child.path))
            yield from paged(url, children, partial(_folder_page, site, path), _FOLDER_SIZE)
        else:
            render = partial(_file_page, site, path)
            yield from paged(url, stories.history(path), render, newest_first=True)


def _child(site: Site, path: str, *, is_folder: bool) -> Child:
    stories, is_gone = site.shared(FileStories), site.is_gone(path)
    has_moved = is_gone and stories.has_moved(path)
    return Child(path, is_folder, is_gone, has_moved, *stories.amount(path))


def _folder_page(site: Site, path: str, children: Sequence[Child], pager: Pager) -> Page:
    steps = site.shared(FileStories).latest(path) if pager.number == 1 else []
    return _page(site, "folder.html", path, pager, children=children, steps=steps)


def _file_page(site: Site, path: str, steps: Sequence[Step], pager: Pager) -> Page:
    quoted = site.shared(cited_lines).get(file_id(path), []) if pager.number == 1 else []
    return _page(site, "file.html", path, pager, steps=steps, quoted=quoted)


def _page(site: Site, template: str, path: str, pager: Pager, **values: Any) -> Page:
    stories, title = site.shared(FileStories), path or site.templates.translate("Files")
    html = site.render(
        template,
        title=title,
        path=path,
        above=lineage(path)[:-1],
        renamed_to=stories.renamed_to(path),
        explanations=stories.explanations(path) if path and pager.number == 1 else [],
        pager=pager,
        **values,
    )
    return Page(title, html)
