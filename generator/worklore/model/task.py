"""A Trellis task. Its files are history that others wrote, so any shape of value is taken."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from worklore.model import urls
from worklore.model.fields import Stored
from worklore.model.ids import safe_name
from worklore.model.sources import Source
from worklore.model.text import Part


def strings_in(value: Any) -> list[str]:
    """Every string and number inside a JSON value."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return [text for item in value for text in strings_in(item)]
    return [] if value is None or value == "" or isinstance(value, bool) else [str(value)]


def _objects(value: Any) -> list[Any]:
    items = value if isinstance(value, list) else []
    return [item if isinstance(item, dict) else {"name": item} for item in items]


_Text = Annotated[str, BeforeValidator(lambda value: "\n".join(strings_in(value)))]
_Texts = Annotated[list[str], BeforeValidator(strings_in)]
_AnObject = BeforeValidator(lambda value: value if isinstance(value, dict) else {})
_Objects = BeforeValidator(_objects)


class Subtask(Stored):
    name: _Text = ""
    title: _Text = ""
    status: _Text = ""


class TaskFields(Stored):
    """`task.json`."""

    id: _Text = ""
    name: _Text = ""
    title: _Text = ""
    description: _Text = ""
    status: _Text = ""
    priority: _Text = ""
    creator: _Text = ""
    assignee: _Text = ""
    created_at: _Text = Field(default="", alias="createdAt")
    completed_at: _Text = Field(default="", alias="completedAt")
    branch: _Text = ""
    base_branch: _Text = ""
    commit: _Text = ""
    pr_url: _Text = ""
    package: _Text = ""
    parent: _Text = ""
    children: _Texts = Field(default_factory=list)
    subtasks: Annotated[list[Subtask], _Objects] = Field(default_factory=list)
    related_files: _Texts = Field(default_factory=list, alias="relatedFiles")
    notes: _Text = ""


class FinishGit(Stored):
    base_branch: _Text = ""
    branch: _Text = ""
    commits: _Texts = Field(default_factory=list)
    changed_paths: _Texts = Field(default_factory=list)


class FinishGithub(Stored):
    source_issues: _Texts = Field(default_factory=list)
    close_issues: _Texts = Field(default_factory=list)
    related_issues: _Texts = Field(default_factory=list)
    followup_issues: _Texts = Field(default_factory=list)
    pr_url: _Text = ""

    @property
    def issues(self) -> list[str]:
        numbers = self.source_issues + self.close_issues + self.related_issues
        return [*dict.fromkeys(f"#{n.lstrip('#')}" for n in numbers + self.followup_issues)]


class Surface(Stored):
    name: _Text = ""
    paths: _Texts = Field(default_factory=list)
    change: _Text = ""


class ContractChange(Stored):
    contract: _Text = ""
    before: _Text = ""
    after: _Text = ""


class FinishIndex(Stored):
    problem: _Text = ""
    outcome: _Text = ""
    changed_behavior: _Texts = Field(default_factory=list)
    affected_surfaces: Annotated[list[Surface], _Objects] = Field(default_factory=list)
    contract_changes: Annotated[list[ContractChange], _Objects] = Field(default_factory=list)
    search_terms: Annotated[dict[str, _Texts], _AnObject] = Field(default_factory=dict)
    retrieval_text: _Text = ""


class Backfill(Stored):
    generated: Any = False
    missing_fields: _Texts = Field(default_factory=list)
    source_artifacts: _Texts = Field(default_factory=list)


class FinishSummary(Stored):
    """`finish-summary.json`, versions 1 and 2."""

    git: Annotated[FinishGit, _AnObject] = Field(default_factory=FinishGit)
    github: Annotated[FinishGithub, _AnObject] = Field(default_factory=FinishGithub)
    index: Annotated[FinishIndex, _AnObject] = Field(default_factory=FinishIndex)
    backfill: Annotated[Backfill, _AnObject] = Field(default_factory=Backfill)


@dataclass(frozen=True, kw_only=True, eq=False)
class Task(Source):
    """A Trellis task: its folder, whose name is `name`, and all the documents in it."""

    kind = "task"

    name: str
    archived: bool
    fields: TaskFields = field(repr=False)
    finish: FinishSummary | None = field(repr=False)
    documents: tuple[Part, ...] = field(repr=False)

    @cached_property
    def url(self) -> str:
        return urls.task(self.url_name or self.id)

    @property
    def place(self) -> str:
        """Its folder's path from `tasks/` on, which tells it from a task of the same name."""
        return self.path[f"/{self.path}".rfind("/tasks/") :]

    @property
    def date(self) -> str | None:
        return (self.fields.completed_at or self.fields.created_at)[:10] or None

    @property
    def developer(self) -> str | None:
        return self.fields.assignee or self.fields.creator or None

    @property
    def status(self) -> str | None:
        return self.fields.status or None

    @property
    def branch(self) -> str | None:
        return self.fields.branch or (self.finish and self.finish.git.branch) or None

    @cached_property
    def commits(self) -> list[str]:
        written = f"{self.fields.commit} {self.finish.git.commits if self.finish else ''}"
        return [*dict.fromkeys(re.findall(r"\b[0-9a-f]{7,64}\b", written))]

    @property
    def paths(self) -> list[str]:
        return [*(self.finish.git.changed_paths if self.finish else ()), *self.fields.related_files]

    @property
    def issues(self) -> list[str]:
        return self.finish.github.issues if self.finish else []

    @property
    def link_paths(self) -> tuple[str, ...]:
        return self.path, *(file.path for file in self.files)

    @property
    def details(self) -> dict[str, Any]:
        return {"name": self.name, "archived": self.archived, "active": self.active}

    @property
    def tags(self) -> list[tuple[str, str]]:
        aliases = [("alias", name) for name in (self.fields.id, self.fields.name) if name]
        aliases.append(("place", self.place))
        return [("active", "")] * self.active + aliases

    def places(self, root_prefix: str) -> list[str]:
        return [self.path, f"{self.path}/"]

    def anchor_of(self, path: str) -> str:
        if not any(part.path == path for part in self.documents):
            return ""
        return safe_name(path.removeprefix(f"{self.path}/").removesuffix(".md"))

    @property
    def active(self) -> bool:
        finished = ("completed", "done", "closed", "cancelled", "canceled", "archived")
        return not self.archived and self.fields.status.lower() not in finished

    @cached_property
    def parts(self) -> tuple[Part, ...]:
        return (*self._task_fields(), *self._finish_fields(), *self.documents)

    def _file(self, name: str) -> Part | None:
        return next((file for file in self.files if file.path == f"{self.path}/{name}"), None)

    def _task_fields(self) -> Iterator[Part]:
        if (file := self._file("task.json")) is None:
            return
        fields = self.fields
        yield from file.values("title", [fields.title], "title")
        yield from file.values("description", [fields.description], "description")
        yield from file.values("notes", [fields.notes], "notes")
        yield from file.values("subtasks", [s.title or s.name for s in fields.subtasks], "fact")
        yield from file.values("relatedFiles", fields.related_files, "fact")
        for key in ("status", "branch", "commit", "pr_url", "package"):
            yield from file.values(key, [getattr(fields, key)], "fact")

    def _finish_fields(self) -> Iterator[Part]:
        if self.finish is None or (file := self._file("finish-summary.json")) is None:
            return
        index = self.finish.index
        yield from file.values("problem", [index.problem], "problem")
        yield from file.values("outcome", [index.outcome], "outcome")
        yield from file.values("changed_behavior", index.changed_behavior, "changes")
        for key, value in index.model_dump(
            exclude={"problem", "outcome", "changed_behavior"}
        ).items():
            yield from file.values(key, strings_in(value), "fact")
        yield from file.values("git", strings_in(self.finish.git.model_dump()), "fact")
        github = self.finish.github
        yield from file.values("github", [*github.issues, github.pr_url], "fact")
