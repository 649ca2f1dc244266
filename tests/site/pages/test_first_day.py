"""The site just after `init`, when nothing has been recorded or written."""

import pytest

from support.sites import Pages


@pytest.fixture
def fresh(repo):
    (repo.path / "README.md").write_text("# Larkbox\n\nParcel lockers.\n")
    repo.commit()
    repo.run("init")
    return repo


def test_empty_pages_say_what_to_do_and_count_no_zeros(fresh):
    pages = Pages(fresh)

    assert "worklore connect" in pages["sessions/"].text
    assert "Ask your agent to update the wiki" in pages["wiki/overview/"].text
    assert "no claims yet" in pages["health/"].text
    for url in ("sessions/", "sources/"):
        assert "0" not in pages[url].text


def test_skeleton_pages_follow_the_language_until_someone_writes_in_them(fresh):
    glossary = fresh.root / "wiki" / "pages" / "glossary.md"
    glossary.write_text(glossary.read_text("utf-8") + "\n## Outbox\n", "utf-8")
    pages = Pages(fresh, language="zh")

    assert "Overview" not in pages["wiki/"].text + pages["wiki/overview/"].text
    assert "Glossary" in pages["wiki/"].text
    assert "Outbox" in pages["wiki/glossary/"].text
