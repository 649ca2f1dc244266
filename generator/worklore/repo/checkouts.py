"""Where git's checkouts lie and how they nest, told from the disk without running git."""

import os
import re
from contextlib import suppress
from pathlib import Path


def worktree_top(path: Path) -> Path | None:
    return next((folder for folder in (path, *path.parents) if (folder / ".git").exists()), None)


def same_repository(first: Path, second: Path) -> bool:
    """Whether two checkouts are worktrees of one repository."""
    return shared_folder(first) == shared_folder(second)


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


def worktree_of(path: Path, top: Path) -> Path | None:
    """The nearest worktree of `top`'s repository that holds `path`, which may be `top`."""
    for folder in (path, *path.parents):
        if folder == top or (os.path.lexists(folder / ".git") and same_repository(folder, top)):
            return folder
    return None


def branch_in_head(top: Path) -> str:
    """Empty on a detached HEAD, and where git keeps its references in a table."""
    with suppress(OSError):
        head = (_git_folder(top) / "HEAD").read_text("utf-8", "replace")
        return head.partition("ref: refs/heads/")[2].strip().removesuffix(".invalid")
    return ""


def last_staged(top: Path) -> int:
    """When git last wrote its index, as it does for each commit and checkout."""
    with suppress(OSError):
        return (_git_folder(top) / "index").stat().st_mtime_ns
    return 0


def _git_folder(top: Path) -> Path:
    """In a worktree or submodule, `.git` is a file that says where the folder is."""
    with suppress(OSError):
        return top / (top / ".git").read_text("utf-8", "replace").removeprefix("gitdir:").strip()
    return top / ".git"


def shared_folder(top: Path) -> Path:
    """git's folder for all the worktrees of a repository."""
    folder = _git_folder(top)
    with suppress(OSError):
        folder /= (folder / "commondir").read_text("utf-8", "replace").strip()
    return folder.resolve()
