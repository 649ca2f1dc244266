import json

import pytest

from support.project import journal_block
from worklore.checks.quotes import find_quote


def quoted(project, text, quote):
    project.write("sources/a.txt", text)
    passage = find_quote(project.read().sources["a"], quote)
    return passage and (passage.line, passage.part.text[passage.start : passage.end])


@pytest.mark.parametrize(
    ("text", "quote", "found"),
    [
        ("One\r\nwithin\r\n  30\u00a0days.", "within 30 days", (2, "within\n  30\u00a0days")),
        ("超过 48 小时\n未取", "48小时未取", (1, "48 小时\n未取")),
        ('He said "a|b".', 'said \\"a\\|b\\"', (1, 'said "a|b"')),
        ("Not 130 days,\nbut 30 days", "30 days", (2, "30 days")),
        ("Ports 80,443x or 1,2", "2", (1, "2")),
        ("It is 30. Then 5", "is 30", (1, "is 30")),
        ("filler\n" * 500 + " " * 999 + "a b", "a b", (501, "a b")),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_quote_is_found_white_space_aside(project, text, quote, found):
    assert quoted(project, text, quote) == found


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("within 60 days", "within 30 days"),
        ("within 130 days", "30 days"),
        ("within 300 days", "within 30"),
        ("within 2.5 days", "5 days"),
        ("up to 30,000 rows", "up to 30"),
        ("up to 1,500 rows", "500 rows"),
        ("Within", "within"),
        ("Words", " "),
    ],
)
def test_other_words_and_parts_of_numbers_are_no_quote(project, text, quote):
    assert quoted(project, text, quote) is None


def test_records_journals_and_tasks_are_quoted_as_they_read(project):
    fields = {"schema_version": 1, "id": "s-1", "developer": "a", "title": "T"}
    fields |= {"created_at": "2026-03-02", "summary": '保留 "30"\n天'}
    project.write("workspace/a/sessions/s-1.json", json.dumps(fields, indent=2))
    project.journal(journal_block(1, "One", summary="First."), journal_block(2, "Two"))
    project.task("03-01-a", prd="# A\n\nKeep it small.")
    workspace = project.read()
    assert find_quote(workspace.sources["s-1"], '保留 "30" 天').line == 7
    one, two = (each for each in workspace.sessions if each.record.origin)
    assert find_quote(one, "First.").line == 13
    assert find_quote(two, "First.") is None
    passage = find_quote(workspace.sources["task-03-01-a"], "it small")
    assert (passage.part.path, passage.line) == (".worklore/tasks/03-01-a/prd.md", 3)
