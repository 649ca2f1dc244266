"""What each generated page says, and how the pages lead to each other."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from support.project import journal_block
from support.sites import Pages
from worklore.repo.root import find_root
from worklore.site.feeds import sitemaps
from worklore.site.forge import find_forge


def test_an_empty_workspace_says_how_to_begin(project):
    pages = Pages(project)
    assert "worklore record" in pages[""].text
    assert all(pages[url].all("h1") for url in pages.urls)


def test_a_session_and_its_task_branch_commit_and_file_link_both_ways(project):
    project.task("03-01-export")
    project.record(
        "s-1", task="03-01-export", branch="fix", commits=[{"hash": "a1b2c3d"}], paths=["src/a.py"]
    )
    pages = Pages(project)
    links = [link[1:].partition("#")[0] for link in pages["sessions/s-1/"].links]
    (path_url,) = (link for link in links if link.startswith("paths/"))

    for url in ("tasks/03-01-export/", "branches/fix/", "commits/", "developers/ana/", path_url):
        assert url in links
        assert "/sessions/s-1/" in pages[url].links


def test_sessions_have_previous_and_next_within_their_developer(project):
    for day, developer in enumerate(["ana", "bo", "ana", "ana"], 1):
        project.record(f"s-{day}", developer=developer, created_at=f"2026-03-0{day}")
    page = Pages(project)["sessions/s-3/"]
    turns = {link["rel"]: link["href"] for link in page.all("a") if "rel" in link}
    assert turns == {"prev": "/sessions/s-1/", "next": "/sessions/s-4/"}
    assert "Session 2" in page.text


def test_a_superseded_session_is_marked_and_leads_to_its_successor(project):
    project.record("s-1")
    project.record("s-2", supersedes=["s-1"], developer="bo")
    page = Pages(project)["sessions/s-1/"]
    assert "Superseded" in page.text
    assert "/sessions/s-2/" in page.links


def test_placeholders_are_on_no_page_and_odd_commit_cells_are(project):
    project.journal(journal_block(1, "One", summary="(Add summary)", commit="pending"))
    pages = Pages(project)
    text = " ".join(pages[url].text for url in pages.urls)
    assert not any(filler in text for filler in ("Add summary", "see git log", "task complete"))
    assert "pending" in pages[pages.site.workspace.sessions[0].url].text


def test_prose_outside_any_session_is_reached_from_its_developer(project):
    project.journal("\nThe cache key needs the locale.\n", journal_block(1, "One"))
    pages = Pages(project)
    (note,) = (link for link in pages["developers/ana/"].links if link.startswith("/notes/ana"))
    assert "The cache key needs the locale." in pages[note[1:]].text


def test_developers_have_urls_that_differ_where_case_is_ignored(project):
    for number, name in enumerate(["ana", "林晓", "page"]):
        project.record(f"s-{number}", developer=name)
    project.write(
        "workspace/other/sessions/s-9.json",
        '{"schema_version": 1, "id": "s-9", "developer": "Ana", "title": "x", '
        '"created_at": "2026-03-01"}',
    )
    urls = [url for url in Pages(project).urls if url.startswith("developers/")]
    assert len({url.lower() for url in urls}) == 1 + 2 * 4
    assert all(url.isascii() for url in urls)


def test_long_lists_are_paged_and_lose_nothing(project):
    for number in range(120):
        project.record(f"s-{number}", "## Notes\n\nText", branch="main", paths=["a.py"])
    pages = Pages(project)
    everything = {f"/sessions/s-{number}/" for number in range(120)}

    for start in ("sessions/", "branches/main/", "developers/ana/", "paths/a.py/"):
        urls = [start, f"{start}page/2/", f"{start}page/3/"]
        shares = [everything & set(pages[url].links) for url in urls]
        assert max(map(len, shares)) < 100
        assert set.union(*shares) == everything
    journals = [pages[url] for url in pages.urls if "/journal-" in url]
    assert {link for page in journals for link in page.links} >= everything
    assert all(len(page.ids) == len(set(page.ids)) for page in journals)


def test_a_task_tells_its_story(project):
    project.task("03-01-parent", children=["03-08-paged-export"])
    project.task("03-08-paged-export", prd="# Plan\n\n- [x] a\n- [ ] b\n- [ ] c", title="Paging")
    summary = Path(__file__).parents[2] / "workspace/trellis" / "finish-summary.json"
    project.write("tasks/03-08-paged-export/finish-summary.json", summary.read_bytes())
    project.journal(journal_block(1, "Paging"))
    pages = Pages(project)

    page = pages["tasks/03-08-paged-export/"]
    for words in (
        "1/3",
        "Large exports time out.",
        "One response. → A stream.",
        "matched by title",
    ):
        assert words in page.text
    assert "/tasks/03-01-parent/" in page.links
    assert "/tasks/03-08-paged-export/" in pages["tasks/03-01-parent/"].links


def test_an_archived_task_gets_a_derived_summary_that_lists_its_gaps(project):
    project.task("archive/2026-03/03-01-a", prd="## Goal\n\nStop timeouts.", branch="fix")
    project.record("s-1", task="03-01-a", summary="Exports stream.", commits=["a1b2c3d"])
    text = Pages(project)["tasks/03-01-a/"].text
    assert "ProblemStop timeouts.OutcomeExports stream." in text
    assert "Could not be recovered: base branch, changed paths, pull request" in text


def test_home_shows_what_is_open_and_not_what_is_settled(project):
    project.task("03-01-live", title="Live task", status="in_progress")
    project.task("archive/2026-03/03-01-old", title="Old task")
    project.record("s-1", task="03-01-live", next_steps=["Earlier step"], created_at="2026-03-01")
    project.record("s-2", task="03-01-live", next_steps=["Later step"], summary="More.")
    project.record("s-3", confirmed_items=[{"text": "Use six digits", "source_ids": ["s-1"]}])
    project.page("conflict-a", "[src: s-1]", ["s-1"], title="Open one")
    project.page(
        "conflict-b", "[src: s-1]", ["s-1"], title="Settled", status="resolved", resolved_by="s-3"
    )
    home = Pages(project)[""]

    for words in (
        "Live task",
        "Later step",
        "Use six digits",
        "Open one",
        "2026-03-02: 2 sessions",
    ):
        assert words in home.text
    for words in ("Old task", "Earlier step", "Settled"):
        assert words not in home.text


def test_journal_sessions_get_file_pages_from_git(repo):
    (repo.path / "export.py").write_text("")
    repo.journal(journal_block(1, "Page it", commit=repo.commit("Add the export")[:7]))
    pages = Pages(repo)
    assert "Page it" in pages["paths/export.py/"].text
    assert "Add the export" in pages["commits/"].text


@pytest.mark.parametrize(
    ("remote", "commit_url"),
    [
        ("git@github.com:o/r.git", "https://github.com/o/r/commit/a1b2c3d"),
        ("https://me:hunter22@github.com/o/r.git", "https://github.com/o/r/commit/a1b2c3d"),
        ("ssh://git@gitlab.com:22/g/sub/r.git", "https://gitlab.com/g/sub/r/-/commit/a1b2c3d"),
        ("http://gitlab.example:8080/g/r", "http://gitlab.example:8080/g/r/-/commit/a1b2c3d"),
        ("../elsewhere.git", None),
        ("work-alias:o/r.git", None),
    ],
)
def test_the_forge_comes_from_the_remote(repo, remote, commit_url):
    repo.git("remote", "add", "origin", remote)
    forge = find_forge(find_root(repo.root))
    assert (forge and forge.commit("a1b2c3d")) == commit_url


def test_the_feed_is_well_formed_whatever_a_title_holds(project):
    project.record("s-1", title="a < b \x1b[0m", created_at="2026-03-02T17:00:00+08:00")
    files = Pages(project, url="https://example.org/lore/").routes.files()
    entry = ElementTree.fromstring(files["feed.xml"]()).find("{*}entry")
    assert entry.findtext("{*}title") == "a < b "
    assert entry.findtext("{*}updated") == "2026-03-02T17:00:00+08:00"
    assert entry.find("{*}link").get("href") == "https://example.org/lore/sessions/s-1/"
    assert "(https://example.org/lore/sessions/s-1/)" in files["llms.txt"]()


def test_a_sitemap_past_the_protocols_limit_is_split():
    files = sitemaps("/", [f"{number}/" for number in range(50_001)])
    counts = {name: len(ElementTree.fromstring(text)) for name, text in files.items()}
    assert counts == {"sitemap.xml": 2, "sitemap-1.xml": 50_000, "sitemap-2.xml": 1}


def test_the_graph_joins_pages_to_each_other_and_to_their_sources(project):
    project.record("s-1")
    project.page("overview", "See [[term-a]].")
    project.page("term-a", "A. [src: s-1]", ["s-1"])
    graph = json.loads(Pages(project).routes.files()["wiki/graph.json"]())
    assert sorted(graph["links"]) == [
        ["wiki/overview/", "wiki/term-a/"],
        ["wiki/term-a/", "sessions/s-1/"],
    ]


def test_a_commit_has_one_row_at_any_length_and_two_alike_have_two(project):
    for number, hash_ in enumerate(["a1b2c3d999", "a1b2c3d", "a1b2c3d4e5", "A1B2C3D4E5F6"]):
        project.record(f"s-{number}", commits=[hash_])
    pages = Pages(project)
    assert pages["commits/"].ids == ["c-a1b2c3d", "c-a1b2c3d999"]
    assert "/commits/#c-a1b2c3d999" in pages["sessions/s-0/"].links


def test_blank_values_and_paths_from_outside_the_repository_are_left_out(project):
    paths = ["D:/notes/a.md", "/etc/hosts", "../a.py", ".\\src\\a.py"]
    project.record("s-1", paths=paths, next_steps=[" "], issues=["", "1"], keywords=[""])
    pages = Pages(project)
    assert "No next step is open." in pages["next-steps/"].text
    assert "Issues#1 Files src/a.py Cite as" in pages["sessions/s-1/"].text


def test_a_title_links_a_session_to_its_task_whatever_its_case(project):
    project.task("03-01-ci", title="Fix docker CI")
    project.record("s-1", title="Fix Docker CI")
    assert "/sessions/s-1/" in Pages(project)["tasks/03-01-ci/"].links
