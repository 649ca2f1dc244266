import pytest

from worklore.diagnostics import WorkloreError
from worklore.repo.root import find_root


def test_root_is_found_from_below_and_trellis_comes_first(repo):
    (below := repo.path / "src" / "deep").mkdir(parents=True)
    assert find_root(start=below) == (repo.root, repo.path)
    (repo.path / ".trellis").mkdir()
    assert find_root(start=below).prefix == ".trellis/"


def test_the_search_stays_within_the_worktree(repo):
    repo.git("worktree", "add", "--quiet", "trees/other")
    inner = repo.path / "trees" / "other"
    assert find_root(start=inner) == (inner / ".worklore", inner)


def test_a_given_root_beats_the_variable_and_must_exist(project, tmp_path, monkeypatch):
    monkeypatch.setenv("WORKLORE_ROOT", "missing")
    assert find_root(project.path).path == project.root
    with pytest.raises(WorkloreError, match="missing is not a folder"):
        find_root(start=tmp_path)
