"""Records sessions in this process, which is far quicker than running the command."""

from worklore.recording.session import record_session
from worklore.repo.root import find_root


def record(project, *, body="", commit=False, key=None, folder=None, **fields):
    fields = {"title": "Work", "developer": "ana", **fields}
    root = find_root(project.root)
    return record_session(
        root, fields, body=body, commit=commit, idempotency_key=key, folder=folder
    )


def stored(project, recorded):
    return project.read().sources[recorded.id].record


def install_hook(repo, script, name="pre-commit", folder=".git/hooks"):
    file = repo.path / folder / name
    file.parent.mkdir(exist_ok=True)
    file.write_text(f"#!/bin/sh\n{script}\n", newline="\n")
    file.chmod(0o755)
    return file


def work_in_progress(repo):
    """Leaves a staged, a dirty and an untracked file, and returns their `work_state`."""
    for name in ("half", "dirty"):
        (repo.path / name).write_text("one")
    repo.commit()
    (repo.path / "half").write_text("two")
    repo.git("add", "half")
    for name in ("half", "dirty", "new"):
        (repo.path / name).write_text("three")
    return work_state(repo)


def work_state(repo):
    return repo.git("diff"), repo.git("diff", "--cached"), repo.git("status", "--short", "new")
