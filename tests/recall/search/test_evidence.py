import pytest

from support.project import journal_block
from worklore import WorkloreError, find_evidence, find_root
from worklore.checks.quotes import find_quote
from worklore.markdown.marks import find_marks
from worklore.recall.index.passages import excerpts
from worklore.recall.search.evidence import citation

POLICY = """---
title: Policy
---

# Refunds

A refund closes within
30 days of delivery.

## Shipping

Parcels leave on weekdays.
"""


def evidence(project, query, **options):
    return find_evidence(find_root(project.root), query, **options)


def test_a_limit_may_be_any_size(project):
    project.write("sources/a.md", "Lockers open outward.")
    assert len(evidence(project, "lockers", limit=10**20)) == 1


def test_a_passage_is_verbatim_with_its_lines(project):
    project.write("sources/policy.md", "\ufeff" + POLICY.replace("\n", "\r\n"))
    assert project.json("evidence", "When do refunds close?") == [
        {
            "source_id": "policy",
            "path": ".worklore/sources/policy.md",
            "start_line": 7,
            "end_line": 8,
            "text": "A refund closes within\n30 days of delivery.",
            "citation": '[src: policy "A refund closes within 30 days of delivery."]',
            "title": "Policy",
            "superseded_by": [],
        }
    ]


def test_lines_are_true_in_journals_and_json_strings(project):
    project.journal(journal_block(1, "One"), journal_block(2, "Two", summary="Otters swim."))
    project.record("s-1", summary="First.\n\nOtters dive.\nOtters float.")
    found = evidence(project, "otters")
    assert len(found) == 2
    for each in found:
        lines = (project.path / each["path"]).read_text("utf-8").split("\n")
        assert each["start_line"] == each["end_line"]
        assert each["text"].replace("\n", "\\n") in lines[each["start_line"] - 1]


@pytest.mark.parametrize(
    ("text", "quotes"),
    [
        ("> It is not\n> safe for otters.", ["> It is not > safe for otters."]),
        ("> Otters must\n> not swim.", ["> Otters must > not swim."]),
        ("word " * 98 + "not\nsafe for otters.", ["word " * 98 + "not safe for otters."]),
        ("Hello <!--\n\nOtters swim.\n\n-->", []),
        ("<del>\n\nOtters swim.\n\n</del>", []),
        ("[//]: # (Otters swim.)", []),
    ],
    ids=range(6),
)
def test_only_what_check_accepts_is_offered(project, text, quotes):
    project.write("sources/a.md", text)
    offered = [each["citation"] for each in evidence(project, "otters")]
    assert offered == [f'[src: a "{quote}"]' for quote in quotes]
    assert all(find_quote(project.read().sources["a"], quote) for quote in quotes)


def test_never_the_wiki_or_a_note(project):
    project.page("overview", "Otters hold hands.")
    project.write("workspace/ana/scratch.md", "Otters hold hands.")
    assert evidence(project, "otters") == []
    with pytest.raises(WorkloreError, match="never evidence"):
        evidence(project, "otters", sources=["overview"])


@pytest.mark.parametrize(
    "query", ["How do we encrypt delivery webhooks?", "day care", "ref", "量子"]
)
def test_nothing_rather_than_something_unrelated(project, query):
    project.write("sources/policy.md", POLICY + "\n数量和子任务")
    assert evidence(project, query) == []


def test_one_source_does_not_crowd_out_another_or_its_successor(project):
    project.write("sources/loud.md", "".join(f"Otter rule {n}.\n\n" for n in range(9)))
    project.record("s-old", summary="Otter rule.")
    project.record(
        "s-new", summary="The rule for an otter has since changed.", supersedes=["s-old"]
    )
    found = [each["source_id"] for each in evidence(project, "otter rule", limit=4)]
    assert found.index("s-new") < found.index("s-old")
    only = evidence(project, "otter rule", sources=["loud"], limit=0)
    assert [each["source_id"] for each in only] == ["loud"] * 9


@pytest.mark.parametrize(
    "text",
    [
        "> one\n> two\n>\n> three",
        'He said "no", then ["yes"] \\ maybe \\"',
        "| a | b |\n|---|---|\n" + "| x \\| y | 1 |\n" * 90,
        "See [src: other] and [src: more 'x'].",
        "ab1234567/" * 400,
        "- ~~Ten days.~~ Now thirty.\n\n<!--\nA hint.\n\nTo fill in.\n-->\n\nDone.",
        "很长的句子，" * 600,
        "```sh\nmake\n\nmake test\n```\n# Title  \ntext\u2028more",
    ],
)
def test_every_passage_makes_a_citation_that_checks(project, text):
    project.write("sources/odd.md", text)
    source = project.read().sources["odd"]
    cut = list(excerpts(source.parts))
    assert cut
    for passage in cut:
        assert source.parts[passage.number].text.startswith(passage.text, passage.start)
        [(_, mark)] = find_marks(citation("odd", passage.text))
        [reference] = mark.references
        assert find_quote(source, reference.quote)
        assert find_quote(source, passage.text)
