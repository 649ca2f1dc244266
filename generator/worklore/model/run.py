"""The record of one wiki maintenance run."""

from pydantic import Field

from worklore.model.fields import Items, Stored, Text, Timestamp

RUN_SCHEMA_VERSION = 1


class RunSource(Stored):
    id: Text
    digest: str


class RunPage(Stored):
    slug: Text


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
