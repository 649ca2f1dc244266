import base64
import io
import socket
import sys
import zipfile
from email.message import EmailMessage
from pathlib import Path

import pytest

from support.project import Project
from worklore.diagnostics import WorkloreError
from worklore.recording.sources.adding import SourceAdder
from worklore.recording.sources.conversion.source_text import source_text

pytest.importorskip("pdfplumber")

EXPORTS = Path(__file__).parent / "libreoffice"
KEY = "ghp_" + "a1B2" * 9
W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
SCAN = "q 612 0 0 792 0 0 cm /I Do Q"


@pytest.fixture(autouse=True)
def _offline(monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("Used the network"))


@pytest.fixture
def convert(project):
    return lambda name, content: source_text(project.write(f"../inbox/{name}", content))


def add(project, name, content):
    return SourceAdder(project.read()).add(project.write(f"../inbox/{name}", content).resolve())


def show(text, x=72, y=720, size=12, turn="1 0 0 1"):
    return f"BT /F {size} Tf {turn} {x} {y} Tm ({text}) Tj ET "


def pdf(*pages):
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[%s]>>"
        % " ".join(f"{6 + 2 * n} 0 R" for n in range(len(pages))),
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
        "<</Subtype/Image/Width 1/Height 1/ColorSpace/DeviceGray/BitsPerComponent 8/Length 1>>"
        "\nstream\nA\nendstream",
    ]
    for stream in pages:
        objects.append(f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream")
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents {len(objects)} 0 R"
            "/Resources<</Font<</F 3 0 R>>/XObject<</I 4 0 R>>>>>>"
        )
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    trailer = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R>>"
    return f"{body}{table}{trailer}\nstartxref\n{len(body)}\n%%EOF\n"


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def clause(text, number=1, level=0):
    listed = f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{number}"/></w:numPr>'
    return f"<w:p><w:pPr>{listed}</w:pPr>{run(text)}</w:p>"


def docx(body, numbering=""):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr(
            "word/document.xml", f"<w:document {W}><w:body>{body}</w:body></w:document>"
        )
        archive.writestr("word/numbering.xml", f"<w:numbering {W}>{numbering}</w:numbering>")
    return data.getvalue()


@pytest.mark.parametrize("suffix", ["docx", "pdf", "html"])
def test_a_libreoffice_export_keeps_its_figures_cells_and_clauses(suffix):
    source = source_text(EXPORTS / f"contract.{suffix}")
    for words in (
        "at most 10⁶ rows, 2³² keys and 10⁻³ grams of H₂O.",
        "Part I Lockers",
        "\n2. Fees",
        "Due in ~~30 days~~ 60 days",
        "| North | S\\|M | 4 |\n| North | Large | 9 |\n| South |  | 10² |\n| Total |  | 113 |",
        "- Set max_days to 2\\*3\\*4",
        "Returned on leaving.",
        # The HTML export itself has only the last part of these numbers.
        *(["2.2 Due", "(b) in cash", "第十二条 押金"] if suffix != "html" else ["12. 押金"]),
    ):
        assert words in source.text
    assert "501" not in source.text
    assert "data:" not in source.text
    assert source.left_out[0].startswith("picture")


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("2<sup>n+1</sup>, 1<sup>st</sup>, x<sub>i</sub>", "2^(n+1), 1st, x_(i)"),
        ('<style>.c{vertical-align:super}</style>10<span class="c">6</span>', "10⁶"),
        ('<p style="text-decoration: line-through">old</p>', "~~old~~"),
        ("<del><p>one</p><p>two</p></del>", "~~one~~\n\n~~two~~"),
        ("<p>&gt; 5 kg</p><p>- 5</p><p>1~2, 3~4</p>", "\\> 5 kg\n\n\\- 5\n\n1\\~2, 3\\~4"),
        ('<ol><li>a<li value="7">b<li>c</ol>', "1\\. a\n\n7\\. b\n\n8\\. c"),
        ("<ol reversed><li>a<li>b</ol>", "2\\. a\n\n1\\. b"),
        ('<ol type="I" start="4"><li>a</ol>', "IV. a"),
        ("<ol><li>a</ol><ol><li>b</ol>", "1. a\n\n1\\. b"),
        ("<style>li{list-style:none}</style><ol><li>4.1 Fees</ol>", "4.1 Fees"),
        ("<table><tr><td><p>a<p>b</table>", "a\n\nb"),
        ("<table><tr><td>a<td>1<br>2<tr><td>b</table>", "| a | 1 2 |\n| --- | --- |\n| b |  |"),
        (
            "<table><tr><td>a<td><table><tr><td>1<td>2</table></table>",
            "| a | 1 / 2 |\n| --- | --- |",
        ),
        ('Hi <img alt="a --> b" src="data:image/png,AA">', 'Hi <!-- left out: picture "a b" -->'),
        ("x <math><mn>10</mn><mn>6</mn></math>", "x <!-- left out: formula -->"),
        ('<p>5<span style="display: none">9</span> kg', "5<!-- left out: hidden text --> kg"),
        ("<ul><li hidden>a<li>b</ul>", "<!-- left out: hidden text -->\n\n- b"),
        ('<div role="tabpanel" hidden>pip</div>', "pip"),
        ("<header>1</header><main>2</main><details><summary>3</summary>4", "1\n\n2\n\n3\n\n4"),
        ('<select><option>1<option selected>2</select><input value="3">', "☐ 1  ☑ 2  3"),
        ("<table>Fees<td>a<td>5</table>", "Fees\n\n| a | 5 |\n| --- | --- |"),
        ("<table><tr><form><td>a</td><td>5</td></form></table>", "| a | 5 |\n| --- | --- |"),
        (
            "<table><tfoot><tr><td>Sum<td>9</tfoot><thead><tr><th>A<th>B</thead></table>",
            "| A | B |\n| --- | --- |\n| Sum | 9 |",
        ),
        (
            "<style>.old{text-decoration:line-through}</style><table><tr class=old><td>a<td>5",
            "| ~~a~~ | ~~5~~ |\n| --- | --- |",
        ),
        ("<style>.done .t, a::after{text-decoration:line-through}</style><a class=t>x</a>", "x"),
        ("<ol><div><li>a</li><li>b</li></div></ol>", "1\\. a\n\n2\\. b"),
        ('<ol type="a"><li>x<ol><li>y</ol><li>z</ol>', "a. x\n\n1. y\n\nb. z"),
        ("<ol><li>a<li><li>c</ol>", "1\\. a\n\n3\\. c"),
        ("<p>Fees<br>1. a<br>5. b", "Fees  \n\n1\\. a  \n\n5\\. b"),
        ("<pre>```\n\n1. a\n\n5. b</pre>", "````\n```\n\n1. a\n\n5. b\n````"),
        ("<p>[1]: Smith</p><p>&amp;lt;", "\\[1]: Smith\n\n\\&lt;"),
    ],
)
def test_html_says_the_same_as_markdown(convert, html, markdown):
    assert convert("a.html", html).text == f"{markdown}\n"


def test_html_nested_too_deeply_is_refused_and_not_cut_short(convert):
    with pytest.raises(WorkloreError, match="cannot be read as HTML"):
        convert("a.html", "<p>Start</p>" + "<div>" * 3000 + "End")


def test_word_numbers_continue_restart_and_nest(convert):
    levels = "".join(
        f'<w:lvl w:ilvl="{n}"><w:start w:val="1"/><w:numFmt w:val="{form}"/>'
        f'<w:lvlText w:val="{text}"/></w:lvl>'
        for n, (form, text) in enumerate([("decimal", "%1."), ("lowerRoman", "%1(%2)")])
    )
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride>'
    numbering = f'<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>' + "".join(
        f'<w:num w:numId="{n}"><w:abstractNumId w:val="0"/>{override}</w:num>'
        for n, override in ((1, ""), (2, restart))
    )
    body = [clause("A"), clause("B", 1, 1), clause("C", 1, 1), clause("D"), clause("E", 1, 1)]
    body += [clause("F", 2), clause("G", 2), clause("H")]
    assert convert("a.docx", docx("".join(body), numbering)).text.split("\n\n") == [
        *("1. A", "1(i) B", "1(ii) C", "2. D", "2(i) E", "7. F", "8. G", "9. H\n")
    ]


def test_word_keeps_fields_and_columns_and_names_what_it_cannot(convert):
    def cell(text):
        return f"<w:tc><w:p>{run(text)}</w:p></w:tc>"

    source = convert(
        "a.docx",
        docx(
            f'<w:p>{run("See clause ")}<w:fldSimple w:instr="REF x">{run("3")}</w:fldSimple></w:p>'
            f"<w:tbl><w:tr>{cell('Zone')}{cell('Fee')}</w:tr>"
            f'<w:tr><w:trPr><w:gridBefore w:val="1"/></w:trPr>{cell("9")}</w:tr></w:tbl>'
            '<w:p><oMath xmlns="urn:math"/><w:r><w:drawing><inline xmlns="urn:drawing">'
            "<graphicData><chart/></graphicData></inline></w:drawing></w:r></w:p>"
        ),
    )
    assert source.text.startswith("See clause 3\n\n| Zone | Fee |\n| --- | --- |\n|  | 9 |")
    assert source.left_out == ("formula", "chart")


def test_a_subscript_is_kept_when_libreoffice_only_lowers_it(convert):
    lowered = '<w:r><w:rPr><w:position w:val="-2"/></w:rPr><w:t>2</w:t></w:r>'
    assert convert("a.docx", docx(f"<w:p>{run('101')}{lowered}</w:p>")).text == "101₂\n"


def test_word_shows_breaks_symbols_and_hidden_text_as_a_reader_sees_them(convert):
    broken = '<w:r><w:t>1</w:t><w:cr/><w:t>2</w:t><w:br w:type="page"/><w:t>3</w:t></w:r>'
    micro = '<w:r><w:rPr><w:rFonts w:ascii="Symbol"/></w:rPr><w:t>0 m</w:t></w:r>'
    hidden = "<w:r><w:rPr><w:vanish/></w:rPr><w:t>draft</w:t></w:r>"
    source = convert("a.docx", docx(f"<w:p>{broken}{micro}{run('g')}{hidden}</w:p>"))
    assert source.text == "1 2 30 μg<!-- left out: hidden text -->\n"


def test_an_email_keeps_the_text_on_both_sides_of_a_file(convert):
    mail, rich = EmailMessage(), EmailMessage()
    mail.set_content("Plain")
    mail.make_alternative()
    rich.set_content("<p>Before", subtype="html")
    rich.add_attachment(b"%PDF", "application", "pdf", filename="a.pdf", disposition="inline")
    rich.add_attachment("<p>After", subtype="html", disposition="inline")
    mail.attach(rich)
    text = convert("a.eml", mail.as_bytes()).text
    assert text == 'Before\n\n<!-- left out: attachment "a.pdf" -->\n\nAfter\n'


def test_an_email_with_empty_html_is_read_from_its_plain_text(convert):
    mail = EmailMessage()
    mail.set_content("At most 10 \n0 kg", params={"format": "flowed", "delsp": "yes"})
    mail.add_alternative("<p></p>", subtype="html")
    assert convert("a.eml", mail.as_bytes()).text == "At most 100 kg\n"


def test_a_notes_pictures_are_named_however_they_are_written(convert):
    source = convert("a.md", 'Plan <img width="9" src="a.png"> ![[b c.jpg|200]] ![[A note]]')
    assert source.left_out == ('picture "a.png"', 'picture "b c.jpg"')


def test_a_file_sent_inline_is_named_too(convert):
    mail = EmailMessage()
    mail.set_content("See the contract")
    mail.add_related(b"%PDF", "application", "pdf", filename="a.pdf", disposition="inline")
    assert convert("a.eml", mail.as_bytes()).left_out == ('attachment "a.pdf"',)


def test_scanned_pages_are_named_even_with_a_stamp(convert):
    source = convert("a.pdf", pdf(show("Contract"), SCAN, SCAN + " " + show("Scanned by X"), ""))
    assert source.left_out == ("a scan, which needs OCR, on pages 2-3",)


@pytest.mark.parametrize(
    ("stream", "text"),
    [
        (show("Zone") + show("10", x=200) + show("200", x=300), "Zone | 10 | 200"),
        (show("a") + show("b", y=706) + show("c", x=300) + show("d", 300, 706), "a\nb\n\nc\nd"),
        (show("10 days") + show("10 days", x=72.3), "10 days"),
        (show("Up the page", y=72, turn="0 1 -1 0"), "Up the page"),
    ],
    ids=["unruled-table", "columns", "printed-twice", "sideways"],
)
def test_a_pdf_is_read_as_it_looks(convert, stream, text):
    assert convert("a.pdf", pdf(stream)).text == f"{text}\n"


def test_an_email_is_decoded_and_its_attachments_are_named(convert):
    mail = EmailMessage()
    mail["Subject"], mail["From"] = "退款", "Ana <ana@example.org>"
    mail.set_content("At most 106")
    mail.add_alternative("<p>最多 10<sup>6</sup></p>", subtype="html", cte="quoted-printable")
    mail.add_attachment(b"%PDF", "application", "pdf", filename="合同.pdf")
    source = convert("a.eml", mail.as_bytes())
    assert (source.title, source.left_out) == ("退款", ('attachment "合同.pdf"',))
    assert "- From: Ana <ana@example.org>\n- Subject: 退款\n\n最多 10⁶\n" in source.text


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "朱镕基\r\n".encode("utf-16")),
        ("a.md", "\ufeff朱镕基".encode("utf-16-be")),
        ("a.html", "<p>朱镕基".encode("utf-16")),
        *(("a.html", f"<meta charset={name}><p>朱镕基".encode()) for name in ("utf-16", "none")),
        ("a.eml", "Content-Type: text/plain; charset=us-ascii\n\n朱镕基".encode()),
        # 镕 is in GBK only, which is what programs mean by gb2312.
        ("a.html", '<meta charset="gb2312"><p>朱镕基'.encode("gbk")),
        (
            "a.eml",
            b"Content-Type: text/plain; charset=gb2312\nContent-Transfer-Encoding: base64\n\n"
            + base64.b64encode("朱镕基".encode("gbk")),
        ),
    ],
)
def test_a_file_that_declares_its_encoding_is_read(convert, name, content):
    assert convert(name, content).text == "朱镕基\n"


def test_each_format_becomes_quotable_and_masked(project):
    words = f"Set max_days to 30 with {KEY} in"
    files = {
        "a.pdf": pdf(show(f"{words} PDF")),
        "b.DOCX": docx(f"<w:p>{run(f'{words} 文档')}</w:p>"),
        "c.html": f'<title>Terms</title><p>{words} HTML<img src="https://example.invalid/x">',
    }
    for name, content in files.items():
        added = add(project, name, content)
        assert [secret.kind for secret in added.secrets] == ["github-token"]
        assert add(project, f"renamed-{name}", content)[:3:2] == (added.id, "unchanged")
        project.page(f"rule-{added.id}", f'X [src: {added.id} "max_days to 30"].', [added.id])
    assert [document.title for document in project.read().documents] == ["a", "b", "Terms"]
    assert {each.code for each in project.check()} == {"orphan-page"}
    assert not any(b"a1B2" in file.read_bytes() for file in project.root.glob("sources/*"))


def test_two_checkouts_write_the_same_bytes(tmp_path):
    first, second = Project(tmp_path / "one"), Project(tmp_path / "two")
    add(first, "合同.html", "<h1>条款</h1>\n<pre>a\nb</pre>")
    add(second, "合同.html", "\ufeff<h1>条款</h1>\r\n<pre>a\r\nb</pre>")
    one, two = ((each.root / "sources/合同.md").read_bytes() for each in (first, second))
    assert one == two
    assert str(tmp_path).encode() not in one


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", "Plain words", "cannot be read as PDF"),
        ("a.docx", "Plain words", "cannot be read as DOCX"),
        ("a.pdf", pdf(SCAN), "has no text"),
        ("a.html", '<script>go()</script><img src="scan.png">', "has no text"),
        ("a.html", "<p>中文".encode("gbk"), "not UTF-8"),
    ],
    ids=["broken-pdf", "broken-docx", "scanned-pdf", "blank-html", "undeclared-gbk"],
)
def test_a_file_that_gives_no_text_is_refused(project, name, content, cause):
    with pytest.raises(WorkloreError, match=cause):
        add(project, name, content)
    assert not list(project.root.glob("sources/*"))


def test_a_missing_converter_is_named(convert, monkeypatch):
    monkeypatch.setitem(sys.modules, "pdfplumber", None)
    monkeypatch.delitem(sys.modules, "worklore.recording.sources.conversion.pdf", raising=False)
    with pytest.raises(WorkloreError, match="`convert` extra"):
        convert("a.pdf", pdf(show("Words")))
