"""The commits on this branch that no session mentions."""

import re
import sqlite3

from worklore.model.masking import mask
from worklore.repo.git.process import ask_git
from worklore.repo.git.questions import default_branch
from worklore.repo.root import Root

# On the default branch, all of history is "this branch".
_RECENT = 20
_LONGEST_BRANCH = 200
_SHORTEST_HASH = 4


def unrecorded_commits(
    db: sqlite3.Connection, root: Root, branch: str | None
) -> list[tuple[str, str]]:
    """Short hashes and subjects, newest first. Merges and commits to ROOT alone are left out."""
    default = default_branch(root.repository)
    scope = [f"--max-count={_RECENT}", "HEAD"]
    if branch != default:
        # Some teams branch from `develop`, whatever the default is.
        names = sorted({default or "develop", "develop"} - {branch})
        bases = [f"^refs/{place}/{name}" for name in names for place in ("heads", "remotes/origin")]
        scope = [f"--max-count={_LONGEST_BRANCH}", "--ignore-missing", "HEAD", *bases]
    log = ask_git(
        root.repository,
        *("log", "--no-merges", "--no-renames", "--name-only", "-z", "--no-show-signature"),
        *("--encoding=UTF-8", "--format=%x01%H%x00%h%x00%s", *scope, "--"),
    )
    commits = [entry.split("\0") for entry in re.split(r"\x01(?=[0-9a-f]{40,64}\0)", log or "")[1:]]
    recorded = _recorded(db, [commit[0][:_SHORTEST_HASH] for commit in commits])
    return [
        (short, mask(subject))
        for full, short, subject, *paths in commits
        if not full.startswith(recorded) and not _only_workspace(root, paths)
    ]


def _recorded(db: sqlite3.Connection, openings: list[str]) -> tuple[str, ...]:
    if not openings:
        return ()
    query = (
        "SELECT value FROM tags CROSS JOIN items USING (key) WHERE name = 'commit' AND kind ="
        f" 'session' AND substr(value, 1, {_SHORTEST_HASH}) IN ({', '.join('?' * len(openings))})"
    )
    return tuple(row[0] for row in db.execute(query, openings))


def _only_workspace(root: Root, paths: list[str]) -> bool:
    changed = [path.lstrip("\n") for path in paths if path.strip()]
    return bool(changed) and all(path.startswith(root.prefix) for path in changed)
