"""Text as the tokens that Pagefind indexes. `search/tokens.js` does the same to a query.

Left alone, Pagefind cannot split Chinese, and answers an absent word with a shorter one. So it
is given only lower-case ASCII words, in which `q` starts an escape:

    qq       the letter q
    qx04e2d  any other letter, by its code point
    q0       the end of a word: no token is then a prefix of a longer word
    q1       the end of a word's tail, such as `name` from `username`
    q2       the end of a word in a whole title, which closes with a second q2

A lone `.` stands for punctuation. It is not indexed but takes a position, which is how a query
tells `task.json` from `task json`.
"""

import re

from worklore.model import folding

WORD_END, TAIL_END, TITLE_JOINT, GAP = "q0", "q1", "q2", "."
LONGEST_WORD = 64
LONGEST_WHOLE_TITLE = 16

# In a script written without spaces, each character is a word.
_WORD = rf"[^\W_{folding.UNSPACED}]+|[^\W_]"
_PIECE = re.compile(rf"{_WORD}|\S[\W_]*")
_JOINED = re.compile(rf"(?<![a-z0-9])([a-z0-9]{{4,}}+)(?=((?:[^\w\s]|_)*+)({_WORD}))")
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


def joined_words(folded: str) -> list[tuple[str, str, str]]:
    """Longer words that run into the next with no space: (word, punctuation, next word)."""
    return _JOINED.findall(folded)


def escape(word: str) -> str:
    return _ESCAPED.sub(
        lambda found: "qq" if found[0] == "q" else f"qx{ord(found[0]):05x}", word[:LONGEST_WORD]
    )


def token(piece: str) -> str:
    return escape(piece) + WORD_END if piece[0].isalnum() else GAP


def whole_title_token(title: str) -> str:
    """One token for the title, so that a query that is the title can put its page first."""
    words = [escape(piece) for piece in pieces(fold(title)) if piece[0].isalnum()]
    # Never empty: Pagefind would drop a page that has no token at all.
    return TITLE_JOINT.join(words if len(words) <= LONGEST_WHOLE_TITLE else []) + TITLE_JOINT * 2
