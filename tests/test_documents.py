import io
import zipfile

import numpy as np
import pypdfium2
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from reportlab.pdfbase import pdfmetrics, ttfonts
from reportlab.pdfgen.canvas import Canvas

from spacy_spanie.documents import limits
from spacy_spanie.documents.formats import read_content
from spacy_spanie.errors import SpanieError
from spacy_spanie.text import decode

from . import toy

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def make_pdf(*pages, **settings):
    """Each page is a list of (x, y, text)."""
    file = io.BytesIO()
    canvas = Canvas(file, **settings)
    for strings in pages:
        for string in strings:
            canvas.drawString(*string)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def make_docx(body, **parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in {"document": f"<body>{body}</body>", **parts}.items():
            archive.writestr(
                f"word/{name}" + ("" if "." in name else ".xml"),
                f'<part xmlns="{WORD}" xmlns:w="{WORD}">{content}</part>',
            )
    return file.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932", "euc-jp"])
@pytest.mark.parametrize(
    "text", [toy.notice(0).text, "件名 電気の購入\n", "入札公告\n", "Tel 03 令和2年\n"], ids=len
)
def test_every_encoding_gives_the_same_text(encoding, text):
    assert read_content("a.TXT", text.replace("\n", "\r\n").encode(encoding)).text == text


@pytest.mark.parametrize(
    "text",
    [
        "€500",
        "£500",
        "Fee: €500\n",
        "The buyer pays.\n" * 900 + "€500 at once\n" + "It is due.\n" * 70,
    ],
    ids=len,
)
def test_a_currency_sign_survives_windows_1252(text):
    assert decode(text.encode("cp1252")) == text


@example("£")
@example("Zoë Fügé, São Tomé\n")
@given(st.text("abc ,éüñçøÅ“”’£€§–件名ｶ", min_size=1))
def test_utf8_is_never_read_as_another_encoding(text):
    assert decode(text.encode()) == text


def test_a_japanese_pdf_reads_as_it_was_written(pdf):
    assert read_content(pdf.name, pdf.read_bytes()).text == toy.notice(100, 16).text


def test_radicals_become_kanji_and_wide_characters_keep_the_boxes_in_step():
    """The font's Unicode map is edited, so that its letters stand for these characters."""
    pdfmetrics.registerFont(ttfonts.TTFont("Mapped", "VeraBd.ttf", asciiReadable=True))
    data = make_pdf(
        [(70, 400, "XYZ"), (70, 300, "end")], initialFontName="Mapped", pageCompression=0
    )
    for letter, character in zip("XYZ", "⽅⻄𠮷", strict=True):
        old = f"<{ord(letter):02X}> <{ord(letter):04X}>"
        new = f"<{ord(letter):02X}> <{character.encode('utf-16-be').hex()}>"
        data = data.replace(old.encode(), new.encode())
    document = read_content("a.pdf", data)
    assert document.text == "方西𠮷\nend\n"
    (box,) = document.boxes(4, 7)
    assert (box["left"], box["bottom"]) == pytest.approx((70, 542), abs=4)


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_boxes_lie_on_the_ink_of_a_rotated_and_cropped_page(rotation):
    file, pdf = io.BytesIO(), pypdfium2.PdfDocument(make_pdf([(100, 600, "Hello there")]))
    pdf[0].set_cropbox(20, 30, 500, 800)
    pdf[0].set_rotation(rotation)
    pdf.save(file)
    image = np.array(pypdfium2.PdfDocument(file.getvalue())[0].render().to_pil().convert("L"))
    rows, columns = np.nonzero(image < 128)
    document = read_content("a.pdf", file.getvalue())
    assert document.text == "Hello there\n"
    (box,) = document.boxes(0, 11)
    assert list(box.values()) == pytest.approx(
        [1, columns.min(), rows.min(), columns.max(), rows.max()], abs=5
    )


def test_running_lines_never_split_a_value():
    def page(number, text):
        margins = [(70, 810, "ACME supply contract"), (70, 30, f"Confidential, page {number} of 2")]
        return [*margins, (70, 400, text), (290, 55, str(number))]

    document = read_content("a.pdf", make_pdf(page(1, "governed by the laws"), page(2, "of Japan")))
    assert document.text.splitlines()[:3] == [
        "ACME supply contract",
        "governed by the laws",
        "of Japan",
    ]
    start = document.text.index("governed")
    assert [box["page"] for box in document.boxes(start, start + 29)] == [1, 2]


def test_a_table_drawn_by_columns_is_read_by_rows():
    cells = [
        (70, 700, "Title"),
        (70, 660, "Date"),
        (200, 700, "Paper"),
        (200, 686, "and ink"),
        (200, 660, "May 1"),
    ]
    text = read_content("a.pdf", make_pdf([*cells, (70, 600, "End")])).text
    assert text.split() == ["Title", "Paper", "and", "ink", "Date", "May", "1", "End"]


def test_a_blank_page_is_no_fault():
    document = read_content("a.pdf", make_pdf([(70, 400, "a")], []))
    assert (document.text, document.warnings, document.unread) == ("a\n", [], [])


def test_docx_tables_and_tracked_changes():
    def cell(text):
        return f"<tc><p><r><t>{text}</t></r></p></tc>"

    changed = (
        "<p><del><r><delText>旧</delText></r></del><ins><r><t>新</t></r></ins><r><t>𠮷</t></r></p>"
    )
    table = f"<tbl><tr>{cell('件名')}{cell('')}{cell('')}{cell('電気')}</tr><tr>{cell('期間')}{cell('1年')}</tr></tbl>"
    assert (
        read_content("a.docx", make_docx(changed + table)).text
        == "新𠮷\n件名\t\t\t電気\n期間\t1年\n"
    )


def test_html_tables_and_invisible_text():
    html = """<meta charset=shift_jis><style>p {}</style><h1>入札<b>公告</b></h1><script>x()</script>
    <table><tr><th>件名</th> <td><p>電気 &amp;\n ガス</p></td></tr><tr><td>期間<td>1年</table>a<br>b<!-- c -->"""
    assert (
        read_content("a.html", html.encode("cp932")).text
        == "入札公告\n件名\t電気 & ガス\n期間\t1年\na\nb\n"
    )


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.pdf", b"", "empty"),
        ("a.pdf", b"%PDF-1.4 nothing", "damaged"),
        ("a.pdf", make_pdf([], []), "OCR"),
        ("a.pdf", make_pdf([(290, 30, "1")]), "OCR"),
        ("a.pdf", make_pdf([(70, 400, "a")], encrypt="secret"), "encrypted"),
        ("a.docx", b"PK nothing", "damaged"),
        ("a.html", b"<div>" * 5000 + b"a", "nested"),
        ("a.txt", b" \n", "no text"),
        ("a.txt", bytes(range(256)), "not text"),
        ("a.doc", b"a", "not a known format"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_name_their_cause(name, data, cause):
    with pytest.raises(SpanieError, match=cause):
        read_content(name, data)


@pytest.mark.parametrize(
    "limit", ["MAX_BYTES", "MAX_PAGES", "MAX_CHARACTERS", "MAX_UNZIPPED_BYTES"]
)
def test_limits(limit, monkeypatch, pdf):
    monkeypatch.setattr(limits, limit, 1)
    name, data = ("a.docx", make_docx("")) if "ZIP" in limit else ("a.pdf", pdf.read_bytes())
    with pytest.raises(limits.TooLargeError):
        read_content(name, data)
