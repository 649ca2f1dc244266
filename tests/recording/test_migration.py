import errno
import os
from pathlib import Path

import pytest

from support.project import Project, journal_block
from worklore.recording.migration import migrate
from worklore.repo.root import find_root

CASES = sorted((Path(__file__).parents[1] / "workspace/trellis/journal_cases").iterdir())
ONE, TWO = journal_block(1, "One"), journal_block(2, "Two", summary="More.", commit="b2c3d4e")


def run(project, **options):
    return migrate(find_root(project.root), **options)


def files(project, pattern="workspace/*/sessions/*"):
    return {str(f.relative_to(project.root)): f.read_bytes() for f in project.root.glob(pattern)}


def looks(project):
    return [
        (s.id, s.url, s.digest, s.record, s.body.text, [(p.role, p.text) for p in s.parts])
        for s in project.read().sessions
    ]


def current(project):
    workspace = project.read()
    return [each for each in workspace.sessions if each.id not in workspace.superseded_by]


def delete_journals(project):
    for journal in project.root.glob("workspace/*/journal-*.md"):
        journal.unlink()


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_sessions_look_the_same_before_after_and_without_the_journal(project, case):
    original = (case / "journal-1.md").read_bytes()
    journal = project.write("workspace/Dev 李/journal-1.md", original)
    before = looks(project)

    assert len(run(project).records) == len(before)
    assert (looks(project), journal.read_bytes()) == (before, original)
    again = run(project)
    assert (again.records, again.already_migrated) == ([], len(before))
    journal.unlink()
    assert looks(project) == before
    assert project.check() == []


def test_a_block_is_copied_verbatim_and_a_secret_in_it_reported(project):
    block = journal_block(1, "One", summary=f"In /home/ana/x  \n\n---\n\tghp_{'a1B2' * 9} {{x}}")
    project.journal(block)
    before = looks(project)
    report = run(project)
    assert (project.path / report.records[0].path).read_text().endswith(f"\n---\n{block}")
    assert [each.code for each in report.notes] == ["secret"]
    assert looks(project) == before


def test_journals_are_read_in_the_order_of_their_numbers(project):
    for number in (10, 0, 2):
        project.journal(journal_block(1, f"In {number}"), number=number)
    run(project)
    delete_journals(project)
    assert [each.title for each in current(project)] == ["In 0", "In 2", "In 10"]


def test_branches_write_the_same_bytes_whatever_was_appended(tmp_path):
    first, second = Project(tmp_path / "a"), Project(tmp_path / "b", ".trellis")
    first.journal(ONE, TWO)
    journal = second.journal(ONE, TWO, journal_block(3, "Three"))
    journal.write_bytes(b"\xef\xbb\xbf" + journal.read_bytes().replace(b"\n", b"\r\n"))
    run(first), run(second)
    assert files(first).items() < files(second).items()


def test_a_dry_run_reports_the_same_and_writes_nothing(project):
    project.journal("Ask Bo for access.\n", ONE)
    project.write("workspace/ana/plan.pdf", "x")
    planned = run(project, dry_run=True)
    assert files(project) == {}
    assert [each.code for each in planned.notes] == ["journal-prose", "other-file"]
    assert run(project) == planned
    assert [note.body.text for note in project.read().notes] == ["Ask Bo for access."]


@pytest.mark.parametrize("written", range(1, 16))
def test_any_part_of_a_migration_is_finished_by_the_next(project, written):
    project.journal(ONE, ONE, journal_block(1, "One", commit="c3d4e5f"), ONE)
    records = run(project).records
    whole = files(project)
    assert len(whole) == 4
    for index, record in enumerate(records):
        if not written >> index & 1:
            (project.path / record.path).unlink()
    os.utime(project.write("workspace/ana/sessions/.0123456789ab.tmp", ""), (1, 1))
    run(project)
    assert files(project) == whole


def test_a_full_disk_stops_it_with_no_half_record(project, monkeypatch):
    def full(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    project.journal(ONE, TWO)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space left"):
        run(project)
    assert files(project) == {}


def test_a_damaged_record_or_unreadable_journal_is_a_failure(project):
    project.journal(ONE)
    damaged = project.path / run(project).records[0].path
    damaged.write_text("<<<<<<< ours")
    project.write("workspace/bo/journal-1.md", "## 会话 1：登录".encode("gbk"))
    project.journal(TWO, developer="cy")
    report = run(project)
    assert [each.code for each in report.failures] == ["invalid-record", "not-utf8"]
    assert (len(report.records), damaged.read_text()) == (1, "<<<<<<< ours")


@pytest.mark.parametrize("kept", [(ONE, TWO), (TWO,), ()])
def test_the_old_writer_may_go_on(project, kept):
    project.journal(ONE, TWO)
    run(project)
    project.journal(*kept, journal_block(len(kept) + 1, "Three", summary="Else.", commit="c3d4e5f"))
    assert [each.title for each in current(project)] == ["One", "Two", "Three"]
    assert [record.supersedes for record in run(project).records] == [()]
    assert [each.title for each in current(project)] == ["One", "Two", "Three"]


@pytest.mark.parametrize(
    "edit",
    [
        {"Did the work.": "Did it better."},
        {"One": "Renamed"},
        {"One": "Renamed", "Did the work.": "Rewritten."},
        {"2026-03-02": "2026-03-01"},
        {"Session 1": "Session 7"},
        {"a1b2c3d": "f1b2c3d"},
        {"`main`": "`dev`"},
        {"None - task complete": "Tell Bo"},
    ],
    ids=str,
)
def test_an_edit_is_reported_then_supersedes(project, edit):
    project.journal(ONE, TWO)
    old = run(project).records[0]
    edited = ONE
    for before, after in edit.items():
        edited = edited.replace(before, after)
    project.journal(edited, TWO)
    assert [each.code for each in project.check()] == ["journal-edited"]
    assert len(project.read().sessions) == 2

    (new,) = run(project).records

    assert new.supersedes == (old.id,)
    assert [each.body.text for each in current(project)] == [edited.strip(), TWO.strip()]
    assert (run(project).records, project.check()) == ([], [])


def test_edits_form_a_chain_even_when_undone(project):
    previous = ()
    for summary in ("First.", "Second.", "Third.", "First.", "Second.", "First."):
        project.journal(journal_block(1, "One", summary=summary))
        (record,) = run(project).records
        assert record.supersedes == previous
        assert [each.summary for each in current(project)] == [summary]
        previous = (record.id,)


@pytest.mark.parametrize("resolved", ["By a.", "By b.", "By both.", "At first."])
def test_edits_on_two_branches_end_in_one_record(project, resolved):
    project.journal(journal_block(1, "One", summary="At first."))
    run(project)
    revisions = {}
    for summary in ("By a.", "By b."):
        project.journal(journal_block(1, "One", summary=summary))
        file = project.path / run(project).records[0].path
        revisions[file] = file.read_bytes()
        file.unlink()
    for file, text in revisions.items():
        file.write_bytes(text)
    project.journal(journal_block(1, "One", summary=resolved))

    (record,) = run(project).records

    assert set(record.supersedes) == {file.stem for file in revisions}
    assert [each.summary for each in current(project)] == [resolved]
    assert run(project).records == []


def test_editing_one_twin_leaves_the_other(project):
    twin = journal_block(2, "One", commit="b2c3d4e")
    project.journal(ONE, twin)
    _, second = run(project).records
    project.journal(ONE, twin + "- Tell Bo\n")
    assert [record.supersedes for record in run(project).records] == [(second.id,)]


def test_a_union_merge_does_not_supersede_whole_records(repo):
    (repo.path / ".gitattributes").write_text("journal-*.md merge=union\n")
    repo.journal(ONE)
    repo.commit()
    for name in "ab":
        repo.git("switch", "-c", name, "main")
        repo.journal(ONE, journal_block(2, name, summary=f"By {name}.", commit=name * 7))
        run(repo)
        repo.commit()
    repo.git("merge", "--no-edit", "a")

    assert [each.code for each in repo.check()] == ["journal-union-merge"]
    assert run(repo).records == []
    commits = {each.title: [c.hash for c in each.record.commits] for each in current(repo)}
    assert commits == {"One": ["a1b2c3d"], "a": ["aaaaaaa"], "b": ["bbbbbbb"]}
