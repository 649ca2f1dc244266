"""The commits on this branch that hold the work of no session."""

import sqlite3

from worklore.model.commit import without_addresses
from worklore.model.masking import mask
from worklore.repo.git.log import commits_after
from worklore.repo.git.questions import default_branch, refs_of
from worklore.repo.root import Root

# On the default branch, all of history is "this branch".
_RECENT = 20
_LONGEST_BRANCH = 200


def unrecorded_commits(
    db: sqlite3.Connection, root: Root, branch: str | None
) -> list[tuple[str, str]]:
    """Short hashes and subjects, newest first. Routine commits are left out."""
    default = default_branch(root.repository)
    # Some teams branch from `develop`, whatever the default is.
    names = sorted({default or "develop", "develop"} - {branch}) if branch != default else []
    bases = [ref for name in names for ref in refs_of(name)]
    most = _RECENT if branch == default else _LONGEST_BRANCH
    commits = commits_after(root.repository, bases, most, merges=False)
    query = "SELECT 1 FROM recorded WHERE hash = ?"
    return [
        (commit.short, without_addresses(mask(commit.subject)))
        for commit in commits
        if not commit.routine(root.prefix) and not db.execute(query, (commit.hash,)).fetchone()
    ]
