"""The tools that write. Each adds one session record; none touches the wiki."""

from typing import Annotated, Any

from mcp.types import CallToolResult
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StrictInt, model_validator

from worklore.maintainer.trigger import start_run
from worklore.mcp_server.calls import Task, Worktree, as_list, result, root_in
from worklore.model.text import shorten
from worklore.recording.capture.replacing import announced_session
from worklore.recording.commits import commit_names
from worklore.recording.session import describe, record_session
from worklore.repo.root import Root

Texts = list[str] | None
Developer = Annotated[str | None, Field(description="Only if the user names one.")]
Supersedes = Annotated[Texts, Field(description="Ids of earlier sessions that this corrects.")]
Checkpoint = Annotated[bool, Field(description="A milestone, after which the wiki is updated.")]
RetryKey = Annotated[str | None, Field(description="A retry with this key records nothing new.")]


class ConfirmedItem(BaseModel):
    """A decision that the user has confirmed."""

    model_config = ConfigDict(extra="forbid")

    text: str = Field(description="What was decided, in one sentence.")
    source_ids: Annotated[Texts, BeforeValidator(as_list)] = Field(
        default=None, description="Its sources, if any. Never wiki slugs."
    )

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, value: Any) -> Any:
        return {"text": value} if isinstance(value, str) else value


class WritingTools:
    """The tools that record, for one workspace."""

    def __init__(self, root: Root) -> None:
        self._root = root

    def record_session(
        self,
        title: str,
        summary: Annotated[str | None, Field(description="What happened, and why.")] = None,
        changes: Texts = None,
        tests: Annotated[Texts, Field(description="Tests that were run, with results.")] = None,
        next_steps: Annotated[Texts, Field(description="All that is still left to do.")] = None,
        commits: Annotated[Texts, Field(description="Hashes. git adds subjects and paths.")] = None,
        body: Annotated[str, Field(description="Markdown notes: findings, dead ends.")] = "",
        task: Task = None,
        issues: list[str | StrictInt] | None = None,
        keywords: Texts = None,
        status: str | None = None,
        paths: Annotated[Texts, Field(description="Files changed but not committed.")] = None,
        branch: Annotated[str | None, Field(description="Default: the current one.")] = None,
        package: str | None = None,
        supersedes: Supersedes = None,
        checkpoint: Checkpoint = False,
        developer: Developer = None,
        idempotency_key: RetryKey = None,
        worktree: Worktree = None,
    ) -> CallToolResult:
        """Record a finished piece of work as one new, permanent file, and commit that file alone.
        Commit your code first, and give the hashes. Write for someone who was not here: what was
        found, why this way, what failed. To correct a record, write a new one that supersedes it.
        """
        fields: dict[str, Any] = {"title": title, "summary": summary, "body": body}
        fields |= {"changes": changes, "tests": tests, "next_steps": next_steps}
        fields["commits"] = commit_names(commits or ())
        fields |= {"task": task, "issues": issues, "keywords": keywords, "status": status}
        fields |= {"paths": paths, "branch": branch, "package": package}
        fields |= {"supersedes": supersedes, "checkpoint": checkpoint, "developer": developer}
        fields |= announced_session(self._root)
        return _record(self._root, worktree, fields, idempotency_key)

    def update_project_state(
        self,
        confirmed_items: Annotated[list[ConfirmedItem], Field(min_length=1)],
        title: str | None = None,
        summary: Annotated[str | None, Field(description="Who decided, and why.")] = None,
        task: Task = None,
        supersedes: Supersedes = None,
        checkpoint: Checkpoint = False,
        developer: Developer = None,
        idempotency_key: RetryKey = None,
        worktree: Worktree = None,
    ) -> CallToolResult:
        """Record decisions that the user has confirmed, as one new record. This is the only way
        to decide something or settle a conflict; never use it for your own guess. Take source ids
        from query_project_evidence. A decision with none rests on this record.
        """
        fields: dict[str, Any] = {"title": title or shorten(confirmed_items[0].text, 100)}
        fields |= {"confirmed_items": [item.model_dump() for item in confirmed_items]}
        fields |= {"summary": summary, "task": task, "supersedes": supersedes}
        fields |= {"checkpoint": checkpoint, "developer": developer}
        return _record(self._root, worktree, fields, idempotency_key)


def _record(
    started_in: Root, worktree: str | None, fields: dict[str, Any], idempotency_key: str | None
) -> CallToolResult:
    root = root_in(started_in, worktree)
    folder = started_in.repository / worktree if worktree else None
    # Some models fill every argument, and mean nothing by an empty one.
    said = {key: value for key, value in fields.items() if value or key == "title"}
    recorded = record_session(root, said, idempotency_key=idempotency_key, folder=folder)
    data = recorded._asdict()
    notices = list(data.pop("warnings"))
    if fields["checkpoint"] and (sentence := start_run(root, "checkpoint")):
        notices.append(sentence)
    return result(data, describe(recorded), notices)
