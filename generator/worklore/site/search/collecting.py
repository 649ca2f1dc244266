"""What the site's search finds: each item once, on its own page, and never a list or a journal."""

from weakref import WeakKeyDictionary

from worklore.model.sources import Item
from worklore.site.prose.plain import part_words
from worklore.site.search import SearchDocument
from worklore.site.site import Site

_texts: WeakKeyDictionary[Item, str] = WeakKeyDictionary()


def search_documents(site: Site, items: list[Item] | None = None) -> list[SearchDocument]:
    return [
        SearchDocument(
            url=item.url,
            title=item.title,
            kind=item.kind,
            text=_text(item),
            developer=item.developer or "",
            date=(item.citable and item.date) or "",
            demoted=item.id in site.whole.superseded_by,
        )
        for item in (site.workspace.items if items is None else items)
    ]


def _text(item: Item) -> str:
    if item not in _texts:
        # An excerpt may start at the top, so statuses and paths come after the prose.
        parts = sorted(item.wording, key=lambda part: part.role == "fact")
        pieces = [part_words(item, part) for part in parts if part.role != "title"]
        text = "\n".join([*pieces, item.id]).strip()
        _texts[item] = text.removeprefix(f"{item.title}\n")
    return _texts[item]
