"""Answers `worklore why` from the cache and `git blame`."""

import re
import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from worklore.diagnostics import WorkloreError, plural
from worklore.model.commit import commit_id
from worklore.model.text import shorten
from worklore.recall.filters import path_spellings
from worklore.recall.index.cache import Warn, ask
from worklore.recall.index.queries import clues_about, clues_below, find_item, warn_of_gap
from worklore.recall.why.authors import find_authors
from worklore.recall.why.story import Clue, Telling, commit_weight, tell
from worklore.repo.git.graph import uncommitted_renames
from worklore.repo.root import Root

_LINES = re.compile(r"(?P<path>.+?)(?:[:：]|#L)(?P<first>\d{1,9})(?:-L?(?P<last>\d{1,9})|:\d+)?:?")
_MOST_AUTHORS = 40
# However large or routine a commit is, it ranks above the others for the lines that it wrote.
_LEAST_WEIGHT_OF_AN_AUTHOR = 0.25
# git too takes a file for binary if these hold a NUL.
_OPENING_BYTES = 8_000
_ROUTINE = {
    "formatting": "only reformatted {}",
    "rename": "renamed {}",
    "bot": "changed {} (a bot)",
    "bookkeeping": "changed {} (bookkeeping)",
}


class Place(NamedTuple):
    """The file, folder or lines that are asked about. `text` is theirs, if it can be read."""

    path: str
    lines: tuple[int, int] | None
    text: str | None


def explain_code(
    root: Root, path: str, *, limit: int = 15, warn: Warn = None
) -> list[dict[str, Any]]:
    """What explains `PATH[:LINE[-LINE]]`, most telling first. A `limit` of 0 gives all.

    Each entry is `{id, kind, title, date, reason}`. A decision has the id of its session.
    """
    place = _place(root, path, warn)

    def question(db: sqlite3.Connection) -> list[dict[str, Any]]:
        warn_of_gap(db, warn)
        answer = _Answer(db, root, place)
        entries = answer.entries(limit)
        if warn and entries and place.lines and not answer.has_authors:
            warn("note: git has no commit for these lines, so this is about the whole file.")
        return entries

    found = ask(root, question, warn)
    if not (root.repository / place.path).exists():
        if not found:
            raise WorkloreError(
                f"There is no `{shorten(place.path, 200)}` here, and nothing recorded names it. "
                "Give a path from this folder or from the top of the repository."
            )
        if warn:
            warn(f"note: {place.path} is not in the working tree.")
    return found


def explanation_text(entries: Sequence[Mapping[str, Any]]) -> str:
    """What `explain_code` gives, for reading."""
    return "\n".join(
        f"{entry['id']}  {shorten(entry['title'], 160)}  "
        f"({', '.join(filter(None, (entry['kind'], entry['date'])))})\n    {entry['reason']}"
        for entry in entries
    )


def stored_story(db: sqlite3.Connection, path: str) -> list[Telling]:
    """The story of a file or folder, as far as it can be told without running git."""
    return tell(clues_below(db, path), partial(clues_about, db))


def _place(root: Root, typed: str, warn: Warn) -> Place:
    lines = None
    if (match := _LINES.fullmatch(typed.strip())) and not (root.repository / typed).exists():
        typed, lines = match["path"], (int(match["first"]), int(match["last"] or match["first"]))
    names = sorted(path_spellings(root, typed), key=len)
    path = next((name for name in names if (root.repository / name).exists()), names[0])
    file = root.repository / path
    if not typed.strip() or not typed.isprintable() or not root.holds(file):
        raise WorkloreError(f"`{shorten(typed, 200)}` is not a path inside this repository.")
    if not file.exists():
        from worklore.workspace.history.history import History

        path, old_path = History(root, (), 0).present_name(path), path
        file = root.repository / path
        if path != old_path and warn:
            warn(f"{old_path} is now {path}.")
    text = _text_of(file)
    if lines is None or not file.exists():
        return Place(path, None, text)
    every_line = (text or "").removesuffix("\n").split("\n")
    if text is None or not 1 <= lines[0] <= min(lines[1], len(every_line)):
        has = f"has {plural(len(every_line), 'line')}" if text else "has no lines of text here"
        raise WorkloreError(f"`{path}` {has}. Give lines within it as 12 or 12-20, or none.")
    lines = lines[0], min(lines[1], len(every_line))
    return Place(path, lines, "\n".join(every_line[lines[0] - 1 : lines[1]]))


def _text_of(file: Path) -> str | None:
    """Code in any encoding has lines to blame."""
    with suppress(OSError):
        if file.is_file():
            with file.open("rb") as stream:
                if b"\0" not in (opening := stream.read(_OPENING_BYTES)):
                    return (opening + stream.read()).decode("utf-8-sig", "replace")
    return None


class _Answer:
    """The story of one place, with blame added to the cache's clues, and a reason for each part."""

    def __init__(self, db: sqlite3.Connection, root: Root, place: Place) -> None:
        self._db, self._root, self._place = db, root, place
        clues = clues_below(db, place.path)
        # A folder that is gone is known by the files that were in it.
        is_folder = (root.repository / place.path).is_dir() or any(
            clue.subject != f"file:{place.path}" for clue in clues
        )
        self._this = "this folder" if is_folder else "this file"
        if place.text and not any(clue.how == "changed" for clue in clues):
            # The cache knows a file by its committed name.
            renames = uncommitted_renames(root.repository).items()
            clues += [c for old, new in renames if new == place.path for c in clues_below(db, old)]
        # What was renamed away from this path is another file's story.
        self._clues = [self._weighed(clue) for clue in clues if clue.how != "touched-as"]
        # By commit id: how many of the lines it wrote.
        self._written: dict[str, int] = {}
        # Commits that are older than the cache reaches.
        self._older: dict[str, dict[str, Any]] = {}
        if place.text:
            self._add_authors()

    @property
    def has_authors(self) -> bool:
        return bool(self._written)

    def entries(self, limit: int) -> list[dict[str, Any]]:
        # The authors of the very lines that are asked about come before all else.
        least = 3 if self._place.lines else 0.8
        total = sum(self._written.values())
        boosts = {each: least + 2 * count / total for each, count in self._written.items()}
        found = []
        for telling in tell(self._clues, partial(clues_about, self._db), boosts):
            if entry := self._entry(telling):
                found.append(entry)
            if len(found) == limit > 0:
                break
        return found

    def _weighed(self, clue: Clue) -> Clue:
        """Where lines are asked about, a claim that quotes them counts for more, the rest less."""
        if self._place.lines is None or clue.how == "changed":
            return clue
        quote, text = ("".join(each.split()) for each in (clue.quote, self._place.text or ""))
        is_quoted = quote and len(text) > 3 and (quote in text or text in quote)
        return clue._replace(weight=clue.weight * (1.8 if is_quoted else 0.5))

    def _add_authors(self) -> None:
        root, (path, lines, _) = self._root, self._place
        changes = {clue.id: clue for clue in self._clues if clue.how == "changed"}
        known = {c.id.partition(":")[2] for c in changes.values() if c.detail == "formatting"}
        written, formatting = find_authors(root.repository, path, lines, known)
        self._written = {commit_id(hash_): n for hash_, n in written.most_common(_MOST_AUTHORS)}
        if older := [h for h in written if commit_id(h) in self._written.keys() - changes.keys()]:
            changes |= self._read_older(older)
        for author in changes.keys() & self._written.keys() if lines else ():
            weight = max(changes[author].weight, _LEAST_WEIGHT_OF_AN_AUTHOR)
            changes[author] = changes[author]._replace(weight=weight)
        for passed in changes.keys() & map(commit_id, formatting):
            changes[passed] = changes[passed]._replace(weight=0.05, detail="formatting")
        self._clues = [*changes.values(), *(clue for clue in self._clues if clue.how != "changed")]

    def _read_older(self, hashes: list[str]) -> dict[str, Clue]:
        from worklore.workspace.history.commits import clone_of

        clues = {}
        for commit in clone_of(self._root).read(hashes):
            # Blame gives a shallow clone's oldest commit every line that was written before it.
            if not commit.parents and not commit.changes:
                continue
            date, routine = commit.authored_at[:10] or None, commit.routine(self._root.prefix)
            self._older[commit.id] = {"kind": "commit", "title": commit.subject, "date": date}
            weight = commit_weight(len(commit.changes), routine)
            clues[commit.id] = Clue("", commit.id, "changed", weight, commit.committed)
        return clues

    def _entry(self, telling: Telling) -> dict[str, Any] | None:
        own_id = telling.id.removeprefix("wiki/")
        facts = find_item(self._db, telling.id) or self._older.get(own_id)
        if facts is None:
            return None
        reason = self._reason(telling)
        if facts["kind"] == "document" and facts["status"]:
            reason += f" ({facts['status']} decision record)"
        entry = {"id": own_id, **{key: facts[key] for key in ("kind", "title", "date")}}
        if telling.how == "decides":
            entry |= {"kind": "decision", "title": telling.detail}
        elif facts["kind"] == "wiki":
            reason += f": {shorten(telling.detail, 240)}"
        return entry | {"reason": reason}

    def _reason(self, telling: Telling) -> str:
        via, this = telling.via, self._this
        if via is None:
            return {
                "changed": self._what_it_did(telling),
                "touched": f"touched {this}",
                "lists": f"lists {this}",
                "names": f"names {this}",
                "decides": f"rests on {this}",
                "cites": f"cites {this}",
            }[telling.how]
        if via.how == "changed":
            other = f"{via.id}, which {self._what_it_did(via)}"
        else:
            commit = via.via
            other = f"{via.id}, which {self._what_it_did(commit) if commit else f'touched {this}'}"
        return {
            "recorded": f"records {other}",
            "shares": f"its work landed in {other}",
            "task": f"the task of {other}",
            "came-with": f"was added by {other}",
            "decides": f"{'decided in' if via.id == telling.id else 'rests on'} {other}",
            "cites": f"cites {other}",
        }[telling.how]

    def _what_it_did(self, commit: Telling) -> str:
        count, lines = self._written.get(commit.id), self._place.lines
        if commit.detail == "rename" and self._this == "this folder":
            return "moved files of this folder"
        if not count or commit.detail == "formatting":
            return _ROUTINE.get(commit.detail, "changed {}").format(self._this)
        if lines is None:
            return f"wrote {plural(count, 'line')} of this file"
        if lines[0] == lines[1]:
            return f"wrote line {lines[0]}"
        return f"wrote {count} of lines {lines[0]}-{lines[1]}"
