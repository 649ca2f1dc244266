"""What a workspace is made of. All text in these objects is already masked."""

from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

from worklore.model import urls
from worklore.model.text import Part


@dataclass(frozen=True, kw_only=True, eq=False)
class Item:
    """Anything with an id and a page. `files` is its text as the files hold it.

    Checks, recall and the site ask an item for what they need, and not what kind it is. A new
    kind is a subclass that gives `url` and `parts`, and whichever other answers it has.
    """

    kind: ClassVar[str]
    citable: ClassVar[bool] = False
    # Whether its id is its own word, and does not follow from its path.
    states_its_id: ClassVar[bool] = False

    id: str
    title: str
    path: str
    digest: str
    files: tuple[Part, ...] = field(repr=False)
    # What its URL is made from, where its file's name could not be its id.
    url_name: str = field(default="", repr=False)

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

    @property
    def is_markdown(self) -> bool:
        return True

    @property
    def is_code(self) -> bool:
        """Whether it is a tracked file, of which only the cited lines are read or shown."""
        return False

    @property
    def is_history(self) -> bool:
        """Whether Worklore only reads what another tool wrote, so that its flaws are notes."""
        return True

    @property
    def is_captured(self) -> bool:
        """Whether a hook or an import made it, and no author."""
        return False

    @property
    def is_deliberate(self) -> bool:
        """Whether its author marked it as a milestone, a decision or a correction."""
        return False

    @property
    def is_decision_record(self) -> bool:
        return False

    @property
    def summary(self) -> str | None:
        return None

    @property
    def developer(self) -> str | None:
        return None

    @property
    def date(self) -> str | None:
        """YYYY-MM-DD."""
        return None

    @property
    def order(self) -> tuple[float | None, int, str]:
        """Its time, if it has more than a date; its place among those of that time; its id."""
        return None, 0, self.id

    @property
    def status(self) -> str | None:
        return None

    @property
    def retired_as(self) -> str | None:
        """Its status, if by its own word it no longer holds."""
        return None

    @property
    def branch(self) -> str | None:
        return None

    @property
    def commits(self) -> list[str]:
        """Hashes, as written."""
        return []

    @property
    def paths(self) -> list[str]:
        """The repository's files that it says it touched."""
        return []

    @property
    def issues(self) -> list[str]:
        return []

    @property
    def rests_on(self) -> list[str]:
        """The ids that its fields give as its sources, as written."""
        return []

    @property
    def link_paths(self) -> tuple[str, ...]:
        """The paths that lead to its page when a link names them."""
        return (self.path,)

    @property
    def details(self) -> dict[str, Any]:
        """The keys that `show --json` adds for its kind."""
        return {}

    @property
    def tags(self) -> list[tuple[str, str]]:
        """Further names and values that recall can select it by."""
        return []

    def has_markdown_in(self, part: Part) -> bool:
        """A title, a path or a config key is shown as typed. A journal's status line is not."""
        if part.role == "file":
            return self.is_markdown and not part.path.endswith(".json")
        as_typed = part.role in ("title", "commit") or (part.role == "fact" and part.encoded)
        return self.is_markdown and not as_typed

    def places(self, root_prefix: str) -> list[str]:
        """The paths by which a setting may name it."""
        return [self.path]

    def anchor_of(self, path: str) -> str:
        """Where one of its files starts, on a page that shows several."""
        return ""


@dataclass(frozen=True, kw_only=True, eq=False)
class Source(Item):
    """Evidence: something that the wiki or a decision may cite."""

    citable = True


class DecisionRecord(NamedTuple):
    """What a document that is an architecture decision record (ADR) says about itself.

    `replaced_by` and `replaces` name other records as written; `superseded_by` holds source ids.
    """

    status: str | None
    date: str | None
    replaced_by: tuple[str, ...] = ()
    replaces: tuple[str, ...] = ()
    superseded_by: tuple[str, ...] = ()
    summary: str | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class Document(Source):
    """A file in `sources/`, or one that `[sources] include` matches."""

    kind = "document"

    body: Part = field(repr=False)
    is_markdown: bool = True
    decision: DecisionRecord | None = None

    @property
    def url(self) -> str:
        return urls.document(self.url_name or self.id)

    @property
    def is_decision_record(self) -> bool:
        return self.decision is not None

    @property
    def summary(self) -> str | None:
        return self.decision.summary if self.decision else None

    @property
    def status(self) -> str | None:
        return self.decision.status if self.decision else None

    @property
    def date(self) -> str | None:
        return self.decision.date if self.decision else None

    @property
    def retired_as(self) -> str | None:
        return self.status if self.status in ("superseded", "rejected", "deprecated") else None

    @property
    def details(self) -> dict[str, Any]:
        if self.decision is None:
            return {}
        successors = list(self.decision.superseded_by)
        return {"status": self.status, "date": self.date, "superseded_by": successors}

    @property
    def tags(self) -> list[tuple[str, str]]:
        stands = self.decision and self.status in (None, "accepted")
        return [("standing-decision", "")] if stands else []

    @property
    def is_history(self) -> bool:
        return False

    @property
    def parts(self) -> tuple[Part, ...]:
        return (self.body,)


@dataclass(frozen=True, kw_only=True, eq=False)
class SpecPage(Document):
    kind = "spec"

    @property
    def url(self) -> str:
        return urls.spec(self.url_name or self.id)

    @property
    def is_history(self) -> bool:
        return True


@dataclass(frozen=True, kw_only=True, eq=False)
class Note(Item):
    """Markdown that belongs to no session or task. Shown so that it is not lost."""

    kind = "note"

    body: Part = field(repr=False)
    developer: str | None = None

    @property
    def url(self) -> str:
        return urls.note(self.id)

    @property
    def parts(self) -> tuple[Part, ...]:
        return (self.body,)
