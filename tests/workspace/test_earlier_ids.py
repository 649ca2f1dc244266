"""An id stays with its source, and whatever names it follows the source's file."""

import pytest

from support.history import fresh_clone
from support.project import Project
from worklore.checks.since.changes import changes_since

TEXT = "# Errors\n\nEvery error has a code.\nNo code is used twice.\n"


def decide(project, source_id):
    project.record("s-1", confirmed_items=[{"text": "Use codes", "source_ids": [source_id]}])


def cite(project, source_id):
    project.page("rule-a", f'Codes [src: {source_id} "has a code"].', [source_id])


def problems(project):
    return [(each.severity, each.code) for each in project.check()]


@pytest.mark.parametrize(
    ("old", "old_id", "new", "new_id"),
    [
        ("spec/errors.md", "spec-errors", "spec/api/codes.md", "spec-api-codes"),
        ("sources/errors.txt", "errors", "../my-docs/codes.md", "doc-my-docs-codes"),
        ("../my-docs/errors.md", "doc-my-docs-errors", "sources/codes.md", "codes"),
        ("tasks/03-01-a/prd.md", "task-03-01-a", "tasks/03-01-b/prd.md", "task-03-01-b"),
    ],
)
@pytest.mark.parametrize("name_it", [decide, cite])
def test_a_rename_is_followed_committed_or_not(repo, name_it, old, old_id, new, new_id):
    repo.write("worklore.toml", '[sources]\ninclude = ["my-docs"]\n')
    repo.write(old, TEXT)
    name_it(repo, old_id)
    repo.commit()
    repo.write(new, TEXT)
    (repo.root / old).unlink()
    repo.git("add", "-A")
    assert repo.read().source(old_id).id == new_id
    repo.commit()
    assert repo.read().source(old_id).id == new_id
    about_it = [each.code for each in repo.check() if old_id in each.message]
    assert about_it == (["renamed-file"] if name_it is cite else [])
    assert changes_since(repo.read(), "HEAD~1").knowledge.stale == []


def test_a_renamed_source_is_still_compared_with_the_base(repo):
    repo.write("spec/a.md", TEXT)
    cite(repo, "spec-a")
    repo.commit()
    repo.git("mv", ".worklore/spec/a.md", ".worklore/spec/b.md")
    repo.commit()
    repo.write("spec/b.md", TEXT.replace("Every", "Almost every"))
    (reworded,) = changes_since(repo.read(), "HEAD").knowledge.reworded
    assert reworded.sentence == "Almost every error has a code."


@pytest.mark.parametrize("pattern", ["sources/pay.md", ".worklore/sources/pay.md", "pay", "wages"])
def test_renaming_an_excluded_file_publishes_neither_it_nor_its_quotes(repo, tmp_path, pattern):
    repo.write("worklore.toml", f'[publish]\nexclude = ["{pattern}"]\n')
    repo.write("sources/pay.md", "Nine zorkmids.")
    repo.record("s-1", 'Pay [src: pay "Nine zorkmids"].')
    repo.commit()
    repo.git("mv", ".worklore/sources/pay.md", ".worklore/sources/wages.md")
    repo.run("build", "--no-search", "--site-dir", tmp_path / "site")
    pages = (tmp_path / "site").rglob("*.html")
    assert [page for page in pages if "zorkmids" in page.read_text("utf-8")] == []
    assert problems(repo) == ([] if pattern == "wages" else [("warning", "unused-exclude")])


def test_the_site_and_show_follow_a_chain_of_renames(repo, tmp_path):
    repo.write("spec/a.md", TEXT)
    decide(repo, "spec-a")
    repo.commit()
    (repo.root / "spec/a.md").rename(repo.root / "spec/b.md")
    repo.write("spec/b.md", TEXT + "More.\n")
    repo.commit()
    (repo.root / "spec/b.md").rename(repo.root / "spec/c.md")
    assert repo.json("show", "spec-a")["id"] == "spec-c"
    repo.run("build", "--no-search", "--site-dir", tmp_path / "site")
    assert "spec/c/" in (tmp_path / "site/decisions/index.html").read_text("utf-8")


def test_a_deleted_source_is_a_note_in_a_shallow_clone_too(repo, tmp_path):
    file = repo.write("sources/errors.md", TEXT)
    decide(repo, "errors")
    repo.commit()
    file.unlink()
    repo.commit()
    repo.git("clone", "--depth=1", repo.path.as_uri(), str(tmp_path / "clone"))
    assert problems(repo) == problems(Project(tmp_path / "clone")) == [("note", "source-gone")]


def test_a_citation_that_cannot_be_followed_says_why(repo):
    file = repo.write("sources/errors.md", TEXT)
    cite(repo, "errors")
    repo.commit()
    file.unlink()
    repo.commit()
    assert "was deleted" in repo.check()[-1].message
    assert "--unshallow" in fresh_clone(repo, "--depth=1").check()[-1].message


def test_a_source_that_never_was_fails_only_while_the_record_can_be_edited(repo):
    decide(repo, "typo")
    assert problems(repo) == [("error", "unknown-source")]
    repo.commit()
    assert problems(repo) == [("warning", "unknown-source")]
    repo.record("s-2", supersedes=["s-1"])
    assert problems(repo) == [("note", "unknown-source")]


@pytest.mark.parametrize(("first", "second"), [("txt", "md"), ("md", "txt")])
def test_the_older_file_keeps_a_shared_id(repo, first, second):
    older = repo.write(f"sources/terms.{first}", "Older")
    repo.commit()
    repo.write(f"sources/terms.{second}", "Newer")
    assert repo.read().sources["terms"].body.text == "Older"
    repo.commit()
    (suffixed,) = repo.read().sources.keys() - {"terms"}
    assert repo.read().sources[suffixed].body.text == "Newer"
    older.unlink()
    assert repo.read().source(suffixed).body.text == "Newer"


def test_with_no_history_the_quoted_file_keeps_it_and_an_exclusion_hides_both(project, tmp_path):
    project.write("sources/terms.txt", "Thirty days.")
    project.write("sources/terms.md", "Other words.")
    project.page("rule-a", 'A month [src: terms "Thirty days"].', ["terms"])
    assert project.read().sources["terms"].path.endswith(".txt")
    project.write("worklore.toml", '[publish]\nexclude = ["terms"]\n')
    project.run("build", "--no-search", "--site-dir", tmp_path / "site")
    assert list((tmp_path / "site/sources").glob("terms*")) == []


@pytest.mark.parametrize(
    ("name", "source_id"),
    [
        ("sources/Terms, v2.md", "Terms-v2"),
        ("sources/[草稿] 条款，二.txt", "草稿-条款-二"),
        ("sources/,.md", "src"),
        ("sources/Terms v2.md", "Terms v2"),
        ("spec/a; b.md", "spec-a-b"),
        ("tasks/03-01-a,b/prd.md", "task-03-01-a-b"),
    ],
)
def test_every_source_has_an_id_that_can_be_cited(project, name, source_id):
    project.write(name, TEXT)
    project.page("rule-a", f'Codes [src: {source_id} "has a code"].', [source_id])
    assert list(project.read().sources) == [source_id]
    assert [each for each in project.check() if each.severity != "note"] == []
