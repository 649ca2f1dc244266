"""The made-up example, inside a repository that knows nothing of it."""

import shutil
from pathlib import Path

import pytest

from support.sites import Pages

EXAMPLE = Path(__file__).parents[2] / "site_src" / "example"


@pytest.fixture
def pages(repo):
    shutil.copytree(EXAMPLE, repo.root, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".cache"))
    repo.commit()
    return Pages(repo)


def test_no_page_shows_a_fault(pages):
    assert not pages.site.diagnostics
    for url in pages.urls:
        for fault in (
            "Not on this branch",
            "not in the repository",
            "Changed since",
            "in_progress",
        ):
            assert fault not in pages[url].text, url
    assert "Gone" not in pages["paths/"].text


def test_each_feature_has_something_to_show(pages):
    shown = {
        "wiki/log/": "Sending a text message rule-text-messages",
        "next-steps/": "Gone quiet",
        "decisions/": "Superseded by 2. Lockers poll the server Each locker keeps one WebSocket",
        "sources/": "uploads its outbox. Accepted",
        "sessions/s-20260318-9be04a17/": "Captured",
        "commits/": "publish.history",
    }
    for url, text in shown.items():
        assert text in pages[url].text, url
