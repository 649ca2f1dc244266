"""Makes text safe to print: a terminal obeys control characters instead of showing them."""

import re

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_COLOUR = re.compile(r"\x1b\[[0-9;:]{0,60}+[mK]")
# Unicode has a picture of each ASCII control character, such as ␛.
_SHOWN_AS = (
    {code: 0x2400 + code for code in range(0x20) if chr(code) not in "\t\n"}
    | dict.fromkeys(range(0x7F, 0xA0), 0xFFFD)
    | dict.fromkeys(map(ord, "\v\f\r\x85"), ord(" "))
)


def has_controls(text: str) -> bool:
    return _CONTROL.search(text) is not None


def harmless(text: str) -> str:
    """Drops colour codes, and shows other control characters as pictures. Lines stay as many."""
    if not has_controls(text):
        return text
    return _COLOUR.sub("", text).replace("\r\n", "\n").translate(_SHOWN_AS)
