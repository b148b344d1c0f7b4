import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_spanie.documents.formats import read_content

from .test_documents import make_docx


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(*runs):
    return f"<w:p>{''.join(x if x.startswith('<') else run(x) for x in runs)}</w:p>"


def docx(body, **parts):
    return read_content("a.docx", make_docx(body, **parts)).text


def html(source, encoding="utf-8"):
    return read_content("a.html", source.encode(encoding)).text


def tick_box(state):
    return (
        f"<w:r><w:fldChar><w:ffData><w:checkBox>{state}</w:checkBox></w:ffData></w:fldChar></w:r>"
    )


RAISED = '<w:vertAlign w:val="superscript"/>'
TEXT_BOX = f"<w:txbxContent>{paragraph('Second call')}</w:txbxContent>"
STYLES = """<w:style w:styleId="Gone"><w:rPr><w:vanish/></w:rPr></w:style>
<w:style w:styleId="Hint"><w:basedOn w:val="Gone"/></w:style>"""


@pytest.mark.parametrize(
    ("runs", "text"),
    [
        (["May ", run("14", "<w:vanish/>"), "21"], "May 21"),
        (["May ", run("14", "<w:strike/>"), run("9", "<w:dstrike/>"), "21"], "May 21"),
        (["May ", run("21", '<w:strike w:val="0"/><w:vanish w:val="false"/>')], "May 21"),
        (["May ", run("type here", '<w:rStyle w:val="Hint"/>'), "21"], "May 21"),
        (['<w:pPr><w:pStyle w:val="Hint"/></w:pPr>', "a", run("b", '<w:vanish w:val="0"/>')], "b"),
        (["$24", run("9", RAISED), run("5", RAISED), " now"], "$24 95 now"),
        (["the 18", run("th", RAISED), " day"], "the 18th day"),
        (["Date", "<w:r><w:ptab/></w:r>", "2027"], "Date\t2027"),
        (["Paper", f"<w:r><w:pict>{TEXT_BOX}</w:pict></w:r>", " A4"], "Paper A4\nSecond call"),
        (
            ["Paper", f"<w:r><Choice>{TEXT_BOX}</Choice><Fallback>{TEXT_BOX}</Fallback></w:r>"],
            "Paper\nSecond call",
        ),
        ([tick_box("<w:checked/>"), "Yes ", tick_box('<w:default w:val="0"/>'), "No"], "☒Yes ☐No"),
        (['<w:r><w:sym w:font="Wingdings" w:char="F0FE"/></w:r>', "Yes"], "☒Yes"),
        ([run("\uf0a8", '<w:rFonts w:ascii="Wingdings"/>'), "No"], "☐No"),
        (
            [
                '<w:ddList><w:result w:val="1"/><w:listEntry w:val="A"/><w:listEntry w:val="B"/></w:ddList>'
            ],
            "B",
        ),
    ],
)
def test_a_docx_paragraph_reads_as_word_shows_it(runs, text):
    assert docx(paragraph(*runs), styles=STYLES) == text + "\n"


def test_docx_headers_footers_and_notes():
    def note(kind, number, text):
        return f'<w:{kind} w:id="{number}">{paragraph(text)}</w:{kind}>'

    links = [("header", "default", 1), ("header", "first", 2), ("footer", "default", 3)]
    section = "".join(f'<w:{x}Reference w:type="{y}" w:id="r{n}"/>' for x, y, n in links)
    cites = '<w:r><w:footnoteReference w:id="2"/><w:endnoteReference w:id="1"/></w:r>'
    body = paragraph("Fee $1,200", cites) + f"<w:sectPr>{section}</w:sectPr>" * 2
    parts = {
        "_rels/document.xml.rels": "".join(
            f'<Relationship Id="r{n}" Target="{x}{n}.xml"/>' for x, _, n in links
        ),
        "header1": paragraph("Ardle Mills"),
        "header2": paragraph("Unused cover"),
        "footer3": paragraph("Tel 0123") + paragraph("Page 1 of 2"),
        "footnotes": note("footnote", 1, "Uncited") + note("footnote", 2, "Without tax"),
        "endnotes": note("endnote", 1, "Per year"),
    }
    assert docx(body, **parts) == "Ardle Mills\nFee $1,200\nWithout tax\nPer year\nTel 0123\n"


@given(st.lists(st.lists(st.sampled_from(["", "", "a", "件"]), max_size=7), max_size=4))
def test_empty_cells_never_split_a_row(rows):
    rows = [["x"], *rows]
    expected = "".join("\t".join(row).strip() + "\n" for row in rows if any(row))
    table = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    assert html(f"<table>{table}</table>") == expected
    cells = ("".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) for row in rows)
    assert docx("".join(f"<w:tr>{row}</w:tr>" for row in cells)) == expected


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("$24<sup>95</sup>, $1,200<sup><a>1</a></sup>net", "$24 95, $1,200 1 net"),
        ("1<sup>st</sup> of May, <sup>$</sup>5", "1st of May, $5"),
        ("<s>$9</s><strike>$8</strike><del>$7</del>$6", "$6"),
        ('a<i style="DISPLAY: none">b</i><i style="text-decoration:line-through">c</i>', "a"),
        (
            "<style>/* x */ .old, #y {visibility:hidden}</style>a<i class='b old'>b</i><i id=y>c",
            "a",
        ),
        ("<style>.t.on{display:block} .t{display:none}</style><p class=t>a<p class='t on'>b", "b"),
        ("<style>.t{display:none} .on .t{display:block}</style><b class=on><p class=t>a", "a"),
        ("<style>@media print{p{display:none}} nav p{display:none}</style><p>a", "a"),
        ("<input type=checkbox checked>Yes<input type=radio>No", "☒ Yes ☐ No"),
        ("Firm<input value=Ardle><input type=hidden value=x>", "Firm Ardle"),
        ("Size<select><option>S<option selected>L</select>", "Size L"),
        ("<header>a</header>b<footer>c</footer>", "a\nb\nc"),
    ],
)
def test_html_reads_as_a_browser_shows_it(source, text):
    assert html(source) == text + "\n"


@pytest.mark.parametrize(
    ("declared", "encoding", "text"),
    [
        ("ISO-2022-JP", "iso2022_jp", "入札公告"),
        ("Shift_JIS", "cp932", "㈱髙橋①"),
        ("iso-8859-1", "cp1252", "£5 €500"),
        ("windows-1251", "cp1251", "Счёт"),
        ("Shift_JIS", "utf-8-sig", "件名"),
        ("utf-16", "utf-16", "件名"),
        ("utf-8", "cp932", "件名 電気の購入"),
        ("unheard-of", "utf-8", "件名"),
    ],
)
def test_the_declared_charset_wins(declared, encoding, text):
    assert html(f'<meta charset="{declared}"><p>{text}', encoding) == text + "\n"
    old = f'<meta http-equiv="Content-Type" content="text/html; charset={declared}">'
    assert html(f"{old}<p>{text}", encoding) == text + "\n"
