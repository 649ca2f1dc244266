"""The session record."""

from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from worklore.model.fields import Items, Stored, Text, Timestamp, moment

SCHEMA_VERSION = 1


class Commit(Stored):
    """A commit that a session lists, with what finds it again once its hash has changed."""

    hash: Text
    subject: str | None = None
    authored_at: Timestamp | None = None
    patch_id: str | None = Field(default=None, description="A digest of the lines it changes.")
    repository: str | None = Field(
        default=None, description="The folder of the submodule or nested repository that has it."
    )


def _bare_hash_as_commit(value: Any) -> Any:
    return {"hash": value} if isinstance(value, str) else value


class ConfirmedItem(Stored):
    """A decision, and the sources that it rests on."""

    text: Text
    source_ids: list[Text] = Field(min_length=1)


class Origin(Stored):
    """The journal block that a session was read or migrated from."""

    journal: str = Field(default="", description="The journal's file name.")
    label: str = Field(default="", description="The block's number as written, such as 7A.")
    position: int = Field(
        default=0, description="The block's place among its developer's that day."
    )
    block: str = Field(default="", description="The id that the block has when read in place.")
    digest: str = Field(default="", description="A digest of the block's text.")


class Record(Stored):
    """One session. Written once and never changed."""

    schema_version: int = Field(ge=1, le=SCHEMA_VERSION)
    id: str = Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]{0,119}$")
    developer: Text
    title: Text
    created_at: Timestamp | None = Field(description="Null only for an undated journal block.")
    completed_at: Timestamp | None = None
    status: str | None = None
    summary: str | None = None
    changes: Items[str] = Field(default_factory=list)
    tests: Items[str] = Field(default_factory=list)
    next_steps: Items[str] = Field(default_factory=list)
    branch: str | None = None
    commits: Items[Annotated[Commit, BeforeValidator(_bare_hash_as_commit)]] = Field(
        default_factory=list
    )
    paths: Items[str] = Field(default_factory=list)
    task: str | None = Field(default=None, description="A task's folder name or id.")
    package: str | None = None
    issues: Items[str] = Field(default_factory=list)
    keywords: Items[str] = Field(default_factory=list)
    platform: str | None = None
    platform_session: str | None = None
    confirmed_items: Items[ConfirmedItem] = Field(default_factory=list)
    supersedes: Items[str] = Field(default_factory=list)
    checkpoint: bool = False
    origin: Origin | None = None
    # Any value is read, since a record from before capture may have a key of this name.
    captured: Any = Field(
        default=None,
        description='Present when no author wrote the record: {"from": "hook" or "transcript"}.',
    )

    @model_validator(mode="after")
    def _dated_unless_migrated(self) -> Self:
        if self.created_at is None and self.origin is None:
            raise ValueError("needs a time in `created_at`")
        return self

    @property
    def date(self) -> str | None:
        """The day on the writer's own clock, as YYYY-MM-DD."""
        return moment(self.created_at).date().isoformat() if self.created_at else None

    @property
    def is_future(self) -> bool:
        """Whether it is dated later than any right clock could say."""
        if not self.created_at:
            return False
        # A bare date may be that of a time zone further east.
        slack = timedelta(minutes=10) if ":" in self.created_at else timedelta(hours=14)
        return moment(self.created_at) > datetime.now(UTC) + slack

    @property
    def is_captured(self) -> bool:
        return isinstance(self.captured, dict) and "from" in self.captured

    @property
    def tells_of_work(self) -> bool:
        """False for a record that only holds a decision."""
        return bool(self.commits or not self.confirmed_items)
