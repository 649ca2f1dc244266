import worklore
from benchmarks.recall_questions import answered, engines, questions
from benchmarks.recall_substrings import KINDS, outcomes
from benchmarks.recall_workspace import generate
from worklore.workspace.reader import read_workspace


def test_substrings_are_all_found(tmp_path):
    results = list(outcomes(worklore.find_root(generate(tmp_path, distractors=0)), 100))
    assert {each.kind for each in results} == KINDS.keys()
    for each in results:
        assert each.expected
        assert each.expected <= set(each.found), each.query


def test_questions_are_answered_at_least_as_well_as_by_plain_bm25(tmp_path):
    root = worklore.find_root(generate(tmp_path, distractors=200))
    asked = [question for question in questions() if question.answers]
    assert len(asked) >= 50
    assert set().union(*(each.answers for each in asked)) <= read_workspace(root).sources.keys()
    right = {name: len(answered(engine, asked)) for name, engine in engines(root).items()}
    assert right["worklore search"] == max(right.values())
