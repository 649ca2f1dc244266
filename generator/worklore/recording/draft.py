"""Completes what a caller says about a session into a valid record, ready to store."""

import time
from datetime import datetime
from secrets import choice
from typing import Any

from pydantic import ValidationError

from worklore.diagnostics import InvalidFileError, WorkloreError, plural
from worklore.model.ids import COMMIT_HASH, session_id
from worklore.model.limits import MAX_FILE_BYTES
from worklore.model.masking import find_secrets, mask_secrets, mask_value
from worklore.model.record import SCHEMA_VERSION, Commit, Record
from worklore.model.task import strings_in
from worklore.recording.developer import current_developer
from worklore.recording.references import References
from worklore.repo.git.log import commit_facts, patch_ids
from worklore.repo.git.questions import current_branch, resolve_commit
from worklore.repo.root import Root
from worklore.workspace.formats.front_matter import read_front_matter, with_front_matter
from worklore.workspace.formats.validation import explain

# No i, l, o or u: nothing to misread when an id is typed.
_ID_LETTERS = "0123456789abcdefghjkmnpqrstvwxyz"
_ID_LENGTH = 10


class Draft:
    """Raises WorkloreError, having written nothing, for fields that make no valid record."""

    def __init__(self, root: Root, fields: dict[str, Any], body: str) -> None:
        self._root = root
        self._references = References(root)
        self.warnings: list[str] = []
        given = {k: v for k, v in fields.items() if v is not None or k not in Record.model_fields}
        self._body = _notes(given.pop("body", None), body)
        if "origin" in given:
            raise WorkloreError("`origin` is only for `worklore migrate` to write. Remove it.")
        if isinstance(name := given.get("developer", ""), str):
            given["developer"] = mask_secrets(current_developer(root, name))
        self._has_own_id = "id" in given
        defaults = {"schema_version": SCHEMA_VERSION, "id": "new", "created_at": _now()}
        self.record = _validated(defaults | given)
        self.record.branch = self.record.branch or current_branch(root.repository)

    def complete(self, suffix: str | None, default_package: str | None) -> None:
        """Adds the id, and what git and the workspace know."""
        record, references = self.record, self._references
        if not self._has_own_id:
            suffix = suffix or "".join(choice(_ID_LETTERS) for _ in range(_ID_LENGTH))
            record.id = session_id(record.date, suffix)
        elif references.direct(record.id):
            raise already_recorded(record.id)
        for item in record.confirmed_items:
            item.source_ids = [*dict.fromkeys(map(references.source_id, item.source_ids))]
        record.supersedes = [*dict.fromkeys(map(references.session_id, record.supersedes))]
        self._add_task()
        record.package = record.package or default_package
        self._add_commits()

    def text(self) -> str:
        """The file's text, with secrets masked."""
        dumped = self.record.model_dump(mode="json", exclude_defaults=True)
        fields = {k: v for k, v in dumped.items() if v != "" or k not in Record.model_fields}
        said = (*strings_in(fields), self._body)
        if kinds := [secret.kind for text in said for secret in find_secrets(text)]:
            self.warnings.append(
                f"Masked {plural(len(kinds), 'secret')} before writing "
                f"({', '.join(sorted(set(kinds)))}). Revoke any that others may have seen."
            )
        text = with_front_matter(mask_value(fields, secrets_only=True), mask_secrets(self._body))
        _refuse_if_unreadable(text)
        return text

    def _add_task(self) -> None:
        record = self.record
        if task := self._references.task(record.task) if record.task else None:
            record.task, record.package = task.name, record.package or task.package
        elif record.task:
            self.warnings.append(f"No single task here is called `{record.task}`. Kept as given.")

    def _add_commits(self) -> None:
        record, top = self.record, self._root.repository
        commits: dict[str, Commit] = {}
        for commit in record.commits:
            commit.hash = self._as_hash(commit.hash.strip())
        facts = commit_facts(top, [commit.hash for commit in record.commits])
        patches = patch_ids(top, [known.hash for known in facts.values()])
        for commit in record.commits:
            if known := facts.get(commit.hash):
                commit.subject = commit.subject or known.subject
                commit.authored_at = known.authored_at or None
                commit.patch_id = patches.get(known.hash)
            else:
                self.warnings.append(f"git cannot resolve `{commit.hash}` here. Kept as given.")
            commits.setdefault(known.hash if known else commit.hash, commit)
        record.commits = [*commits.values()]
        changed = sorted({path for known in facts.values() for path in known.paths})
        record.paths = [*dict.fromkeys([*record.paths, *changed])]

    def _as_hash(self, name: str) -> str:
        """`HEAD` or a branch will mean another commit tomorrow."""
        if COMMIT_HASH.fullmatch(name) or name.startswith(("-", "^")) or not name.isprintable():
            return name
        return resolve_commit(self._root.repository, name) or name


def already_recorded(record_id: str) -> WorkloreError:
    return WorkloreError(
        f"The id `{record_id}` is taken, and a record is never changed. Leave out `id`, and "
        "use `supersedes` to correct a record."
    )


def _now() -> str:
    """Waits out the clock's tick, so that the next record sorts after this one."""

    def stamp() -> str:
        return datetime.now().astimezone().isoformat(timespec="milliseconds")

    now = stamp()
    while stamp() == now:
        time.sleep(0.001)
    return now


def _notes(in_fields: object, given: str) -> str:
    if not isinstance(in_fields, str | None):
        raise WorkloreError("`body` should be a string. Write the notes as one Markdown string.")
    texts = (text.replace("\r\n", "\n").replace("\r", "\n") for text in (in_fields or "", given))
    return "\n\n".join(text.lstrip("\n").rstrip() for text in texts if text.strip())


def _validated(fields: dict[str, Any]) -> Record:
    try:
        return Record.model_validate(fields)
    except ValidationError as failure:
        errors = failure.errors(include_url=False)
    if any(e["loc"] == ("schema_version",) and e["type"] == "less_than_equal" for e in errors):
        raise WorkloreError("This `schema_version` is from a newer Worklore. Upgrade Worklore.")
    raise WorkloreError("Nothing was recorded. " + "\n".join(" ".join(explain(e)) for e in errors))


def _refuse_if_unreadable(text: str) -> None:
    """A record is permanent, so one that fails every later build must never be written."""
    if len(text.encode()) > MAX_FILE_BYTES:
        raise WorkloreError(
            f"This record is over the limit of {MAX_FILE_BYTES // 1_000_000} MB. Shorten the notes."
        )
    try:
        _validated(read_front_matter(text, "record")[0])
    except InvalidFileError as error:
        raise WorkloreError(f"Nothing was recorded. {error.diagnostics[0].message}") from None
