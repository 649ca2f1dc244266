"""What git knows of branches, worktrees and names. With no git, the answers are empty."""

import re
from pathlib import Path

from worklore.repo.git.process import ask_git


def current_branch(folder: Path) -> str | None:
    return ask_git(folder, "branch", "--show-current")


def default_branch(folder: Path) -> str | None:
    """The remote's default branch, else the first usual name that exists here."""
    if remote := ask_git(folder, "symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD"):
        return remote.removeprefix("origin/")
    local = (ask_git(folder, "for-each-ref", "--format=%(refname)", "refs/heads") or "").split()
    for name in ("main", "master", "trunk", ask_git(folder, "config", "init.defaultBranch")):
        if f"refs/heads/{name}" in local:
            return name
    return current_branch(folder) if len(local) <= 1 else None


def worktrees(folder: Path) -> list[Path]:
    """The top of each worktree, the main one first."""
    listing = ask_git(folder, "worktree", "list", "--porcelain") or ""
    return [Path(top) for top in re.findall(r"^worktree (.+)", listing, re.MULTILINE)]


def config_value(folder: Path, key: str) -> str | None:
    return ask_git(folder, "config", "--get", key)


def resolve_commit(folder: Path, name: str) -> str | None:
    """The whole hash of the commit that a branch, tag, hash or other revision names."""
    # Two steps, because `^{commit}` would become part of a pattern such as `:/words`.
    found = ask_git(folder, "rev-parse", "--quiet", "--verify", "--end-of-options", name)
    return found and ask_git(folder, "rev-parse", "--quiet", "--verify", f"{found}^{{commit}}")
