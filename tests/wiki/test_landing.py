import errno
import json
import shutil
import subprocess
import sys

import pytest
from filelock import FileLock

from support.maintainer import CLAIM, POLICY, SHIPPING, page, wiki_bytes
from worklore.repo.root import find_root
from worklore.wiki import landing
from worklore.wiki.landing import Change, EditedMeanwhileError, land, recover

OLD, NEW = page("rule", CLAIM), page("rule", f"{CLAIM}\n\n{SHIPPING}")
CHANGES = [Change("rule-a", OLD, NEW), Change("rule-b", None, NEW), Change("rule-c", OLD, None)]
RECORD = {"schema_version": 1, "id": "r-1", "created_at": "2026-03-02", "operation": "maintain"}
# Dies, with no clean-up, at the given step of a landing.
CRASH = """
import json, os, sys
from worklore.wiki import landing
from worklore.repo.root import find_root
root, (steps, changes, record) = find_root(), json.loads(sys.argv[1])
def count(event, arguments):
    global steps
    if event in ("os.rename", "os.link", "os.remove"):
        steps -= 1
        if steps < 0:
            os._exit(9)
sys.addaudithook(count)
landing.land(root, [landing.Change(*each) for each in changes], "r-1", json.dumps(record))
"""


@pytest.fixture
def root(project):
    project.write("sources/policy.md", POLICY)
    for slug in ("rule-a", "rule-c"):
        project.write(f"wiki/pages/{slug}.md", OLD)
    return find_root(project.root)


def crash(project, steps):
    command = [sys.executable, "-c", CRASH, json.dumps([steps, CHANGES, RECORD])]
    return subprocess.run(command, cwd=project.path, check=False).returncode


def test_a_crash_at_any_step_leaves_all_or_nothing(project, root):
    before = wiki_bytes(project)
    after = {
        "wiki/pages/rule-a.md": NEW.encode(),
        "wiki/pages/rule-b.md": NEW.encode(),
        "wiki/runs/r-1.json": json.dumps(RECORD).encode(),
    }
    torn = 0
    for steps in range(50):
        assert crash(project, steps) == 9
        torn += wiki_bytes(project) not in (before, after)
        shutil.rmtree(root.cache, ignore_errors=True)
        recover(root)
        assert not (root.path / ".landing").exists()
        if wiki_bytes(project) != before:
            break
    assert wiki_bytes(project) == after
    assert torn >= 3


def crash_midway(project):
    steps = iter(range(50))
    while not (project.root / "wiki/pages/rule-b.md").exists():
        crash(project, next(steps))


def test_any_command_rolls_back_but_keeps_a_later_edit(project, root):
    before = wiki_bytes(project)
    crash_midway(project)
    project.write("wiki/pages/rule-a.md", NEW + "\nSee [[rule-c]].\n")
    edited = {"wiki/pages/rule-a.md": wiki_bytes(project)["wiki/pages/rule-a.md"]}
    assert "has been rolled back" in project.run("check").stderr
    assert wiki_bytes(project) == before | edited


def test_a_journal_that_an_earlier_version_left_in_the_cache_is_rolled_back(project, root):
    before = wiki_bytes(project)
    crash_midway(project)
    (root.path / ".landing/landing.json").rename(root.cache / "landing.json")
    assert "has been rolled back" in recover(root)
    assert wiki_bytes(project) == before


def test_a_live_landing_is_left_alone(project, root, monkeypatch):
    crash_midway(project)
    midway = wiki_bytes(project)
    monkeypatch.setattr(landing, "_PATIENCE_SECONDS", 0)
    with FileLock(root.cache / "landing.lock"):
        assert recover(root) is None
    assert wiki_bytes(project) == midway


def test_where_nothing_can_be_written_the_command_goes_on(project, root):
    crash_midway(project)
    (root.cache / "landing.lock").unlink(missing_ok=True)
    (root.cache / "landing.lock").mkdir()  # Permissions would not stop a superuser.
    assert "cannot be rolled back here" in project.run("check").stderr


def test_a_full_disk_lands_nothing(project, root, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = wiki_bytes(project)
    monkeypatch.setattr(landing, "create_file", full)
    with pytest.raises(OSError, match="No space"):
        land(root, CHANGES, "r-1", "{}")
    assert wiki_bytes(project) == before


def test_a_page_that_someone_created_meanwhile_wins(project, root):
    project.write("wiki/pages/rule-b.md", OLD)
    before = wiki_bytes(project)
    with pytest.raises(EditedMeanwhileError, match=r"rule-b\.md"):
        land(root, CHANGES, "r-1", "{}")
    assert wiki_bytes(project) == before


@pytest.mark.parametrize("journal", ["{", '{"run": "r", "changes": [["../../x", "text", null]]}'])
def test_a_damaged_journal_writes_nothing(project, root, journal):
    project.write(".landing/landing.json", journal)
    assert "is damaged" in recover(root)
    assert not (project.root / "x.md").exists()
