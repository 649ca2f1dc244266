"""Links from pages to GitHub and GitLab, for remotes as git really stores them."""

import pytest

from support.project import journal_block
from support.sites import Pages

GITHUB, GITLAB = "https://github.com/o/r/", "https://gitlab.com/team/sub/r/-/"


def forge_links(page):
    return {link for link in page.links if "://" in link}


@pytest.mark.parametrize(
    ("remote", "base"),
    [
        ("https://github.com/o/r", GITHUB),
        ("https://me:made-up@github.com/o/r.git/", GITHUB),
        ("git@github.com:o/r.git", GITHUB),
        ("git@github.com-work:o/r.git", GITHUB),
        ("ssh://git@ssh.github.com:443/o/r.git", GITHUB),
        ("https://gitlab.com/team/sub/r.git", GITLAB),
        ("git@gitlab.com:team/sub/r.git", GITLAB),
        ("ssh://git@altssh.gitlab.com:443/team/sub/r.git", GITLAB),
        ("ssh://git@gitlab.example.org:2222/o/r.git", "https://gitlab.example.org/o/r/-/"),
        ("http://gitlab.example.org:8080/o/r.git", "http://gitlab.example.org:8080/o/r/-/"),
    ],
)
def test_a_session_links_to_its_file_issues_and_code(repo, remote, base):
    repo.git("remote", "add", "origin", remote)
    repo.write("../src/导出 a.py", "x = 1\n")
    repo.record("s-1", "See #7.", issues=["12", "!3"], paths=["src/导出 a.py"])
    repo.commit("Export")

    request = "merge_requests" if base.endswith("/-/") else "issues"
    assert forge_links(Pages(repo)["sessions/s-1/"]) == {
        f"{base}blob/HEAD/.worklore/workspace/ana/sessions/s-1.md",
        f"{base}blob/HEAD/src/%E5%AF%BC%E5%87%BA%20a.py",
        f"{base}issues/7",
        f"{base}issues/12",
        f"{base}{request}/3",
    }


def test_a_journal_block_links_to_its_line_and_its_commit(repo):
    repo.git("remote", "add", "origin", "git@gitlab.com:team/sub/r.git")
    commit = repo.commit("Page the export")
    journal = repo.journal(journal_block(1, "One"), journal_block(2, "Two", commit=commit))
    repo.commit("Journal")
    line = journal.read_text().split("\n").index("## Session 2: Two") + 1

    pages = Pages(repo)
    page = pages[pages.site.workspace.sessions[-1].url]
    path = ".worklore/workspace/ana/journal-1.md"
    assert f"{path}:{line}" in page.text
    assert f"{GITLAB}blob/HEAD/{path}?plain=1#L{line}" in page.links
    assert any(f"{GITLAB}commit/{commit}" in pages[url].links for url in pages.urls)


def test_repo_url_wins_over_the_remote(repo):
    repo.git("remote", "add", "origin", "git@gitlab.com:team/sub/r.git")
    repo.write("worklore.toml", f'repo_url = "{GITHUB}"')
    repo.record("s-1")
    repo.commit("Record")
    assert forge_links(Pages(repo)["sessions/s-1/"]) == {
        f"{GITHUB}blob/HEAD/.worklore/workspace/ana/sessions/s-1.md"
    }


def test_with_no_forge_a_session_still_names_its_file(repo):
    repo.git("remote", "add", "origin", "../elsewhere.git")
    repo.record("s-1")
    page = Pages(repo)["sessions/s-1/"]
    assert ".worklore/workspace/ana/sessions/s-1.md" in page.text
    assert forge_links(page) == set()
