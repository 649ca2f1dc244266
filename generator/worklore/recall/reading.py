"""Reads one source, whole or a page at a time."""

import json
import os
import re
import sqlite3
from typing import Any

from worklore.diagnostics import WorkloreError, plural
from worklore.model.commit import commit_id
from worklore.model.git_sources import cited_hash, file_id
from worklore.model.ids import normal
from worklore.model.limits import MAX_JOURNAL_BYTES
from worklore.model.masking import mask
from worklore.model.text import shorten
from worklore.recall.filters import path_spellings
from worklore.recall.index.cache import ask
from worklore.recall.index.queries import WHOLE_ITEMS
from worklore.recall.listing import describe_session, select_sessions
from worklore.repo.files import read_text
from worklore.repo.git.questions import as_hash
from worklore.repo.root import Root

PAGE_CHARS = 12_000
_ROW = f"SELECT * FROM {WHOLE_ITEMS} WHERE id = ?"
_ESCAPES = re.compile(r"\\\\|(?:\\u(?!00[0-7])[0-9a-fA-F]{4})+")
_FACTS = ("developer", "date", "status", "branch", "task_id", "superseded_by", "sessions", "path")


def show_source(root: Root, source_id: str) -> dict[str, Any]:
    """One source: its fields, and in `text` all that its files say."""

    def question(db: sqlite3.Connection) -> dict[str, Any]:
        full_id = _full_id(db, root, source_id)
        if full_id.startswith(("commit:", "file:")):
            from worklore.recall.git_reading import describe_git_source

            return describe_git_source(db, root, full_id)
        return _describe(db, root, find_source(db, root, full_id))

    return ask(root, question)


def read_source(
    root: Root, source_id: str, *, page: int = 1, page_chars: int = PAGE_CHARS
) -> dict[str, Any]:
    """One page of a source, as `{id, kind, title, citable, page, pages, text}`."""
    source = show_source(root, source_id)
    named = {key: source[key] for key in ("id", "kind", "title", "citable")}
    return named | one_page(source_text(source), page, page_chars)


def source_text(source: dict[str, Any]) -> str:
    """What `show_source` gives, for reading."""
    kind = source["kind"] if source["citable"] else f"{source['kind']}, not citable"
    lines = [f"{source['id']} ({kind}): {shorten(source['title'], 300)}"]
    for name in _FACTS:
        if value := source.get(name):
            label = name.removesuffix("_id").replace("_", " ").capitalize()
            lines.append(
                f"{label}: {', '.join(map(str, value)) if isinstance(value, list) else value}"
            )
    lines += [
        f"Commit {each['hash']} was {each['landed_by']}, and is now {commit_id(each['landed_as'])}"
        for each in source.get("commits", ())
        if each["landed_by"] in ("rewritten", "squashed")
    ]
    return "\n".join([*lines, "", source["text"]])


def one_page(text: str, page: int, page_chars: int = PAGE_CHARS) -> dict[str, Any]:
    """Pages end at a line end where they can, and together are the whole text."""
    starts = [0]
    while len(text) - starts[-1] > max(page_chars, 1):
        end = starts[-1] + max(page_chars, 1)
        starts.append(text.rfind("\n", end - page_chars // 2, end) + 1 or end)
    if not 1 <= page <= len(starts):
        raise WorkloreError(f"There is no page {page}: this has {plural(len(starts), 'page')}.")
    start, end = [*starts, len(text)][page - 1 : page + 1]
    return {"page": page, "pages": len(starts), "text": text[start:end]}


def find_source(db: sqlite3.Connection, root: Root, source_id: str) -> sqlite3.Row:
    """Raises WorkloreError for a wiki page or an unknown id."""
    row: sqlite3.Row | None = db.execute(_ROW, (normal(source_id),)).fetchone()
    if row and row["kind"] != "wiki":
        return row
    slug = source_id.rpartition("/")[2].removesuffix(".md")
    if db.execute("SELECT 1 FROM items WHERE id = ? AND kind = 'wiki'", (slug,)).fetchone():
        raise WorkloreError(
            f"`{slug}` is a wiki page, and the wiki is never evidence. "
            f"Read it with `worklore wiki read {slug}`, and cite the sources that it cites."
        )
    found: sqlite3.Row | None = db.execute(_ROW, (_present_id(root, source_id),)).fetchone()
    if found is None:
        raise WorkloreError(
            f"`{shorten(source_id, 120)}` is not searched, since only the newest commits are, "
            "and no code. Read it with `worklore show`, and quote from that."
        )
    return found


def _full_id(db: sqlite3.Connection, root: Root, typed: str) -> str:
    """Briefings and records name commits and files with no prefix, so readers give them so."""
    if db.execute(_ROW, (normal(typed),)).fetchone():
        return typed
    if cited_hash(f"commit:{typed}") or re.fullmatch(r"HEAD[~^\d]*", typed):
        return f"commit:{as_hash(root.repository, typed)}"
    for path in sorted(path_spellings(root, typed)) if typed.isprintable() else ():
        is_code = not (root.prefix and path.startswith(root.prefix))
        # Unlike `Path.is_file`, this does not raise for a name that is too long.
        if is_code and os.path.isfile(root.repository / path):  # noqa: PTH113
            return file_id(path)
    return typed


def _present_id(root: Root, source_id: str) -> str:
    """An id moves with a rename, or an edit to a journal block. Only the workspace can tell."""
    from worklore.workspace.reader import read_workspace
    from worklore.workspace.source_ids import similar_id

    workspace = read_workspace(root)
    if source := workspace.source(source_id):
        return source.id
    close = similar_id(workspace, source_id)
    remedy = f"Did you mean `{close}`?" if close else "Find its id with `worklore search`."
    raise WorkloreError(f"No source has the id `{shorten(source_id, 120)}`. {remedy}")


def _describe(db: sqlite3.Connection, root: Root, row: sqlite3.Row) -> dict[str, Any]:
    source = {name: row[name] for name in ("id", "kind", "title", "path", "url")}
    source |= {"citable": bool(row["citable"])}
    fields = json.loads(row["fields"])
    source |= {name: value for name, value in fields.items() if name not in source}
    if row["kind"] == "session":
        source |= describe_session(row)
    elif row["kind"] == "task":
        source |= {name: row[name] for name in ("developer", "date", "status", "branch")}
        sessions = select_sessions(db, "task_id = ?", [row["id"]], 0)
        source["sessions"] = [session["id"] for session in reversed(sessions)]
    is_record = row["kind"] == "session" and not fields["origin"]
    files = [_file(root, *span, is_record=is_record) for span in json.loads(row["spans"])]
    for file in files:
        file["text"] = mask(file["text"], fields.get("paths", ()))
    texts = (
        f"==> {file['path']} <==\n{file['text']}" if row["kind"] == "task" else file["text"]
        for file in files
    )
    spans = [{"path": file["path"], "line": file["line"]} for file in files]
    return source | {"files": spans, "text": "\n\n".join(texts)}


def _file(root: Root, path: str, line: int, count: int, *, is_record: bool) -> dict[str, Any]:
    lines = read_text(root.repository / path, path, MAX_JOURNAL_BYTES).split("\n")
    text = "\n".join(lines[line - 1 : line - 1 + count]).rstrip()
    if path.endswith(".json"):
        text = _unescaped(text)
    elif is_record:
        front_matter, rule, notes = text.partition("}\n---")
        text = _unescaped(front_matter) + rule + notes if rule else text
    return {"path": path, "line": line, "text": text}


def _unescaped(text: str) -> str:
    """Python's json module writes Chinese as escapes, which nobody can read or quote."""
    return _ESCAPES.sub(lambda m: m[0] if m[0] == "\\\\" else json.loads(f'"{m[0]}"'), text)
