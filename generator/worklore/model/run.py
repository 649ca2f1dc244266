"""The record of one wiki maintenance run."""

from pydantic import Field

from worklore.model.fields import Items, Stored, Text, Timestamp

RUN_SCHEMA_VERSION = 1


class RunSource(Stored):
    """A source as the run read it. `partial` says that the batch showed only some of it."""

    id: Text
    digest: str
    partial: bool = False


class Hunk(Stored):
    """From `line` of the page as the run left it, `added` lines took the place of `removed`."""

    line: int = Field(ge=1)
    added: int = Field(ge=0)
    removed: Items[str] = Field(default_factory=list, description="With their line ends.")


class RunPage(Stored):
    """What a run did to one page.

    `before` and `after` are SHA-256 digests of the file, or null where there was no file.
    """

    slug: Text
    before: str | None = None
    after: str | None = None
    hunks: Items[Hunk] = Field(default_factory=list)


class Run(Stored):
    """One change to the wiki. Written once and never changed."""

    schema_version: int = Field(ge=1, le=RUN_SCHEMA_VERSION)
    id: Text
    created_at: Timestamp
    operation: Text
    trigger: str = ""
    pages: Items[RunPage] = Field(default_factory=list)
    sources: Items[RunSource] = Field(default_factory=list)
    model: str | None = None
    cost_usd: float | None = None
    undoes: str | None = None
