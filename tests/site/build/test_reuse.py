"""A build may take sections from the one before, but never a stale or damaged one."""

import random
import shutil

import pytest

from support.project import journal_block
from support.sites import files_in
from worklore.site.build.frame import BODY, CONTENTS, Frame
from worklore.site.build.handwritten import Handwritten
from worklore.site.build.output import write_site
from worklore.site.site import Host, Site


@pytest.fixture
def build(repo, tmp_path):
    """Builds over the last build, checks it against a cold one, and says whether it reused."""
    folder, previous, cold = (tmp_path / name for name in ("site", "previous", "cold"))
    folder.mkdir()

    def run(chrome="", **host):
        site = Site(repo.read(), Host("Test", search=False, **host))
        frame = Frame(lambda *_: chrome + CONTENTS + BODY, site.templates)
        for old in (previous, cold):
            shutil.rmtree(old, ignore_errors=True)
        folder.rename(previous)
        had_sessions = (previous / "sessions").exists()
        write_site(site, frame, folder, Handwritten(), previous)
        write_site(site, frame, cold, Handwritten())
        assert files_in(folder) == files_in(cold)
        return had_sessions and not (previous / "sessions").exists()

    return run


def test_sections_are_reused_until_the_theme_the_host_or_the_output_changes(repo, build, tmp_path):
    repo.record("s-1")
    assert [build(), build(), build()] == [False, True, True]
    assert not build("<header>")
    assert not build("<header>", language="zh")

    (tmp_path / "site" / "sessions" / "s-1" / "index.html").unlink()
    assert not build("<header>", language="zh")


def test_what_lies_outside_the_workspace_counts_too(repo, build):
    (repo.path / "a.py").write_text("")
    commit = repo.commit("Add a.py")
    (repo.path / ".git").rename(repo.path.parent / "elsewhere.git")
    repo.git("init", "--quiet")
    repo.journal(journal_block(1, "One", commit=commit))
    repo.record("s-1", "[code](b.py) ![figure](c.svg)")
    build()

    for change in (
        lambda: repo.git("fetch", "--quiet", "../elsewhere.git", "main"),
        lambda: repo.git("remote", "add", "origin", "https://github.com/o/r"),
        lambda: (repo.path / "b.py").write_text(""),
        lambda: (repo.path / "c.svg").write_text("<svg/>"),
        lambda: (repo.path / "c.svg").write_text("<svg></svg>"),
    ):
        change()
        assert not build()


def test_random_edits_never_leave_a_stale_page(repo, build):
    chance = random.Random(3)
    reused = []
    for _ in range(40):
        name, words = f"s-{chance.randrange(3)}", chance.choice(["one", "two"])
        match chance.randrange(6):
            case 0:
                repo.record(name, words, task="t-1")
            case 1:
                repo.task(chance.choice(["t-1", "archive/t-1"]), prd=words)
            case 2:
                repo.page("rule-a", f'Words [src: {name} "{words}"].', [name])
            case 3:
                repo.write("worklore.toml", f'[publish]\nexclude = ["{name}"]')
            case 4:
                repo.journal(journal_block(1, "One", summary=words))
        reused.append(build())
    assert {*reused} == {True, False}
