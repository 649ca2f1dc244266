"""Makes git history in a Project, the ways that teams do."""

import worklore
from support.project import Project


def change(repo, message, files=None, *options):
    """Commits `files`, and nothing else, and returns the hash. A text of None deletes the file."""
    for name, text in (files or {}).items():
        if text is None:
            repo.git("rm", "--quiet", name)
        else:
            (repo.path / name).parent.mkdir(parents=True, exist_ok=True)
            (repo.path / name).write_text(text, "utf-8")
            repo.git("add", name)
    repo.git("commit", "--quiet", "--allow-empty", "-m", message, *options)
    return repo.git("rev-parse", "HEAD")


def root_of(project):
    return worklore.find_root(project.root)


def record(repo, title, *commits, **fields):
    """Records and commits a session as `worklore record` does, and returns its id."""
    fields = {"title": title, "developer": "ana", "commits": list(commits), **fields}
    return worklore.record_session(root_of(repo), fields, commit=True).id


def squash(repo, branch, message):
    """Merges `branch` into main as one commit, and deletes it."""
    repo.git("switch", "--quiet", "main")
    repo.git("merge", "--quiet", "--squash", branch)
    repo.git("branch", "-D", branch)
    return change(repo, message)


def merge(repo, branch):
    repo.git("switch", "--quiet", "main")
    repo.git("merge", "--quiet", "--no-ff", "--no-edit", branch)
    repo.git("branch", "-d", branch)
    return repo.git("rev-parse", "HEAD")


def fresh_clone(repo, *options):
    """Over a real transport, so that it has only what the current branch reaches."""
    folder = repo.path.with_name(f"clone-{len(list(repo.path.parent.iterdir()))}")
    repo.git("clone", "--quiet", "--single-branch", *options, repo.path.as_uri(), str(folder))
    return Project(folder)
