"""Sessions recorded on parallel branches merge with no conflict, to one result. Real git."""

import random
import re

import pytest

from support.project import Project, journal_block
from worklore.model import urls
from worklore.recording.migration import migrate
from worklore.recording.session import record_session
from worklore.recording.views.text import view_texts
from worklore.repo.root import find_root
from worklore.workspace.reader import read_workspace

pytestmark = pytest.mark.slow

LINE_OF_A_COMMIT = re.compile(rb"^.*(?:<code>[0-9a-f]{7}</code>|id=\"c-).*\n", re.MULTILINE)


def tree(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def work_in_worktree(repo, branch, *flags):
    path = repo.path.with_name(branch)
    repo.git("worktree", "add", "-b", branch, str(path))
    worktree = Project(path, repo.root.name)
    (path / f"{branch}.py").write_text("pass\n")
    commit = worktree.commit(f"Change {branch}")
    said = worktree.json("record", "--title", f"Work on {branch}", "--commit", commit, *flags)
    assert worktree.git("status", "--short") == ""
    return {**said, "commit": commit, "bytes": (path / said["path"]).read_bytes()}


def land(repo, how, branch):
    if how == "merge":
        repo.git("merge", "--no-edit", branch)
    elif how == "squash":
        repo.git("merge", "--squash", branch)
        repo.git("commit", "-m", f"Squash {branch}")
    else:
        onto = repo.git("rev-parse", "HEAD")
        repo.git("switch", "--detach", branch)
        repo.git("rebase", onto)


def projections(repo, out):
    repo.run("render", "--out", out / "views")
    repo.run("build", "--no-search", "--strict", "--site-dir", out / "site")
    listed = repo.json("list", "--limit", "0")
    # Where each commit landed depends on the way of merging. Nothing else may.
    for commit in (commit for session in listed for commit in session["commits"]):
        del commit["landed_as"], commit["landed_by"]
    site = {name: LINE_OF_A_COMMIT.sub(b"", page) for name, page in tree(out / "site").items()}
    return listed, tree(out / "views"), site


@pytest.mark.parametrize(
    "earlier",
    [[], ["Second", "First"]],
    ids=["fresh", "migrated"],
)
def test_two_worktrees_of_one_developer(repo, tmp_path, earlier):
    repo.run("init", "--developer", "ana")
    repo.write("worklore.toml", "[history]\nmax_commits = 0\n")
    repo.task("03-01-login")
    if earlier:
        repo.journal(journal_block(1, "First"), journal_block(2, "Second"))
        repo.run("migrate")
    base = repo.commit("Base")
    a, b = work_in_worktree(repo, "a", "--task", "03-01-login"), work_in_worktree(repo, "b")

    results = []
    for how in ("merge", "rebase", "squash"):
        for order in ("ab", "ba"):
            repo.git("switch", "--detach", base)
            for branch in order:
                land(repo, how, branch)
            assert [(repo.path / x["path"]).read_bytes() for x in (a, b)] == [
                a["bytes"],
                b["bytes"],
            ]
            results.append(projections(repo, tmp_path / f"{how}-{order}"))
            assert results[-1] == results[0], (how, order)

    listed, views, _ = results[0]
    total = len(earlier) + 2
    assert [each["title"] for each in listed] == ["Work on b", "Work on a", *earlier]
    assert [(each["developer"], each["number"]) for each in listed] == [
        ("ana", number) for number in range(total, 0, -1)
    ]
    assert [(each["branch"], each["commits"]) for each in listed[:2]] == [
        ("b", [{"hash": b["commit"], "subject": "Change b"}]),
        ("a", [{"hash": a["commit"], "subject": "Change a"}]),
    ]
    assert f"**Total Sessions**: {total}".encode() in views["ana/index.md"]
    filters = {"--task": ("03-01-login", a), "--branch": ("b", b), "--commit": (a["commit"], a)}
    for flag, (value, session) in filters.items():
        assert [each["id"] for each in repo.json("list", flag, value)] == [session["id"]]

    def linked_from(url):
        page = (tmp_path / "squash-ab/site" / url / "index.html").read_text("utf-8")
        return [x for x in (a, b) if urls.session(x["id"]) in page]

    assert linked_from(urls.task("task-03-01-login")) == [a]
    assert (linked_from(urls.branch("a")), linked_from(urls.branch("b"))) == ([a], [b])
    assert linked_from("commits/") == [a, b]


@pytest.mark.parametrize("seed", range(6))
def test_any_interleaving_ends_in_one_projection(repo, seed):
    """Each branch also has a teammate who still uses the old writer."""
    chance, root = random.Random(seed), find_root(repo.root)
    twins = [journal_block(1, "Twin")] * 2
    repo.journal(*twins, journal_block(2, "Other"))
    repo.commit()
    journals = {branch: [] for branch in "abc"}
    for branch in journals:
        repo.git("branch", branch)
    titles = ["Twin", "Twin", "Other"]
    for step in range(30):
        branch, other = chance.sample(sorted(journals), 2)
        repo.git("switch", branch)
        action = chance.choice(["record", "record", "append", "migrate", "merge", "merge"])
        if action == "record":
            titles.append(f"Record {step}")
            fields = {"title": titles[-1], "developer": chance.choice(["ana", "李雷"])}
            assert record_session(root, fields, idempotency_key=str(step) * (step % 2)).committed
        elif action == "append":
            titles.append(f"Block {step}")
            journals[branch].append(journal_block(len(journals[branch]) + 1, titles[-1]))
            repo.journal(*journals[branch], developer=f"teammate-{branch}")
        elif action == "migrate":
            migrate(root)
        else:
            repo.git("merge", "--no-edit", other)
        repo.commit()

    results = []
    for order in ("abc", "cba", "bac"):
        repo.git("switch", "--detach", "main")
        for branch in order:
            repo.git("merge", "--no-edit", branch)
        workspace = read_workspace(root)
        assert workspace.diagnostics == []
        assert sorted(session.title for session in workspace.sessions) == sorted(titles)
        results.append(view_texts(workspace, 2000))
    migrate(root)
    results.append(view_texts(read_workspace(root), 2000))
    assert results == [results[0]] * 4
