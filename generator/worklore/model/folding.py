"""Which characters are Chinese, Japanese or Korean, and how text is folded for matching.

Quotes match on `unify`, and searches on `fold`, which goes further. The theme's `folding.js` does
the same in the browser.
"""

import re
import unicodedata
from bisect import bisect
from collections.abc import Iterator
from functools import cache
from itertools import accumulate

# The contents of character classes. Hangul is among them, since its words carry their particles.
CJK = "\u3005-\u3007\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003ffff"
# Thai, Lao, Myanmar and Khmer put no space between words either.
UNSPACED = f"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff{CJK}"
SUPERSCRIPT_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
CJK_RUN = re.compile(f"[{CJK}]+")

# Soft hyphens, joiners, direction marks and variation selectors.
_INVISIBLE = (
    "\u00ad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff"
    "\U000e0000-\U000e01ef"
)
# Those that NFKC leaves: typographic marks, and radicals that PDF exports put for characters.
_LOOK_ALIKES = dict(
    zip(
        "‘’“”‐−⺎⺒⺟⺠⻁⻄⻅⻆⻉⻋⻑⻓⻔⻗⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻪⻫⻬⻭⻮⻯⻰⻱⻲戶黃靑",
        "''\"\"--兀巳母民虎西见角贝车長长门雨青韦页风飞食马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀户黄青",
        strict=True,
    )
)
_HIDDEN = re.compile(f"[{_INVISIBLE}]")
_LOOK_ALIKE = re.compile(f"[{''.join(_LOOK_ALIKES)}]")
# NFKC would turn 10⁶ into 106, 1½ into 11⁄2 and ①5 into 15, so these are stepped over.
_ON_THE_LINE = re.compile("[^²³¹¼-¾\u2070-\u209c™\u2150-\u215f\u2460-\u249b]+")
_EXPONENT = re.compile(f"[{SUPERSCRIPT_DIGITS}](?<=[0-9].)")
_ACCENT = re.compile("[\u0300-\u036f]")
_BEYOND_ASCII = re.compile("[^\0-\x7f]+")
# What may join the character before it: accents, Hangul's vowels and finals, and kana's marks.
_JOINING = "\u0300-\u036f\u1160-\u11ff\u3099\u309a\uff9e\uff9f"
_CHUNK = re.compile(f"(?s:.{{1,128}})[{_JOINING}]*")
_JOINED = re.compile(f"[{_JOINING}]*")


def unify(text: str) -> str:
    """One spelling for what a reader takes to be the same: width, composition, look-alikes."""
    if text.isascii():
        return text
    shown = _HIDDEN.sub("", text)
    return _usual_forms(_ON_THE_LINE.sub(lambda run: unicodedata.normalize("NFKC", run[0]), shown))


def fold(text: str) -> str:
    """Unified, and without differences of case or accent. White space stays as it is."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", _EXPONENT.sub(r"^\g<0>", _HIDDEN.sub("", text)))
    plain = unicodedata.normalize("NFC", _ACCENT.sub("", _usual_forms(letters)))
    return plain.lower().replace("ς", "σ").replace("ß", "ss")


def fold_in_place(text: str) -> str:
    """Folded letter by letter, so that an offset in the result is the same offset in `text`."""
    return _BEYOND_ASCII.sub(lambda run: "".join(map(_fold_letter, run[0])), text).lower()


@cache
def _fold_letter(letter: str) -> str:
    folded = fold(letter)
    return folded if len(folded) == 1 else letter


def squeeze(text: str) -> str:
    """Unified, and with no white space."""
    return "".join(unify(text).split())


class Squeezed:
    """A text squeezed for searching, with the way back to offsets in the `original`."""

    def __init__(self, original: str) -> None:
        self.original = original
        self._chunks = _CHUNK.findall(original)
        squeezed = [*map(squeeze, self._chunks)]
        self.text = "".join(squeezed)
        self._starts = [0, *accumulate(map(len, squeezed))]
        self._original_starts = [0, *accumulate(map(len, self._chunks))]

    def places(self, words: str) -> Iterator[int]:
        """Each offset in `text` where these squeezed words stand."""
        at = self.text.find(words)
        while at >= 0:
            yield at
            at = self.text.find(words, at + 1)

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        joined = _JOINED.match(self.original, self._original_offset(end - 1) + 1)
        return self._original_offset(start), joined.end() if joined else len(self.original)

    def _original_offset(self, at: int) -> int:
        number = bisect(self._starts, at) - 1
        chunk, wanted = self._chunks[number], at - self._starts[number]
        within = bisect(range(len(chunk)), wanted, key=lambda n: len(squeeze(chunk[: n + 1])))
        return self._original_starts[number] + within


def _usual_forms(text: str) -> str:
    return _LOOK_ALIKE.sub(lambda found: _LOOK_ALIKES[found[0]], text)
