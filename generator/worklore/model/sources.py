"""What a workspace is made of. All text in these objects is already masked."""

from dataclasses import dataclass, field
from typing import ClassVar

from worklore.model import urls
from worklore.model.text import Part


@dataclass(frozen=True, kw_only=True, eq=False)
class Item:
    """Anything with an id and a page. `files` is its text as the files hold it."""

    kind: ClassVar[str]
    citable: ClassVar[bool] = False

    id: str
    title: str
    path: str
    digest: str
    files: tuple[Part, ...] = field(repr=False)

    @property
    def url(self) -> str:
        raise NotImplementedError

    @property
    def parts(self) -> tuple[Part, ...]:
        """What it says, in reading order, with no placeholders or JSON syntax."""
        raise NotImplementedError

    @property
    def wording(self) -> tuple[Part, ...]:
        """The same, for those who need no line numbers, which take time to find in JSON."""
        return self.parts


@dataclass(frozen=True, kw_only=True, eq=False)
class Source(Item):
    """Evidence: something that the wiki or a decision may cite."""

    citable = True


@dataclass(frozen=True, kw_only=True, eq=False)
class Document(Source):
    """A file in `sources/`, or one that `[sources] include` matches."""

    kind = "document"

    body: Part = field(repr=False)
    is_markdown: bool = True

    @property
    def url(self) -> str:
        return urls.document(self.id)

    @property
    def parts(self) -> tuple[Part, ...]:
        return (self.body,)


@dataclass(frozen=True, kw_only=True, eq=False)
class SpecPage(Document):
    kind = "spec"

    @property
    def url(self) -> str:
        return urls.spec(self.id)


@dataclass(frozen=True, kw_only=True, eq=False)
class Note(Item):
    """Markdown that belongs to no session or task. Shown so that it is not lost."""

    kind = "note"

    body: Part = field(repr=False)
    developer: str | None

    @property
    def url(self) -> str:
        return urls.note(self.id)

    @property
    def parts(self) -> tuple[Part, ...]:
        return (self.body,)
