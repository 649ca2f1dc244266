"""What must not be published is in no byte of a built site."""

import pytest

from support.project import journal_block
from support.sites import Pages, files_holding

KEY = "ghp_" + "m4deUp" * 6


def test_a_secret_and_a_home_folders_name_are_nowhere_in_the_site(project, tmp_path):
    leak = f"canary {KEY} in /home/zelda/app"
    project.journal(journal_block(1, leak, summary=leak))
    project.record("s-1", leak, summary=leak, paths=["/home/zelda/a.py"], branch=KEY)
    project.task("03-01-a", prd=f"[{leak}](/home/zelda/notes.md)", title=leak)
    project.page("term-a", f'{leak} [src: s-1 "{leak}"]', ["s-1"], title=leak)

    done = project.run("build", "--site-dir", tmp_path / "site")

    assert KEY not in done.stderr + done.stdout
    assert files_holding(tmp_path / "site", "m4deUp" * 2) == []
    assert files_holding(tmp_path / "site", "zelda") == []
    # The same search does see into the compressed index.
    assert any(name.startswith("pagefind/") for name in files_holding(tmp_path / "site", "canary"))


def test_an_excluded_source_and_the_words_quoted_from_it_are_nowhere(project, tmp_path):
    project.write("worklore.toml", '[publish]\nexclude = ["sources/payroll.md", "s-2"]')
    project.write("sources/payroll.md", "# Zebra terms\n\nThe zebra earns nine coins.")
    project.record("s-1", 'See [it](../../../sources/payroll.md) [src: payroll "zebra earns"].')
    project.record(
        "s-2", title="Zebra talk", branch="zebra", supersedes=["s-1"], paths=["zebra.py"]
    )
    project.record("s-3", confirmed_items=[{"text": "Agreed", "source_ids": ["payroll"]}])
    body = (
        '- Pay is set [src: payroll "zebra earns nine"].\n- Or not [src: payroll "zebra is free"].'
    )
    project.page("conflict-pay", body, ["payroll"])

    project.run("build", "--site-dir", tmp_path / "site")

    assert files_holding(tmp_path / "site", "zebra") == []
    assert "wiki/conflict-pay/index.html" in files_holding(tmp_path / "site", "is not published")


@pytest.mark.parametrize(
    "pattern",
    ["task-03-01-a", "task-*", "tasks/03-01-a", ".worklore/tasks/**", "tasks\\\\archive", "TASKS/"],
)
def test_a_pattern_names_an_id_a_path_or_a_folder_even_after_archiving(project, pattern):
    project.task("archive/2026-03/03-01-a")
    project.record("s-1")
    project.write("worklore.toml", f'[publish]\nexclude = ["{pattern}"]')
    assert list(Pages(project).site.workspace.sources) == ["s-1"]


def test_part_of_a_task_can_be_excluded(project):
    project.task("03-01-a", prd="Public plan")
    project.write("tasks/03-01-a/research/vendor.md", "Zebra prices")
    project.page("rule-a", 'Costly [src: task-03-01-a "Zebra prices"].', ["task-03-01-a"])
    project.write("worklore.toml", '[publish]\nexclude = ["tasks/**/research"]')
    pages = Pages(project)
    assert "Public plan" in pages["tasks/03-01-a/"].text
    assert not any("Zebra" in pages[url].source for url in pages.urls)


def test_migrating_an_excluded_journal_does_not_publish_it(project):
    project.journal(journal_block(1, "One"))
    project.write("worklore.toml", '[publish]\nexclude = ["workspace/ana/journal-1.md"]')
    project.run("migrate")
    site = Pages(project).site
    assert len(site.whole.sessions) == 1
    assert site.workspace.sessions == []


def test_an_edited_block_stays_excluded_by_its_first_id(project):
    block = journal_block(1, "One")
    project.journal(block)
    project.write("worklore.toml", f'[publish]\nexclude = ["{project.read().sessions[0].id}"]')

    project.journal(journal_block(1, "One", summary="Edited in place."))
    assert Pages(project).site.workspace.sessions == []

    project.journal(block)
    project.run("migrate")
    project.journal(block, "\n### Testing\n\nAdded later.\n")
    project.run("migrate")
    site = Pages(project).site
    assert (len(site.whole.sessions), site.workspace.sessions) == (2, [])


def test_a_pattern_that_hides_nothing_is_reported(project):
    project.write("sources/payroll.md", "Pay")
    patterns = '"payroll",\n"sources/payrol.md",\n"private-*"'
    project.write("worklore.toml", f"[publish]\nexclude = [\n{patterns}]")
    found = [(each.code, each.severity, each.line) for each in project.check()]
    assert found == [("unused-exclude", "warning", 4), ("unused-exclude", "note", 5)]


def test_broken_settings_hide_everything_only_if_they_might_hide_something(project):
    project.write("sources/payroll.md", "Pay")
    project.write("worklore.toml", '[publish]\nexclude = ["payroll"]\nx = =')
    assert Pages(project).site.workspace.documents == []
    project.write("worklore.toml", "x = =")
    assert len(Pages(project).site.workspace.documents) == 1


def test_neither_an_image_nor_a_citation_inside_a_link_escapes(project):
    project.task("03-01-a", prd="Zebra prices")
    project.write("tasks/03-01-a/shot.png", b"pixels")
    link = '[more [src: task-03-01-a "Zebra prices"]](https://example.org)'
    project.write("spec/guide.md", f"![shot](../tasks/03-01-a/shot.png) {link}")
    project.write("worklore.toml", '[publish]\nexclude = ["task-03-01-a"]')
    pages = Pages(project)
    assert "Zebra" not in pages["spec/guide/"].source
    assert "not published" in pages["spec/guide/"].text
    assert not [path for path in pages.routes.files() if "media" in path]


def test_a_file_with_a_secret_in_its_name_is_reported_and_not_published(project):
    project.write(f"sources/{KEY}.md", "Text")
    (found,) = project.check()
    assert (found.code, found.path) == ("secret", ".worklore/sources/[masked-github-token].md")
    assert Pages(project).site.workspace.sources == {}
