"""Typesets TeX as MathML, which browsers draw with no script, font or request."""

import html
import re
import unicodedata
from functools import lru_cache
from xml.etree.ElementTree import Element, SubElement, tostring

from worklore.model.limits import MAX_FORMULA_CHARS

# A macro can expand without bound, and a formula has no business linking or styling.
_REFUSED = re.compile(r"\\(?:(?:re)?new(?:command|environment)|def|href|style|class)(?![A-Za-z])")
_ENTITY = re.compile(r"&#x[0-9A-Fa-f]{1,6};")
_ATTRIBUTES = re.compile(
    r"accent(?:under)?|column(?:align|lines|spacing)|depth|display(?:style)?|fence|form|height"
    r"|largeop|linebreak|linethickness|[lr]space|math(?:color|variant)|(?:min|max)size"
    r"|movablelimits|notation|row(?:lines|spacing)|scriptlevel|stretchy|width"
)
# Unicode's names for the alphabets that `mathvariant` stands for.
_ALPHABETS = {"bold-italic": "BOLD ITALIC", "bold-script": "BOLD SCRIPT"}
_OLDER_ALPHABETS = {"FRAKTUR": "BLACK-LETTER"}


@lru_cache(maxsize=10_000)
def mathml(tex: str, *, display: bool) -> str | None:
    """None for a formula that cannot be typeset, which is then shown as typed."""
    if len(tex) > MAX_FORMULA_CHARS or _REFUSED.search(tex):
        return None
    from latex2mathml.converter import convert_to_element  # Most sites have no formula.

    # The converter knows these only by other names.
    known = re.sub(r"(\\(?:begin|end))\{aligned\}", r"\1{align*}", tex)
    known = re.sub(r"\\arg(?![A-Za-z])", r"\\operatorname{arg}", known)
    try:
        # Its own `convert` unescapes the result, which would let a formula hold tags.
        math = convert_to_element(known, display="block" if display else "inline")
    except Exception:  # Bad TeX makes it raise nearly anything.
        return None
    for element in math.iter():
        _finish(element)
    if display:
        math.set("tabindex", "0")  # A wide one scrolls, by keyboard too.
    semantics = Element("semantics")
    semantics.extend(math)
    SubElement(semantics, "annotation", encoding="application/x-tex").text = tex
    math[:] = [semantics]
    return tostring(math, encoding="unicode", short_empty_elements=False)


def _finish(element: Element) -> None:
    element.attrib = {k: v for k, v in element.attrib.items() if _ATTRIBUTES.fullmatch(k)}
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), element.text or "")
    # Chromium ignores `mathvariant`, so bold and script letters need their own characters.
    if (variant := element.get("mathvariant", "normal")) != "normal":
        text = "".join(_styled(character, variant) for character in text)
    element.text = text


def _styled(character: str, variant: str) -> str:
    alphabet = _ALPHABETS.get(variant, variant.upper())
    letter = re.sub(r"^(?:LATIN|GREEK) | LETTER", "", unicodedata.name(character, ""))
    older = _OLDER_ALPHABETS.get(alphabet, alphabet)
    for name in (f"MATHEMATICAL {alphabet} {letter}", f"{older} {letter}"):
        try:
            return unicodedata.lookup(name)
        except KeyError:
            continue
    return character
