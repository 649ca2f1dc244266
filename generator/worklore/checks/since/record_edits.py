"""Finds session and run records that were changed, though they are written only once."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Literal, NamedTuple

from worklore.diagnostics import Diagnostic, InvalidFileError, problem
from worklore.markdown.reformatting import same_markdown
from worklore.model.commit import GitCommit
from worklore.model.ids import normal
from worklore.repo.files import read_text
from worklore.repo.git.log import commits_after
from worklore.repo.root import Root
from worklore.repo.scan import Scan
from worklore.repo.unseen import left_out
from worklore.workspace.contents import is_record
from worklore.workspace.formats.front_matter import read_front_matter, read_json_object
from worklore.workspace.workspace import Workspace

TRAILER = "Worklore-Allow-Edit"
# Any line counts, since a squash merge moves trailers into the middle of a message.
_TRAILER_LINE = re.compile(rf"^[ \t]*+{TRAILER}[ \t]*+:(.*)", re.MULTILINE | re.IGNORECASE)
_UNREADABLE = ("bad-front-matter", "invalid-record", "invalid-run", "not-utf8", "file-too-large")


class Edit(NamedTuple):
    """A change to a record that should never change.

    `name` is relative to ROOT and `path` to the repository. `line` is the first to differ.
    """

    id: str
    name: str
    path: str
    line: int
    how: Literal["edited", "deleted", "moved"]
    moved_to: str | None = None

    def is_named_in(self, allowed: set[str]) -> bool:
        names = (self.id, self.name, self.path, self.moved_to, Path(self.name).name)
        return any(normal(name) in allowed for name in names if name)

    def withdrawal(self, revert: GitCommit) -> Diagnostic:
        what = f"The record `{self.id}` was withdrawn by the revert `{revert.short}`."
        remedy = "To keep what was learnt, record why the work was reverted."
        return problem("record-withdrawn", self.path, 1, what, remedy)

    def problem(self) -> Diagnostic:
        how = f"moved to {self.moved_to}" if self.moved_to else self.how
        correction = (
            "revert its pages with `worklore-maintainer undo`"
            if self.name.startswith("wiki/")
            else "correct it with a new record that `supersedes` it"
        )
        what = f"The record `{self.id}` was {how}, but records never change."
        remedy = (
            f"Restore it, and {correction}. To remove a leak, commit with the trailer "
            f"`{TRAILER}: {self.id}`, or until then pass `--allow-edit {self.id}`."
        )
        return problem("history-changed", self.path, self.line, what, remedy)


def find_edits(before: Workspace, after: Workspace) -> Iterator[Edit]:
    """`before` must still have its files."""
    ids = {session.path: session.id for session in before.sessions}
    present, unseen = Scan(after.root).files, set(left_out(after.root))
    unreadable = {each.path for each in after.diagnostics if each.code in _UNREADABLE}
    was_unreadable = {each.path for each in before.diagnostics if each.code in _UNREADABLE}
    copies = {each.path for each in before.diagnostics if each.code == "duplicate-record"}
    folders = {path.partition("/sessions/")[0] for path in present if "/sessions/" in path}
    for old_path in sorted(Scan(before.root).files):
        name = old_path.removeprefix(before.root.prefix)
        if not is_record(name) or after.root.prefix + name in unseen:
            continue
        record_id, path = ids.get(old_path, Path(name).stem), after.root.prefix + name
        moved_to = None if path in present else _new_place(after, record_id)
        if moved_to and path.partition("/sessions/")[0] not in folders:
            # A developer's whole folder may be renamed.
            path = moved_to if Path(moved_to).name == Path(path).name else path
        if path in present:
            # A record that blocks the build has to be mended.
            is_mended = old_path in was_unreadable and path not in unreadable
            line = _first_change(before.root.path / name, after.root.repository / path)
            if line and not is_mended:
                yield Edit(record_id, name, path, line, "edited")
        elif moved_to:
            yield Edit(record_id, name, old_path, 1, "moved", moved_to)
        elif old_path not in copies or not _is_copy(before, old_path):
            yield Edit(record_id, name, old_path, 1, "deleted")


def allowed_edits(root: Root, base: str, given: Iterable[str]) -> set[str]:
    """The ids and paths in `given`, and in the trailers of the commits since `base`."""
    messages = (commit.message for commit in commits_after(root.repository, [base]))
    values = [*given, *_TRAILER_LINE.findall("\n".join(messages))]
    names = [name for value in values for name in (value, *re.split(r"[,，\s]+", value))]
    # A path typed on the command line may be absolute, or start from the current folder.
    typed = (Path(value).resolve() for value in given)
    names += [root.relative(path) for path in typed if path.is_relative_to(root.repository)]
    return {normal(name.strip("` \t\r").replace("\\", "/").removeprefix("./")) for name in names}


def _new_place(after: Workspace, record_id: str) -> str | None:
    session = after.sources.get(record_id)
    # A migrated record that is deleted leaves its journal block, which has the same id.
    if session and is_record(session.path.removeprefix(after.root.prefix)):
        return session.path
    return None


def _is_copy(workspace: Workspace, path: str) -> bool:
    sessions = workspace.sessions
    digests = {session.digest for session in sessions if session.path == path}
    return any(session.digest in digests and session.path != path for session in sessions)


def _says_the_same(old: Path, new: Path) -> bool:
    def read(file: Path) -> tuple[str, str]:
        text = read_text(file, file.name)
        if file.suffix.lower() == ".json":
            return json.dumps(read_json_object(text, file.name), sort_keys=True), ""
        fields, notes = read_front_matter(text, file.name)
        return json.dumps(fields, sort_keys=True), notes.text

    try:
        (old_fields, old_notes), (new_fields, new_notes) = read(old), read(new)
    except InvalidFileError:
        return False
    return old_fields == new_fields and same_markdown(old_notes, new_notes)


def _first_change(old: Path, new: Path) -> int | None:
    """How an editor saved the file, or a formatter laid it out, is not what it says."""
    was, now = (
        file.read_bytes().removeprefix(codecs.BOM_UTF8).rstrip(b"\r\n").splitlines()
        for file in (old, new)
    )
    if was == now or _says_the_same(old, new):
        return None
    line = next(n for n, (a, b) in enumerate(zip_longest(was, now), 1) if a != b)
    return max(1, min(line, len(now)))
