import pytest

from worklore.markdown.marks import find_marks
from worklore.markdown.outline import headings, marks_outside_code, opening_heading
from worklore.markdown.parse import parse


@pytest.mark.parametrize(
    ("text", "references"),
    [
        ("[src: a]", [("a", None)]),
        ("[src:a, b]", [("a", None), ("b", None)]),
        ('[src: a "x, [y]", b "z"]', [("a", "x, [y]"), ("b", "z")]),
        ('[src: a "x" "y"]', [("a", "x"), ("a", "y")]),
        ("[SRC：退款政策 “三十天”，b]", [("退款政策", "三十天"), ("b", None)]),
        ("[src: a; src: b]", [("a", None), ("b", None)]),
        ('[src: a "wrapped\n> words"]', [("a", "wrapped words")]),
        ('[src: a "said "no" twice"]', [("a", 'said "no" twice')]),
        ("[src: spec-my notes]", [("spec-my notes", None)]),
        ("[src: ]", []),
        ("[src: a", []),
        ('[src: a ""]', []),
        ('[src: a "open]', []),
        ('[src: a "two\n\nparagraphs"]', []),
        (f'[src: a "{"x" * 2000}"]', []),
    ],
    ids=lambda value: str(value)[:30],
)
def test_citations(text, references):
    [(offset, citation)] = find_marks(f"One\nTwo {text}")
    assert (offset, citation.line, list(citation.references)) == (8, 2, references)


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("[[term-a]]", ("term-a", None, None)),
        ("[[term-a#Some heading|the text]]", ("term-a", "Some heading", "the text")),
        ("[[#here]]", ("", "here", None)),
        ("| A |\n|---|\n| [[term-a\\|text]] |", ("term-a", None, "text")),
    ],
)
def test_wikilinks(text, parts):
    [link] = marks_outside_code(parse(text))
    assert (link.slug, link.heading, link.text) == parts


@pytest.mark.parametrize(
    "text",
    [
        "`[src: x]`",
        "```sh\nif [[ $# -gt 0 ]]; then\n```",
        "    [src: x] [[y]]",
        "\\[src: x]",
        "&lt;&#xFDD0;0&gt;",
        "[[1]](https://example.com)",
    ],
)
def test_code_and_escapes_hold_no_marks(text):
    assert marks_outside_code(parse(text)) == []


def test_headings_get_githubs_anchors():
    text = "# Notes\n\nNotes\n---\n\n## `a_b` & 退款!\n\n```\n# code\n```"
    assert [each.anchor for each in headings(parse(text))] == ["notes", "notes-1", "a_b--退款"]
    assert opening_heading("\n# A **bold** <b> ##\n") == "A bold <b>"
    assert opening_heading("# Use `<!-- a -->` <!-- omit in toc -->") == "Use <!-- a -->"
    assert opening_heading("Words\n# Later") is None


def test_a_url_ends_at_chinese_punctuation():
    html = parse("见 https://example.com/a，再见 https://example.com/b 吧").html
    assert 'href="https://example.com/a">https://example.com/a</a>，' in html
    assert 'href="https://example.com/b">' in html
