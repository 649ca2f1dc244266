"""Searching a built site for a file. All names are made up."""

import pytest
from playwright.sync_api import expect

from support.browser import serve_folder
from support.project import Project
from support.searching import search
from worklore.model.urls import touched_path

KEYPAD, OTHER, TEST = "locker/keypad.py", "old/sim/keypad.py", "tests/test_keypad.py"
ODD = ["ci/Makefile", ".gitignore", "locker/__init__.py", "docs/运营手册.md", "web/<b>.html"]
SESSION = "sessions/s-1/"


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("files"))
    project.record("s-1", title="Make keypad.py pause", paths=[KEYPAD, OTHER, TEST, *ODD])
    project.run("build", "--site-dir", "site")
    with serve_folder(project.path / "site") as url:
        yield url


@pytest.mark.parametrize(
    ("query", "before", "after"),
    [
        ("keypad.py", [KEYPAD, OTHER], [TEST]),
        ("why KEYPAD.py?", [KEYPAD, OTHER], [TEST]),
        ("sim/keypad.py", [OTHER], []),
        (r".\locker\keypad.py", [KEYPAD], []),
        ("keypad", [], [KEYPAD, OTHER, TEST]),
        ("make", [], ["ci/Makefile"]),
        ("keypad.py pause", [], []),
    ],
)
def test_a_file_leads_only_when_the_query_names_it(page, base, query, before, after):
    expected = [*map(touched_path, before), SESSION, *map(touched_path, after)]
    assert search(page, base, query) == expected


def test_odd_names_are_found_and_stay_text(page, base):
    for path in ODD:
        for query in (path, path.rpartition("/")[2]):
            assert search(page, base, query)[0] == touched_path(path), query
            expect(page.locator(".wl-hit__excerpt").first).to_have_text(path)


def test_files_are_a_kind_of_their_own(page, base):
    assert search(page, base, "tests", kind="file") == [touched_path(TEST)]
    expect(page.locator(".wl-hit__kind")).to_have_text("File")


def test_enter_opens_the_page_of_the_file(page, base):
    page.goto(base)
    page.keyboard.press("/")
    page.get_by_role("searchbox").fill("test_keypad.py")
    page.keyboard.press("Enter")

    expect(page.get_by_role("heading", level=1)).to_have_text(TEST)
