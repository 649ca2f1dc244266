import subprocess
import sys
import time

from support.project import journal_block


def test_the_report_says_what_deleting_a_journal_would_lose(project):
    project.journal("Ask Bo for access.\n", journal_block(1, "One"))
    project.journal(journal_block(1, "One"), developer="bo")
    planned = project.json("migrate", "--dry-run")
    assert [each["line"] for each in planned["records"]] == [6, 5]
    assert [each["code"] for each in planned["notes"]] == ["journal-prose"]

    said = project.run("migrate").stdout

    assert "Wrote 2 records" in said
    assert "would lose: .worklore/workspace/ana/journal-1.md\n" in said
    assert "Wrote 0 records; 2 sessions migrated before" in project.run("migrate").stdout


def test_an_unreadable_journal_fails(project):
    project.write("workspace/bo/journal-1.md", "## 会话 1：登录".encode("gbk"))
    assert "error[not-utf8]" in project.run("migrate", status=1).stdout


def test_a_killed_migration_is_finished_by_the_next(project):
    project.journal(*(journal_block(number, f"Work {number}") for number in range(400)))
    ids = [session.id for session in project.read().sessions]
    folder = project.root / "workspace/ana/sessions"
    command = [sys.executable, "-m", "worklore", "migrate"]
    with subprocess.Popen(command, cwd=project.path, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None and not any(folder.glob("*.md")):
            time.sleep(0.001)
        process.kill()
    assert [session.id for session in project.read().sessions] == ids
    assert project.check() == []

    project.run("migrate")

    assert sorted(file.name for file in folder.iterdir()) == sorted(f"{id_}.md" for id_ in ids)
