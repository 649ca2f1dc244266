"""What a query finds, and in which order. All documents are made up."""

import random
from statistics import mean

import pytest

from support.browser import serve_folder
from support.material_site import build_material_site, publish_index
from support.searching import PlainScan, all_results, recall_and_precision, search
from worklore.site.search import SearchDocument, sharding

TEXTS = {
    "chinese": "我们用Redis缓存做了集成测试，结果稳定。",
    "apart": "先观测，试运行之后再说。",
    "names": "Call getUserName, read src/task_store.json, then check superuser_id.",
    "prose": "The task store json is a queue. The user id is in the CI log.",
    "commit": "Merged in 9fceb02d0ae598e95dc970b74767f19372d61af8.",
    "letters": "Café ＡＢＣ Привет がっこう 한국어 ΟΔΟΣ",
    "languages": "Ported from C++ to C#.",
    "circle": "A circle, drawn in C. Tag 9fce is older.",
    "forms": "Skip user-customizable files on update. Retries stop once the migration is planned.",
    "short": "Reverted 4be17c2. The plane is a note.",
}
DOCUMENTS = [SearchDocument(f"{name}/", "Notes", "session", text) for name, text in TEXTS.items()]
RANKED = [
    SearchDocument("exact/", "Refund window", "wiki", "Long. " * 300),
    SearchDocument("titled/", "Widen the refund window", "session", "refund window"),
    SearchDocument("body/", "Billing", "session", "refund window " * 30),
    SearchDocument("captured/", "Invoices", "session", "refund window " * 60, captured=True),
    SearchDocument("old/", "Refund window", "session", "refund window", demoted=True),
]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    # In Chinese, where Pagefind would split a query by rules of its own.
    folder = tmp_path_factory.mktemp("matching")
    return build_material_site(folder, documents=DOCUMENTS + RANKED, language="zh")


@pytest.fixture(scope="module")
def base(site):
    with serve_folder(site) as url:
        yield url


def ask(page, base, query):
    """Types into the open search page, which is quicker than opening it again."""
    if page.url == "about:blank":
        return search(page, base, query)
    page.get_by_role("searchbox").fill(query)
    page.keyboard.press("Enter")
    return all_results(page, base)


EXPECTED = {
    "测试": "chinese",
    "成测": "chinese",
    "试": "chinese apart",
    "试测": "",
    "redis缓存": "chinese",
    "dis缓": "chinese",
    "稳定 Redis": "chinese",
    "稳定 queue": "",
    "getusername": "names",
    "UserName": "names",
    "task_store.json": "names",
    "task_store.j": "names",
    "task store json": "names prose",
    '"task store"': "prose",
    '"task sto"': "",
    "user_id": "names",
    "que": "prose",
    "CI": "prose",
    "9fceb02": "commit",
    "9fceb02d0ae598e95dc970b74767f19372d61af8": "commit",
    "9fceb03": "",
    "circles": "circle",
    "circlet": "",
    "cafe abc": "letters",
    "ПРИВ": "letters",
    "がっ": "letters",
    "かっ": "",
    "국어": "letters",
    "οδος": "letters",
    "c++ C#": "languages",
    "q0": "",
    "skipping user customizable files when updating": "forms",
    "retry migrate planning": "forms",
    "planes": "short",
    "on": "forms",
    "4be17c2a9d30": "short",
    "4be17c3a9d30": "",
    "稳定，集成、Redis": "chinese",
    "稳定,集成": "chinese",
    "为什么 集成 稳定": "chinese",
}
PARTIAL = {
    "稳定 queue": "chinese prose",
    "Why does the update skip my giraffe?": "forms",
    "queue giraffe": "",
    "queue circle redis": "",
    '"giraffe" queue': "",
    "为什么集成测试不稳定？": "chinese",
    "缓存稳定": "chinese",
    "集成测试有几次": "chinese",
    "缓存的稳定": "chinese",
    "缓存鲸鱼": "",
    "测试的了": "",
    "redis 缓存的了": "",
}


def names_found(page, base, query, *, partial):
    urls = ask(page, base, query)
    labels = [item.get_by_text("部分匹配").count() for item in page.locator(".wl-hit").all()]
    assert labels == sorted(labels)
    return {url.rstrip("/") for url, label in zip(urls, labels, strict=True) if label == partial}


def test_each_query_finds_exactly_the_documents_that_hold_it(page, base):
    found = {query: names_found(page, base, query, partial=False) for query in EXPECTED}

    assert found == {query: set(names.split()) for query, names in EXPECTED.items()}


def test_partial_matches_follow_and_are_labelled(page, base):
    found = {query: names_found(page, base, query, partial=True) for query in PARTIAL}

    assert found == {query: set(names.split()) for query, names in PARTIAL.items()}
    assert ask(page, base, "queue json")[:2] == ["prose/", "names/"]
    assert page.locator(".wl-hit__partial").inner_text() == "部分匹配，不含：queue"
    assert ask(page, base, "queue giraffe") == []
    assert page.get_by_role("status").inner_text().endswith("没有页面包含：giraffe。")


FAMILIES = """cache caches cached caching, use uses used using, try tries tried, add added adding,
plan plans planned planning, plane planes, class classes, status statuses, commit committed commits,
configure configured configuration, deploy deploys deployed deployment, delete deleting deletion,
string strings, speed speeds, control controlled, queue queued queues, not, note notes noted"""


def test_the_forms_of_a_word_share_a_stem_and_no_others_do(page, base):
    families = [family.split() for family in FAMILIES.split(",")]
    page.goto(base)
    stems, starts = page.evaluate(
        """async (families) => {
            const {stem, formStarts} = await import("./assets/worklore/search/english.js");
            return [stem, formStarts].map((of) => families.map((words) => words.map(of)));
        }""",
        families,
    )

    assert [each for each in stems if len(set(each)) > 1] == []
    assert len({each[0] for each in stems}) == len(families)
    for words, each in zip(families, starts, strict=True):
        assert all(word.startswith(tuple(each[0])) for word in words)


def test_titles_rank_first_and_superseded_records_last(page, base):
    found = search(page, base, "refund window")
    assert found == ["exact/", "titled/", "body/", "captured/", "old/"]


def made_up_documents(count):
    rng = random.Random(7)
    syllables = ["con", "fig", "re", "que", "st", "ma", "tion", "lo", "ser", "vi", "dex", "pa"]
    english = ["".join(rng.choices(syllables, k=rng.randint(2, 4))) for _ in range(400)]
    chinese = ["".join(rng.choices("测试数据缓存配置服务接口部署修复权限", k=2)) for _ in range(80)]
    makers = [
        lambda: " ".join(rng.choices(english, k=5)) + ".",
        lambda: "".join(rng.choices(chinese, k=rng.randint(1, 4))) + "，",
        lambda: rng.choice(english) + rng.choice(chinese),
        lambda: rng.choice(english) + rng.choice(english).title(),
        lambda: rng.choice("_./-").join(rng.choices(english, k=2)),
        lambda: f"{rng.getrandbits(48):012x}",
    ]
    texts = (" ".join(rng.choice(makers)() for _ in range(20)) for _ in range(count))
    return [SearchDocument(f"d{n}/", "Notes", "session", text) for n, text in enumerate(texts)]


@pytest.mark.parametrize("as_large_site", [False, True])
def test_seeded_queries_agree_with_a_plain_scan(page, tmp_path, monkeypatch, as_large_site):
    if as_large_site:
        monkeypatch.setattr(sharding, "SHARD_CHARACTERS", 10_000)
    documents = made_up_documents(80)
    scan = PlainScan(documents)
    queries = [query for _, query in scan.queries(30, seed=1)]
    absent = scan.absent_strings(6, seed=1)

    with serve_folder(build_material_site(tmp_path, documents=documents)) as base:
        broad = search(page, base, "conf")
        scores = [recall_and_precision(ask(page, base, q), scan.find(q)) for q in queries]
        invented = [query for query in absent if ask(page, base, query)]

    assert (len(queries), len(absent)) == (30, 6)
    assert set(broad) >= {url for url, text in scan.lowered.items() if " conf" in text}
    assert mean(recall for recall, _ in scores) >= 0.99
    assert mean(precision for _, precision in scores) >= 0.85
    assert invented == []


def test_an_open_page_follows_the_index_as_it_is_replaced(page, tmp_path):
    site = build_material_site(tmp_path, documents=[])
    with serve_folder(site) as base:
        assert ask(page, base, "queue") == []
        publish_index(site, DOCUMENTS)
        assert ask(page, base, "queue") == ["prose/"]
        publish_index(site, [SearchDocument("new/", "Queue", "task", "")])
        assert ask(page, base, "queue") == ["new/"]
