import json
from pathlib import Path

import pytest

from support.project import journal_block
from worklore.workspace.trellis.finish_summary import finish_summary


@pytest.mark.parametrize(
    "content",
    [None, "", "{oops", "[]", "{}", '{"title": null}', '{"title": "中"}'.encode("gbk")],
)
def test_a_task_is_shown_from_what_is_there_with_a_note(project, content):
    project.write("tasks/03-01-a/prd.md", "# From the PRD")
    if content is not None:
        project.write("tasks/03-01-a/task.json", content)
    [task] = project.read().tasks
    assert (task.id, task.title) == ("task-03-01-a", "From the PRD")
    assert {each.severity for each in project.check()} == {"note"}


def test_a_bom_and_values_of_any_shape_are_read(project):
    fields = {"id": 7, "title": "T", "createdAt": "2026-03-01", "notes": ["a", {"b": "c"}]}
    fields |= {"subtasks": ["one", {"title": "two"}], "relatedFiles": "a.py", "children": None}
    project.write("tasks/a/task.json", "\ufeff" + json.dumps(fields))
    read = project.read().tasks[0].fields
    assert (read.id, read.notes, read.related_files) == ("7", "a\nc", ["a.py"])
    assert [each.name or each.title for each in read.subtasks] == ["one", "two"]
    assert project.check() == []


@pytest.mark.parametrize(
    ("written", "date"),
    [("2026-01-02T09:00Z", "2026-01-02"), ("2026/1/2", "2026-01-02"), ("01/02/2026", None)],
)
def test_a_date_is_used_only_when_it_is_certain(project, written, date):
    project.task("a", createdAt=written, status=" Completed ")
    [task] = project.read().tasks
    assert (task.date, task.active) == (date, False)
    assert [(each.severity, each.line) for each in project.check()] == [("note", 4)] * (not date)


def test_tasks_that_share_a_name_or_lie_inside_another_are_all_shown(project):
    project.task("a", id="same", createdAt="2026-03-01")
    project.task("archive/2026-01/a", id="same", createdAt="2026-01-01")
    project.task("a/inner", id="same")
    project.write("tasks/a/research/notes.md", "Part of a")
    old, outer, inner = project.read().tasks
    assert (old.id, old.archived, inner.id) == ("task-a", True, "task-inner")
    assert outer.id.startswith("task-a-")
    assert [each.text for each in outer.documents] == ["Part of a"]
    assert [(each.severity, each.code) for each in project.check()] == [("note", "id-clash")]


def test_archiving_keeps_the_id_the_digest_and_the_status_as_written(project):
    folder = project.task("03-01-a", status="in_review").parent
    [before] = project.read().tasks
    (project.root / "tasks/archive/2026-03").mkdir(parents=True)
    folder.rename(project.root / "tasks/archive/2026-03/03-01-a")
    [after] = project.read().tasks
    assert (after.id, after.digest, after.fields.status) == (before.id, before.digest, "in_review")
    assert (before.active, after.active, after.archived) == (True, False, True)


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"task": "03-01-pay"}, "reference"),
        ({"task": ".trellis/tasks/03-01-pay/"}, "reference"),
        ({"task": "pay"}, "reference"),
        ({"title": "Take payments"}, "title"),
        ({"summary": "完成03-01-pay的设计"}, None),
        ({"paths": [".worklore/tasks/03-01-pay/prd.md", "pay.py"]}, "folder"),
        ({"branch": "feat/pay"}, "branch"),
        ({"commits": ["A1B2C3D4E5"]}, "commit"),
        ({"title": "Take payments again"}, None),
        ({"summary": "Both 03-01-pay and 03-02-b"}, None),
        ({"branch": "feat/shared"}, None),
        ({"branch": "main"}, None),
        ({"task": "elsewhere", "branch": "feat/pay"}, None),
    ],
)
def test_a_session_is_linked_only_on_evidence_for_one_task(project, fields, reason):
    project.task("03-01-pay", id="pay", title="Take payments", branch="feat/pay", commit="a1b2c3d")
    project.task("03-02-b", branch="feat/shared")
    project.task("03-03-c", branch="feat/shared")
    project.task("03-04-d", branch="main")
    project.record("s-1", **fields)
    link = project.read().task_links.get("s-1")
    assert (link and (link.task.name, link.reason)) == (reason and ("03-01-pay", reason))


def test_a_finish_summary_is_read(project):
    text = Path(__file__).with_name("finish-summary.json").read_text("utf-8")
    project.write("tasks/archive/2026-03/a/finish-summary.json", text)
    workspace = project.read()
    summary = finish_summary(workspace, workspace.tasks[0])
    assert summary.index.outcome == json.loads(text)["index"]["outcome"] != ""
    assert summary.index.outcome in [part.text for part in workspace.tasks[0].parts]


def test_an_archived_task_gets_a_summary_that_lists_its_gaps(project):
    project.task("archive/2026-03/a", title="Pay", prd="# Pay\n\n## 目标\n\nTake money.\n\n## Not")
    project.task("b")
    project.journal(journal_block(1, "Pay", summary="Money is taken."))
    workspace = project.read()
    summary, unfinished = (finish_summary(workspace, task) for task in workspace.tasks)
    assert (summary.index.problem, summary.index.outcome) == ("Take money.", "Money is taken.")
    assert summary.git.commits == ["a1b2c3d"]
    assert "github.pr_url" in summary.backfill.missing_fields
    assert unfinished is None
