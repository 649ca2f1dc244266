"""Search by meaning, with models from the Hugging Face hub."""

import shutil
import subprocess
import sys
import time
from functools import cache
from pathlib import Path

import pytest

from support.project import Project
from worklore import find_evidence, find_root, search
from worklore.recall.meaning import setup
from worklore.recall.meaning.indexing import embed_workspace

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(bool(setup.missing_extra()), reason="needs the semantic extra"),
]

# All made up.
RECORDS = {
    "s-charge": (
        "修复重复扣款",
        "支付超时后客户端会重试，导致用户被扣了两次钱。现在每个请求都带幂等键。",
    ),
    "s-photo": ("压缩头像", "上传的头像会缩小到 256 像素再保存，节省存储空间。"),
    "s-clock": ("Store times in UTC", "Reminders fired an hour late after daylight saving began."),
    "s-login": ("Expire idle sessions", "A login now ends after thirty minutes without activity."),
    "s-tool": ("Tidy scripts", "Moved flush_outbox into the shared module."),
}
CHARGED = "Why were customers billed twice?"


@cache
def downloaded(name):
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(name, allow_patterns=["*.json", "model.safetensors"]))
    except Exception as error:
        pytest.skip(f"{name} could not be downloaded: {error}")


@pytest.fixture(scope="module")
def converted(tmp_path_factory):
    downloaded(setup.DEFAULT_MODEL)
    root = find_root(Project(tmp_path_factory.mktemp("model")).root)
    embed_workspace(root)
    return setup.model_folder(root, setup.DEFAULT_MODEL)


@pytest.fixture
def shop(project, converted):
    """The records, and the default model, but no vectors yet."""
    project.git("init", "--quiet")
    for id, (title, summary) in RECORDS.items():
        project.record(id, title=title, summary=summary)
    shutil.copytree(converted, setup.model_folder(find_root(project.root), setup.DEFAULT_MODEL))
    return project


def index(project):
    return embed_workspace(find_root(project.root))


def ids(project, query, **options):
    return [hit["id"] for hit in search(find_root(project.root), query, **options)]


def test_a_question_finds_a_record_in_the_other_language(shop):
    assert ids(shop, CHARGED) == []
    assert shop.json("index") == {"passages": 5, "embedded": 5, "model": setup.DEFAULT_MODEL}
    done = shop.run("search", CHARGED, env={"HF_HUB_OFFLINE": "1"})
    assert (done.stdout.split()[0], done.stderr) == ("s-charge", "")
    assert ids(shop, "夏令时开始后提醒为什么晚了？")[0] == "s-clock"
    assert ids(shop, CHARGED, mode="words") == []


def test_evidence_answers_or_is_silent(shop):
    policy = (
        "# 配送\n\n包裹只在工作日发出。\n\n签收后三十天内可以申请退款。\n\n发票随包裹一起寄送。\n"
    )
    shop.write("sources/policy.md", policy)
    index(shop)
    root = find_root(shop.root)
    assert find_evidence(root, CHARGED)[0]["text"] == RECORDS["s-charge"][1]
    found = find_evidence(root, "How many days do I have to ask for a refund?")[0]
    assert (found["text"], found["start_line"]) == ("签收后三十天内可以申请退款。", 5)
    for unknown in (
        "How do we sign in with Okta?",
        "怎么更换网站的字体？",
        "How do we deploy?",
    ):
        assert find_evidence(root, unknown) == []


def test_exact_matches_stay_first_and_an_absent_word_finds_nothing(shop):
    index(shop)
    assert ids(shop, "Why were customers billed twice by flush_outbox?")[:2] == [
        "s-tool",
        "s-charge",
    ]
    assert ids(shop, "flush_outbox", mode="meaning") == ["s-tool"]
    assert ids(shop, "charge_twice") == ids(shop, '"billed twice"') == ids(shop, "zqxv") == []


def test_only_new_text_is_embedded_and_until_then_is_found_by_its_words(shop):
    index(shop)
    shop.record("s-new", title="Print labels", summary="Parcel labels are printed in batches.")
    assert ids(shop, "How are parcel labels printed?")[0] == "s-new"
    assert [index(shop)["embedded"], index(shop)["embedded"]] == [1, 0]


def test_vectors_outlive_the_cache_and_are_shared_by_worktrees(shop, tmp_path):
    shop.commit()
    index(shop)
    shutil.rmtree(shop.root / ".cache")
    shop.git("worktree", "add", "--quiet", tmp_path / "other")
    for each in (shop, Project(tmp_path / "other")):
        assert ids(each, CHARGED)[0] == "s-charge"
        assert index(each)["embedded"] == 0
    assert shop.git("status", "--porcelain") == ""


def test_damaged_vectors_are_made_again(shop):
    index(shop)
    setup.ready_model(find_root(shop.root), setup.DEFAULT_MODEL).vectors.write_bytes(b"junk" * 99)
    assert ids(shop, "When do idle sessions expire?")[0] == "s-login"
    assert index(shop)["embedded"] == 5


def test_a_killed_run_has_embedded_openings_and_is_resumed(shop):
    from worklore.recall.meaning.vectors import stored_digests

    sections = (f"## Rule {number}\n\n" + "Parcels are weighed. " * 22 for number in range(150))
    shop.write("sources/long.md", "\n\n".join(sections))
    model = setup.ready_model(find_root(shop.root), setup.DEFAULT_MODEL)
    with subprocess.Popen([sys.executable, "-m", "worklore", "index"], cwd=shop.path) as run:
        while run.poll() is None and not stored_digests(model):
            time.sleep(0.02)
        run.kill()
    kept = len(stored_digests(model))
    assert 0 < kept < 155
    assert ids(shop, CHARGED)[0] == "s-charge"
    assert index(shop)["embedded"] == 155 - kept


@pytest.mark.parametrize(
    "name",
    [
        setup.DEFAULT_MODEL,
        "ibm-granite/granite-embedding-97m-multilingual-r2",
        "sentence-transformers/all-MiniLM-L6-v2",
    ],
)
def test_each_family_runs_from_a_folder_with_its_own_tokenizer(project, name):
    from tokenizers import Tokenizer

    from worklore.recall.meaning.vocabulary import load_vocabulary

    folder = downloaded(name)
    project.write("worklore.toml", f"[search]\nmodel = '{folder}'\n")
    for id, (title, summary) in RECORDS.items():
        project.record(id, title=title, summary=summary)
    index(project)
    assert ids(project, "Do inactive users get signed out?")[0] == "s-login"
    model = setup.ready_model(find_root(project.root), str(folder))
    whole = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
    for text in (CHARGED, *RECORDS["s-charge"], "ＡＰＩ café\n\tgetUser(1234567) 🦦 𠀀 naïve—ok"):
        cut = load_vocabulary(model.vocabulary, [text]).ids(text, 256)
        assert cut == whole.encode(text, padding=None).ids


def test_cosines_agree_with_those_on_the_model_card(project):
    from worklore.recall.meaning.conversion import convert_model
    from worklore.recall.meaning.encoder import Encoder

    folder = downloaded("ibm-granite/granite-embedding-97m-multilingual-r2")
    encoder = Encoder(convert_model(find_root(project.root), str(folder)))
    questions = [
        "What is the tallest mountain in Japan?",
        "Wer hat das Lied Achy Breaky Heart geschrieben?",
    ]
    answer = "富士山は、静岡県と山梨県にまたがる活火山で、標高3776.12 mで日本最高峰の独立峰である。"
    cosines = encoder.questions(questions) @ encoder.passages([answer])[0]
    assert cosines == pytest.approx([0.8869, 0.6792], abs=0.015)
