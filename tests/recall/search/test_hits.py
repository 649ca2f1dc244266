import shutil
import sys
from pathlib import Path

import pytest

from support.project import journal_block
from worklore import Filters, WorkloreError, find_root, search


def ids(project, query, *filters, **options):
    return [hit["id"] for hit in search(find_root(project.root), query, *filters, **options)]


@pytest.mark.parametrize(
    "query",
    [
        *("add_session.py", "dd_sess", "#415", "C++", 'a"b', "NOT", "测", "试通", "测试通过"),
        *("UserName", "9f3a", "--force", "%", "*", "ÉCOLE", "e\u0301cole", "(x)", "了retry", "。"),
        *('"two words"', "a*b", "v[0]", "v?y"),
    ],
)
def test_finds_what_ctrl_f_would_and_no_lookalike(project, query):
    project.record(
        "s-yes",
        'add_session.py #415 C++ a"b NOT 测试通过了retry。getUserName 9f3a7c1 --force 5% a*b '
        "v[0] v?y école f(x) two\nwords",
    )
    project.record("s-else", "add session py 415 C a b 试，通 user, name force 5 words two v0 v-y")
    assert ids(project, query) == ["s-yes"]
    assert ids(project, "qqq_session.py") == []


def test_a_nul_does_not_cut_a_query_short(project):
    project.record("s-1", "It ends in C++")
    assert ids(project, "C++\0x") == []


def test_the_query_as_typed_then_all_terms_then_some(project):
    project.record("s-some", title="Refund refund refund")
    project.record("s-all", "The window is long. " + "Filler text. " * 50 + "We refunded it.")
    project.record("s-typed", "Filler text. " * 90 + "A refund window.")
    project.record("s-none")
    hits = search(find_root(project.root), "refund window")
    assert [(hit["id"], hit["all_terms"]) for hit in hits] == [
        ("s-typed", True),
        ("s-all", True),
        ("s-some", False),
    ]
    assert hits[0]["snippet"].endswith("A refund window.")


def test_a_question_prefers_a_page_about_it_to_a_long_one_with_every_word(project):
    project.record("s-about", title="Retry uploads", summary="Uploads retry after a timeout.")
    project.write("spec/long.md", "Filler. " * 900 + "Why? We do upload. Then retry.")
    project.record("s-zh", summary="退款期限改为三十天。")
    assert ids(project, "Why do we retry uploads?") == ["s-about", "spec-long"]
    assert ids(project, "退款的期限是多久？") == ["s-zh"]


def test_a_superseded_record_follows_its_successors(project):
    project.record("s-a", title="Clock drift")
    project.record("s-b", "Unrelated.", supersedes=["s-a"])
    project.record("s-c", "Filler. " * 40 + "The clock.", supersedes=["s-b"])
    project.record("s-x", "clock drift", supersedes=["s-y"])
    project.record("s-y", "clock drift", supersedes=["s-x"])
    found = ids(project, "clock drift")
    assert sorted(found) == ["s-a", "s-c", "s-x", "s-y"]
    assert found.index("s-c") < found.index("s-a")


def test_kinds_citability_and_filters(project):
    project.record("s-1", "otter", task="03-01-a")
    project.record("s-2", "otter", developer="bo")
    project.task("03-01-a", prd="otter")
    project.write("spec/a.md", "otter")
    project.write("sources/d.txt", "otter")
    project.write("workspace/ana/scratch.md", "otter")
    project.page("overview", "otter")
    assert {hit["kind"]: hit["citable"] for hit in project.json("search", "otter")} == {
        **dict.fromkeys(("session", "task", "spec", "document"), True),
        **dict.fromkeys(("wiki", "note"), False),
    }
    assert sorted(ids(project, "otter", kinds=["wiki", "spec"])) == ["overview", "spec-a"]
    assert sorted(ids(project, "otter", Filters(task="03-01-a"))) == ["s-1", "task-03-01-a"]
    assert ids(project, "otter", Filters(developer="bo")) == ["s-2"]
    assert ids(project, "otter", limit=2, offset=1) == ids(project, "otter")[1:3]


def test_every_indexed_value_of_a_finish_summary_is_searchable(project):
    project.task("03-01-a")
    summary = Path(__file__).parents[2] / "workspace/trellis" / "finish-summary.json"
    shutil.copy(summary, project.root / "tasks/03-01-a")
    finish = project.read().tasks[0].finish
    values = [finish.index.problem, finish.index.outcome, finish.index.contract_changes[0].after]
    values += [value for terms in finish.index.search_terms.values() for value in terms]
    assert all(ids(project, value) == ["task-03-01-a"] for value in values)
    assert ids(project, values[0], Filters(path=finish.git.changed_paths[0])) == ["task-03-01-a"]


def test_placeholders_are_not_searched(project):
    project.journal(journal_block(1, "Work", summary="(Add summary)"))
    assert ids(project, '"Add summary"') == ids(project, '"see git log"') == []


def test_limits_on_the_query(project):
    project.record("s-1", "a0")
    assert ids(project, " ".join(f"a{n}" for n in range(220))) == ["s-1"]
    assert ids(project, "\0") == ids(project, '"') == ids(project, "为什么是这个呢") == []
    with pytest.raises(WorkloreError, match="1,000 characters"):
        ids(project, "x" * 1001)
    with pytest.raises(WorkloreError, match="empty"):
        ids(project, " ")


def test_chinese_queries_and_folders_under_an_ascii_locale(project):
    project.record("s-1", "测试", developer="林")
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    [hit] = project.json("search", "测", env=ascii_only)
    assert (hit["snippet"], hit["path"]) == ("测试", ".worklore/workspace/林/sessions/s-1.md")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_utf8_hides_nothing_else(project):
    project.write("sources/caf\udce9.md", "otter")
    project.write("sources/café.md", "otter")
    assert ids(project, "otter") == ["café"]
    assert [(each.code, each.path) for each in project.check()] == [
        ("ignored-file", ".worklore/sources/caf?.md")
    ]


def test_a_snippet_has_no_heading_marks(project):
    project.write("sources/push.md", "# Lockers push\n\n## Decision\n\nEvents go out, see #12.\n")
    [hit] = project.json("search", "events")
    assert hit["snippet"] == "Lockers push Decision Events go out, see #12."
