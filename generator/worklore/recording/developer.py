"""Who is recording, and the folder that holds their sessions."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from worklore.diagnostics import WorkloreError
from worklore.model.ids import digest, normal
from worklore.repo.files import create_file, ignore_in, read_text
from worklore.repo.git.questions import config_value, worktrees
from worklore.repo.root import Root

DEVELOPER_FILE = ".developer"

_NAME_LINE = re.compile(r"^[ \t]*+name[ \t]*+=(.*)", re.MULTILINE)
_NOT_IN_FOLDERS = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f]+')
# Devices on Windows, git's short name there, and the file that sits beside developers' folders.
_RESERVED = re.compile(r"(?i)(?:con|prn|aux|nul|com\d|lpt\d) *(?:\..*)?|git~1|index\.md")
_LONGEST_FOLDER = 60


def current_developer(root: Root, given: str | None = None) -> str:
    """The name as given, else from the environment, `.developer`, or git."""
    for name in _names(root, given):
        if name and name.strip():
            return normal(" ".join(name.split()))
    raise WorkloreError(
        "Worklore does not know who you are. Give --developer NAME, set WORKLORE_DEVELOPER, "
        f"or put the line `name=NAME` in {root.prefix}{DEVELOPER_FILE}."
    )


def remember_developer(root: Root, name: str) -> str:
    """Keeps `name` in the git-ignored `.developer`, unless that exists. Says what it did."""
    file, name = root.path / DEVELOPER_FILE, current_developer(root, name)
    if not file.exists():
        ignore_in(root.path / ".gitignore", DEVELOPER_FILE)
    if create_file(file, f"name={name}\n"):
        return f"Your records will be signed {name}."
    return f"{root.relative(file)} already exists, and is as it was."


def folder_name(developer: str) -> str:
    """The name itself if every system allows it as a folder, else one that is like it."""
    allowed = _NOT_IN_FOLDERS.sub("-", developer)[:_LONGEST_FOLDER].strip(". ")
    if allowed == developer and not _RESERVED.fullmatch(developer):
        return developer
    return f"{allowed.replace('.', '-').strip('- ')}-{digest(developer, length=6)}".lstrip("-")


def developer_folders(root: Root) -> list[Path]:
    workspace = root.path / "workspace"
    folders = workspace.iterdir() if workspace.is_dir() else ()
    return sorted(each for each in folders if each.is_dir() and not each.name.startswith("."))


def sessions_folder(root: Root, developer: str) -> Path:
    """Names that differ only in case share a folder, as they must on macOS and Windows."""
    name = folder_name(developer)
    existing = {normal(folder.name): folder for folder in developer_folders(root)}
    alike = (folder for other, folder in existing.items() if other.lower() == name.lower())
    folder = existing.get(name) or next(alike, root.path / "workspace" / name)
    return checked_folder(root, folder / "sessions")


def checked_folder(root: Root, folder: Path) -> Path:
    if not root.holds(folder):
        raise WorkloreError(
            f"{root.relative(folder)} leads out of the repository, where a record would never be "
            "read. Replace the link with a folder."
        )
    return folder


def _names(root: Root, given: str | None) -> Iterator[str | None]:
    yield given
    yield os.environ.get("WORKLORE_DEVELOPER")
    yield _name_in(root.path / DEVELOPER_FILE)
    # The file is git-ignored, so a linked worktree starts without it.
    if (root.repository / ".git").is_file():
        for main in worktrees(root.repository)[:1]:
            yield _name_in(main / root.prefix / DEVELOPER_FILE)
    yield config_value(root.repository, "user.name")


def _name_in(file: Path) -> str | None:
    if not file.is_file():
        return None
    text = read_text(file, str(file))
    if match := _NAME_LINE.search(text):
        return match[1]
    if text.strip():
        raise WorkloreError(f"{file}:1: This file names nobody. Add the line `name=NAME`.")
    return None
