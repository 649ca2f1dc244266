import pytest

from support.project import Project
from worklore.diagnostics import WorkloreError
from worklore.recording.developer import current_developer, folder_name, sessions_folder
from worklore.repo.root import find_root


def test_the_order_of_places(repo, tmp_path, monkeypatch):
    repo.git("worktree", "add", str(tmp_path / "linked"))
    linked = Project(tmp_path / "linked")
    root = find_root(linked.root)
    assert current_developer(root) == "Test"
    repo.write(".developer", "name=main\n")
    assert current_developer(root) == "main"
    linked.write(".developer", "\ufeffinitialized_at=2026\r\nname = 李雷 \r\n")
    assert current_developer(root) == "李雷"
    monkeypatch.setenv("WORKLORE_DEVELOPER", "env")
    assert current_developer(root) == "env"
    assert current_developer(root, "Flag") == "Flag"


def test_nobody(project, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(project.path / "none"))
    with pytest.raises(WorkloreError, match="--developer NAME"):
        current_developer(find_root(project.root))


def test_a_file_that_names_nobody_is_not_passed_over(repo):
    repo.write(".developer", "ana\n")
    with pytest.raises(WorkloreError, match="name=NAME"):
        current_developer(find_root(repo.root))


@pytest.mark.parametrize("name", ["ana", "EIR", "李雷", "Ana María", "j.doe"])
def test_a_usual_name_is_its_own_folder(name):
    assert folder_name(name) == name


def test_any_other_name_gets_a_safe_folder_of_its_own():
    names = ["..", ".", "../x", "a/b", "a\\b", "C:", "CON", "nul.txt", "Jr.", ".git", "index.md"]
    folders = [folder_name(name) for name in (*names, "长" * 200)]
    assert len(set(folders)) == len(folders)
    for folder in folders:
        assert folder.replace("-", "").isalnum()
        assert folder not in names
        assert len(folder.encode()) < 255


def test_names_that_differ_in_case_share_a_folder(project):
    project.journal(developer="Ana")
    assert sessions_folder(find_root(project.root), "ana").parent.name == "Ana"


def test_a_link_out_of_the_repository_is_refused(project, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (project.root / "workspace").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(WorkloreError, match="leads out of the repository"):
        sessions_folder(find_root(project.root), "ana")
