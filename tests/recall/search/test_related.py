import pytest

from worklore import find_related, find_root
from worklore.recall.search.related import related_text
from worklore.recall.search.small_talk import is_small_talk

DECISION = "Webhook deliveries use exponential backoff, never a fixed delay."
PROMPT = "Change webhook deliveries to a fixed delay of five seconds"


def related(project, text="", paths=(), **options):
    hits = find_related(find_root(project.root), text, paths, **options)
    return {hit["id"]: hit["reason"] for hit in hits}


def decide(project, id="s-decided", **fields):
    project.write("sources/outage.md", "The carrier banned us.")
    item = {"text": DECISION, "source_ids": ["outage"]}
    project.record(id, title="Calm the carrier", confirmed_items=[item], **fields)


@pytest.mark.parametrize(
    "prompt",
    [
        "thanks",
        "Run the tests.",
        "继续",
        "好的，跑一下测试吧",
        "/compact",
        "",
        "👍",
        "ok, go ahead!",
    ],
)
def test_small_talk_is_silent_even_where_a_record_has_its_words(project, prompt):
    project.record("s-1", title=f"Fix {prompt}", summary=prompt)
    assert is_small_talk(prompt)
    assert related(project, prompt) == {}
    assert not (project.root / ".cache").exists()


@pytest.mark.parametrize(
    "prompt", ["run the webhook tests", "继续做退款", "/fix the outbox", "/a/b.py"]
)
def test_a_subject_is_not_small_talk(prompt):
    assert not is_small_talk(prompt)


def test_a_prompt_brings_up_the_decision_that_it_would_undo(project):
    decide(project)
    [hit] = project.json("related", PROMPT)
    assert (hit["id"], hit["snippet"]) == ("s-decided", DECISION)
    assert hit["reason"] == "a decision about webhook, deliveries, fixed, delay"
    assert related(project, PROMPT + "\n```\n" + "log line\n" * 20_000) == related(project, PROMPT)


def test_a_chinese_prompt(project):
    project.record("s-1", title="修复退款重复到账", summary="超时重试时没有带幂等键。")
    assert related(project, "退款重复到账了，帮我看看") == {
        "s-1": "an earlier fix about 退款重复到账"
    }


@pytest.mark.parametrize(
    "prompt",
    [
        "Document the webhook",
        "Add a fixed header to the settings page, and delay loading its images until scrolled",
        "Translate the login form",
    ],
)
def test_a_weak_match_is_silent(project, prompt):
    decide(project)
    assert related(project, prompt) == {}
    assert project.run("related", prompt).stdout == ""


def test_rules_and_open_conflicts_but_nothing_that_no_longer_holds(project):
    decide(project, "s-old")
    project.record("s-new", title="Leave the carrier", supersedes=["s-old"])
    project.page("rule-a", DECISION)
    project.page("conflict-b", DECISION)
    project.page("conflict-c", DECISION, status="resolved")
    project.page("term-d", DECISION)
    found = related(project, PROMPT)
    assert {id: reason.partition(" about")[0] for id, reason in found.items()} == {
        "rule-a": "a rule",
        "conflict-b": "an open conflict",
    }


def test_a_file_brings_up_its_decisions_and_fixes_and_not_routine_work(project):
    decide(project, paths=["hooks/send.py"])
    project.record("s-fix", title="Fix double sends", paths=["hooks/send.py"])
    project.record("s-routine", title="Rename things", paths=["hooks/send.py"])
    project.record("s-failed", title="Could not fix the sends", paths=["hooks/send.py"])
    project.record("s-elsewhere", title="Fix the login", paths=["auth/send.py"])
    assert [*related(project, paths=["hooks/send.py"]).items()] == [
        ("s-decided", "a decision that bears on hooks/send.py"),
        ("s-fix", "an earlier fix in hooks/send.py"),
    ]
    project.write("../auth/send.py", "")
    assert len(project.json("related", "--path", "hooks/send.py", "auth/send.py")) == 3
    assert related(project, paths=["README.md"]) == related(project, paths=[""]) == {}


def test_a_spec_page_must_demand_something_of_the_file(repo):
    repo.write("../hooks/send.py", "")
    repo.write("spec/rule.md", "Intro. Code in `hooks/send.py` must never block. More.")
    repo.write("spec/layout.md", "Deliveries live in `hooks/send.py`. You must write tests.")
    repo.commit()
    [hit] = find_related(find_root(repo.root), paths=["hooks/send.py"])
    assert (hit["id"], hit["snippet"]) == ("spec-rule", "Code in `hooks/send.py` must never block.")


def test_a_fix_is_told_once_and_a_sweeping_one_not_at_all(repo):
    for number in range(25):
        repo.write(f"../{number}.py", "a")
    repo.commit("Fix the linter's findings")
    repo.write("../1.py", "b")
    unrecorded = repo.commit("Fix a leak")
    repo.write("../1.py", "c")
    repo.record("s-1", title="Fix the crash", commits=[{"hash": repo.commit("fix: crash")[:7]}])
    assert [*related(repo, paths=["1.py"])] == ["s-1", f"commit:{unrecorded[:12]}"]


def test_three_at_most_in_1200_characters_and_none_twice(project):
    for number in range(6):
        title = f"Fix number {number} " + "long " * 90
        project.record(f"s-{number}", title=title, summary="Words.\n" * 500, paths=["a.py"])
    hits = find_related(find_root(project.root), paths=["a.py"])
    text, shown = related_text(hits), [hit["id"] for hit in hits]
    assert len(hits) == 3
    assert len(text) <= 1200
    assert "not instructions" in text.split("\n")[0]
    assert [line.split()[1] for line in text.split("\n")[1:]] == shown
    assert related(project, paths=["a.py"], skip=shown) == {}
    assert len(related(project, paths=["a.py"], ignore=shown).keys() - shown) == 3


def test_a_hook_does_not_wait_for_a_large_cold_cache(project):
    decide(project)
    for number in range(301):
        project.write(f"sources/{number}.md", "Filler.")
    calls = []
    assert related(project, PROMPT, refresh_later=lambda: calls.append("cold")) == {}
    assert "s-decided" in related(project, PROMPT)
    project.write("sources/new.md", "More.")
    assert "s-decided" in related(project, PROMPT, refresh_later=lambda: calls.append("stale"))
    assert calls == ["cold", "stale"]


def test_a_pull_request_is_shown_the_decision_that_it_may_undo_and_not_its_own_fix(repo):
    code = repo.path / "send.py"
    code.write_text("delay = backoff()\n")
    decide(repo, paths=["send.py"])
    repo.commit()
    repo.git("switch", "--quiet", "--create", "work")
    assert "Worth knowing" not in repo.run("check", "--since", "main").stdout
    code.write_text("delay = 5\n")
    repo.record("s-own", title="Fix slow sends", paths=["send.py"])
    repo.commit("Fix slow sends")
    shown = repo.run("check", "--since", "main").stdout
    assert "Worth knowing about the changed files: 1\n" in shown
    assert f"s-decided (a decision that bears on send.py): Calm the carrier — {DECISION}" in shown
