"""The workspace as it was where the current branch left another."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from worklore.diagnostics import WorkloreError
from worklore.repo.git import GitError
from worklore.repo.git.process import ask_git, run_git
from worklore.repo.git.questions import resolve_commit
from worklore.repo.root import FOLDERS, ROOT_NAMES, SETTINGS_NAME, Root
from worklore.repo.scan import INCLUDED_SUFFIXES

_SYMLINK_MODE = "120000"
_DEEPEN = "This clone is shallow: run `git fetch --unshallow`, or check out with `fetch-depth: 0`."


def merge_base(root: Root, ref: str) -> str:
    """The newest commit that `ref` and HEAD share."""
    folder = root.repository
    try:
        shallow = run_git(folder, "rev-parse", "--is-shallow-repository").strip() == "true"
    except GitError as error:
        raise WorkloreError(f"--since needs git and a git repository. {error}") from None
    commit = resolve_commit(folder, ref)
    if commit is None:
        remedy = _DEEPEN if shallow else "Give a branch, tag or commit, and fetch it first."
        if resolve_commit(folder, f"origin/{ref}"):
            remedy = f"Did you mean `origin/{ref}`?"
        raise WorkloreError(f"git has no commit named `{ref}`. {remedy}")
    if base := ask_git(folder, "merge-base", commit, "HEAD"):
        return base
    remedy = _DEEPEN if shallow else "Give the branch that this one started from."
    raise WorkloreError(f"`{ref}` and HEAD have no commit in common. {remedy}")


def commit_before(root: Root, day: str) -> str:
    """Where this branch stood as `day` began. For a younger branch, its first commit."""
    walk = (root.repository, "rev-list", "--first-parent", "--max-count=1", "--abbrev-commit")
    # git misreads a year before its clock began.
    before = f"--before={max(day, '1971-01-01')} 00:00"
    return ask_git(*walk, before, "HEAD") or ask_git(*walk, "--max-parents=0", "HEAD") or "HEAD"


@contextmanager
def root_at(root: Root, commit: str) -> Iterator[Root]:
    """A temporary copy of ROOT at `commit`. It is empty if there was no ROOT then."""
    listing = run_git(root.repository, "ls-tree", "-r", "-z", "--full-tree", commit)
    entries = (entry.partition("\t") for entry in listing.split("\0") if entry)
    modes = {path: facts.partition(" ")[0] for facts, _, path in entries}
    prefix = _earlier_prefix(root, list(modes))
    with TemporaryDirectory(prefix="worklore-") as temporary:
        top = Path(temporary).resolve() / "repository"
        top.mkdir()
        _check_out(root.repository, commit, _needed(modes, prefix), top)
        yield Root(top / prefix, top)


def _earlier_prefix(root: Root, paths: list[str]) -> str:
    """Deleting `.trellis` makes ROOT `.worklore`, which must not hide the deleted records."""
    prefixes = [root.prefix]
    if root.prefix and root.path.name in ROOT_NAMES:
        siblings = (root.path.with_name(name) for name in ROOT_NAMES)
        prefixes += [f"{root.relative(folder)}/" for folder in siblings if not folder.exists()]
    existed = (p for p in prefixes if any(f"{path}/".startswith(p) for path in paths))
    return next(existed, root.prefix)


def _needed(modes: dict[str, str], prefix: str) -> list[str]:
    """ROOT's text files, and those elsewhere that its settings or its links could bring in."""
    tops = tuple(f"{prefix}{name}/" for name in (SETTINGS_NAME, *FOLDERS))
    links = {path for path, mode in modes.items() if mode == _SYMLINK_MODE}
    has_links = any(f"{link}/".startswith(tops) or prefix.startswith(f"{link}/") for link in links)
    reaches_out = has_links or prefix + SETTINGS_NAME in modes
    suffixes = (*INCLUDED_SUFFIXES, ".json", SETTINGS_NAME)
    return [
        path
        for path in modes
        if (reaches_out or path.startswith(tops))
        and (path in links or path.lower().endswith(suffixes))
        # Such a name is not UTF-8, so it could not be given back to git.
        and "\ufffd" not in path
    ]


def _check_out(repository: Path, commit: str, paths: list[str], into: Path) -> None:
    """Goes through an index of its own, so the user's is never touched."""
    # A partial clone has to fetch the earlier text of the files that changed.
    env = {"GIT_INDEX_FILE": str(into.with_name("index")), "GIT_NO_LAZY_FETCH": "0"}
    plain = ("-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false")
    try:
        run_git(repository, *plain, "read-tree", commit, env=env)
        run_git(
            repository,
            *(*plain, "checkout-index", f"--prefix={into.as_posix()}/", "-z", "--stdin"),
            stdin="".join(f"{path}\0" for path in paths),
            env=env,
        )
    except GitError as error:
        raise WorkloreError(f"git could not read the files of {commit[:12]}. {error}") from None


def paths_changed_since(root: Root, commit: str) -> list[str]:
    """The files of `commit` that the working tree has changed or deleted, outside ROOT."""
    options = ("--name-only", "--no-renames", "--diff-filter=a", "--no-relative", "-z")
    listing = ask_git(root.repository, "diff", *options, commit, "--") or ""
    own = root.prefix or "\0"
    return [path for path in listing.split("\0")[:-1] if not path.startswith(own)]


def commits_since(root: Root, commit: str) -> list[str]:
    return (ask_git(root.repository, "rev-list", f"{commit}..HEAD", "--") or "").split()
