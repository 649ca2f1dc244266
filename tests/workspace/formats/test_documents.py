import pytest

KEY = "ghp_" + "a1B2" * 9


@pytest.mark.parametrize(
    ("text", "title", "body"),
    [
        ("---\ntitle: Named\n---\n# Heading", "Named", "# Heading"),
        ("# Heading\n\nWords", "Heading", "# Heading\n\nWords"),
        ("Words", "a.md", "Words"),
        ("---\nA rule: and: words\n---\nMore", "a.md", "---\nA rule: and: words\n---\nMore"),
        ("---\n# Between rules\n---\nMore", "a.md", "---\n# Between rules\n---\nMore"),
    ],
)
def test_front_matter_is_optional_and_no_text_is_lost(project, text, title, body):
    project.write("sources/a.md", text)
    [document] = project.read().documents
    assert (document.title, document.body.text) == (title, body)


@pytest.mark.parametrize(
    ("opening", "line", "is_shown"),
    [
        ("---\ntitle: Keys: who\n---\n", 2, False),
        ("---\ntitle: A\nrelated: [[a]], [[b]]\n---\n", 3, False),
        ("---\ntitle: Never closed\n", 1, True),
        ("---\n- a\n- list\n---\n", 2, True),
    ],
)
def test_bad_front_matter_is_a_note_and_the_heading_is_the_title(project, opening, line, is_shown):
    project.write("sources/a.md", text := f"{opening}\n# Keys\n\nThe porter has them.")
    [document], [note] = project.read().documents, project.check()
    assert (document.title, document.body.text) == (
        "Keys",
        text[text.index("#") * (not is_shown) :],
    )
    assert text.split("\n")[document.body.line - 1] == document.body.text.split("\n")[0]
    assert note[1:4] == (line, "note", "bad-front-matter")


def test_ids_come_from_paths_and_a_clash_is_reported(project):
    project.write("worklore.toml", '[sources]\ninclude = ["docs", "docs/*/*.md"]')
    for name in ("spec/a/b.md", "spec/a-b.md", "sources/x.md", "sources/x.txt", "../docs/adr/1.md"):
        project.write(name, name)
    ids = list(project.read().sources)
    assert [each[:9] for each in ids[:2]] == ["spec-a-b", "spec-a-b-"]
    assert (ids[2], len(ids[3]), ids[4]) == ("x", 8, "doc-docs-adr-1")
    assert [each.code for each in project.check()] == ["source-id-clash", "id-clash"]


def test_files_that_are_not_read_are_reported_but_litter_is_not(project):
    for name in ("sources/a.pdf", "wiki/pages/sub/a.md", "workspace/ana/todo.md"):
        project.write(name, "Words")
    for name in ("sources/a.md~", "sources/.a.md.swp", "wiki/pages/Thumbs.db", "sources/a.png"):
        project.write(name, "Words")
    assert [each.code for each in project.check()] == ["ignored-file", "ignored-file", "other-file"]


def test_a_secret_is_reported_and_masked_in_every_kind_of_file(project):
    project.record("s-1", f"One\n{KEY}", title=KEY)
    project.journal(f"\n## Session 1: {KEY}\n\n**Date**: 2026-03-02\n")
    project.task("a", prd=KEY, title=KEY)
    project.write("spec/a.md", f"# {KEY}")
    project.page("overview", f"# {KEY}", title=KEY)
    workspace = project.read()
    items = [*workspace.sources.values(), *workspace.pages.values()]
    assert KEY not in repr([(item.title, item.parts, item.files) for item in items])
    secrets = [each for each in project.check() if each.code == "secret"]
    lines = [(project.path / s.path).read_text("utf-8").split("\n")[s.line - 1] for s in secrets]
    assert [KEY in line for line in lines] == [True] * 8
    assert KEY not in repr(secrets)
