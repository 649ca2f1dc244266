from support.project import journal_block
from worklore.site.search.collecting import search_documents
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
