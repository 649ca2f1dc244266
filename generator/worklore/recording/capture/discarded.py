"""Leaves out of a running session's notes the work that git shows has since been thrown away."""

import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from worklore.model.commit import GitCommit
from worklore.recording.capture.notes import Note, final_commits
from worklore.repo.git import working_tree
from worklore.repo.git.log import commit_facts, commits_after

# How far back in HEAD's history to look for a squash of the session's commit.
_COMMITS_SEARCHED = 200
# Each costs a run of git.
_PATHS_TRIED = 20


def without_discarded(top: Path, notes: Sequence[Note]) -> list[Note]:
    """A turn that has none of its work left in this checkout loses its words and tests too."""
    made = final_commits(notes)
    # Amends are worked out here, or one would replace what came before a lost commit.
    notes = [
        note._replace(kind="commit") if note.is_commit else note
        for note in notes
        if not note.is_commit or note in made
    ]
    known = commit_facts(top, (note.text for note in made))
    lost = {hash_ for hash_, commit in known.items() if _is_lost(top, commit, known)}
    lost_paths = {path for hash_ in lost for path in known[hash_].paths}
    committed = {path for hash_ in known.keys() - lost for path in known[hash_].paths}
    first_edits = {note.text: note.time for note in reversed(notes) if note.changes_file}
    undone = {
        path
        for path in _unchanged(top, first_edits.keys() - committed)
        # The reflog still has a lost commit, so only other files are looked for in history.
        if path in lost_paths or not _was_saved(top, path, first_edits[path])
    }
    kept: list[Note] = []
    for turn in _turns(notes):
        gone = {n for n in turn if n.is_work and n.text in (lost if n.is_commit else undone)}
        had_work = gone or any(note.kind == "elsewhere" for note in turn)
        if had_work and all(note in gone for note in turn if note.is_work):
            gone |= {note for note in turn if note.kind in ("said", "test")}
        kept += [note for note in turn if note not in gone]
    return kept


def _is_lost(top: Path, commit: GitCommit, own: Mapping[str, GitCommit]) -> bool:
    """Whether no branch has it, nor what may be a rebased or squashed form of it."""
    if working_tree.head_has(top, commit.hash):
        return False
    now = time.time()
    if working_tree.commit_with_subject(top, commit.subject, now, now - commit.committed + 1):
        return False
    # A stash, or a squash that is only fetched so far. The session's next commits are neither.
    newer = (each for each in own.values() if each != commit and each.committed >= commit.committed)
    paths = sorted({*commit.paths}.difference(*(each.paths for each in newer)))[:_PATHS_TRIED]
    if any(working_tree.was_saved(top, path, commit.committed + 1) for path in paths):
        return False
    later = commits_after(top, [commit.hash], _COMMITS_SEARCHED)
    return all(each.hash in own or {*each.paths}.isdisjoint(commit.paths) for each in later)


def _unchanged(top: Path, paths: set[str]) -> set[str]:
    """Those that are as in HEAD. git says nothing of a file in a submodule, so that is not one."""
    changed = working_tree.uncommitted_paths(top, paths)
    # A folder that was removed or moved shows as its files.
    quiet = paths - changed - {up.as_posix() for path in changed for up in Path(path).parents}
    missing = {path for path in quiet if not (top / path).exists()}
    return missing | working_tree.tracked_paths(top, quiet - missing)


def _was_saved(top: Path, path: str, noted: float) -> bool:
    """An edit is noted when its command ends, which may be long after that committed it."""
    file = top / path
    written = file.stat().st_mtime if file.exists() else noted
    return working_tree.was_saved(top, path, int(min(noted, written)))


def _turns(notes: Sequence[Note]) -> Iterator[list[Note]]:
    turn: list[Note] = []
    for note in notes:
        turn.append(note)
        if note.kind == "said":
            yield turn
            turn = []
    yield turn
