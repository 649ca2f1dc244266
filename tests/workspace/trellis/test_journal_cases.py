"""Each folder in journal_cases/ is a made-up developer's folder, with its expected reading."""

import json
from pathlib import Path

import pytest

CASES = sorted((Path(__file__).parent / "journal_cases").iterdir())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_journal_case(project, case):
    expected = json.loads((case / "expected.json").read_text("utf-8"))
    project.write("workspace/dev/journal-1.md", (case / "journal-1.md").read_bytes())

    workspace = project.read()

    sessions = sorted(workspace.sessions, key=lambda session: session.body.line)
    assert len({session.id for session in sessions}) == len(expected["sessions"])
    for session, wanted in zip(sessions, expected["sessions"], strict=True):
        found = {
            "title": session.title,
            "date": session.date,
            "commits": [commit.hash for commit in session.record.commits],
            "branch": session.record.branch,
            "summary": session.summary,
        }
        assert {key: found[key] for key in wanted} == wanted
    assert {each.severity for each in project.check()} == (
        {"note"} if expected["needs_note"] else set()
    )
