import pytest

from worklore.model.folding import Squeezed, fold, fold_in_place, squeeze, unify


@pytest.mark.parametrize(
    ("written", "typed"),
    [
        ("cafe\u0301", "café"),
        ("⽤⼾的⾦额很⻓", "用户的金额很长"),
        ("re\u00adfund\u200b ⚠\ufe0f", "refund ⚠"),
        ("ＡＰＩ（ｖ２）ﬁle", "API(v2)file"),
        ("don’t “go” at −5\u2011ish", 'don\'t "go" at -5-ish'),
        ("\u1112\u1161\u11ab", "한"),
    ],
)
def test_what_looks_the_same_is_the_same(written, typed):
    assert unify(written) == typed
    assert fold(written) == fold(typed)


@pytest.mark.parametrize("text", ["10⁶", "1½", "①5", "H₂O", "Café"])
def test_figures_case_and_accents_survive_for_quotes(text):
    assert unify(text) == text


def test_search_also_ignores_case_and_accents_but_invents_no_number():
    assert fold("Café STRAßE ΟΔΟΣ m² 10⁶") == "cafe strasse οδοσ m2 10^6"


def test_folding_in_place_keeps_every_offset():
    assert fold_in_place("ﬁ Café，⽤户") == "ﬁ cafe,用户"


@pytest.mark.parametrize("padding", range(120, 130))
def test_squeezed_words_lead_back_to_their_place(padding):
    original = "ﬁ" * padding + " le\u200b\n cafe\u0301 ferme"
    text, words = Squeezed(original), squeeze("le café")
    (at,) = text.places(words)
    assert original[slice(*text.original_span(at, at + len(words)))] == "le\u200b\n cafe\u0301"
