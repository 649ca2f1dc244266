"""Spells the number of a list's item in the styles that Word and HTML have."""

import re
from collections.abc import Callable
from functools import partial

_LARGEST = 3_999
_ROMAN_VALUES = (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1)
_ROMAN_SPELLINGS = ("m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i")


def numeral(number: int, style: str) -> str:
    """`style` is Word's name for it. Digits stand in where a style is unknown or runs out."""
    spell = next((each for name, each in _STYLES.items() if re.fullmatch(name, style)), str)
    return (spell(number) if 0 < number <= _LARGEST else "") or str(number)


def _letters(number: int) -> str:
    """a to z, then aa, bb and so on, as word processors count."""
    return chr(ord("a") + (number - 1) % 26) * ((number - 1) // 26 + 1)


def _roman(number: int) -> str:
    spelt = ""
    for value, spelling in zip(_ROMAN_VALUES, _ROMAN_SPELLINGS, strict=True):
        count, number = divmod(number, value)
        spelt += spelling * count
    return spelt


def _chinese(number: int, digits: str = "零一二三四五六七八九", units: str = "十百千") -> str:
    places = zip(reversed(str(number)), ("", *units), strict=False)
    parts = [digits[int(digit)] + (unit if digit != "0" else "") for digit, unit in places]
    spelt = re.sub("零+", "零", "".join(reversed(parts))).rstrip("零")
    return spelt.removeprefix("一") if 10 <= number < 20 else spelt


_STYLES: dict[str, Callable[[int], str]] = {
    "lowerLetter": _letters,
    "upperLetter": lambda number: _letters(number).upper(),
    "lowerRoman": _roman,
    "upperRoman": lambda number: _roman(number).upper(),
    "decimalZero": "{:02}".format,
    "(?:chinese|taiwanese|japanese)Counting.*|ideographDigital": _chinese,
    "(?:chinese|ideograph)Legal.*": partial(
        _chinese, digits="零壹贰叁肆伍陆柒捌玖", units="拾佰仟"
    ),
    "ideographTraditional": lambda number: "甲乙丙丁戊己庚辛壬癸"[number - 1 : number],
    "decimalEnclosedCircle.*": lambda number: chr(ord("①") + number - 1) * (number <= 20),
}
