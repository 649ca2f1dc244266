import pytest

import worklore
from support.history import change, merge, record, root_of, squash
from worklore.model.placeholders import is_no_step


def threads(project):
    return {thread.session.title: thread.quiet for thread in project.read().threads}


@pytest.mark.parametrize(
    "text",
    [
        "无",
        "暂无。",
        "无（任务已完成）",
        "None - feature complete",
        "None.",
        "All done!",
        "无 - 功能已上线",
        "下一步：无",
        "**Next steps:** none",
        "N/A",
        "No further action",
        "-",
    ],
)
def test_filler_is_no_step(text):
    assert is_no_step(text)


@pytest.mark.parametrize(
    "text",
    [
        "None of the tests cover refunds",
        "无法登录的问题待修复",
        "None yet, but ask Bo",
        "Done: tell Bo",
        "Ship",
    ],
)
def test_a_real_step_is_kept(text):
    assert not is_no_step(text)


@pytest.mark.parametrize("land", [merge, lambda repo, branch: squash(repo, branch, "Clock (#2)")])
def test_the_steps_of_a_merged_branch_go_quiet(repo, land):
    for name in ("open", "clock"):
        repo.git("switch", "--quiet", "-c", name)
        record(repo, name, change(repo, f"Add {name}", {f"{name}.py": name}), next_steps=["Go on"])
        assert set(threads(repo).values()) == {None}
    repo.git("rebase", "--quiet", "--onto", "main", "open")
    land(repo, "clock")
    record(repo, "main", change(repo, "More", {"more.py": "1"}), next_steps=["Release"])
    assert threads(repo) == {"clock": "merged", "main": None}
    assert "Go on" not in worklore.get_context(root_of(repo))["text"]


def test_a_record_with_no_commits_goes_quiet_when_a_squash_brings_it(repo):
    for name in ("clock", "other"):
        repo.git("switch", "--quiet", "-c", name)
        change(repo, f"Add {name}", {f"{name}.py": name})
        record(repo, name, next_steps=["Go on"])
    assert threads(repo) == {"clock": None, "other": None}
    squash(repo, "clock", "Clock (#2)")
    assert threads(repo) == {"clock": "merged"}


def test_old_steps_are_briefed_only_to_whoever_returns_to_their_branch(repo):
    repo.record("s-old", title="Old", branch="feat", next_steps=["Add the throttle"])
    assert threads(repo) == {"Old": None}
    repo.record("s-new", created_at="2026-05-02T09:00:00Z")
    assert threads(repo) == {"Old": "old"}
    assert worklore.get_context(root_of(repo))["sections"]["next_steps"] == []
    repo.git("switch", "--quiet", "-c", "feat")
    assert worklore.get_context(root_of(repo))["sections"]["next_steps"] == ["s-old"]
