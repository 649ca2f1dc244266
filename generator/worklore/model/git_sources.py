"""Commits and tracked files as sources. They are resolved when asked for, and never listed."""

import re
from dataclasses import dataclass, field
from typing import Any, Self
from urllib.parse import quote, unquote

from worklore.model import urls
from worklore.model.commit import FEWEST_DIGITS, GitCommit, Routine
from worklore.model.ids import digest, normal
from worklore.model.sources import Source
from worklore.model.text import Part

GIT_PREFIXES = ("commit:", "file:")
_COMMIT_ID = re.compile(rf"commit:([0-9a-fA-F]{{{FEWEST_DIGITS},64}})")
# What would end an id inside a citation, and the sign that encodes it.
_ENDS_AN_ID = re.compile(r"""[\s,，;；、"'“”`\[\]()%]""")
# Trailers such as `Co-authored-by` are on many commits, and say nothing about any.
_CREDIT = re.compile(r"^[a-z-]{1,30}-by: .*", re.IGNORECASE | re.MULTILINE)


def cited_hash(source_id: str) -> str | None:
    match = _COMMIT_ID.fullmatch(source_id)
    return match[1].lower() if match else None


def cited_path(source_id: str) -> str | None:
    if not source_id.startswith("file:"):
        return None
    return normal(unquote(source_id.removeprefix("file:"))).removeprefix("./")


def file_id(path: str) -> str:
    return "file:" + _ENDS_AN_ID.sub(lambda sign: quote(sign[0], safe=""), path)


@dataclass(frozen=True, kw_only=True, eq=False)
class CommitSource(Source):
    """A commit. Its text is its message, and it is in no file, so `path` is empty."""

    kind = "commit"

    commit: GitCommit = field(repr=False)
    routine: Routine | None

    @classmethod
    def of(cls, commit: GitCommit, root_prefix: str) -> Self:
        commit_id = commit.id
        return cls(
            id=commit_id,
            title=commit.subject or commit.short,
            path="",
            digest=commit.hash,
            files=(Part(commit_id, 1, commit.message, "file"),),
            commit=commit,
            routine=commit.routine(root_prefix),
        )

    @property
    def url(self) -> str:
        return urls.commit(self.id)

    @property
    def parts(self) -> tuple[Part, ...]:
        title = Part(self.id, 1, self.commit.subject, "title")
        said = _CREDIT.sub("", self.commit.body).rstrip()
        return (title, Part(self.id, 3, said, "notes")) if said else (title,)

    @property
    def is_markdown(self) -> bool:
        return False

    @property
    def developer(self) -> str:
        return self.commit.author

    @property
    def date(self) -> str | None:
        return self.commit.authored_at[:10] or None

    @property
    def order(self) -> tuple[float, int, str]:
        return self.commit.committed, 0, self.id

    @property
    def commits(self) -> list[str]:
        return [self.commit.hash]

    @property
    def link_paths(self) -> tuple[str, ...]:
        return ()

    @property
    def details(self) -> dict[str, Any]:
        return {"routine": self.routine} if self.routine else {}

    @property
    def tags(self) -> list[tuple[str, str]]:
        return [("routine", "")] if self.routine else []


@dataclass(frozen=True, kw_only=True, eq=False)
class CodeFile(Source):
    """A tracked file as it is now. Only the lines that are cited from it may be published."""

    kind = "file"

    @classmethod
    def of(cls, path: str, text: str) -> Self:
        files = (Part(path, 1, text, "file"),)
        return cls(id=file_id(path), title=path, path=path, digest=digest(text), files=files)

    @property
    def url(self) -> str:
        return urls.touched_path(self.path)

    @property
    def parts(self) -> tuple[Part, ...]:
        return self.files

    @property
    def is_code(self) -> bool:
        return True

    @property
    def is_markdown(self) -> bool:
        return False

    @property
    def link_paths(self) -> tuple[str, ...]:
        return ()
