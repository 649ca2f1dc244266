import pytest

from support.history import change, fresh_clone, record, squash
from support.sites import Pages
from worklore.model import urls
from worklore.repo.root import find_root
from worklore.site.search.collecting import search_documents
from worklore.workspace.reader import Reader

FORGE = "https://github.com/made-up/larkbox"
HOOK = "SECRET_SAUCE = 1\nTIMEOUT = 30  # <seconds>\n" + "".join(f"step_{n}()\n" for n in range(9))


def published(pages):
    """All that the site says, on its pages and in its search."""
    documents = search_documents(pages.site)
    return " ".join([*(pages[url].source for url in pages.urls), *map(str, documents)])


def assert_no_dead_links(pages):
    for url in pages.urls:
        for link in (link for link in pages[url].links if link.startswith("/")):
            target, _, anchor = link[1:].partition("#")
            if target.endswith("/"):
                assert target in pages.urls, (url, link)
                assert not anchor or anchor in pages[target].ids, (url, link)


@pytest.fixture
def hook(repo):
    """A squashed session of a task, a commit with no record, and a bot's."""
    repo.task("03-01-slow", title="Slow doors")
    repo.commit()
    repo.git("switch", "--quiet", "-c", "feat")
    repo.old = change(repo, "Wait longer", {"hook.py": HOOK, "gone.py": "gone\n"})
    repo.session = record(repo, "Timeouts", repo.old, task="03-01-slow", next_steps=["Measure"])
    repo.squashed = squash(repo, "feat", "Hook work (#4)\n\nIts long story.")
    repo.git("mv", "hook.py", "wait.py")
    repo.lone = change(repo, "Unrecorded <b>move</b>\n\nFor the corridor.", {"gone.py": None})
    change(repo, "Bump it", {"lock": "1"}, "--author=renovate[bot] <bot@example.org>")
    return repo


def test_a_build_shows_only_listed_commits_until_history_is_published(hook):
    said = published(Pages(hook))
    assert "Hook work" in said
    for new in ("Unrecorded", "corridor", "long story", "Bump it"):
        assert new not in said
    assert "corridor" in published(Pages(hook, is_preview=True))
    hook.write("worklore.toml", "[publish]\nhistory = false\n")
    assert "Unrecorded" not in published(Pages(hook, is_preview=True))
    assert_no_dead_links(Pages(hook))


def test_commits_weeks_and_files_tell_the_story(hook):
    hook.write("worklore.toml", "[publish]\nhistory = true\n")
    hook.write("spec/doors.md", "# Door rules\n\nSee hook.py.\n")
    pages, session = Pages(hook), f"/sessions/{hook.session}/"
    commit = f"/commits/{hook.squashed[:12]}/"
    file = pages["paths/wait.py/"]
    assert {session, commit, "/tasks/03-01-slow/", "/spec/doors/"} <= set(file.links)
    assert "Unrecorded <b>move</b>" in file.text
    assert "/paths/wait.py/" in pages["paths/hook.py/"].links
    assert {commit, "/paths/wait.py/"} <= set(pages["tasks/03-01-slow/"].links)
    assert f"Squashed into {hook.squashed[:7]}" in pages[session[1:]].text
    assert f"c-{hook.old[:7]}" in pages["commits/"].ids
    assert "2 routine commits" in pages["commits/"].text
    week = pages[pages["weeks/"].links[0][1:]].text
    assert week.index("Slow doors") < week.index("Timeouts") < week.index("Unrecorded")
    assert "Measure" in pages["next-steps/"].text
    searched = [each.title for each in search_documents(pages.site) if each.kind == "commit"]
    assert searched == ["Unrecorded <b>move</b>", "Hook work (#4)", "Start"]
    assert "example" not in published(pages)
    assert_no_dead_links(pages)


def test_no_link_leads_to_a_lost_commit_or_a_deleted_file(hook):
    hook.record("s-lost", commits=["0123456"])
    hook.commit()
    pages = Pages(fresh_clone(hook), repo_url=FORGE)
    links = {link for url in pages.urls for link in pages[url].links if link.startswith(FORGE)}
    assert {link for link in links if ".worklore" not in link and "/issues/" not in link} == {
        f"{FORGE}/commit/{hook.squashed}",
        f"{FORGE}/blob/HEAD/wait.py",
    }
    assert "Not on this branch" in pages["sessions/s-lost/"].text


def test_only_the_cited_lines_are_published(hook):
    commit = f"commit:{hook.lone[:7]}"
    claim = f'It waits [src: file:hook.py "TIMEOUT = 30", {commit} "the corridor"].'
    hook.page("rule-wait", claim, ["file:hook.py", commit])
    pages = Pages(hook)
    assert "Line 2TIMEOUT = 30 # <seconds>" in pages["paths/wait.py/"].text
    assert "For the corridor." in pages[urls.commit(hook.lone[:12])].text
    for uncited in ("SECRET_SAUCE", "step_0"):
        assert uncited not in published(pages)
    assert_no_dead_links(pages)


@pytest.mark.parametrize("pattern", ["session", "commit", "payroll/"])
def test_exclusion_takes_commits_off_the_site(hook, pattern):
    hash_ = change(hook, "Raise zebra salaries\n\nBy a quagga.", {"payroll/rates.py": "1"})
    if pattern == "session":
        pattern = record(hook, "Pay", hash_)
    elif pattern == "commit":
        pattern = f"commit:{hash_[:7]}"
    hook.write("worklore.toml", f'[publish]\nhistory = true\nexclude = ["{pattern}"]\n')
    hook.page("rule-pay", f'It rose [src: commit:{hash_[:9]} "a quagga"].', [f"commit:{hash_[:9]}"])
    said = published(Pages(hook))
    assert "Unrecorded" in said
    for hidden in ("zebra", "quagga", "rates.py", hash_[:7]):
        assert hidden not in said


def test_a_preview_notices_a_commit_and_an_edit_to_cited_code(hook):
    reader = Reader(find_root(hook.root))
    for edit in (lambda: change(hook, "More"), lambda: (hook.path / "wait.py").write_text("")):
        workspace = reader.read()
        assert workspace.source("file:wait.py")
        assert not reader.has_changed()
        edit()
        assert reader.has_changed()


def test_a_first_day_counts_only_what_there_is(repo):
    repo.task("03-01-slow", createdAt="2026-03-01")
    pages = Pages(repo)
    assert "No sessions yet." in pages[""].text
    assert "0 developers" not in pages[""].text
    assert "1 task" in pages["weeks/"].text


def test_a_commit_is_found_by_its_files_unless_they_are_excluded(hook):
    def text():
        documents = search_documents(Pages(hook).site)
        return " ".join(each.text for each in documents if each.kind == "commit")

    hook.write("worklore.toml", "[publish]\nhistory = true\n")
    assert "wait.py" in text()
    hook.write("worklore.toml", '[publish]\nhistory = true\nexclude = ["file:wait.py"]\n')
    assert "wait.py" not in text()


def test_a_folder_whose_files_moved_is_not_called_gone(repo):
    record(repo, "Start", change(repo, "Start", {"old/hook.py": HOOK, "dead/a.py": "a\n"}))
    repo.git("mv", "old", "new")
    change(repo, "Move it", {"dead/a.py": None})
    text = Pages(repo)["paths/"].text
    assert ("old/Moved" in text, "dead/Gone" in text) == (True, True)


def test_a_spec_page_explains_a_file_with_the_words_that_name_it(hook):
    hook.write("spec/errors.md", "# Errors\n\nIn general.\n\n- Never raise in\n  `wait.py`.\n")
    text = Pages(hook)[urls.touched_path("wait.py")].text
    assert ("Never raise in wait.py." in text, "In general" in text) == (True, False)


def test_until_there_is_a_session_the_home_page_says_how_to_get_one(repo):
    repo.write("sources/a.md", "# A")
    assert "worklore connect claude" in Pages(repo)[""].text
    repo.record("s-1")
    assert "worklore connect claude" not in Pages(repo)[""].text
