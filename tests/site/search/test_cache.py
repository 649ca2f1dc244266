import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from worklore.diagnostics import WorkloreError
from worklore.site.search import SearchDocument, build_search_index, bundle, cache, pagefind

DOCUMENTS = [
    SearchDocument("sessions/s-1/", "Refund window", "session", "退款在 30 天后关闭。", "ada"),
    SearchDocument("", "Home", "page", "Welcome"),
]


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def folders_beside(index):
    return {path for path in index.parent.iterdir() if path.is_dir()}


@pytest.fixture
def pagefind_runs(monkeypatch):
    runs, executable = [], pagefind.get_executable()
    monkeypatch.setattr(pagefind, "get_executable", lambda: runs.append(1) or executable)
    return runs


def test_the_same_documents_in_any_order_reuse_the_index(tmp_path, pagefind_runs):
    first = build_search_index(DOCUMENTS, tmp_path)

    assert build_search_index(reversed(DOCUMENTS), tmp_path) == first
    assert len(pagefind_runs) == 1


@pytest.mark.parametrize("field", SearchDocument._fields)
def test_a_change_to_any_field_gives_what_a_cold_build_gives(tmp_path, field):
    before = contents(build_search_index(DOCUMENTS, tmp_path / "warm"))
    changed = [DOCUMENTS[0]._replace(**{field: field == "demoted" or "other"}), DOCUMENTS[1]]

    after = contents(build_search_index(changed, tmp_path / "warm"))

    assert after != before
    assert after == contents(build_search_index(changed, tmp_path / "cold"))


def test_another_pagefind_version_builds_again(tmp_path, monkeypatch):
    first = build_search_index(DOCUMENTS, tmp_path)
    monkeypatch.setattr(cache, "code_digest", lambda package: "99.0")

    assert build_search_index(DOCUMENTS, tmp_path) != first


def test_shards_are_byte_stable(tmp_path, monkeypatch):
    monkeypatch.setattr(bundle, "SHARD_CHARACTERS", 5)
    one, two = (contents(build_search_index(DOCUMENTS, tmp_path / name)) for name in "ab")

    assert one == two
    assert "shard-1/pagefind-entry.json" in one


def test_only_what_the_browser_uses_is_published(tmp_path):
    names = set(contents(build_search_index(DOCUMENTS, tmp_path)))

    assert {name for name in names if name.endswith((".js", ".css", ".html"))} == {"pagefind.js"}


def test_old_indexes_are_pruned_but_not_the_one_just_replaced(tmp_path):
    built = [build_search_index([DOCUMENTS[0]._replace(text=str(n))], tmp_path) for n in range(5)]

    assert folders_beside(built[-1]) == set(built[-3:])


def test_threads_build_an_index_once(tmp_path, pagefind_runs):
    with ThreadPoolExecutor(4) as pool:
        seen = list(pool.map(lambda _: contents(build_search_index(DOCUMENTS, tmp_path)), range(4)))

    assert len(pagefind_runs) == 1
    assert all(files == seen[0] for files in seen)


def test_a_killed_build_leaves_nothing_that_is_used(tmp_path):
    script = f"""
import pathlib, time
from worklore.site.search import SearchDocument, build_search_index, bundle
bundle._facets = lambda documents: (print(flush=True), time.sleep(60))
build_search_index({DOCUMENTS!a}, pathlib.Path({str(tmp_path / "warm")!a}))
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as child:
        assert child.stdout.readline(), "the child should have got most of the way"
        child.kill()

    index = build_search_index(DOCUMENTS, tmp_path / "warm")

    assert contents(index) == contents(build_search_index(DOCUMENTS, tmp_path / "cold"))
    assert folders_beside(index) == {index}


@pytest.mark.parametrize(
    ("executable", "cause"),
    [(sys.executable, "ended with status 2"), ("no-such-pagefind", "could not be started")],
)
def test_a_failing_pagefind_is_a_plain_error(tmp_path, monkeypatch, executable, cause):
    monkeypatch.setattr(pagefind, "get_executable", lambda: executable)

    with pytest.raises(WorkloreError, match=f"{cause}.*--no-search"):
        build_search_index(DOCUMENTS, tmp_path)
    assert not folders_beside(tmp_path / "search-index/lock")


def test_a_pagefind_that_writes_nothing_is_a_plain_error(tmp_path, monkeypatch):
    monkeypatch.setattr(pagefind, "_run", lambda folder, language: None)

    with pytest.raises(WorkloreError, match="output is incomplete"):
        build_search_index(DOCUMENTS, tmp_path)


def test_a_cache_that_cannot_be_written_is_a_plain_error(tmp_path):
    (tmp_path / "file").touch()

    with pytest.raises(WorkloreError, match="could not be written"):
        build_search_index(DOCUMENTS, tmp_path / "file")


def test_the_users_own_pagefind_settings_are_ignored(tmp_path, monkeypatch):
    plain = contents(build_search_index(DOCUMENTS, tmp_path / "a"))
    monkeypatch.setenv("PAGEFIND_GLOB", "*.txt")

    assert contents(build_search_index(DOCUMENTS, tmp_path / "b")) == plain


@pytest.mark.parametrize(
    "text",
    ["", "… !", "lone \ud83d surrogate", "\0", "x" * 1_000_000, "-" * 1_000_000],
    ids=["empty", "no words", "surrogate", "nul", "one long word", "one long rule"],
)
def test_awkward_text_is_indexed(tmp_path, text):
    index = build_search_index([SearchDocument("a/", text[:50], "page", text)], tmp_path)

    assert len(list(index.glob("text/*"))) == 1
