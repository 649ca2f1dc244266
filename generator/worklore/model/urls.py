"""Where each thing lives on the site, relative to the site's root. These URLs are public."""

import re

from worklore.model.ids import digested_name, safe_name


def session(session_id: str) -> str:
    return f"sessions/{safe_name(session_id)}/"


def task(task_id: str) -> str:
    return f"tasks/{safe_name(task_id.removeprefix('task-'))}/"


def spec(spec_id: str) -> str:
    return f"spec/{safe_name(spec_id.removeprefix('spec-'))}/"


def document(document_id: str) -> str:
    return f"sources/{safe_name(document_id)}/"


def note(note_id: str) -> str:
    return f"notes/{safe_name(note_id.removeprefix('note-'))}/"


def wiki(slug: str) -> str:
    """A topic may have any slug, `log` included."""
    plain = re.fullmatch(r"(?!(?:log|page)$)[a-z0-9][a-z0-9-]*", slug)
    return f"wiki/{slug if plain else digested_name(slug)}/"


def developer(name: str) -> str:
    return f"developers/{safe_name(name)}/"


def journal(name: str, number: int) -> str:
    return f"{developer(name)}journal-{number}/"


def branch(name: str) -> str:
    return f"branches/{safe_name(name)}/"


def touched_path(path: str) -> str:
    return f"paths/{safe_name(path)}/"


def commit(commit_id: str) -> str:
    return f"commits/{commit_id.removeprefix('commit:')}/"


def week(year: int, number: int) -> str:
    return f"weeks/{year:04}-w{number:02}/"


def page(list_url: str, number: int) -> str:
    return list_url if number == 1 else f"{list_url}page/{number}/"
