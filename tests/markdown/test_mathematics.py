import pytest

from support.sites import Pages
from worklore.markdown.claims import find_claims
from worklore.markdown.parse import parse


@pytest.fixture
def shown(project):
    def shown(text):
        project.write("sources/load.md", f"# Load\n\n{text}\n")
        return Pages(project)["sources/load/"]

    return shown


@pytest.mark.parametrize(
    ("text", "tex", "display"),
    [
        ("The load is $n*k*m$ a day.", "n*k*m", "inline"),
        ("负载是$n_1 + n_2$。", "n_1 + n_2", "inline"),
        ("It is $`a*b*c`$.", "a*b*c", "inline"),
        ("In $[[0,1]]$ only.", "[[0,1]]", "inline"),
        ("| p |\n|---|\n| $p(x\\|y)$ |", "p(x|y)", "inline"),
        ("$$\nu \\, v \\\\ w\n$$", "u \\, v \\\\ w", "block"),
        ("> $$\n> a\n> =\n> + b\n> $$", "a\n=\n+ b", "block"),
        ("$$a \\text{ if $x$ holds}$$", "a \\text{ if $x$ holds}", "block"),
        ("```math\nx^2\n```", "x^2", "block"),
    ],
)
def test_a_formula_is_typeset(shown, text, tex, display):
    page = shown(text)
    assert [math["display"] for math in page.all("math")] == [display]
    assert page.source.partition('x-tex">')[2].partition("<")[0].strip() == tex
    assert not page.all("em")


@pytest.mark.parametrize(
    "text",
    [
        "It costs $5 and $10, or $5-$10.",
        "US$5 or 5$.",
        "Price ($) and cost (in $).",
        "价格（$）和成本（$），$PATH、$变量。",
        "Use $HOME/$USER, ${a}-${b} or $(a)$(b).",
        "https://example.org/$a$/b",
    ],
)
def test_other_dollar_signs_are_text(shown, text):
    page = shown(text)
    assert text in page.text
    assert not page.all("math")


def test_currency_signs_in_a_table_head_do_not_join_its_cells(shown):
    assert len(shown("| Price ($) | Cost ($) |\n|---|---|\n| 1 | 2 |").all("th")) == 2


def test_code_keeps_its_dollar_signs_and_indentation():
    code = "DO $$\n    BEGIN\n  $$;\n$a*b$\n"
    assert parse(f"```\n{code}```").html == f"<pre><code>{code}</code></pre>\n"
    assert parse("`$`, `$` or `$a$`").html.count("<code>$") == 3


def test_a_formula_moves_no_line_and_swallows_no_citation():
    text = '$$\na\n=\nb\n$$\n\nIt is $5[src: a "5"]$.'
    claims = find_claims(parse(text, positions=True))
    assert [(claim.line, len(claim.citations)) for claim in claims] == [(1, 0), (7, 1)]


@pytest.mark.parametrize(
    "tex",
    [r"\text{<script>x</script>}", r"\href{javascript:x}{y}", r"\def\a{\a\a}\a", r"x^^{"],
)
def test_a_formula_is_never_more_than_a_formula(shown, tex):
    page = shown(f"${tex}$")
    assert tex in page.text
    assert not page.all("script")
    assert not any("javascript" in str(element) for element in page.all())


def test_styled_letters_do_not_depend_on_the_browser(shown):
    assert "ℝ𝐱𝒩" in shown(r"$\mathbb{R}\mathbf{x}\mathcal{N}$").text
