"""Runs that fail, through the real SDK. Each must leave the wiki as it was."""

import signal
import sys

import psutil
import pytest

from support.endpoint import STOP, call, edit, read, write
from support.maintainer import CLAIM, SHIPPING, eventually, page, statuses, wiki_bytes
from worklore.wiki.source_states import sync_states

pytestmark = pytest.mark.slow

RULE = page("rule", CLAIM)
GOOD = write("rule-shipping", page("rule", SHIPPING))
NOTES = "## Notes\n\n```\n" + "a line that someone pasted here\n" * 8 + "```"
CONFLICT = page("conflict", f"- {CLAIM}\n- {SHIPPING}", status="open")


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def assert_contained(wiki, before, outcome, reason):
    assert (outcome["status"], outcome["pages_changed"]) == ("failed", [])
    assert reason in outcome["error"]
    assert wiki_bytes(wiki) == before
    state = sync_states(wiki.read())["policy"]
    assert (state.status, state.attempts) == ("failed", 1)
    assert reason in state.reason


def adding(text):
    return edit("rule-refunds", "## Notes", f"{text}\n\n## Notes")


REJECTIONS = {
    "broken-link": adding("See [[term-nothing]]."),
    "unknown-source": adding('It is free [src: invented "free"].'),
    "quote-not-found": adding('It is free [src: policy "Refunds are free"].'),
    "uncited-claim": adding("Refunds are free."),
    "deleted-page": write("rule-refunds", ""),
    "stray-file": call("Write", file_path="{folder}/notes.txt", content="Notes"),
    "rewritten-page": write("rule-refunds", page("rule", 'Be quick [src: policy "30 days"].')),
    "dropped-claim": edit("rule-refunds", "Refunds close after 30 days [src: policy]", ""),
    "unbacked-resolution": edit("conflict-x", '"open"', '"resolved", "resolved_by": "s-chat"'),
}


@pytest.mark.parametrize("code", REJECTIONS)
def test_a_rejected_draft_leaves_the_wiki_byte_identical(maintainer, endpoint, wiki, code):
    body = f"Refunds close after 30 days [src: policy]\n\n{NOTES}"
    wiki.write("wiki/pages/rule-refunds.md", page("rule", body))
    wiki.write("wiki/pages/conflict-x.md", CONFLICT.replace("Refunds close after", "We allow"))
    wiki.record("s-chat", summary="We leaned towards 30 days.")
    maintainer.settings(max_repairs=1)
    before = wiki_bytes(wiki)
    endpoint.play([read("rule-refunds"), read("conflict-x")], [GOOD, REJECTIONS[code]])

    assert_contained(wiki, before, maintainer.json("run", status=1), f"error[{code}]")
    assert len(endpoint.requests) == 4  # Two turns of work, a stop, and one try at repair.


@pytest.mark.parametrize(
    ("answer", "reason"), [(401, "HTTP 401"), (429, "HTTP 429"), ("cut", "The request failed")]
)
def test_an_outage_is_contained_and_the_next_run_retries(
    maintainer, endpoint, wiki, answer, reason
):
    wiki.write("sources/second.md", "More.")
    maintainer.settings(max_retries=0, batch_size=1)
    before = wiki_bytes(wiki)
    endpoint.script = lambda request: answer if request.turn else [GOOD]

    assert_contained(wiki, before, maintainer.json("run", status=1), reason)
    assert statuses(wiki)["second"] == "pending"
    if answer == 401:
        assert wiki.json("search", "refunds")[0]["id"] == "policy"
        endpoint.play()
        maintainer.run("run")
        assert set(statuses(wiki).values()) == {"maintained"}


def test_the_turn_cap_is_contained(maintainer, endpoint, wiki):
    maintainer.settings(max_turns=3)
    before = wiki_bytes(wiki)
    endpoint.script = lambda request: [read("overview") if request.turn else GOOD]
    assert_contained(wiki, before, maintainer.json("run", status=1), "max_turns = 3")
    assert len(endpoint.requests) == 3


def test_the_cost_cap_is_contained(maintainer, endpoint, wiki):
    maintainer.settings(max_cost_usd=0.1)
    endpoint.input_tokens = 20_000
    before = wiki_bytes(wiki)
    endpoint.script = lambda request: [read("overview") if request.turn else GOOD]
    assert_contained(wiki, before, maintainer.json("run", status=1), "max_cost_usd = 0.1")
    assert len(endpoint.requests) <= 3


def test_a_timeout_is_contained_and_leaves_no_process(maintainer, endpoint, wiki):
    maintainer.settings(timeout_seconds=8)
    before = wiki_bytes(wiki)
    endpoint.play([GOOD], "hang")
    process, children = maintainer.start("run"), set()

    def has_ended():
        children.update(psutil.Process(process.pid).children(recursive=True))
        return process.poll() is not None

    eventually(has_ended)
    assert "timeout_seconds = 8" in process.communicate()[1]
    assert children
    assert all(map(is_gone, children))
    assert (wiki_bytes(wiki), statuses(wiki)) == (before, {"policy": "failed"})


@pytest.mark.parametrize(("how", "status"), [("kill", "failed"), ("ctrl-c", "pending")])
def test_a_stopped_run_leaves_nothing_behind(maintainer, endpoint, wiki, how, status):
    if how == "ctrl-c" and sys.platform == "win32":
        pytest.skip("Ctrl-C would reach the whole console.")
    before = wiki_bytes(wiki)
    endpoint.play([GOOD], "hang")
    process = maintainer.start("run")
    eventually(endpoint.hanging.is_set)
    children = psutil.Process(process.pid).children(recursive=True)
    assert len(children) >= 2
    assert statuses(wiki) == {"policy": "maintaining"}

    process.kill() if how == "kill" else process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate()[1]
    eventually(lambda: all(map(is_gone, children)))
    assert maintainer.staging_folders() == []
    assert (wiki_bytes(wiki), statuses(wiki)) == (before, {"policy": status})
    endpoint.play([GOOD])
    assert maintainer.json("run")["status"] == "maintained"


def test_a_second_run_is_skipped_and_the_first_takes_what_was_added(maintainer, endpoint, wiki):
    endpoint.play("hang")
    first = maintainer.start("run")
    eventually(endpoint.hanging.is_set)
    wiki.write("sources/late.md", "Added during the run.")

    second = maintainer.json("run")
    assert (second["status"], len(endpoint.requests)) == ("skipped", 1)
    assert "Another run" in second["error"]
    assert "Another run" in maintainer.run("undo", "r-1", status=1).stderr
    endpoint.released.set()
    first.communicate()
    assert statuses(wiki) == {"late": "maintained", "policy": "maintained"}


def test_a_persons_edit_wins(maintainer, endpoint, wiki):
    file = wiki.write("wiki/pages/rule-refunds.md", RULE)
    steps = [[read("rule-refunds")], [GOOD, edit("rule-refunds", CLAIM, f"{CLAIM}\n\n{SHIPPING}")]]
    edited = f"{RULE}\nTyped by hand.\n".encode()
    before = wiki_bytes(wiki) | {"wiki/pages/rule-refunds.md": edited}

    def script(request):
        file.write_bytes(edited)
        return [*steps, STOP, STOP, STOP][request.turn]

    endpoint.script = script
    assert_contained(wiki, before, maintainer.json("run", status=1), "Someone edited rule-refunds")


def test_a_run_does_not_land_on_another_branch(maintainer, endpoint, wiki, repo):
    before = wiki_bytes(wiki)

    def script(request):
        repo.git("switch", "-C", "feature")
        return STOP if request.turn else [GOOD]

    endpoint.script = script
    assert_contained(wiki, before, maintainer.json("run", status=1), "Another branch")


def test_a_source_that_keeps_failing_does_not_block_the_rest(maintainer, endpoint, wiki):
    wiki.write("sources/bad.md", "The API refuses this one.")
    endpoint.script = lambda request: 400 if "bad" in request.source_ids else STOP
    assert maintainer.json("run", status=1)["failed_source_ids"] == ["bad", "policy"]
    wiki.write("sources/new.md", "Fine.")

    assert maintainer.json("run", status=1)["failed_source_ids"] == ["bad"]
    assert statuses(wiki) == {"bad": "failed", "new": "maintained", "policy": "maintained"}
    (failure,) = maintainer.json("status")["failures"]
    assert (failure["id"], failure["attempts"]) == ("bad", 2)


@pytest.mark.parametrize(
    "said",
    [
        "Your credit balance is too low to access the Anthropic API.",
        "You have reached your specified API usage limits.",
    ],
)
def test_an_account_that_cannot_pay_stops_the_run_and_blames_no_source(
    maintainer, endpoint, wiki, said
):
    wiki.write("sources/other.md", "Fine.")
    maintainer.settings(batch_size=1)
    endpoint.script = lambda request: (400, said)

    outcome = maintainer.json("run", status=1)

    assert "out of credit or over its limit" in outcome["error"]
    assert (outcome["failed_source_ids"], outcome["remaining"]) == ([], 2)
    assert len({tuple(request.source_ids) for request in endpoint.requests}) == 1
    assert set(statuses(wiki).values()) == {"pending"}
