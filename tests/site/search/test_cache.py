import gzip
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta
from itertools import pairwise

import cbor2
import pytest

from support.sites import files_in
from worklore.diagnostics import WorkloreError
from worklore.site.search import SearchDocument, build_search_index, cache, pagefind, sharding

DOCUMENTS = [
    SearchDocument("sessions/s-1/", "Refund window", "session", "退款在 30 天后关闭。", "ada"),
    SearchDocument("", "Home", "page", "Welcome"),
]


@pytest.fixture
def pagefind_runs(monkeypatch):
    runs, executable = [], pagefind.get_executable()
    monkeypatch.setattr(pagefind, "get_executable", lambda: runs.append(1) or executable)
    return runs


def test_the_same_documents_in_any_order_reuse_the_index(tmp_path, pagefind_runs):
    first = build_search_index(DOCUMENTS, tmp_path)
    pagefind_runs.clear()

    assert build_search_index(reversed(DOCUMENTS), tmp_path) == first
    assert not pagefind_runs


def test_a_change_to_any_field_changes_the_index(tmp_path):
    before = build_search_index(DOCUMENTS, tmp_path)

    for field in SearchDocument._fields:
        changed = DOCUMENTS[0]._replace(**{field: field in ("demoted", "captured") or "other"})
        assert build_search_index([changed, DOCUMENTS[1]], tmp_path) != before


def test_an_upgrade_builds_again_and_old_shards_are_pruned(tmp_path, monkeypatch, pagefind_runs):
    (tmp_path / "search-index/index-of-an-earlier-version/index").mkdir(parents=True)
    for version in "123":
        monkeypatch.setattr(cache, "code_digest", lambda version=version: version)
        build_search_index(DOCUMENTS, tmp_path)

    assert len(pagefind_runs) == 3 * 2
    assert len(list((tmp_path / "search-index").iterdir())) == cache.KEPT_VERSIONS * 2


def test_a_damaged_shard_is_built_again(tmp_path):
    first = build_search_index(DOCUMENTS, tmp_path)
    for path, content in files_in(tmp_path).items():
        (tmp_path / path).write_bytes(content[:-1])

    assert build_search_index(DOCUMENTS, tmp_path) == first


def test_threads_can_share_the_cache(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        seen = list(pool.map(lambda _: build_search_index(DOCUMENTS, tmp_path), range(4)))

    assert all(files == seen[0] for files in seen)


def test_ten_years_make_few_shards_and_a_new_day_seldom_changes_more_than_one():
    def shards(days):
        dates = [str(date(2016, 1, 1) + timedelta(day)) for day in range(days)]
        found = sharding.shards_of(dates, lambda day: sharding.Placing(day, day, 1000))
        return set(map(tuple, found.values()))

    series = [shards(days) for days in range(3650, 3650 + 17)]
    changed = [after - before for before, after in pairwise(series)]

    assert max(map(len, series)) <= 11
    assert sum(len(each) == 1 and len(min(each)) <= 8 for each in changed) == 14


def test_pagefinds_format_is_the_one_that_the_browser_reads():
    (chunk,), starts = pagefind.index_words("b . a b", 4)
    content = gzip.decompress(chunk)

    assert starts == ["a"]
    assert content.startswith(b"pagefind_dcd")
    # Each word, then its one page with a weight and the steps between its positions.
    assert cbor2.loads(content[12:]) == [
        [
            ["a", [[0, [-25, 2], []]], []],
            ["b", [[0, [-25, 0, 3], []]], []],
            ["q", [[0, [-25, 4], []]], []],
        ]
    ]


def test_pagefinds_own_script_is_still_published(tmp_path):
    assert {"pagefind.js", "wasm.unknown.pagefind"} < set(build_search_index([], tmp_path))


@pytest.mark.parametrize(
    ("executable", "cause"),
    [(sys.executable, "ended with status 2"), ("no-such-pagefind", "could not be started")],
)
def test_a_failing_pagefind_is_a_plain_error(tmp_path, monkeypatch, executable, cause):
    monkeypatch.setattr(pagefind, "get_executable", lambda: executable)

    with pytest.raises(WorkloreError, match=f"{cause}.*--no-search"):
        build_search_index(DOCUMENTS, tmp_path)
    assert not files_in(tmp_path)


def test_a_pagefind_that_writes_nothing_is_a_plain_error(tmp_path, monkeypatch):
    monkeypatch.setattr(pagefind, "_run", lambda *_: None)

    with pytest.raises(WorkloreError, match="output is incomplete"):
        build_search_index(DOCUMENTS, tmp_path)


def test_a_cache_that_cannot_be_written_is_a_plain_error(tmp_path):
    (tmp_path / "file").touch()

    with pytest.raises(WorkloreError, match="could not be written"):
        build_search_index(DOCUMENTS, tmp_path / "file")


def test_the_users_own_pagefind_settings_are_ignored(tmp_path, monkeypatch):
    plain = build_search_index(DOCUMENTS, tmp_path / "a")
    monkeypatch.setenv("PAGEFIND_GLOB", "*.txt")

    assert build_search_index(DOCUMENTS, tmp_path / "b") == plain


def test_awkward_text_is_indexed(tmp_path):
    texts = ["", "… !", "lone \ud83d surrogate", "\0", "x" * 1_000_000, "-" * 1_000_000]
    documents = [SearchDocument(f"{n}/", text[:50], "page", text) for n, text in enumerate(texts)]

    assert any("/text/" in path for path in build_search_index(documents, tmp_path))
