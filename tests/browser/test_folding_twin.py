"""The browser folds a query exactly as the build folded the pages."""

import unicodedata
from importlib.resources import files

from worklore.model.folding import fold

SCRIPT = files("worklore_theme") / "assets/worklore/search/folding.js"


def test_both_fold_every_character_alike(page):
    # Python may know an older Unicode than the browser does.
    known = (chr(n) for n in range(0x20, 0x10000) if unicodedata.category(chr(n))[0] != "C")
    texts = [*known, "10⁶ m²", "a\u00ad\u200b\u2060\ufeff\U000e0100b", "Cafe\u0301 ΟΔΟΣ"]
    functions = SCRIPT.read_text("utf-8").replace("export ", "")
    folded = page.evaluate(f"texts => {{ {functions}; return texts.map(fold) }}", texts)
    assert [text for text, js in zip(texts, folded, strict=True) if js != fold(text)] == []
