import pytest

import worklore
from support.history import change, fresh_clone, record, root_of, squash

HOOK = "import os\nTIMEOUT = {}\nNAME = 'hook'\n" + "".join(f"step_{n}()\n" for n in range(9))


def why(project, path):
    return [(each["kind"], each["title"]) for each in worklore.explain_code(root_of(project), path)]


@pytest.fixture
def hook(repo):
    record(repo, "First hook", change(repo, "Add the hook", {"hook.py": HOOK.format(5)}))
    repo.task("03-01-slow", title="Slow doors")
    repo.commit()
    raised = change(repo, "Wait longer", {"hook.py": HOOK.format(30)})
    decision = {"text": "Thirty seconds.", "source_ids": [f"commit:{raised[:7]}"]}
    record(repo, "Timeouts", raised, task="03-01-slow", confirmed_items=[decision])
    return repo


def test_a_line_is_explained_by_its_session_commit_decision_and_task(hook):
    assert why(hook, "hook.py:2")[:4] == [
        ("session", "Timeouts"),
        ("commit", "Wait longer"),
        ("decision", "Thirty seconds."),
        ("task", "Slow doors"),
    ]
    assert why(hook, "hook.py:3-12")[0] == why(hook, "hook.py")[0] == ("session", "First hook")
    first = hook.json("why", "hook.py:2")[0]
    assert list(first) == ["id", "kind", "title", "date", "reason"]
    assert first["reason"].endswith("which wrote line 2")


@pytest.mark.parametrize(
    ("subject", "text"),
    [
        ("Tidy", HOOK.format("  30")),
        ("Tidy", HOOK.format("30;").replace("'", '"')),
        ("style: run black", HOOK.format("30  # seconds")),
    ],
)
def test_it_looks_past_formatting_and_a_rename(hook, subject, text):
    record(hook, "Tidying", change(hook, subject, {"hook.py": text}))
    hook.git("mv", "hook.py", "门 hook.py")
    change(hook, "Rename")
    for path in ("门 hook.py:2", "hook.py:2"):
        assert why(hook, path)[0] == ("session", "Timeouts")


def test_what_names_or_cites_a_file_explains_it(hook):
    change(hook, "Add twins", {"a/twin.py": "1", "b/twin.py": "2"})
    hook.write("spec/hooks.md", "# Hooks\n\n修改hook.py之前, see twin.py and webhook.py.\n")
    hook.write("spec/other.md", "# Other\n\nSee webhook.py, and a/twin.py.\n")
    hook.task("03-02-plan", "Rework `./hook.py:2`.", title="Plan")
    hook.write("worklore.toml", '[sources]\ninclude = ["docs/adr"]\n')
    change(
        hook, "Decide", {"docs/adr/0001-wait.md": "# Wait\n\n- Status: accepted\n\nIn hook.py.\n"}
    )
    hook.page("rule-wait", 'Thirty [src: file:hook.py "TIMEOUT = 30"].', ["file:hook.py"])
    found = why(hook, "hook.py")
    named = {("spec", "Hooks"), ("task", "Plan"), ("document", "Wait"), ("wiki", "rule-wait")}
    assert named <= set(found)
    assert ("spec", "Other") not in found
    assert [title for kind, title in why(hook, "a/twin.py") if kind == "spec"] == ["Other"]
    assert why(hook, "hook.py:2").index(("wiki", "rule-wait")) < 5
    assert ("commit", "Add twins") in why(hook, "a")


def test_of_the_sessions_in_a_squash_only_those_that_touched_the_file_explain_it(repo):
    repo.git("switch", "--quiet", "-c", "feat")
    for name in ("door", "lock"):
        record(repo, name, change(repo, f"Add a {name}", {f"{name}.py": f"{name} = 1\n"}))
    squash(repo, "feat", "Hardware")
    assert why(fresh_clone(repo), "door.py:1") == [("session", "door"), ("commit", "Hardware")]


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("nothing.py", "There is no `nothing.py`"),
        ("nothing.py:4", "There is no `nothing.py`"),
        ("hook.py:13", "has 12 lines"),
        ("hook.py:0", "has 12 lines"),
        ("hook.py:5-2", "has 12 lines"),
        ("../outside.py", "not a path inside"),
        ("", "not a path inside"),
    ],
)
def test_a_bad_place_is_refused(repo, path, message):
    change(repo, "Add the hook", {"hook.py": HOOK.format(5)})
    with pytest.raises(worklore.WorkloreError, match=message):
        why(repo, path)


def test_a_shallow_clone_does_not_credit_its_oldest_commit_with_earlier_lines(hook):
    change(hook, "Mend the manual", {"manual.md": "Words"})
    change(hook, "Name it", {"hook.py": HOOK.format(30).replace("'hook'", "'door'")})
    found = why(fresh_clone(hook, "--depth=2"), "hook.py")
    assert [title for kind, title in found if kind == "commit"] == ["Name it"]


def test_a_rename_that_is_not_committed_keeps_the_sessions(hook):
    before = why(hook, "hook.py:2")
    hook.git("mv", "hook.py", "door.py")
    assert why(hook, "door.py:2:") == before


def test_a_folder_is_followed_through_a_rename(repo):
    change(repo, "Add a door", {"src/门/door.py": HOOK})
    repo.git("mv", "src", "lib")
    change(repo, "Move")
    assert "src/门 is now lib/门." in repo.run("why", "src/门").stderr
    reasons = [each["reason"] for each in repo.json("why", "src")]
    assert reasons == ["changed this folder", "moved files of this folder"]


def test_the_author_of_a_line_comes_first_however_large_the_commit(repo):
    (repo.path / "hook.py").write_text(HOOK.format(5))
    for number in range(200):
        (repo.path / f"{number}.py").touch()
    repo.git("add", "*.py")
    change(repo, "Import", None, "--author=import-bot <bot@example.org>")
    record(repo, "Timeouts", change(repo, "Wait longer", {"hook.py": HOOK.format(30)}))
    assert why(repo, "hook.py:1")[0] == ("commit", "Import")


def test_code_that_is_not_utf8_has_lines_too(repo):
    (repo.path / "old.c").write_bytes("// 门锁\nint wait = 30;\n".encode("gbk"))
    repo.git("add", "old.c")
    change(repo, "Wait")
    assert [each["reason"] for each in repo.json("why", "old.c:2")] == ["wrote line 2"]


def test_it_says_when_it_cannot_answer_for_the_lines(hook):
    (hook.path / "hook.py").write_text(HOOK.format(60))
    assert "about the whole file" in hook.run("why", "hook.py:2").stderr
    assert not hook.run("why", "hook.py:1").stderr
    (hook.path / "hook.py").unlink()
    assert "hook.py is not in the working tree" in hook.run("why", "hook.py:2").stderr
