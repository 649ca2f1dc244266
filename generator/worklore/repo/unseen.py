"""Notices files of a workspace that no scan will find, so that they never vanish silently."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from worklore.diagnostics import Diagnostic, problem
from worklore.repo.checkouts import may_be_sparse
from worklore.repo.git.questions import sparse_paths
from worklore.repo.root import FOLDERS, ROOT_NAMES, SETTINGS_NAME, Root


def unseen_files(root: Root) -> Iterator[Diagnostic]:
    here = root.prefix.rstrip("/")
    if shadowed := shadowed_root(root):
        there = root.relative(shadowed)
        what = f"Nothing in `{there}` is read, since `{here}` stands beside it."
        remedy = "Run `worklore migrate` to merge the two."
        yield problem("split-workspace", there, 1, what, remedy)
    if left_out(root):
        command = f"git sparse-checkout add {shlex.quote(here)}"
        what = f"This sparse checkout leaves out files of the workspace `{here}`."
        yield problem("sparse-checkout", here, 1, what, f"Run `{command}` to see them.")


def shadowed_root(root: Root) -> Path | None:
    """A `.worklore` with files of its own, which a `.trellis` beside it has displaced."""
    if root.path.name != ROOT_NAMES[0]:
        return None
    other = root.path.with_name(ROOT_NAMES[1])
    if not other.is_dir() or other.resolve() == root.path.resolve():
        return None
    files = (file for name in FOLDERS for file in (other / name).rglob("[!.]*") if file.is_file())
    return other if any(files) or (other / SETTINGS_NAME).exists() else None


def left_out(root: Root) -> list[str]:
    """The workspace's files that git has, and that a sparse checkout keeps off the disk."""
    if not may_be_sparse(root.repository):
        return []
    return sparse_paths(root.repository, [root.prefix + name for name in (SETTINGS_NAME, *FOLDERS)])
