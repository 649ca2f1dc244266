"""Reads Trellis tasks, from whatever their folders hold."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from worklore.diagnostics import Diagnostic, InvalidFileError, problem
from worklore.model.ids import digest, normal
from worklore.model.masking import mask, mask_value
from worklore.model.task import FinishSummary, Task, TaskFields
from worklore.model.text import Part
from worklore.repo.files import read_text
from worklore.repo.root import Root
from worklore.workspace.formats.documents import is_markdown, read_markdown
from worklore.workspace.formats.front_matter import read_json_object
from worklore.workspace.trellis.journal_splitting import valid_date
from worklore.workspace.trellis.task_names import TASK_FOLDER

UNPARSED_REMEDY = "The task is shown from its other files."

_DATA_FILES = ("task.json", "finish-summary.json")
_READING_ORDER = ("prd.md", "design.md", "implement.md", "info.md")


def group_task_files(paths: list[str]) -> tuple[dict[str, list[str]], list[str]]:
    """Each task folder with its files, and the Markdown that is in no task. Relative to ROOT."""
    marked = {p.rpartition("/")[0] for p in paths if p.endswith(("/task.json", "/prd.md"))}
    folders: dict[str, list[str]] = defaultdict(list)
    loose = []
    for path in paths:
        folder, _, name = path.rpartition("/")
        if not is_markdown(name) and name not in _DATA_FILES:
            continue
        top = TASK_FOLDER.match(f"{folder}/")
        while top and folder not in marked and folder != top[0]:
            folder = folder.rpartition("/")[0]
        if top and (is_markdown(name) or path == f"{folder}/{name}"):
            folders[folder].append(path)
        elif is_markdown(name):
            loose.append(path)
    return folders, loose


def task_fields_in(root: Root, folder: Path) -> TaskFields:
    """One task's `task.json`, not masked, without reading the workspace."""
    file = folder / "task.json"
    try:
        text = read_text(file, file.name) if root.holds(file) else "{}"
        return TaskFields.model_validate(read_json_object(text, file.name))
    except InvalidFileError:
        return TaskFields()


def read_task(
    folder: str, texts: dict[str, str], *, archived: bool
) -> tuple[Task, list[Diagnostic]]:
    """`texts` holds the text of each readable file, by its name within the folder."""
    notes: list[Diagnostic] = []
    data = {name: _read_data(texts, folder, name, notes) for name in _DATA_FILES}
    fields = TaskFields.model_validate(data["task.json"] or {})
    finish = data["finish-summary.json"]
    names = sorted(texts, key=_reading_order)
    documents = [read_markdown(texts[n], f"{folder}/{n}") for n in names if is_markdown(n)]
    if not notes:
        notes += _gaps(folder, fields, has_file="task.json" in texts)
    notes += _settle_dates(
        fields, Part(f"{folder}/task.json", 1, texts.get("task.json", ""), "file")
    )
    fields.status = fields.status.strip()
    name = normal(folder.rpartition("/")[2])
    first_heading = documents[0][0] if documents else None
    task = Task(
        id=f"task-{name}",
        title=fields.title.strip() or first_heading or fields.name or name,
        path=folder,
        digest=digest(*(f"{name}\n{texts[name].strip()}" for name in names)),
        files=tuple(Part(f"{folder}/{name}", 1, mask(texts[name]), "file") for name in names),
        name=name,
        archived=archived,
        fields=fields,
        finish=None if finish is None else FinishSummary.model_validate(finish),
        documents=tuple(body for _, body in documents),
    )
    return task, notes


def _settle_dates(fields: TaskFields, file: Part) -> list[Diagnostic]:
    """Spells year-first dates as ISO does. `01/02/2026` could be two days, so it stays unknown."""
    notes = []
    for attribute, key in (("created_at", "createdAt"), ("completed_at", "completedAt")):
        written = getattr(fields, attribute)
        day = valid_date(written) if written else ""
        if day is None:
            what = f"`{key}` is not a date that starts with the year, so it is not used."
            line = file.line_of_key(key)
            notes.append(problem("task-incomplete", file.path, line, what, "Write YYYY-MM-DD."))
        if day is None or not written.startswith(day):
            setattr(fields, attribute, day or "")
    return notes


def _reading_order(name: str) -> tuple[int, bool, str]:
    rank = _READING_ORDER.index(name) if name in _READING_ORDER else len(_READING_ORDER)
    return rank, "/" in name, name


def _read_data(
    texts: dict[str, str], folder: str, name: str, notes: list[Diagnostic]
) -> dict[str, Any] | None:
    if name not in texts:
        return None
    try:
        return mask_value(read_json_object(texts[name], f"{folder}/{name}"), texts[name])
    except InvalidFileError as error:
        notes += [
            problem("task-incomplete", found.path, found.line, found.message, UNPARSED_REMEDY)
            for found in error.diagnostics
        ]
        return None


def _gaps(folder: str, fields: TaskFields, *, has_file: bool) -> list[Diagnostic]:
    if not has_file:
        what = "This task has no readable task.json, so it is shown from its documents."
        return [problem("task-incomplete", folder, 1, what, "Add one to give it a status.")]
    wanted = {"id": fields.id, "title": fields.title, "createdAt": fields.created_at}
    if missing := [f"`{key}`" for key, value in wanted.items() if not value]:
        what = f"This task has no {' or '.join(missing)}, and is shown from what is there."
        return [
            problem("task-incomplete", f"{folder}/task.json", 1, what, "Fill in what you know.")
        ]
    return []
