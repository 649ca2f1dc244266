"""Where git's checkouts lie and how they nest, told from the disk without running git."""

import re
from contextlib import suppress
from pathlib import Path


def worktree_top(path: Path) -> Path | None:
    return next((folder for folder in (path, *path.parents) if (folder / ".git").exists()), None)


def same_repository(first: Path, second: Path) -> bool:
    """Whether two checkouts are worktrees of one repository."""
    return _shared_folder(first) == _shared_folder(second)


def may_be_sparse(top: Path) -> bool:
    return (_git_folder(top) / "info" / "sparse-checkout").is_file()


def checkout_at(folder: Path, outer: Path) -> Path:
    """The submodule or repository inside `outer` that holds `folder`, else `outer` itself."""
    top = worktree_top(folder.resolve())
    is_nested = top and top.is_relative_to(outer) and not same_repository(top, outer)
    return top if top and is_nested else outer


def checkouts_inside(outer: Path) -> list[Path]:
    """The submodules of `outer`, and other repositories up to two folders down."""
    found = {each.parent for pattern in ("*/.git", "*/*/.git") for each in outer.glob(pattern)}
    with suppress(OSError):
        modules = (outer / ".gitmodules").read_text("utf-8", "replace")
        found |= {outer / path.strip() for path in re.findall(r"(?m)^\s*path *=(.+)", modules)}
    return sorted({checkout_at(folder, outer) for folder in found} - {outer})


def _git_folder(top: Path) -> Path:
    """In a worktree or submodule, `.git` is a file that says where the folder is."""
    with suppress(OSError):
        return top / (top / ".git").read_text("utf-8", "replace").removeprefix("gitdir:").strip()
    return top / ".git"


def _shared_folder(top: Path) -> Path:
    folder = _git_folder(top)
    with suppress(OSError):
        folder /= (folder / "commondir").read_text("utf-8", "replace").strip()
    return folder.resolve()
