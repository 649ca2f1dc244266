import shutil
import tomllib

FILES = (
    "README.md",
    "README.zh-CN.md",
    "docs/guide.md",
    "docs/adr/0001-poll.md",
    "packages/doors/docs/adr/0001-swing.md",
    "packages/doors/README.md",
    "tests/fixtures/adr/0001-fake.md",
    "build/adr/0001-copy.md",
)


def init(repo):
    repo.write("../.gitignore", "build/\n")
    for path in FILES:
        repo.write(f"../{path}", "# Doors open outward\n")
    said, file = repo.run("init").stdout, repo.root / "worklore.toml"
    return said, tomllib.loads(file.read_text()) if file.exists() else None


def test_init_includes_what_it_finds_and_says_so(repo):
    shutil.rmtree(repo.root, ignore_errors=True)
    said, settings = init(repo)
    include = ["README.md", "README.zh-CN.md", "docs", "packages/doors/docs/adr"]
    assert settings == {"sources": {"include": include}, "publish": {"history": True}}
    assert "Included 5 documents from README.md" in said
    assert "doc-docs-guide" in repo.run("search", "doors").stdout


def test_a_workspace_with_sessions_does_not_start_to_publish_commits(repo):
    repo.record("s-one")
    assert "publish" not in init(repo)[1]


def test_a_workspace_in_use_is_only_told_how(repo):
    repo.write("wiki/pages/.gitkeep", "")
    said, settings = init(repo)
    assert settings is None
    assert 'include = ["README.md"' in said
