"""Moves a `.worklore` into the `.trellis` that has displaced it, and overwrites no one's text."""

import shutil
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, get_args

from worklore.diagnostics import Diagnostic, problem
from worklore.model.settings import Language
from worklore.repo.files import ignore_in, read_text, write_file
from worklore.repo.git.questions import files_mentioning
from worklore.repo.root import SETTINGS_NAME, Root
from worklore.repo.unseen import shadowed_root
from worklore.workspace.formats.pages import skeleton_files
from worklore.workspace.trellis.config import CONFIG_NAME, with_settings_from


class Merge(NamedTuple):
    """What a merge did. `mentions` are files elsewhere that still name the old folder."""

    folder: str
    moved: list[str]
    clashes: list[Diagnostic]
    mentions: list[str]


def merge_workspaces(root: Root, *, dry_run: bool = False) -> Merge | None:
    """None if there is only one. It goes file by file, so a second run finishes a stopped one."""
    if (old := shadowed_root(root)) is None:
        return None
    folder, moved, clashes = root.relative(old), [], []
    files = (each for each in sorted(old.rglob("*")) if each.is_symlink() or not each.is_dir())
    for file in files:
        name = file.relative_to(old)
        if name.parts[0] == root.cache.name:
            continue
        target = root.path / name
        if _can_move(root, file, target):
            moved.append(root.relative(target))
            if not dry_run:
                _move(root, file, target)
        else:
            what = f"`{root.relative(target)}` has other text, so this file was not moved."
            remedy = "Copy what you need into that file, and delete this one."
            found = problem("split-workspace", root.relative(file), 1, what, remedy)
            clashes.append(found._replace(severity="error"))
    if not dry_run:
        _remove_empty(old)
    mentions = files_mentioning(root.repository, old.name)
    elsewhere = [path for path in mentions if not path.startswith((root.prefix, f"{folder}/"))]
    return Merge(folder, moved, clashes, elsewhere)


def _can_move(root: Root, file: Path, target: Path) -> bool:
    if not target.exists():
        return True
    if target.parent == root.path and target.name in (".gitignore", ".developer", CONFIG_NAME):
        return True
    return target.is_file() and (
        file.read_bytes() == target.read_bytes() or _is_blank(file) or _is_blank(target)
    )


def _move(root: Root, file: Path, target: Path) -> None:
    at_top = target.parent == root.path
    if at_top and target.name == SETTINGS_NAME:
        # A pattern that names the old folder would stop keeping its files off the site.
        old, new = (f"{each.parent.name}/".encode() for each in (file, target))
        write_file(file, file.read_bytes().replace(old, new))
    if not target.exists() or _is_blank(target):
        target.parent.mkdir(parents=True, exist_ok=True)
        file.replace(target)
        return
    if at_top and target.name == ".gitignore":
        for line in filter(str.strip, read_text(file, root.relative(file)).splitlines()):
            ignore_in(target, line)
    elif at_top and target.name == CONFIG_NAME:
        theirs, ours = (read_text(each, root.relative(each)) for each in (target, file))
        write_file(target, with_settings_from(ours, theirs))
    file.unlink()


def _is_blank(file: Path) -> bool:
    """Whether it is a wiki page as `init` wrote it."""
    blank = (skeleton_files(language).get(file.stem) for language in get_args(Language))
    return file.parent.name == "pages" and file.read_text("utf-8", "replace") in blank


def _remove_empty(old: Path) -> None:
    shutil.rmtree(old / ".cache", ignore_errors=True)
    for folder in (*sorted(old.rglob("*"), reverse=True), old):
        with suppress(OSError):
            folder.rmdir()
