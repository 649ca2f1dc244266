from benchmarks.workspace import generate
from support.project import Project


def contents(root):
    return {file.relative_to(root): file.read_bytes() for file in root.rglob("*.*")}


def test_a_generated_workspace_passes_the_strict_check(tmp_path):
    generate(tmp_path, 42, wiki_pages=15)
    project = Project(tmp_path)

    assert project.json("check", "--strict", "--notes") == []
    assert len(project.read().sessions) == 42


def test_the_seed_decides_every_byte(tmp_path):
    first, same, other = (
        contents(generate(tmp_path / name, 5, wiki_pages=6, seed=seed))
        for name, seed in [("first", 1), ("same", 1), ("other", 2)]
    )

    assert first == same != other


def test_records_list_real_commits_of_the_generated_history(tmp_path):
    generate(tmp_path, 20, wiki_pages=6, history=True)
    project = Project(tmp_path)
    hashes = {hash_[:12] for hash_ in project.git("rev-list", "main").split()}
    listed = {commit.hash for each in project.read().sessions for commit in each.record.commits}

    assert len(hashes) == 100
    assert len(listed) / 2 < len(listed & hashes) < len(listed)
    assert project.git("status", "--porcelain").split() == ["??", ".worklore/wiki/"]
