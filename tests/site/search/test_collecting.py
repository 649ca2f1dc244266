import pytest

from support.history import change
from support.project import journal_block
from support.sites import Pages
from worklore.site.file_stories import FileStories
from worklore.site.search.collecting import search_documents, searched_items
from worklore.site.site import Host, Site


def test_a_session_is_found_by_its_developer_its_file_and_the_files_of_its_commits(repo):
    for name in ("refunds.py", "private.py"):
        (repo.path / name).write_text("")
    repo.journal(journal_block(1, "One", commit=repo.commit("Add files")), developer="bo", number=3)
    repo.write("worklore.toml", '[publish]\nexclude = ["private.py"]')
    repo.record("s-1")

    documents = search_documents(Site(repo.read(), Host("Test")))
    words = {each.developer: each.text.split() for each in documents if each.kind == "session"}

    assert {"bo", "journal-3.md", "refunds.py"} <= set(words["bo"])
    assert "private.py" not in words["bo"]
    assert {"ana", "s-1.md"} <= set(words["ana"])


def files_of(documents):
    return sorted(each.text for each in documents if each.kind == "file")


@pytest.mark.parametrize("history", ["true", "false"])
def test_each_file_that_has_a_page_is_indexed_once_and_no_other(repo, history):
    change(repo, "Import", {f"vendor/{number}.js": "" for number in range(301)})
    names = ("src/old.py", "src/lone.py", "cited.py", "deleted.py")
    change(repo, "Pay", {"private/pay.py": "", "beside.py": ""})
    change(repo, "Start", {name: f"{name} = 1" for name in names})
    repo.record("s-1", paths=["src/old.py", "private/pay.py", "src", ".worklore/a.md", "../out.py"])
    repo.record("s-2", paths=["./src/old.py", "docs\\指南.md"])
    repo.task("03-01-a", relatedFiles=["planned.py"])
    repo.page("rule-a", 'One [src: file:cited.py "= 1"].', ["file:cited.py"])
    repo.git("mv", "src/old.py", "src/new.py")
    change(repo, "Move", {"deleted.py": None})
    repo.write("worklore.toml", f'[publish]\nexclude = ["private"]\nhistory = {history}')
    pages = Pages(repo)

    documents = search_documents(pages.site)

    tree = pages.site.shared(FileStories).children
    expected = ["cited.py", "docs/指南.md", "planned.py", "src/new.py", "src/old.py"]
    expected += ["src/lone.py"] * (history == "true")
    assert files_of(documents) == sorted(expected) == sorted(p for p in tree if not tree[p])
    assert all(each.url in pages.urls for each in documents)
    assert files_of(each for each in documents if each.demoted) == ["src/old.py"]


def test_a_file_stays_with_the_first_item_to_name_it(repo):
    repo.record("s-old", paths=["a.py"], created_at="2026-01-01T09:00:00Z")
    repo.record("s-new", paths=["a.py", "b.py"], created_at="2026-03-01T09:00:00Z")
    site = Pages(repo).site

    files = {item.id: files_of(search_documents(site, [item])) for item in searched_items(site)}

    assert (files["s-old"], files["s-new"]) == (["a.py"], ["b.py"])
