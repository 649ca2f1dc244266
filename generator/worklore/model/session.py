"""A session, whether it is a record or a block in a journal."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from worklore.model import urls
from worklore.model.fields import moment
from worklore.model.placeholders import is_no_step, is_placeholder
from worklore.model.record import Record
from worklore.model.sources import Source
from worklore.model.text import Part, Role


@dataclass(frozen=True, kw_only=True, eq=False)
class Session(Source):
    kind = "session"
    states_its_id = True

    record: Record = field(repr=False)
    body: Part = field(repr=False)
    # A journal block's own reading, migrated or not. None for a session recorded as fields.
    block_parts: tuple[Part, ...] | None = field(default=None, repr=False)
    # Its developer's name as earlier sessions spell it, where the record has another case.
    usual_name: str | None = None

    @cached_property
    def url(self) -> str:
        return urls.session(self.id)

    @property
    def developer(self) -> str:
        return self.usual_name or self.record.developer

    @cached_property
    def size(self) -> int:
        """Of its text, in bytes."""
        return len(self.files[0].text.encode())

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
    def is_history(self) -> bool:
        return self.record.origin is not None

    @property
    def is_captured(self) -> bool:
        return self.record.is_captured

    @property
    def is_deliberate(self) -> bool:
        record = self.record
        return bool(record.checkpoint or record.confirmed_items or record.supersedes)

    @property
    def status(self) -> str | None:
        return self.record.status

    @property
    def branch(self) -> str | None:
        return self.record.branch

    @property
    def commits(self) -> list[str]:
        return [commit.hash for commit in self.record.commits]

    @property
    def paths(self) -> list[str]:
        return self.record.paths

    @property
    def issues(self) -> list[str]:
        return self.record.issues

    @property
    def rests_on(self) -> list[str]:
        return [each for item in self.record.confirmed_items for each in item.source_ids]

    @property
    def link_paths(self) -> tuple[str, ...]:
        # A journal holds many blocks, so a link to it means none of them.
        return (self.path,) if "/sessions/" in self.path else ()

    @property
    def details(self) -> dict[str, Any]:
        stored = self.record.model_dump(warnings=False)
        return stored | {"summary": self.summary, "next_steps": self.next_steps}

    @property
    def tags(self) -> list[tuple[str, str]]:
        tags = [("task", self.record.task)] if self.record.task else []
        tags += [("captured", "")] if self.is_captured else []
        tags += [("decides", "")] if self.record.confirmed_items else []
        return tags

    @property
    def next_steps(self) -> list[str]:
        return [step for step in self.record.next_steps if not is_no_step(step)]

    @property
    def parts(self) -> tuple[Part, ...]:
        if self.block_parts is not None:
            return self.block_parts
        file = self.files[0]
        parts: list[Part] = []
        for key, texts, role in self._fields():
            parts += file.values(key, texts, role) if key else [self.body]
        return tuple(part for part in parts if not is_placeholder(part.text))

    @property
    def wording(self) -> tuple[Part, ...]:
        if self.block_parts is not None:
            return self.block_parts
        return tuple(
            [
                Part(self.path, 1, text, role, True) if key else self.body
                for key, texts, role in self._fields()
                for text in texts
                if text and not is_placeholder(text)
            ]
        )

    def places(self, root_prefix: str) -> list[str]:
        """Migrating a hidden journal does not publish it."""
        if origin := self.record.origin:
            return [self.path, f"{root_prefix}workspace/{self.developer}/{origin.journal}"]
        return [self.path]

    def _fields(self) -> list[tuple[str | None, Sequence[str | None], Role]]:
        """Each key of the front matter with its texts, in reading order. The notes have no key."""
        record = self.record
        commits = [text for commit in record.commits for text in (commit.hash, commit.subject)]
        return [
            ("title", [record.title], "title"),
            ("summary", [record.summary], "summary"),
            ("confirmed_items", [item.text for item in record.confirmed_items], "decision"),
            ("changes", record.changes, "changes"),
            (None, [self.body.text], "notes"),
            ("tests", record.tests, "tests"),
            ("next_steps", record.next_steps, "next_steps"),
            ("commits", commits, "fact"),
            ("paths", record.paths, "fact"),
            ("issues", record.issues, "fact"),
            ("keywords", record.keywords, "fact"),
            ("status", [record.status], "fact"),
            ("branch", [record.branch], "fact"),
            ("task", [record.task], "fact"),
            ("package", [record.package], "fact"),
        ]


def roll_over(
    sessions: Iterable[Session], size_of: Callable[[Session], int], room: int, most: int = -1
) -> list[list[Session]]:
    """Cuts sessions into journals. None is split, so one that overfills a journal gets its own."""
    journals: list[list[Session]] = []
    filled = 0
    for session in sessions:
        size = size_of(session)
        if not journals or len(journals[-1]) == most or filled + size > room:
            journals.append([])
            filled = 0
        journals[-1].append(session)
        filled += size
    return journals
