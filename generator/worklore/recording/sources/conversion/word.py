"""DOCX as Markdown. What Mammoth would lose is first written into the XML as plain text."""

import io
import re
import zipfile
from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement, fromstring, tostring

import mammoth

from worklore.model.limits import MAX_CONVERTED_BYTES, MAX_TABLE_COLUMNS
from worklore.recording.sources.conversion.notation import Converted, left_out
from worklore.recording.sources.conversion.web_page import convert_html
from worklore.recording.sources.conversion.word_numbering import Numbering, Styles, W, value

_TEXT_PART = re.compile(r"word/(?:document\d*|footnotes|endnotes)\.xml")
_ASIDE_PART = re.compile(r"word/(header|footer|comment)(?:s|\d*)\.xml")
_NOT_TEXT = {"oMath": "formula", "chart": "chart", "relIds": "diagram", "altChunk": "embedded file"}
# In half points. Less than this only adjusts a line, and a long run is no exponent.
# LibreOffice lowers a subscript by far less than it raises a superscript.
_SHIFTED = re.compile(r"[4-9]|-[2-9]|-?\d\d")
_LONGEST_SHIFTED = 6
_OFF = {"0", "false", "off"}
# Carries the name of what is left out through the HTML, where a comment would be dropped.
_OMISSION = "\ufdd3"


def convert_docx(data: bytes) -> Converted:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        wanted = [each for each in archive.infolist() if each.filename.endswith((".xml", ".rels"))]
        if sum(each.file_size for each in wanted) > MAX_CONVERTED_BYTES:
            raise OverflowError
        parts = {each.filename: archive.read(each) for each in wanted}
    styles = Styles(fromstring(parts.get("word/styles.xml", "<none/>")))
    numbering = Numbering(fromstring(parts.get("word/numbering.xml", "<none/>")), styles)
    rewritten = io.BytesIO()
    with zipfile.ZipFile(rewritten, "w") as archive:
        for name, xml in parts.items():
            is_text = _TEXT_PART.fullmatch(name)
            archive.writestr(
                name, _spelt_out(fromstring(xml), styles, numbering) if is_text else xml
            )
    no_pictures = mammoth.images.img_element(lambda _: {})
    html = mammoth.convert_to_html(rewritten, convert_image=no_pictures).value
    # As a numbered list, the footnotes would read as further clauses.
    html, _, notes = html.partition("<ol><li id=")
    for number, note in enumerate(notes.split("<li id=") if notes else (), 1):
        html += note.partition(">")[2].replace("<p>", f"<p>[{number}] ", 1)
    markdown = re.sub(
        f"{_OMISSION}(.*?){_OMISSION}", lambda what: left_out(what[1]), convert_html(html).markdown
    )
    return Converted("\n\n".join([markdown, *dict.fromkeys(_asides(parts))]))


def _asides(parts: dict[str, bytes]) -> Iterator[str]:
    for name, xml in sorted(parts.items()):
        if kind := _ASIDE_PART.fullmatch(name):
            for paragraph in fromstring(xml).iter(f"{W}p"):
                words = "".join(text.text or "" for text in paragraph.iter(f"{W}t"))
                if any(map(str.isalpha, words)):
                    yield left_out(kind[1], words)


def _spelt_out(document: Element, styles: Styles, numbering: Numbering) -> bytes:
    for paragraph in _paragraphs(document):
        if (label := numbering.label(paragraph)) is not None:
            _number(paragraph, label)
    for element in list(document.iter()):
        name = element.tag.rpartition("}")[2]
        if element.tag == f"{W}r":
            _format(element, styles)
        elif element.tag == f"{W}tr":
            _fill_skipped_columns(element)
        elif name in ("cr", "ptab") or (name == "br" and element.get(f"{W}type")):
            # Mammoth drops these, which would join the figures on either side.
            element.tag, element.attrib = f"{W}tab", {}
        elif name in ("fldSimple", "oMathPara", "ruby", "rubyBase", "dir", "bdo"):
            # Mammoth drops these with their text, such as the 3 of "see clause 3".
            element.tag = f"{W}smartTag"
        elif name in _NOT_TEXT:
            element.tag = f"{W}r"
            element[:] = _run(f"{_OMISSION}{_NOT_TEXT[name]}{_OMISSION}")
    # Mammoth looks for nothing but pictures inside a drawing.
    for drawing in list(document.iter(f"{W}drawing")):
        drawing.extend(drawing.findall(f".//{{*}}graphicData/{W}r"))
    xml: bytes = tostring(document)
    return xml


def _paragraphs(element: Element) -> Iterator[Element]:
    """Those that count: not the deleted, and only the fallback of a text box stored twice."""
    for child in element:
        is_deleted = child.find(f"{W}pPr/{W}rPr/{W}del") is not None
        if child.tag == f"{W}p" and not is_deleted:
            yield child
        if not child.tag.endswith("}Choice"):
            yield from _paragraphs(child)


def _run(text: str) -> Element:
    run = Element(f"{W}r")
    SubElement(run, f"{W}t").text = text
    return run


def _properties(element: Element) -> Element:
    if (found := element.find(f"{element.tag}Pr")) is None:
        element.insert(0, found := Element(f"{element.tag}Pr"))
    return found


def _number(paragraph: Element, label: str) -> None:
    """Makes the label text, and the paragraph part of no list."""
    properties = _properties(paragraph)
    properties.insert(0, no_list := Element(f"{W}numPr"))
    no_list.extend(Element(f"{W}{name}", {f"{W}val": "0"}) for name in ("ilvl", "numId"))
    paragraph.insert(1, _run(f"{label} " if label else ""))


def _format(run: Element, styles: Styles) -> None:
    """Mammoth sees only direct formatting, and only one way each to raise and to strike."""
    properties = _properties(run)
    layers = [properties, *styles.chain(value(properties, "rStyle"), "rPr")]

    def setting(name: str) -> str:
        found = (value(layer, name) for layer in layers)
        return next((each for each in found if each is not None), "0")

    alignment = setting("vertAlign")
    if (
        _SHIFTED.fullmatch(setting("position"))
        and len(run.findtext(f"{W}t", "")) <= _LONGEST_SHIFTED
    ):
        alignment = "subscript" if setting("position").startswith("-") else "superscript"
    properties.insert(0, Element(f"{W}vertAlign", {f"{W}val": alignment}))
    if {setting("strike"), setting("dstrike")} - _OFF:
        properties.insert(0, Element(f"{W}strike"))
    if setting("vanish") not in _OFF and run.findtext(f"{W}t", "").strip():
        run[:] = _run(f"{_OMISSION}hidden text{_OMISSION}")
    elif any(layer.find(f"{W}rFonts[@{W}ascii='Symbol']") is not None for layer in layers):
        run[:] = [each for child in run for each in _as_symbols(child)]


def _as_symbols(child: Element) -> Iterator[Element]:
    """In the font Symbol an m is a μ, so 5 μg would otherwise become 5 mg."""
    if child.tag != f"{W}t":
        yield child
        return
    for char in child.text or "":
        if "!" <= char <= "~" or "\xa1" <= char <= "\xfe" or "\uf021" <= char <= "\uf0fe":
            yield Element(f"{W}sym", {f"{W}font": "Symbol", f"{W}char": f"{ord(char):04X}"})
        else:
            yield from _run(char)


def _fill_skipped_columns(row: Element) -> None:
    skipped = min(int(value(row.find(f"{W}trPr"), "gridBefore") or 0), MAX_TABLE_COLUMNS)
    row[:0] = [Element(f"{W}tc") for _ in range(skipped)]
