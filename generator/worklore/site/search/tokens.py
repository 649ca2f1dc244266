"""Text as the tokens that Pagefind indexes. `search/tokens.js` does the same to a query.

Pagefind cannot split Chinese, and it strips marks that tell letters apart, as in か and が.
So it is given only lower-case ASCII words, in which `q` starts an escape:

    qq       the letter q
    qx04e2d  any other letter, by its code point

A lone `.` stands for punctuation. It is not indexed but takes a position, which is how a query
tells `task.json` from `task json`.
"""

import re

from worklore.model import folding

GAP = "."
BREAK = GAP, GAP
LONGEST_WORD = 64

# In a script written without spaces, each character is a word.
_WORD = rf"[^\W_{folding.UNSPACED}]+|[^\W_]"
_PIECE = re.compile(rf"{_WORD}|\S[\W_]*")
_SHARP_OR_PLUS = re.compile(r"(?<![a-z0-9])(?:c\+\+|[cf]#)(?![a-z])")
_LANGUAGES = {"c++": "cpp", "c#": "csharp", "f#": "fsharp"}
_ESCAPED = re.compile("[^a-pr-z0-9]")


def fold(text: str) -> str:
    """Folded, with C++, C# and F# spelt as words."""
    text = folding.fold(text)
    if "c++" in text or "c#" in text or "f#" in text:
        text = _SHARP_OR_PLUS.sub(lambda found: _LANGUAGES[found[0]], text)
    return text


def pieces(folded: str) -> list[str]:
    """The words, and the runs of punctuation between them."""
    return _PIECE.findall(folded)


def token(piece: str) -> str:
    return _ESCAPED.sub(_escape, piece[:LONGEST_WORD]) if piece[0].isalnum() else GAP


def _escape(letter: re.Match[str]) -> str:
    return "qq" if letter[0] == "q" else f"qx{ord(letter[0]):05x}"
