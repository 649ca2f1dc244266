"""A wiki page: understanding, never evidence."""

import re
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BeforeValidator, Field

from worklore.model import urls
from worklore.model.fields import Items, Stored, Text, Timestamp, moment
from worklore.model.settings import Language
from worklore.model.sources import Item
from worklore.model.task import strings_in
from worklore.model.text import Part

Kind = Literal[
    "overview",
    "source-intake",
    "glossary",
    "rules-and-conflicts",
    "open-questions",
    "entity",
    "term",
    "rule",
    "conflict",
    "open_question",
    "topic",
]

SKELETON_SLUGS = ("overview", "source-intake", "glossary", "rules-and-conflicts", "open-questions")
DETAIL_PREFIXES = {
    "entity": "entity-",
    "term": "term-",
    "rule": "rule-",
    "conflict": "conflict-",
    "open_question": "open-question-",
}
# The detail pages that a skeleton page lists. Written lists would conflict between branches.
LISTED_KINDS = {
    "glossary": ("term",),
    "rules-and-conflicts": ("conflict", "rule"),
    "open-questions": ("open_question",),
}
SLUG = re.compile(r"[a-z0-9][a-z0-9-]*")
# A person names a topic's file freely, as long as a `[[link]]` can spell the name.
TOPIC_SLUG = re.compile(r"[^\s./\\\[\]|#`][^/\\\[\]|#`\x00-\x1f]*")


# What a topic's front matter may leave out.
TOPIC_DEFAULTS: dict[str, Any] = {
    "source_ids": [],
    "last_maintained_at": None,
    "last_maintained_by": "manual",
}


class Imported(Stored):
    """Where `wiki import` took a page from."""

    path: str = Field(description="The original's path in the other wiki's folder.")
    wiki: str = Field(default="", description="That folder's name.")
    digest: str = Field(default="", description="A digest of the original's text.")
    front_matter: dict[str, Any] = Field(default_factory=dict, description="Its other keys.")
    other_sources: Items[str] = Field(
        default_factory=list, description="What it listed as a source, but was no raw file."
    )


def _ours_or_none(value: Any) -> Any:
    """A page may have had a key of this name for its author's own use."""
    return value if isinstance(value, dict) and isinstance(value.get("path"), str) else None


class PageFields(Stored):
    """The front matter of a wiki page."""

    title: Text
    kind: Kind
    source_ids: Items[Text]
    last_maintained_at: Timestamp | None
    last_maintained_by: Literal["subagent", "manual", "skeleton"]
    aliases: Items[Text] = Field(default_factory=list, description="Other names of the page.")
    status: str | None = Field(
        default=None, description="For conflicts and questions: open or resolved."
    )
    resolved_by: str | None = Field(
        default=None, description="A session that holds a confirmed item."
    )
    redirect_from: Annotated[list[str], BeforeValidator(strings_in)] = Field(
        default_factory=list, description="The slugs of pages that were merged into this one."
    )
    imported: Annotated[Imported | None, BeforeValidator(_ours_or_none)] = None


@dataclass(frozen=True, kw_only=True, eq=False)
class WikiPage(Item):
    """One page of the wiki, which nothing may cite. Its `id` is its slug."""

    kind = "wiki"

    fields: PageFields = field(repr=False)
    body: Part = field(repr=False)

    @property
    def slug(self) -> str:
        return self.id

    @property
    def url(self) -> str:
        return urls.wiki(self.id)

    @property
    def is_unchecked(self) -> bool:
        """Whether one line says so for the page, in place of a warning on each uncited claim."""
        fields = self.fields
        return fields.imported is not None or (fields.kind == "topic" and not fields.source_ids)

    @property
    def is_history(self) -> bool:
        return False

    @property
    def date(self) -> str | None:
        time = self.fields.last_maintained_at
        return moment(time).date().isoformat() if time else None

    @property
    def rests_on(self) -> list[str]:
        return self.fields.source_ids

    @property
    def details(self) -> dict[str, Any]:
        return {"page_kind": self.fields.kind, "source_ids": self.fields.source_ids}

    @property
    def status(self) -> str | None:
        """`open` or `resolved` for a conflict or a question, else None."""
        if self.fields.kind in ("conflict", "open_question"):
            return self.fields.status or "open"
        return None

    @property
    def parts(self) -> tuple[Part, ...]:
        file = self.files[0]
        return (
            *file.values("title", [self.title], "title"),
            *file.values("aliases", self.fields.aliases, "fact"),
            self.body,
        )


class SkeletonPage(NamedTuple):
    title: str
    text: str


# These sentences need no citation. Users' pages hold them, so a reworded one must stay exempt.
SKELETON: dict[Language, dict[str, SkeletonPage]] = {
    "en": {
        "overview": SkeletonPage("Overview", "What this project is and how it works today."),
        "source-intake": SkeletonPage("Source intake", "What each source added to this wiki."),
        "glossary": SkeletonPage("Glossary", "The words that this project uses in its own way."),
        "rules-and-conflicts": SkeletonPage(
            "Rules and conflicts", "The rules that the sources state, and where they disagree."
        ),
        "open-questions": SkeletonPage("Open questions", "What the sources leave unanswered."),
    },
    "zh": {
        "overview": SkeletonPage("概览", "这个项目是什么，目前如何运作。"),
        "source-intake": SkeletonPage("来源摘录", "每份来源为本知识库补充了什么。"),
        "glossary": SkeletonPage("术语表", "在本项目中有特定含义的词语。"),
        "rules-and-conflicts": SkeletonPage("规则与冲突", "来源中写明的规则，以及彼此矛盾之处。"),
        "open-questions": SkeletonPage("待解问题", "来源尚未回答的问题。"),
    },
}
SKELETON_TEXTS = frozenset(page.text for pages in SKELETON.values() for page in pages.values())
