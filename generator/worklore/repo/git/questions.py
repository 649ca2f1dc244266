"""What git knows of branches, worktrees and names. With no git, the answers are empty."""

import re
from collections.abc import Collection
from pathlib import Path

from worklore.repo.git.graph import tracked_files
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


def refs_of(branch: str) -> list[str]:
    """The local branch and the remote's, either of which may be missing."""
    return [f"refs/heads/{branch}", f"refs/remotes/origin/{branch}"]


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


def kept_paths(folder: Path) -> list[str]:
    """The files that git has, and the new ones that it does not ignore."""
    listing = ask_git(folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    return [*filter(None, (listing or "").split("\0"))]


def ignored_paths(folder: Path, paths: Collection[str]) -> set[str]:
    """Those of `paths` that git ignores. A file that it already has is not among them."""
    if not paths:
        return set()
    asked = "".join(f"./{path}\0" for path in paths)
    # Without the index, git does not refuse a path that lies in a submodule.
    options = ("--no-literal-pathspecs", "check-ignore", "--no-index", "-z", "--stdin")
    matched = (ask_git(folder, *options, stdin=asked) or "").split("\0")
    ignored = {path.removeprefix("./") for path in matched if path}
    return ignored and ignored - set(tracked_files(folder))


def as_hash(folder: Path, name: str) -> str:
    """The hash that a name such as `HEAD` means today. Anything else is returned as it is."""
    usable = name.isprintable() and not name.startswith(("-", "^"))
    found = resolve_commit(folder, name) if usable else None
    # A branch may be spelt like a hash, as `facade` is.
    return found if found and not found.startswith(name.lower()) else name


def is_detached(folder: Path) -> bool:
    return ask_git(folder, "rev-parse", "--symbolic-full-name", "HEAD") == "HEAD"


def committed_paths(folder: Path, paths: Collection[str], commit: str = "HEAD") -> set[str]:
    """Those of the files or folders that `commit` has."""
    listing = ask_git(folder, "ls-tree", "-z", "--name-only", commit, "--", *paths)
    return set(paths) & set((listing or "").split("\0"))


def sparse_paths(folder: Path, under: Collection[str]) -> list[str]:
    """The tracked files that a sparse checkout leaves off the disk."""
    entries = (ask_git(folder, "ls-files", "-t", "-z", "--", *under) or "").split("\0")
    return [each[2:] for each in entries if each[:1] == "S" and not (folder / each[2:]).exists()]


def files_mentioning(folder: Path, text: str) -> list[str]:
    found = ask_git(folder, "grep", "-I", "-l", "-z", "--fixed-strings", "-e", text) or ""
    return found.split("\0")[:-1]


def own_name(folder: Path) -> str:
    """The author that a commit made now would have."""
    return (ask_git(folder, "var", "GIT_AUTHOR_IDENT") or "").partition(" <")[0]
