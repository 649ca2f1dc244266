import worklore
from benchmarks.recall_questions import (
    Question,
    answered,
    evidence,
    plain_bm25,
    read_questions,
    search,
)
from benchmarks.recall_substrings import KINDS, outcomes
from benchmarks.recall_workspace import generate, rows
from worklore.workspace.reader import read_workspace


def test_substrings_are_all_found(tmp_path):
    results = list(outcomes(worklore.find_root(generate(tmp_path, distractors=0)), 100))
    assert {each.kind for each in results} == KINDS.keys()
    for each in results:
        assert each.expected
        assert each.expected <= set(each.found), each.query


def test_made_up_questions_are_answered_at_least_as_well_as_by_plain_bm25(tmp_path):
    root = worklore.find_root(generate(tmp_path, distractors=200))
    questions = [
        Question(root, text, set(answers.split()) - {"-"})
        for text, answers in rows("recall_questions.txt")
    ]
    known = [each for each in questions if each.answers]
    assert len(known) >= 50
    assert set().union(*(each.answers for each in known)) <= read_workspace(root).sources.keys()
    assert answered(search("words"), known) >= answered(plain_bm25, known)
    assert not any(evidence("words")(each) for each in questions if not each.answers)


def test_questions_are_read_from_a_file(project):
    project.record("s-1", summary='Uploads retry, which we call "patience".')
    file = project.write(
        "questions.tsv",
        f"repo\tquestion\tanswers\n{project.path.name}\t" + '"patience"?\ts-1 s-2\n',
    )
    [question] = read_questions(file, project.path.parent)
    assert answered(search("words"), [question]) == 1
