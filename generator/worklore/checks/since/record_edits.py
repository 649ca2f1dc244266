"""Finds session and run records that were changed, though they are written only once."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Literal, NamedTuple

from worklore.diagnostics import Diagnostic, problem
from worklore.model.ids import normal
from worklore.repo.git.log import commits_after
from worklore.repo.root import Root
from worklore.repo.scan import Scan
from worklore.workspace.contents import is_record
from worklore.workspace.workspace import Workspace

TRAILER = "Worklore-Allow-Edit"
# Any line counts, since a squash merge moves trailers into the middle of a message.
_TRAILER_LINE = re.compile(rf"^[ \t]*+{TRAILER}[ \t]*+:(.*)", re.MULTILINE | re.IGNORECASE)


class Edit(NamedTuple):
    """`name` is relative to ROOT and `path` to the repository. `line` is the first to differ."""

    id: str
    name: str
    path: str
    line: int
    how: Literal["edited", "deleted", "moved"]
    moved_to: str | None = None

    def is_named_in(self, allowed: set[str]) -> bool:
        names = (self.id, self.name, self.path, self.moved_to, Path(self.name).name)
        return any(normal(name) in allowed for name in names if name)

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
    present = Scan(after.root).files
    for old_path in sorted(Scan(before.root).files):
        name = old_path.removeprefix(before.root.prefix)
        if not is_record(name):
            continue
        record_id, path = ids.get(old_path, Path(name).stem), after.root.prefix + name
        if path in present:
            if line := _first_difference(before.root.path / name, after.root.path / name):
                yield Edit(record_id, name, path, line, "edited")
        elif moved_to := _new_place(after, record_id):
            yield Edit(record_id, name, old_path, 1, "moved", moved_to)
        else:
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


def _first_difference(old: Path, new: Path) -> int | None:
    """Line ends and a BOM are how an editor saved the file, not what it says."""
    was, now = (
        file.read_bytes().removeprefix(codecs.BOM_UTF8).rstrip(b"\r\n").splitlines()
        for file in (old, new)
    )
    if was == now:
        return None
    line = next(n for n, (a, b) in enumerate(zip_longest(was, now), 1) if a != b)
    return max(1, min(line, len(now)))
