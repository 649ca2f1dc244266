"""A session, whether it is a record or a block in a journal."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from worklore.model import urls
from worklore.model.fields import moment
from worklore.model.placeholders import is_placeholder
from worklore.model.record import Record
from worklore.model.sources import Source
from worklore.model.text import Part


@dataclass(frozen=True, kw_only=True, eq=False)
class Session(Source):
    kind = "session"

    record: Record = field(repr=False)
    body: Part = field(repr=False)
    # A journal block's own reading, migrated or not. None for a session recorded as fields.
    block_parts: tuple[Part, ...] | None = field(default=None, repr=False)

    @property
    def url(self) -> str:
        return urls.session(self.id)

    @property
    def developer(self) -> str:
        return self.record.developer

    @cached_property
    def date(self) -> str | None:
        return self.record.date

    @cached_property
    def order(self) -> tuple[float, int, str]:
        """By time, then by place in the journal, then by id. Undated blocks come first."""
        created_at, origin = self.record.created_at, self.record.origin
        time = moment(created_at).timestamp() if created_at else float("-inf")
        return time, origin.position if origin else 0, self.id

    @property
    def summary(self) -> str | None:
        summary = self.record.summary
        return summary if summary and not is_placeholder(summary) else None

    @property
    def next_steps(self) -> list[str]:
        return [step for step in self.record.next_steps if not is_placeholder(step)]

    @property
    def parts(self) -> tuple[Part, ...]:
        if self.block_parts is not None:
            return self.block_parts
        return tuple(part for part in self._fields() if part.text and not is_placeholder(part.text))

    def _fields(self) -> Iterator[Part]:
        record, file = self.record, self.files[0]
        yield from file.values("title", [record.title], "title")
        yield from file.values("summary", [record.summary], "summary")
        decisions = [item.text for item in record.confirmed_items]
        yield from file.values("confirmed_items", decisions, "decision")
        yield from file.values("changes", record.changes, "changes")
        yield self.body
        yield from file.values("tests", record.tests, "tests")
        yield from file.values("next_steps", record.next_steps, "next_steps")
        commits = [text for commit in record.commits for text in (commit.hash, commit.subject)]
        yield from file.values("commits", commits, "fact")
        for key in ("paths", "issues", "keywords"):
            yield from file.values(key, getattr(record, key), "fact")
        for key in ("status", "branch", "task", "package"):
            yield from file.values(key, [getattr(record, key)], "fact")
