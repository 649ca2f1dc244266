import pytest

from support.project import journal_block


def views(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_text("utf-8") for file in files}


def render(project):
    project.run("render")
    return views(project.root / ".cache/views")


def test_the_views_show_records_and_blocks_and_are_not_tracked(repo):
    repo.task("03-01-login")
    repo.journal(journal_block(9, "Old", date="2026-03-01", summary="```\nleft open"))
    repo.record("s-1", "Key in /home/ana/x", title="A | <b> `<c>`", task="03-01-login", tests=["t"])
    repo.record("s-2", supersedes=["s-1"], confirmed_items=[{"text": "Go", "source_ids": ["s-1"]}])
    repo.commit()

    found = render(repo)

    assert sorted(found) == ["ana/index.md", "ana/journal-1.md", "index.md", "log.md"]
    assert "| [ana](ana/index.md) | 3 | 2026-03-02 |" in found["index.md"]
    row = r"| 2 | 2026-03-02 | [A \| \<b> `<c>`](journal-1.md) (superseded) | - | - | `03-01-login`"
    assert row in found["ana/index.md"]
    journal = found["ana/journal-1.md"]
    for text in ("## Session 1: Old", "left open\n```\n", "/home/[user]/x", "- Go [src: s-1]"):
        assert text in journal
    assert "### Testing\n\n- t\n" in journal
    assert "task complete" not in journal
    assert "see git log" not in journal
    assert repo.git("status", "--short") == ""


def test_journals_roll_over_and_stale_views_go(project):
    project.write("config.yaml", "max_journal_lines: 20\n")
    for number in range(7):
        project.record(f"s-{number}")
    gone = project.record("s-9", developer="bo")
    journals = [text for name, text in sorted(render(project).items()) if "ana/journal" in name]
    assert [text.count("## Session") for text in journals] == [3, 3, 1]
    assert max(text.count("\n") for text in journals) <= 20

    gone.unlink()
    project.write("config.yaml", "")
    project.write(".cache/views/ana/journal-9.md", "Mine.")
    left = ["ana/index.md", "ana/journal-1.md", "ana/journal-9.md", "index.md", "log.md"]
    assert sorted(render(project)) == left


def test_each_developer_has_a_folder_on_any_disk(project):
    for number, name in enumerate(["Ana", "Log.md", "../x", "index.md"]):
        text = project.record("s-x").read_text().replace('"ana"', f'"{name}"')
        project.write(f"workspace/ana/sessions/{number}.md", text.replace("s-x", f"s-{number}"))
    (project.root / "workspace/ana/sessions/s-x.md").unlink()
    assert len({name.lower() for name in render(project)}) == 2 + 4 * 2


@pytest.mark.parametrize("out", [".worklore/workspace", ".worklore/spec/views", "docs", "a-file"])
def test_nothing_real_is_overwritten(project, out):
    project.journal(journal_block(1, "One"))
    project.write("../docs/index.md", "Mine.")
    project.write("../a-file", "Mine.")
    before = views(project.path)
    assert "--out" in project.run("render", "--out", out, status=1).stderr
    assert views(project.path) == before


def test_a_broken_record_is_mentioned(project):
    project.record("s-1")
    project.write("workspace/ana/sessions/s-2.md", "---\n{")
    done = project.run("render", "--out", "out")
    assert "of 1 session" in done.stdout
    assert "worklore check" in done.stderr
