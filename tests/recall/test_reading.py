import json

import pytest

from support.project import journal_block
from worklore import WorkloreError, find_root, read_source, read_wiki_page, show_source

KEY = "ghp_" + "a1B2" * 9


def test_show_gives_a_record_whole_with_its_successor(project):
    project.record("s-old", "The notes.", tests=["3 passed"], mood="calm")
    project.record("s-new", supersedes=["s-old"])
    text = project.run("show", "s-old").stdout
    assert all(said in text for said in ("Superseded by: s-new", "The notes.", "3 passed", "calm"))
    shown = project.json("show", "s-old")
    assert (shown["kind"], shown["citable"], shown["tests"]) == ("session", True, ["3 passed"])


def test_show_gives_one_block_of_a_journal(project):
    project.journal(
        journal_block(1, "First"), journal_block(2, "Second"), journal_block(3, "Third")
    )
    text = project.json("show", project.json("list")[1]["id"])["text"]
    assert text.startswith("## Session 2: Second")
    assert "First" not in text
    assert "Third" not in text


def test_an_id_from_before_a_summary_was_edited_still_works(project):
    project.journal(journal_block(1, "First"))
    earlier = project.json("list")[0]["id"]
    project.journal(journal_block(1, "First", summary="Reworded."))
    assert project.json("show", earlier)["summary"] == "Reworded."


def test_show_gives_a_task_with_its_files_and_sessions(project):
    project.task("03-01-login", prd="# Goal\n\nLet people in.", description="登录\\u4e00")
    project.record("s-1", task="03-01-login")
    shown = show_source(find_root(project.root), "task-03-01-login")
    assert shown["sessions"] == ["s-1"]
    assert "Let people in." in shown["text"]
    assert '"登录\\\\u4e00"' in shown["text"]


def test_show_explains_a_wiki_slug_and_an_unknown_id(project):
    project.task("03-01-login")
    project.page("glossary", "")
    assert "worklore wiki read glossary" in project.run("show", "glossary", status=1).stderr
    assert "`task-03-01-login`?" in project.run("show", "03-01-login", status=1).stderr
    assert "worklore search" in project.run("show", "../../x", status=1).stderr


def test_a_document_named_like_a_wiki_page_hides_neither(project):
    project.write("sources/glossary.md", "From the supplier.")
    project.page("glossary", "From the wiki.")
    root = find_root(project.root)
    assert show_source(root, "glossary")["text"] == "From the supplier."
    assert read_wiki_page(root, "glossary")["text"] == "From the wiki."


def test_pages_add_up_to_the_whole(project):
    text = "".join(f"line {number}\n" for number in range(300)) + "长" * 1200
    project.write("sources/long.txt", text)
    root = find_root(project.root)
    count = read_source(root, "long", page_chars=500)["pages"]
    pages = [read_source(root, "long", page=n + 1, page_chars=500)["text"] for n in range(count)]
    assert "".join(pages).endswith(text)
    assert max(map(len, pages)) == 500
    with pytest.raises(WorkloreError, match=f"{count} pages"):
        read_source(root, "long", page=count + 1, page_chars=500)


def test_no_output_and_no_cache_holds_a_secret(repo):
    said = f"deploy with {KEY} from /home/carol/app"
    repo.record("s-1", said, title=said, summary=said, next_steps=[said], branch="main")
    repo.write("../code.py", "")
    repo.commit(said)
    for command in ("list", "show s-1", "search deploy", "evidence deploy", "context"):
        output = json.dumps(repo.json(*command.split()))
        assert "masked-github-token" in output
        assert KEY not in output
        assert "carol" not in output
    assert KEY.encode() not in (repo.root / ".cache/recall.sqlite").read_bytes()
