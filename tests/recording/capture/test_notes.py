import pytest

from worklore.recall.search.related import related_text
from worklore.recording.capture.notes import Note
from worklore.recording.capture.privacy import made_private
from worklore.recording.capture.sentences import summary_of
from worklore.recording.capture.titles import Told, title_of
from worklore.recording.capture.tool_calls import ToolCall, notes_of

HEREDOC = "git commit -q -m \"$(cat <<'EOF'\nDon't retry; wait\n\nrm -rf x > y\nEOF\n)\""


def notes(command, output="", succeeded=True):
    found = notes_of(ToolCall("Bash", {"command": command}, output, succeeded, "/r"))
    return [" ".join(filter(None, note[:3])) for note in found if note.kind != "named"]


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("ls -la 2>&1 | grep '>' # > not", []),
        ("sed -n '1,20p' 'a b.py' | head -n 5", ["read /r/a b.py"]),
        ("cd sub && sed -i '' 's/a/b/' x.py", ["edited /r/sub/x.py"]),
        ("cat > 文档.md <<EOF\nrm a.py\nEOF", ["edited /r/文档.md"]),
        ('cd "$tmp" && touch a; echo x > $OUT', ["edited ~/a"]),
        ("(cd sub && touch a $(pwd)); touch b", ["edited /r/sub/a", "edited /r/b"]),
        ("git mv a.py b.py", ["removed /r/a.py", "edited /r/b.py"]),
        ("apply_patch <<'P'\n*** Delete File: a.py\nP", ["removed /r/a.py"]),
        (HEREDOC, ["commit Don't retry; wait"]),
        ("git -C sub commit --amend -qm 'Wait'", ["amend Wait"]),
        ("echo git commit; grep pytest *; pip install pytest", []),
        ("uv run worklore record --title x", ["recorded"]),
        ("worklore record --decision x --title y; echo worklore record", []),
    ],
)
def test_what_a_command_did(command, expected):
    assert notes(command) == expected


def test_a_commit_counts_only_if_git_made_it():
    printed = "[main (root-commit) 1a2b3c4] Wait\n 1 file changed"
    assert notes("git commit -m Wait && git push", printed, False) == ["commit 1a2b3c4 Wait"]
    assert notes("git commit -m Wait; true", "nothing to commit, working tree clean") == []
    assert notes("git commit -m Wait", "hook failed", False) == []
    assert notes("git log", printed) == []


@pytest.mark.parametrize(
    ("command", "output", "succeeded", "result"),
    [
        (".venv/bin/pytest -q", "2 failed, 13 passed in 1s", False, "2 failed, 13 passed"),
        ("uv run pytest", "\x1b[32m5 passed\x1b[0m\nCoverage too low", False, "failed"),
        ("cargo test", "test result: ok. 2 passed; 0 failed\n" * 2, True, "4 passed"),
        ("npm run test:unit", "Test Suites: 1 passed\nTests: 9 passed, 9 total", True, "9 passed"),
        ("go test ./... | tail", "FAIL\tshop/pay", True, "failed"),
        ("make test | tail -1", "make: leaving", True, ""),
    ],
)
def test_a_test_runs_result(command, output, succeeded, result):
    run = command.partition(" |")[0]
    assert notes(command, output, succeeded) == [f"test {run} {result}".strip()]


@pytest.mark.parametrize(
    ("told", "title"),
    [
        (Told(["wip", "Cap retries"], ["Plan: Other"]), "Cap retries"),
        (Told(["Fix lint in retry.py"], ["Plan: Cap webhook retries"]), "Cap webhook retries"),
        (
            Told(
                closings=["Perfect! All tests pass.\n\n## Summary\n\nI've capped webhook retries."]
            ),
            "Capped webhook retries in retry.py",
        ),
        (
            Told(
                closings=["Done:\n\n- **`retry.py`** — added `MAX_DELAY` (line 12)\n\nCommit it?"]
            ),
            "Added MAX_DELAY",
        ),
        (
            Told(closings=["好的，测试全部通过。已修复退款导出的超时问题。"]),
            "已修复退款导出的超时问题",
        ),
        (
            Told(closings=["Done."], intents=["Let me add jitter to backoff()."]),
            "Add jitter to backoff() in retry.py",
        ),
        (
            Told(closings=["Perfect! I've batched the events in `retry.py`.\n\nCommit it?"]),
            "Batched the events in retry.py",
        ),
        (Told(closings=["All 14 tests pass. Want me to commit?"]), "Change retry.py"),
    ],
)
def test_titles(told, title):
    assert title_of(told, ["net/retry.py"]) == title


def test_a_summary_is_the_first_turns_gist_and_the_latest_that_fit():
    closings = [
        f"Done!\n\n## Summary\n\nCapped webhook delay {n}. {'Retries wait. ' * 20}"
        for n in range(9)
    ]
    gists = summary_of(closings).split("\n\n")
    assert [gist[:23] for gist in gists] == [f"Capped webhook delay {n}." for n in (0, 8)]


@pytest.mark.parametrize(
    ("words", "kept"),
    [
        ("See /Users/ana/shop/a.py, in /Users/ana/shop.", "See a.py, in .."),
        ("Read /Users/ana/shop-old/a.py and ~/.ssh/config.", "Read [path] and [path]."),
        (r"In c:\work\shop\a.py, not D:\keys\a.pem", "In a.py, not [path]"),
        ("Copied ../other/a.py and /Users/ana/shop/../b", "Copied [path] and [path]"),
        (
            "GET /api/users/1 at https://x.example/home/a",
            "GET /api/users/1 at https://x.example/home/a",
        ),
        ("修改了/Users/ana/shop/a.py，参考/home/bo/b.py。", "修改了a.py，参考[path]。"),
        ("见文档/api/a.md 和输入/输出/错误", "见文档/api/a.md 和输入/输出/错误"),
        ("In app/[id]/edit/a.tsx and @/ui/b.ts", "In app/[id]/edit/a.tsx and @/ui/b.ts"),
        ("See /nas/hr/pay.csv, /pay.csv and db:/var/x", "See [path], [path] and db:[path]"),
        ('In "/home/bo/My Docs/a.txt" and `/api/users`', 'In "[path]" and `/api/users`'),
        ('You asked: "stop it, Acme is angry". Fixed "Save".', 'Fixed "Save".'),
        ("按你的要求“别再丢行”，修复了导出。", "修复了导出。"),
        ("A\n> your words\n<system-reminder>x</system-reminder>B\n```\nout", "A\nB"),
    ],
)
def test_what_is_taken_out_of_an_agents_words(words, kept):
    assert made_private(Note("said", words), ["/Users/ana/shop", "C:/work/shop"]).text == kept


def test_recalled_items_that_the_agent_repeats_are_taken_out():
    hit = {"id": "s-1", "title": "A", "snippet": "B", "reason": "a rule", "date": "", "kind": ""}
    assert made_private(Note("said", f"{related_text([hit])}\n\nFixed."), []).text == "Fixed."


def test_a_test_command_has_no_routes():
    note = Note("test", "pytest --rootdir=/nas/other /nas/other/tests")
    assert made_private(note, []).text == "pytest --rootdir=[path] [path]"


@pytest.mark.parametrize(
    ("kind", "text", "expected"),
    [
        ("said", "Read /home/ana/客户 合同/甲 方/x.txt, then a.py.", "Read [path], then a.py."),
        ("said", r"Copied C:\Users\Ana Li\plan.md to docs/a.md.", "Copied [path] to docs/a.md."),
        ("test", "/opt/env/bin/pytest tests/a.py", "[path] tests/a.py"),
    ],
)
def test_no_part_of_an_outside_path_with_spaces_is_kept(kind, text, expected):
    assert made_private(Note(kind, text), ["/r"]).text == expected
