"""Moves a `.worklore` into the `.trellis` that has displaced it, and overwrites no one's text."""

import re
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

# Worklore's own files outside ROOT that say where it is.
_NAMING_ROOT = ("mkdocs.yml", ".github/workflows/worklore-*.yml")
_OLD_NAME = re.compile(rb"(?<![\w.])\.worklore(?![\w.-])")


class Merge(NamedTuple):
    """What a merge did.

    `updated` are Worklore's files that now name the new folder. `mentions` are the user's files
    that still name the old one.
    """

    folder: str
    moved: list[str]
    clashes: list[Diagnostic]
    updated: list[str]
    mentions: list[str]


def merge_workspaces(root: Root, *, dry_run: bool = False) -> Merge | None:
    """None if there is only one. It goes file by file, so a second run finishes a stopped one."""
    if (old := shadowed_root(root)) is None:
        return None
    found = (each for each in sorted(old.rglob("*")) if each.is_symlink() or not each.is_dir())
    targets = {
        file: root.path / file.relative_to(old)
        for file in found
        if not file.is_relative_to(old / root.cache.name)
    }
    stuck = [file for file, target in targets.items() if not _can_move(root, file, target)]
    folder, clashes = root.relative(old), [_clash(root, file, targets[file]) for file in stuck]
    if old / SETTINGS_NAME in stuck:
        # Files that those settings keep off the site would be published without them.
        return Merge(folder, [], clashes, [], [])
    moves = {file: target for file, target in targets.items() if file not in stuck}
    ours = (
        file for name in _NAMING_ROOT for file in root.repository.glob(name) if root.holds(file)
    )
    naming = [file for file in ours if _OLD_NAME.search(file.read_bytes())]
    updated = list(map(root.relative, naming))
    passed_over = (root.prefix, f"{folder}/", *updated)
    mentions = [
        p for p in files_mentioning(root.repository, old.name) if not p.startswith(passed_over)
    ]
    if not dry_run:
        for file in (*naming, *(each for each in moves if each == old / SETTINGS_NAME)):
            write_file(file, _OLD_NAME.sub(root.path.name.encode(), file.read_bytes()))
        # The settings go first, so that a merge that is stopped publishes nothing by mistake.
        for file in sorted(moves, key=lambda file: file != old / SETTINGS_NAME):
            _move(root, file, moves[file])
        _remove_empty(old)
    return Merge(folder, list(map(root.relative, moves.values())), clashes, updated, mentions)


def _clash(root: Root, file: Path, target: Path) -> Diagnostic:
    what = f"`{root.relative(target)}` has other text, so this file was not moved."
    remedy = "Copy what you need into that file, delete this one, and migrate again."
    return problem("split-workspace", root.relative(file), 1, what, remedy)._replace(
        severity="error"
    )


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
