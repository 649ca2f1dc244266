"""The commits on this branch that hold the work of no session."""

import sqlite3

from worklore.model.commit import FEWEST_DIGITS, commit_id, without_addresses
from worklore.model.masking import mask
from worklore.recall.index.queries import tagged
from worklore.repo.git.log import hashes_after, read_commits
from worklore.repo.git.questions import refs_of
from worklore.repo.root import Root

# On the default branch, all of history is "this branch".
_RECENT = 20
_LONGEST_BRANCH = 200


def unrecorded_commits(
    db: sqlite3.Connection, root: Root, branch: str | None, default: str | None
) -> list[tuple[str, str]]:
    """Short hashes and subjects, newest first, less routine commits. `default` is a branch."""
    # Some teams branch from `develop`, whatever the default is.
    names = sorted({default or "develop", "develop"} - {branch}) if branch != default else []
    bases = [ref for name in names for ref in refs_of(name)]
    most = _RECENT if branch == default else _LONGEST_BRANCH
    is_recorded = "SELECT 1 FROM recorded WHERE hash = ?"
    hashes = hashes_after(root.repository, bases, most, merges=False)
    unrecorded = [each for each in hashes if not db.execute(is_recorded, (each,)).fetchone()]
    query = f"SELECT title, {tagged('routine')} FROM items WHERE id = ?"
    facts = {each: db.execute(query, (commit_id(each),)).fetchone() for each in unrecorded}
    # The cache lacks those beyond `history.max_commits`, and new ones if a hook would not wait.
    for commit in read_commits(root.repository, [each for each in facts if not facts[each]]):
        facts[commit.hash] = without_addresses(mask(commit.subject)), commit.routine(root.prefix)
    known = ((hash_, *found) for hash_, found in facts.items() if found)
    return [(hash_[:FEWEST_DIGITS], subject) for hash_, subject, routine in known if not routine]
