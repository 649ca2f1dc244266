import pytest


def included(project, settings):
    for path in ("docs/a.md", "docs/drafts/b.md", "packages/doors/adr/c.md", "app/[id]/d.md"):
        project.write(f"../{path}", "Text")
    project.write("worklore.toml", f"[sources]\n{settings}\n")
    workspace = project.read()
    notes = [(each.severity, each.code) for each in workspace.diagnostics]
    return [each.path.rpartition("/")[2] for each in workspace.documents], notes


@pytest.mark.parametrize(
    ("settings", "names"),
    [
        ('include = ["packages/*/adr"]', ["c.md"]),
        ('include = ["**/adr/"]', ["c.md"]),
        ('include = ["packages/*"]', ["c.md"]),
        ('include = ["docs/*"]', ["a.md"]),
        ('include = ["app/[id]"]', ["d.md"]),
        ('include = ["docs"]\nexclude = ["docs/drafts/"]', ["a.md"]),
        ('include = ["docs", "packages"]\nexclude = ["**/adr", "./docs/A.md"]', ["b.md"]),
    ],
)
def test_patterns_name_files_or_folders(project, settings, names):
    assert included(project, settings) == (names, [])


def test_a_pattern_that_gives_nothing_is_a_note(project):
    assert included(project, 'include = ["doc"]') == ([], [("note", "unused-include")])


def test_what_git_ignores_is_left_out_unless_git_has_it(repo):
    repo.write("../.gitignore", "drafts/\nadr/\nd.md\n")
    repo.write("../packages/doors/adr/c.md", "Text")
    repo.git("add", "--force", "packages")
    found = included(repo, 'include = ["docs", "packages", "app"]')
    assert found == (["a.md", "c.md"], [("note", "unused-include")])


def test_an_unreadable_file_blocks_nothing(project):
    project.write("../docs/old.md", "").write_bytes("旧的".encode("gbk"))
    assert included(project, 'include = ["docs"]') == (["a.md", "b.md"], [("note", "not-utf8")])
    assert "docs/old.md" in project.run("check", "--strict", "--notes").stdout
