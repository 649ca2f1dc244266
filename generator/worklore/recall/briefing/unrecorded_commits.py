"""The commits on this branch that no session mentions."""

import sqlite3

from worklore.model.ids import same_commit
from worklore.model.masking import mask
from worklore.repo.git.log import commits_after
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
    # Some teams branch from `develop`, whatever the default is.
    names = sorted({default or "develop", "develop"} - {branch}) if branch != default else []
    bases = [f"refs/{place}/{name}" for name in names for place in ("heads", "remotes/origin")]
    most = _RECENT if branch == default else _LONGEST_BRANCH
    commits = commits_after(root.repository, bases, most, merges=False)
    recorded = _recorded(db, [commit.hash[:_SHORTEST_HASH] for commit in commits])
    return [
        (commit.short, mask(commit.subject))
        for commit in commits
        if not any(same_commit(commit.hash, each) for each in recorded)
        and not (commit.paths and all(path.startswith(root.prefix) for path in commit.paths))
    ]


def _recorded(db: sqlite3.Connection, openings: list[str]) -> tuple[str, ...]:
    if not openings:
        return ()
    query = (
        "SELECT value FROM tags CROSS JOIN items USING (key) WHERE name = 'commit' AND kind ="
        f" 'session' AND substr(value, 1, {_SHORTEST_HASH}) IN ({', '.join('?' * len(openings))})"
    )
    return tuple(row[0] for row in db.execute(query, openings))
