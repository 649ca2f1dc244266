import pytest

from worklore.workspace.formats.pages import skeleton_files


def uncited(project, body):
    """Lines of the body, from 1."""
    project.write("sources/a.md", "Words")
    project.page("overview", body, ["a"])
    return [each.line - 12 for each in project.check() if each.code == "uncited-claim"]


@pytest.mark.parametrize(
    "body",
    [
        "# Refunds take a month\n\nSetext\n---",
        "See also [[glossary]] and [the terms](https://example.com).",
        "另见 [[glossary]]。",
        "- [[glossary]]\n- [[open-questions|Questions]]",
        "Who pays for v1.2?\n\n谁来付款？",
        "The steps are:\n\n- First [src: a]",
        "```\nRefunds take a month.\n```",
        "<!-- A remark -->",
        "![A chart](https://example.com/a.png)\n\n---",
        "| Rule | Source |\n|---|---|\n| A month | [src: a] |",
        "> [!NOTE]\n> A month [src: a].",
        "One sentence [src: a]. Another in the same paragraph.",
    ],
)
def test_what_asserts_nothing_needs_no_citation(project, body):
    assert uncited(project, body) == []


@pytest.mark.parametrize(
    ("body", "lines"),
    [
        ("Cited [src: a].\n\nRefunds take\na month.", [3]),
        ("退款需要三十天。", [1]),
        ("[[glossary|Refunds]] take a month.", [1]),
        ("Refunds take a month. Why?", [1]),
        ("Refunds take 30 days:\n\n- First [src: a]", [1]),
        ("- Cited [src: a]\n  - Nested is not\n- Nor this", [2, 3]),
        ("| A | B |\n|---|---|\n| Cited | [src: a] |\n| Not | cited |", [4]),
        ("- Cited [src: a]\n  ```\n  x\n  ```\n  This is not\n- Cited [src: a]", [5]),
        ("> Quoted words", [1]),
        ("<div>Refunds take a month.</div>", [1]),
        ("Only in code `[src: a]`.", [1]),
        ('Wrapped [src: a\n"Words"].\n\nNext.', [4]),
    ],
)
def test_a_claim_with_no_citation_is_found_at_its_line(project, body, lines):
    assert uncited(project, body) == lines


@pytest.mark.parametrize("language", ["en", "zh"])
def test_skeleton_text_is_exempt_but_not_what_is_added_to_it(project, language):
    files = skeleton_files(language)
    for slug, text in files.items():
        project.write(f"wiki/pages/{slug}.md", text)
    assert project.check() == []
    project.write("wiki/pages/overview.md", files["overview"] + "\nRefunds take a month.\n")
    assert [(each.code, each.line) for each in project.check()] == [("uncited-claim", 13)]


def test_a_skeleton_from_another_tool_is_exempt(project):
    project.page("glossary", "Terms will be listed here.", last_maintained_by="skeleton")
    assert project.check() == []
