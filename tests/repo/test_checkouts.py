"""Recording from submodules, nested repositories, sparse checkouts and a detached HEAD."""

import pytest

from support.project import Project
from support.recording import install_hook, record, stored
from worklore.repo.root import find_root


def repository(path):
    """One with a commit on `work`, and no workspace."""
    inner = Project(path)
    inner.root.rmdir()
    inner.git("init", "--initial-branch=work")
    (path / "route.py").write_text("pass")
    return inner, inner.commit("Add the route")


@pytest.fixture(params=["nested", "submodule", "no outer repository"])
def outer(request, project, tmp_path):
    if request.param != "no outer repository":
        project.git("init", "--initial-branch=main")
        project.commit()
    if request.param == "submodule":
        repository(tmp_path / "api")
        project.git("-c", "protocol.file.allow=always", "submodule", "add", "../api", "api")
    else:
        repository(project.path / "api")
    return project


def test_an_inner_repository_records_its_commits_in_the_outer_workspace(outer):
    inner = outer.path / "api"
    head = outer.git("-C", "api", "rev-parse", "HEAD")
    assert find_root(start=inner) == (outer.root, outer.path)
    assert find_root(start=inner, outer=False).path == inner / ".worklore"

    from_inside = stored(outer, record(outer, commits=["HEAD"], folder=inner))
    from_outside = stored(outer, record(outer, commits=[head], folder=outer.path))

    assert from_inside.branch == "work"
    for each in (from_inside, from_outside):
        assert [(c.hash, c.subject, c.repository) for c in each.commits] == [
            (head, "Add the route", "api")
        ]
        assert each.paths == ["api/route.py"]


def test_an_inner_repository_keeps_a_workspace_of_its_own(outer):
    (own := outer.path / "api" / ".worklore").mkdir()
    assert find_root(start=own.parent) == (own, own.parent)


def test_a_folder_in_the_home_is_no_projects_workspace(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    (tmp_path / ".trellis").mkdir()
    inner, _ = repository(tmp_path / "code" / "api")
    assert find_root(start=inner.path).path == inner.path / ".worklore"


def test_a_worktree_inside_the_main_one_never_shares_its_workspace(repo):
    repo.git("worktree", "add", "trees/other")
    assert find_root(start=repo.path / "trees/other").repository == repo.path / "trees/other"


def test_a_detached_head_is_warned_of(repo):
    repo.git("switch", "--detach")
    assert "git switch -c" in record(repo, commit=True).warnings[0]


def test_a_sparse_checkout_records_in_the_workspace_that_it_leaves_out(tmp_path):
    repo = Project(tmp_path / "project", ".trellis")
    repo.git("init", "--initial-branch=main")
    repo.record("s-1")
    repo.write("../src/a.py", "pass")
    repo.commit()
    repo.git("sparse-checkout", "set", "src")
    install_hook(repo, "git add -u")
    assert not repo.root.exists()
    assert "git sparse-checkout add .trellis" in repo.run("list").stderr

    said = repo.json("record", "--title", "Sparse")

    assert (said["committed"], said["path"][:9]) == (True, ".trellis/")
    assert "git sparse-checkout add .trellis" in said["warnings"][0]
    assert repo.git("show", "--name-status", "--format=") == f"A\t{said['path']}"
    found = repo.json("check", "--since", "HEAD~1")
    assert [each["code"] for each in found] == ["sparse-checkout"]
    repo.git("sparse-checkout", "add", ".trellis")
    assert (len(repo.read().sessions), repo.check()) == (2, [])
