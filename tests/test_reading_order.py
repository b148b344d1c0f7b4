"""Each layout must read the same however a PDF draws it, and from positions alone, as a scan is."""

import io

import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reportlab.lib.utils import simpleSplit
from reportlab.pdfbase import cidfonts, pdfmetrics
from reportlab.pdfgen.canvas import Canvas

from spacy_spanie.documents import pdf
from spacy_spanie.documents.formats import read_content
from spacy_spanie.documents.order import by_position

from .test_documents import make_pdf

CLAUSES = [
    "1. The carrier collects the parcels from the depot on each working day, and brings them to the stores by noon on 2 May 2027.",
    "2. A store may refuse a parcel that is wet, torn or open when it arrives.",
    "3. The carrier insures every parcel for its full price from the moment of loading until a store has signed for it.",
    "4. Disputes go to the courts of the town in which the depot stands at that time.",
]


def block(x, y, lines, pitch=14):
    return [(x, y - pitch * i, line) for i, line in enumerate(lines)]


def prose(x, y, clauses, width=220):
    return block(x, y, [x for text in clauses for x in simpleSplit(text, "Helvetica", 12, width)])


def table(xs, *rows, y=700):
    """A cell's lines are parted by |."""
    cells = []
    for row in rows:
        for x, cell in zip(xs, row, strict=True):
            cells += block(x, y, cell.split("|"))
        y -= 14 * max(cell.count("|") for cell in row) + 22
    return cells


BUYER = ["Ardle Mills Ltd", "3 Weir Road", "Colby CB2 9XY"]
DEPOT = ["North Depot", "81 Dock Street", "Frome FR1 4AA"]
# Each is in reading order.
LAYOUTS = {
    "two columns": [
        (200, 740, "Terms of carriage for all stores"),
        *prose(50, 700, CLAUSES[:2]),
        *prose(300, 700, CLAUSES[2:]),
        (50, 500, "Signed"),
    ],
    "uneven columns": prose(50, 700, CLAUSES[:3]) + prose(300, 694, CLAUSES[3:]),
    "three columns": [x for i in range(3) for x in prose(40 + 180 * i, 700, [CLAUSES[i]], 155)],
    "blocks": [
        (70, 740, "Invoice 12"),
        *block(70, 700, ["Sold to:", *BUYER]),
        *block(330, 700, ["Deliver to:", *DEPOT]),
        *table((70, 400), ("Paper", "$40.00"), ("Ink", "$9.50"), ("Total", "$49.50"), y=610),
    ],
    "blocks without colons": block(70, 700, ["BUYER", *BUYER]) + block(330, 700, ["SITE", *DEPOT]),
    "an address beside details": block(70, 700, BUYER)
    + block(350, 700, ["Order: 5512", "Date: 2 May 2027", "Terms: cash"]),
    "labels": table((70, 200), ("Name", "Jo Park"), ("Firm", "Ardle"), ("Town", "Colby")),
    "far amounts": [
        cell
        for i, row in enumerate([("2 reams", "8.00"), ("Tax", "0.80"), ("Total", "8.80")])
        for cell in ((70, 700 - 14 * i, row[0]), (480, 700 - 14 * i, row[1]))
    ],
    "wrapped cells": table(
        (70, 260, 330),
        ("Item", "Count", "Price"),
        ("Recycled paper for the copiers|on the second floor", "5", "$40.00"),
        ("Black toner cartridges made by|Ardle Mills", "2", "$90.00"),
        ("Pens", "10", "$5.00"),
    ),
    "wrapped labels": table(
        (70, 180),
        ("Buyer", "Ardle Mills"),
        ("Last day for the|delivery", "2 May 2027, at the|north gate"),
        ("Price", "$40.00"),
    ),
    "centred labels": [
        *((70, 700, "Title"), (180, 700, "Paper")),
        *((70, 664, "Place"), *block(180, 678, DEPOT)),
        *((70, 621, "Period"), *block(180, 628, ["from 2 May 2027", "to 9 May 2027"])),
    ],
}
DRAWINGS = {
    "as read": lambda cells: cells,
    "by rows": lambda cells: sorted(cells, key=lambda cell: (-cell[1], cell[0])),
    "by columns": lambda cells: sorted(cells, key=lambda cell: (cell[0], -cell[1])),
    "backwards": lambda cells: cells[::-1],
}


def words(cells):
    return " ".join(text for _, _, text in cells).split()


def read(*pages):
    return read_content("a.pdf", make_pdf(*pages))


@pytest.mark.parametrize("drawing", DRAWINGS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(layout, drawing):
    assert read(DRAWINGS[drawing](LAYOUTS[layout])).text.split() == words(LAYOUTS[layout])


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_from_positions_alone(layout, monkeypatch):
    def as_scanned(lines):
        return by_position([piece for line in lines for piece in line.pieces()])

    monkeypatch.setattr(pdf, "in_reading_order", as_scanned)
    assert read(LAYOUTS[layout]).text.split() == words(LAYOUTS[layout])


@given(
    st.lists(
        st.tuples(st.integers(2, 20), st.integers(30, 60)), min_size=1, max_size=40, unique=True
    ),
    st.sampled_from(["w{}", "W{}:", "{}.0", "w{}x"]),
)
def test_any_layout_keeps_each_word_with_its_place(spots, pattern):
    cells = [(26 * x, 9 * y, pattern.format(i)) for i, (x, y) in enumerate(spots)]
    document = read(cells)
    assert sorted("".join(document.text.split())) == sorted("".join(words(cells)))
    assert (document.places[:, 0] == 0).tolist() == [c.isspace() for c in document.text]
    starts = document.places[document.places[:, 0] > 0, 1].round()
    assert {x for x, _, _ in cells} <= set(starts.tolist())


def test_a_flattened_form_has_its_values_in_place():
    template = block(
        70, 700, ["Order", "Buyer", "Due", "Paid on ______________ in cash", "End"], 20
    )
    values = [(400, 720, "2 May"), (150, 682, "Ardle"), (70, 600, "P.S."), (122, 641, "9 May")]
    assert read(template + values).text == (
        "2 May\nOrder\nBuyer Ardle\nDue\nPaid on 9 May in cash\nEnd\nP.S.\n"
    )


@pytest.mark.parametrize("is_vertical_font", [True, False])
def test_vertical_writing_reads_from_the_right(is_vertical_font):
    columns = ["入札公告", "件名は電気の購入とする", "期限は七月二十一日とする"]
    font = cidfonts.UnicodeCIDFont("HeiseiKakuGo-W5", isVertical=is_vertical_font)
    font.name = font.fontName = f"gothic-{is_vertical_font}"
    pdfmetrics.registerFont(font)
    canvas = Canvas(file := io.BytesIO())
    canvas.setFont(font.name, 12)
    for i, column in enumerate(columns):
        for j, text in enumerate([column] if is_vertical_font else column):
            canvas.drawString(500 - 20 * i, 700 - 12 * j, text)
    canvas.save()
    assert read_content("a.pdf", file.getvalue()).text.split() == columns


@pytest.mark.parametrize(
    ("first", "second", "text"),
    [
        ("due on 14 Sep-", "tember 2026", "due on 14 September 2026\n"),
        ("ARDLE MANU-", "FACTURING", "ARDLE MANUFACTURING\n"),
        ("made by Ardle-", "Colby Ltd", "made by Ardle-Colby Ltd\n"),
        ("for twenty-", "four months", "for twenty-four months\n"),
        ("a co-op or another co-", "op", "a co-op or another co-op\n"),
        ("to jo@ardle-", "mills.example", "to jo@ardle-mills.example\n"),
        ("call 026-000-", "0123", "call 026-000-\n0123\n"),
    ],
)
def test_hyphens_at_a_line_end(first, second, text):
    assert read(block(70, 700, [first, second])).text == text
    assert read([(70, 200, first)], [(70, 700, second)]).text == text


def test_a_hyphenated_word_has_a_box_on_each_line():
    document = read(block(70, 700, ["it is due on 14 Sep-", "tember 2026"]))
    upper, lower = document.boxes(document.text.index("Sep"), document.text.index(" 2026"))
    assert lower["right"] < upper["left"] and upper["top"] < lower["top"]


def test_text_outside_the_visible_page_is_left_out():
    file = pypdfium2.PdfDocument(
        make_pdf([(70, 400, "shown"), (450, 400, "slug"), (70, 800, "proof"), (-90, 300, "off")])
    )
    file[0].set_cropbox(0, 0, 400, 700)
    file.save(data := io.BytesIO())
    assert read_content("a.pdf", data.getvalue()).text == "shown\n"


def test_form_fields_and_typed_notes_stand_beside_their_labels():
    canvas = Canvas(file := io.BytesIO())
    for cell in block(70, 705, ["Firm:", "Size:", "Key:", "Old:", "Due:", "Notes:"], 30):
        canvas.drawString(*cell)
    for x, label, is_ticked in ((70, "Urgent", True), (170, "Fragile", False)):
        canvas.acroForm.checkbox(x=x, y=450, size=12, checked=is_ticked)
        canvas.drawString(x + 18, 452, label)
    form, box = canvas.acroForm, {"x": 150, "width": 200, "height": 18}
    form.textfield(y=700, value="Ardle Mills Ltd", **box)
    form.choice(y=670, value="L", options=[("Small", "S"), ("Large", "L")], **box)
    form.textfield(y=640, value="secret", fieldFlags="password", **box)
    form.textfield(y=610, value="unseen", annotationFlags="hidden", **box)
    canvas.freeTextAnnotation("令和8年7月21日", "/Helv 10 Tf", Rect=(150, 580, 350, 598))
    form.textfield(x=150, y=500, height=68, value="ring first\nuse gate 2", fieldFlags="multiline")
    canvas.showPage()
    canvas.save()
    document = read_content("a.pdf", file.getvalue())
    assert document.text == (
        "Firm: Ardle Mills Ltd\nSize: Large\nKey:\nOld:\nDue: 令和8年7月21日\n"
        "Notes: ring first\nuse gate 2\n☒ Urgent ☐ Fragile\n"
    )
    (place,) = document.boxes(6, 21)
    assert 150 <= place["left"] < place["right"] <= 350 and 123 < place["top"] < 142


def test_raised_digits_do_not_fuse_with_a_number():
    canvas = Canvas(file := io.BytesIO())
    text = canvas.beginText(70, 700)
    for words, size, rise in [
        ("Total $24", 12, 0),
        ("95", 7, 4),
        (" by the 18", 12, 0),
        ("th", 7, 4),
    ]:
        text.setFont("Helvetica", size)
        text.setRise(rise)
        text.textOut(words)
    canvas.drawText(text)
    canvas.save()
    assert read_content("a.pdf", file.getvalue()).text == "Total $24 95 by the 18th\n"
