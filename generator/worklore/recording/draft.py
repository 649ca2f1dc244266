"""Completes what a caller says about a session into a valid record, ready to store."""

import time
from datetime import datetime
from pathlib import Path
from secrets import choice
from typing import Any

from pydantic import ValidationError

from worklore.diagnostics import InvalidFileError, WorkloreError, plural
from worklore.model.ids import session_id
from worklore.model.limits import MAX_FILE_BYTES
from worklore.model.masking import find_secrets, mask_secrets, mask_value
from worklore.model.record import SCHEMA_VERSION, ConfirmedItem, Record
from worklore.model.session import Session
from worklore.model.task import strings_in
from worklore.recording.commits import resolve_commits, with_ranges_expanded
from worklore.recording.developer import current_developer, sessions_folder
from worklore.recording.references import References
from worklore.repo.checkouts import checkout_at
from worklore.repo.git.questions import current_branch
from worklore.repo.root import Root
from worklore.workspace.formats.front_matter import read_front_matter, with_front_matter
from worklore.workspace.formats.validation import explain
from worklore.workspace.trellis.active_task import active_task
from worklore.workspace.trellis.archiving import just_archived

# No i, l, o or u: nothing to misread when an id is typed.
_ID_LETTERS = "0123456789abcdefghjkmnpqrstvwxyz"
_ID_LENGTH = 10
# Stands for the record's own id until it has one.
_ITS_RECORD = "\0"
# As a decision or a next step, it says that there are none to inherit.
_NONE = "-"
_INHERITED = ("commits", "branch", "package", "issues", "keywords", "status", "changes", "tests")


class Draft:
    """A record being made of work done in `folder`. Raises WorkloreError if it is not valid."""

    def __init__(
        self, root: Root, fields: dict[str, Any], body: str, folder: Path | None = None
    ) -> None:
        self._root = root
        self._checkout = checkout_at(folder or Path.cwd(), root.repository)
        self._references = References(root)
        self.warnings: list[str] = []
        # None means "not given", except in a field of the caller's own, which is kept as it is.
        given = {k: v for k, v in fields.items() if v is not None or k not in Record.model_fields}
        self._body = _joined_body(given.pop("body", None), body)
        if "origin" in given:
            raise WorkloreError("`origin` is only for `worklore migrate` to write. Remove it.")
        if isinstance(name := given.get("developer", ""), str):
            given["developer"] = mask_secrets(current_developer(root, name))
        if isinstance(decisions := given.get("confirmed_items"), list):
            given["confirmed_items"] = list(map(_with_a_source, decisions))
        self._stated = set(given)
        defaults = {"schema_version": SCHEMA_VERSION, "id": "new", "created_at": _now()}
        self.record = record = _validated(defaults | given)
        record.next_steps = [step for step in record.next_steps if step.strip() != _NONE]
        record.confirmed_items = [d for d in record.confirmed_items if d.text.strip() != _NONE]
        if "branch" not in given:
            record.branch = current_branch(self._checkout) or current_branch(root.repository)

    def complete(self, suffix: str | None, default_package: str | None) -> None:
        """Adds the id, and what git and the workspace know."""
        record, references = self.record, self._references
        if "id" not in self._stated:
            suffix = suffix or "".join(choice(_ID_LETTERS) for _ in range(_ID_LENGTH))
            record.id = session_id(record.date, suffix)
        elif references.direct(record.id):
            raise already_recorded(record.id)
        for item in record.confirmed_items:
            named = [each for each in item.source_ids if each not in (_ITS_RECORD, record.id)]
            item.source_ids = [*dict.fromkeys(map(references.source_id, named))] or [record.id]
        corrected = {old.id: old for old in map(references.session, record.supersedes)}
        record.supersedes = [*corrected]
        self._add_commits()
        self._add_task()
        if hidden := [*filter(references.is_excluded, corrected.values())]:
            self.warnings.append(
                f"`{hidden[0].id}` is kept off the site, so this record inherits nothing from it."
            )
        if open_to_all := [old for old in corrected.values() if old not in hidden]:
            self._inherit(open_to_all)
            standing = [old for old in open_to_all if self._still_stands(old)]
            self._inherit_decisions(standing)
            if "next_steps" not in self._stated:
                record.next_steps = _merged([old.record.next_steps for old in standing])
        record.package = record.package or default_package
        if record.is_future:
            self.warnings.append(
                f"This record is dated {record.created_at}, which is in the future. "
                "Check the time zone, or leave out `created_at`."
            )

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

    def _add_commits(self) -> None:
        record = self.record
        listed = with_ranges_expanded(self._checkout, record.commits)
        record.commits, changed, unknown = resolve_commits(self._root, self._checkout, listed)
        record.paths = [*dict.fromkeys([*record.paths, *changed])]
        self.warnings += [f"git cannot resolve `{name}` here. Kept as given." for name in unknown]

    def _add_task(self) -> None:
        record = self.record
        # A correction, or a record of the past, is not about today's task.
        may_infer = not record.supersedes and self._stated.isdisjoint(("task", "created_at"))
        name = self._task_at_hand() if may_infer else record.task
        if task := self._references.task(name) if name else None:
            record.task, record.package = task.name, record.package or task.package
        elif record.task:
            self.warnings.append(f"No single task here is called `{record.task}`. Kept as given.")

    def _task_at_hand(self) -> str | None:
        sessions = sessions_folder(self._root, self.record.developer)
        folders = just_archived(self._root, self.record, sessions)
        if len(folders) > 1:
            names = ", ".join(folder.name for folder in folders)
            self.warnings.append(
                f"Several tasks were just archived ({names}), so none is linked. "
                f"To link one, record again with --task NAME --supersedes {self.record.id}."
            )
            return None
        return self._root.relative(folders[0]) if folders else active_task(self._root)

    def _inherit(self, corrected: list[Session]) -> None:
        """Takes over what a correction does not restate."""
        record, olds = self.record, [session.record for session in corrected]
        if not (record.summary or self._body or record.confirmed_items):
            record.summary = corrected[0].summary
            self._body = "" if corrected[0].is_history else corrected[0].body.text
        if "task" not in self._stated:
            record.task = next(filter(None, map(self._references.task_of, corrected)), None)
        if "paths" not in self._stated:
            # The paths of commits that the correction no longer lists go with them.
            replaced = [c for old in olds for c in old.commits if "commits" in self._stated]
            theirs = set(resolve_commits(self._root, self._checkout, replaced).paths)
            kept = (path for old in olds for path in old.paths if path not in theirs)
            record.paths = [*dict.fromkeys([*kept, *record.paths])]
        for key in _INHERITED:
            values = [value for old in olds if (value := getattr(old, key))]
            if values and key not in self._stated:
                setattr(record, key, _merged(values) if isinstance(values[0], list) else values[0])

    def _still_stands(self, old: Session) -> bool:
        """A second correction of one record must not bring back what the first overturned."""
        has_any = old.record.confirmed_items or old.record.next_steps
        if successor := self._references.successor(old) if has_any else None:
            self.warnings.append(
                f"`{old.id}` was superseded by `{successor.id}` already, so its decisions and "
                "next steps are not inherited. To change them, supersede that one."
            )
        return successor is None

    def _inherit_decisions(self, corrected: list[Session]) -> None:
        """Says what became of them, since only the author knows whether they still hold."""
        record, ids = self.record, [old.id for old in corrected]
        earlier = [item for old in corrected for item in old.record.confirmed_items]
        count = plural(len(earlier), "decision")
        if earlier and "confirmed_items" not in self._stated:
            record.confirmed_items = _merged([[_moved(each, ids, record.id) for each in earlier]])
            self.warnings.append(
                f"This keeps {count} of `{'`, `'.join(ids)}`. If that is wrong, supersede "
                f"{record.id} with the right --decision, or with `--decision {_NONE}` for none."
            )
        elif 0 < len(record.confirmed_items) < len(earlier):
            self.warnings.append(
                f"This replaces all {count} of `{'`, `'.join(ids)}`. To keep one, record it "
                f"again with --decision. `worklore show {ids[0]}` has the words."
            )


def _moved(decision: ConfirmedItem, old_ids: list[str], new_id: str) -> ConfirmedItem:
    """A decision that rested on the record corrected rests on the correction."""
    source_ids = (new_id if each in old_ids else each for each in decision.source_ids)
    return decision.model_copy(update={"source_ids": [*dict.fromkeys(source_ids)]})


def _with_a_source(decision: Any) -> Any:
    """A decision that names no source rests on the record that tells of it."""
    fields = {"text": decision} if isinstance(decision, str) else decision
    if isinstance(fields, dict) and not fields.get("source_ids"):
        return fields | {"source_ids": [_ITS_RECORD]}
    return fields


def _merged(lists: list[list[Any]]) -> list[Any]:
    return [*{repr(item): item for items in lists for item in items}.values()]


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


def _joined_body(in_fields: object, given: str) -> str:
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
