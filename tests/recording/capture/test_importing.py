import json
import re
import sys

import pytest

from support import transcripts
from support.hook_events import captured
from support.transcripts import CLOSING, claude, save
from worklore import find_root
from worklore.recording.capture.importing import import_sessions

PLACES = {
    "claude": ".claude/projects/-{slug}/one.jsonl",
    "codex": ".codex/sessions/2026/03/02/rollout-one.jsonl",
    "older_codex": ".codex/archived_sessions/rollout-one.jsonl",
    "gemini": ".gemini/tmp/shop/chats/session-one.jsonl",
    "copilot": ".copilot/session-state/one/events.jsonl",
    "cursor": ".cursor/projects/{slug}/agent-transcripts/one/one.jsonl",
}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "COPILOT_HOME"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path / "home"


def run(project, *sources, **options):
    return import_sessions(find_root(project.root), sources, **options)


def reasons(outcome):
    return [each["reason"] for each in outcome["skipped"]]


def place(home, name, top):
    slug = re.sub(r"[^A-Za-z0-9]", "-", top).strip("-")
    save(home / ".gemini/tmp/shop/.project_root", []).write_text(top)
    return home / PLACES[name].format(slug=slug)


@pytest.mark.parametrize("written_by", transcripts.FORMATS)
def test_each_agents_transcript_of_this_repository_becomes_one_record(repo, home, written_by):
    name, top = written_by.__name__, repo.path.as_posix()
    file = save(place(home, name, top), written_by(top))
    with file.open("ab") as stream:
        stream.write(b'{"type": "news"}\n[]\n\xff\n{"cut": ')
    head = repo.git("rev-parse", "HEAD")

    assert len(run(repo, dry_run=True)["records"]) == 1
    assert captured(repo) == []
    [made] = run(repo)["records"]

    [record] = captured(repo)
    assert (record.title, record.summary, record.date) == ("Key reminders", CLOSING, "2026-03-02")
    assert (record.paths, record.captured) == (["notify/send.py"], {"from": "transcript"})
    if name != "cursor":  # It keeps no results.
        assert (record.tests, record.commits[0].hash) == (["pytest -q: 14 passed"], "1a2b3c4")
    assert record.branch == (None if name in ("cursor", "gemini") else "fix/dup")
    assert "PRIVATE" not in (repo.path / made["path"]).read_text("utf-8")
    assert reasons(run(repo)) == ["already has a record"]
    assert repo.git("rev-parse", "HEAD") == head


@pytest.mark.parametrize("written_by", transcripts.FORMATS)
@pytest.mark.parametrize("top", ["{here}-old", "C:\\Users\\ana\\shop"])
def test_another_checkouts_transcript_is_read_only_when_named(repo, home, written_by, top):
    top = top.format(here=repo.path.as_posix())
    repo.write("../notify/send.py", "")
    save(place(home, written_by.__name__, top), written_by(top))
    assert run(repo)["records"] == []
    run(repo, home)
    assert [record.paths for record in captured(repo)] == [["notify/send.py"]]


def test_a_session_in_a_subfolder_or_a_lost_worktree_has_paths_from_the_top(repo, home):
    repo.write("../notify/send.py", "")
    save(home / "a.jsonl", claude("/srv/shop/notify", "a", "send.py", commits=False))
    save(
        home / "b.jsonl", claude(f"{repo.path}/.claude/worktrees/x", "b", "b.py", 3, commits=False)
    )
    run(repo, home)
    assert [record.paths for record in captured(repo)] == [["notify/send.py"], ["b.py"]]


def test_a_fork_and_a_sub_agent_give_each_piece_of_work_once(repo, home):
    original = claude("/r", "z-original")
    own = claude("/r", "a-fork", "fork.py", day=4, commits=False)
    save(home / "z.jsonl", original)
    save(home / "a.jsonl", [{**row, "sessionId": "a-fork"} for row in original] + own)
    helper = claude("/r", "helper", "helper.py", day=3, commits=False)
    parent = {"sessionId": "z-original", "isSidechain": True}
    save(home / "z/subagents/agent-1.jsonl", [row | parent for row in helper])
    run(repo, home)
    assert {record.platform_session: record.paths for record in captured(repo)} == {
        "z-original": ["notify/send.py", "helper.py"],
        "a-fork": ["fork.py"],
    }


def test_a_compressed_rollout_is_read_and_a_damaged_one_reported(repo, home):
    zstd = pytest.importorskip(
        "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
    )
    top = repo.path.as_posix()
    file = save(place(home, "codex", top), transcripts.codex(top))
    packed = zstd.compress(file.read_bytes())
    file.unlink()
    for name, content in (("whole", packed), ("cut", packed[:20]), ("other", b"Not zstd")):
        file.with_name(f"rollout-{name}.jsonl.zst").write_bytes(content)
    outcome = run(repo)
    assert [each["title"] for each in outcome["records"]] == ["Key reminders"]
    assert ["damaged" in each["error"] for each in outcome["failures"]] == [True, True]


def test_with_no_means_to_unpack_rollouts_the_remedy_is_given_and_works(repo, home, monkeypatch):
    for name in ("compression.zstd", "backports.zstd"):
        monkeypatch.setitem(sys.modules, name, None)
    top = repo.path.as_posix()
    file = place(home, "codex", top)
    save(file.with_suffix(".jsonl.zst"), [])
    assert "`zstd -d FILE`" in run(repo)["failures"][0]["error"]
    save(file, transcripts.codex(top))
    outcome = run(repo)
    assert (len(outcome["records"]), outcome["failures"]) == (1, [])


def test_what_is_skipped(repo, home):
    file = save(home / "one.jsonl", claude("/r"))
    assert reasons(run(repo, file, since="2026-03-04")) == ["is too old"]
    written = repo.record("s-1", commits=["1a2b3c4d5e"])
    assert reasons(run(repo, file)) == ["already has a record"]
    written.unlink()
    (repo.path / run(repo, file)["records"][0]["path"]).unlink()
    assert "deleted" in reasons(run(repo, file))[0]
    assert len(run(repo, file, again=True)["records"]) == 1


def test_the_command_reports_what_it_cannot_read_and_goes_on(repo, home):
    assert "--from" in repo.run("import").stdout
    assert "--from" not in repo.run("import", "--from", repo.root).stdout
    header, *messages = transcripts.gemini("/r")
    whole = save(home / "old-gemini.json", [])
    whole.write_text(json.dumps({**header, "messages": messages[:2] + messages[5:]}, indent=2))
    notes = save(home / "notes.txt", ["Not a transcript"])
    done = repo.run("import", "--from", whole, notes)
    assert "Key reminders\nWrote 1 record." in done.stdout
    assert "notes.txt: This is no transcript" in done.stderr
    [warning] = repo.run("import", "--from", whole, notes, save(home / "b.txt", [])).stderr.split(
        "warning"
    )[1:]
    assert "notes.txt and 1 other file: This is no" in warning
    assert list(repo.json("import", "--from", whole)) == ["records", "skipped", "failures"]
    assert "YYYY-MM-DD" in repo.run("import", "--since", "lately", status=2).stderr
