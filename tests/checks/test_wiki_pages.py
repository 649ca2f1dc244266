"""Each fault is caught at the right file and line."""

import pytest

from support.project import journal_block

CLAIM = 'Intro [src: policy].\n\nA month [src: policy "within 30 days"].'


@pytest.fixture
def project(project):
    project.write("sources/policy.md", "# Policy\n\nRefunds are given within 30 days.\n")
    return project


def found(project):
    """Each error and warning: its code, its file's name, and the text of its line."""
    return [
        (each.code, file.name, file.read_text("utf-8").split("\n")[each.line - 1].strip())
        for each in project.check()
        if each.severity != "note" and (file := project.path / each.path)
    ]


@pytest.mark.parametrize(
    ("claim", "code"),
    [
        ("A month [src: invented].", "unknown-source"),
        ('A year [src: policy "within a year"].', "quote-not-found"),
        ("A month [src: rule-a].", "wiki-as-source"),
        ("A month [src: wiki/pages/glossary.md].", "wiki-as-source"),
        ("A month [src: s-1].", "undeclared-source"),
        ('A month [src: policy "open].', "bad-citation"),
        ("See [[rule-missing]].", "broken-link"),
        ("See [this](missing.md).", "broken-link"),
        ("See [[rule-a#Missing]].", "broken-anchor"),
        ("See [this](../../sources/policy.md#missing).", "broken-anchor"),
    ],
)
def test_a_fault_in_the_body(project, claim, code):
    project.record("s-1")
    project.page("rule-a", f'Wrapped [src: policy "within\n30 days"].\n\n{claim}', ["policy"])
    assert found(project) == [(code, "rule-a.md", claim)]


@pytest.mark.parametrize("before", ["> [!NOTE] ", "- Run [src: policy]\n  ```\n  x\n  ```\n  "])
def test_a_citation_outside_any_paragraph_is_checked_too(project, before):
    project.page("rule-a", f"{before}Then [src: invented]", ["policy"])
    [(code, _, line)] = found(project)
    assert (code, line.endswith("[src: invented]")) == ("unknown-source", True)


def test_a_source_that_changes_under_a_claim(project):
    project.page("rule-a", CLAIM, ["policy"])
    assert found(project) == []
    project.write("sources/policy.md", "# Policy\n\nRefunds are given within 60 days.\n")
    assert found(project) == [("quote-not-found", "rule-a.md", CLAIM.split("\n")[-1])]


def test_a_heading_that_is_renamed_under_a_link(project):
    links = "[[rule-a#退款 Window]]\n\n[Link](rule-a.md#退款-window)"
    project.page("overview", links)
    project.page("rule-a", "## 退款 Window", ["policy"])
    assert found(project) == []
    project.page("rule-a", "## Period", ["policy"])
    assert found(project) == [("broken-anchor", "overview.md", x) for x in links.split("\n\n")]


def test_a_record_that_is_superseded_under_a_claim(project):
    project.record("s-1")
    project.record("s-2", supersedes=["s-1", "s-0"])
    project.page("rule-a", "Done [src: s-1].", ["s-1"])
    assert found(project) == [
        ("superseded-source", "rule-a.md", "Done [src: s-1]."),
        ("unknown-superseded", "s-2.md", '"s-0"'),
    ]


def test_a_journal_summary_that_is_edited_under_a_claim(project):
    project.journal(journal_block(1, "One"))
    old_id = project.read().sessions[0].id
    project.page("rule-a", f"Done [src: {old_id}].", [old_id])
    project.journal(journal_block(1, "One", summary="Reworded."))
    assert found(project) == [("moved-source", "rule-a.md", f'"{old_id}"')]


def test_an_unknown_id_in_a_list_is_found_at_its_own_line(project):
    project.page("rule-a", "", ["policy", "poli", "p"])
    project.write(
        "wiki/pages/rule-b.md",
        "---\ntitle: B\nkind: rule\nsource_ids:\n  - policy\n  - source\n  - pol\n"
        'last_maintained_at:\nlast_maintained_by: manual\n---\n# "source_ids": []',
    )
    project.record("s-1", confirmed_items=[{"text": "made up", "source_ids": ["policy", "made"]}])
    assert [line for _, _, line in found(project)] == [
        *('"poli",', '"p"'),
        *("- source", "- pol"),
        '"made"',
    ]


@pytest.mark.parametrize(
    ("resolved_by", "line"),
    [
        (None, '"status": "resolved",'),
        ("s-9", '"resolved_by": "s-9"'),
        ("policy", '"resolved_by": "policy"'),
        ("s-plain", '"resolved_by": "s-plain"'),
        ("s-decides", None),
    ],
)
def test_a_conflict_is_resolved_only_by_a_decision(project, resolved_by, line):
    project.record("s-plain")
    project.record("s-decides", confirmed_items=[{"text": "Thirty", "source_ids": ["policy"]}])
    project.page("conflict-a", CLAIM, ["policy"], status="resolved", resolved_by=resolved_by)
    assert found(project) == ([("unbacked-resolution", "conflict-a.md", line)] if line else [])


@pytest.mark.parametrize(
    ("slug", "fields", "code", "line"),
    [
        ("rule-Big", {}, "bad-slug", "---"),
        ("rule-退款", {}, "bad-slug", "---"),
        ("rule-a", {"kind": "term"}, "wrong-kind", '"kind": "term",'),
        ("rule-", {}, "wrong-kind", '"kind": "rule",'),
        ("log", {"kind": "overview"}, "wrong-kind", '"kind": "overview",'),
        ("glossary", {"kind": "overview"}, "wrong-kind", '"kind": "overview",'),
        ("rule-a", {"kind": "fact"}, "invalid-page", '"kind": "fact",'),
        ("rule-a", {"title": " "}, "invalid-page", '"title": " ",'),
        ("rule-a", {"last_maintained_at": "May"}, "invalid-page", '"last_maintained_at": "May",'),
        ("rule-a", {"last_maintained_by": "me"}, "invalid-page", '"last_maintained_by": "me"'),
        ("conflict-a", {"status": "done"}, "invalid-page", '"status": "done"'),
        ("rule-a", {"source_ids": []}, "missing-sources", '"source_ids": [],'),
    ],
)
def test_a_fault_in_the_front_matter_or_the_name(project, slug, fields, code, line):
    project.page(slug, "", **{"source_ids": ["policy"]} | fields)
    assert found(project) == [(code, f"{slug}.md", line)]


def test_all_faults_come_in_one_pass_and_a_broken_page_is_one_error(project):
    project.write("wiki/pages/rule-a.md", '---\n{"title": "A"}\n---\n')
    project.page("overview", "[[rule-a]] [[rule-b]] [src: polcy]")
    messages = [each.message for each in project.check()]
    assert len(messages) == 6
    assert "`last_maintained_at` is missing. Add it." in messages
    assert "No source has the id `polcy`. Did you mean `policy`?" in messages


def test_a_page_that_only_links_to_itself_is_an_orphan(project):
    project.page("rule-a", "[[rule-a]] [[rule-b]]", ["policy"])
    project.page("rule-b", "", ["policy"])
    [note] = project.check()
    assert (note.code, note.path) == ("orphan-page", ".worklore/wiki/pages/rule-a.md")


def test_markdown_past_the_limits_is_reported_but_plain_text_is_not(project):
    deep = "> " * 65 + "Deep"
    project.page("overview", f"# Fine\n\n{deep}")
    project.write("sources/plain.txt", deep)
    assert found(project) == [("too-complex", "overview.md", deep)]


def test_a_citation_of_a_broken_record_points_to_that_file(project):
    project.write("workspace/ana/sessions/s-1.md", '---\n{"id": "s-1" "title": "A"}\n---\n')
    project.page("rule-a", "Doors open. [src: s-1]", ["s-1"])
    messages = {each.message for each in project.check() if each.code == "unknown-source"}
    assert messages == {
        "`s-1` cannot be read. Mend `.worklore/workspace/ana/sessions/s-1.md` first."
    }
