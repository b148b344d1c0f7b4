"""Sheets as people save them. All inputs are synthetic."""

import csv
import datetime as dt
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook
from spacy.vocab import Vocab

from spacy_spanie.annotations import Answer, Mention, answers_of
from spacy_spanie.corpus.formats.choose import read_labels
from spacy_spanie.corpus.labelled import read_docs
from spacy_spanie.corpus.sheets.cells import Notation, type_cell
from spacy_spanie.corpus.sheets.sheet import read_sheet
from spacy_spanie.corpus.tables import read_tables
from spacy_spanie.documents.sources import Source
from spacy_spanie.errors import SpanieError
from spacy_spanie.records.writers import WRITERS
from spacy_spanie.schema import Field, Schema


def save_rows(path, rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    book.save(path)


def write_sheet(folder, rows, texts):
    for name, text in texts.items():
        (folder / "docs" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "docs" / name).write_text(text, "utf-8")
    with (folder / "values.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return folder / "values.csv"


def read(folder, lines, names, schema=None):
    """The rows of a sheet whose lines are parted by |, as each file's cells; and its notes."""
    rows = [line.split(",") for line in lines.split("|")]
    path = write_sheet(folder, rows, dict.fromkeys(names.split(), "text"))
    sheet = read_sheet(path, folder / "docs", schema)
    return {row.name: row.cells for row in sheet.rows}, " ".join(sheet.notes)


def answers(record):
    return sorted((key, record.text[start:end]) for start, end, key in record.mentions)


@pytest.fixture
def documents(tmp_path):
    for name, day in (("a", "令和２年４月１日"), ("b", "令和3年5月2日")):
        extra = f"予算は{day}に成立する。\n" * (name == "a")
        text = f"{extra}𠮷😀 住所 東京都 港区\n契約の開始日 {day}\n電話 ０３－１２３４－５６７８\n"
        (tmp_path / f"{name}.txt").write_text(text, "utf-8")
    return tmp_path


@pytest.mark.parametrize("form", [(",", "utf-8-sig"), (";", "cp932"), ("\t", "utf-16"), None])
def test_a_sheet_of_values_finds_its_spans(documents, form):
    rows = [
        ["2020年度 一覧"],
        [],
        ["FILE", "Start ", "Prefecture", "住所", "Phone"],
        [
            "a.txt",
            "2020/4/1" if form else dt.datetime(2020, 4, 1),
            "東京都",
            "東京都港区",
            "03-1234-5678",
        ],
        [],
        ["B", "2021-05-02", "大阪府", "", "0312345678"],
    ]
    path = documents / ("values.csv" if form else "values.xlsx")
    if form:
        path.write_text("\n".join(form[0].join(row) for row in rows), form[1])
    else:
        save_rows(path, rows)
    (a, b), schema = read_labels(path)
    assert [(f.key, f.type) for f in schema.fields] == [
        ("start", "date"),
        ("prefecture", "text"),
        ("住所", "text"),
        ("phone", "phone"),
    ]
    assert answers(a) == [
        ("phone", "０３－１２３４－５６７８"),
        ("prefecture", "東京都"),
        ("start", "令和２年４月１日"),
        ("住所", "東京都 港区"),
    ]
    assert a.unsure == [Mention(3, 11, "start")]  # the budget's date is neither right nor wrong
    assert a.answers["start"] == [Answer("2020-04-01", [(3, 11), (38, 46)])]
    assert b.answers["prefecture"] == [Answer("大阪府", [])] and b.answers["住所"] == []
    assert b.unsure == [Mention(0, len(b.text), "prefecture")] and "大阪府" in b.notes[0]


@pytest.mark.parametrize(
    "rows", ["a.txt,x\nmissing.txt,y", "missing.txt,y\na.txt,x", "missing,y\na,x"]
)
def test_a_sheet_names_the_row_whose_file_is_missing(documents, rows):
    (documents / "values.csv").write_text(f"file,title\n{rows}\n")
    with pytest.raises(SpanieError, match=r"row \d: 'missing.*' names 0 files"):
        read_labels(documents / "values.csv")


def test_a_sheets_bare_amounts_and_serial_dates_are_found(tmp_path):
    (tmp_path / "a.txt").write_text("令和2年4月1日 1,234,500円 3,000個", "utf-8")
    (tmp_path / "v.csv").write_text("file,day,price,count\na,43922,1234500,3000")
    types = {"day": "date", "price": "money", "count": "number"}
    schema = Schema.from_dict({"fields": [{"key": k, "type": t} for k, t in types.items()]})
    (record,), _ = read_labels(tmp_path / "v.csv", schema)
    assert answers(record) == [
        ("count", "3,000"),
        ("day", "令和2年4月1日"),
        ("price", "1,234,500円"),
    ]


@pytest.mark.parametrize(
    ("lines", "names"),
    [
        ("No,file,v|1,2.txt,x|2,1.txt,y", "2.txt 1.txt"),
        ("#,document,v|1,2,x|2,1,y", "2.txt 1.txt"),
        (",name,v|1,2.txt,x|2,1.txt,y", "2.txt 1.txt"),
        ("File No.,v|a.txt,x|b.txt,y", "a.txt b.txt"),
        ("Ref. no.,v|a.txt,x|b.txt,y", "a.txt b.txt"),
        ("v,file|x,A.TXT|y, b ", "a.txt b.txt"),
        ("file,v|file.txt,x|b.txt,y", "file.txt b.txt"),
        ("file,v|7,x|12,y", "007.txt 012.txt"),
        ("Saved:,today|name,v|a.txt,x|name,v|b.txt,y|Total,2", "a.txt b.txt"),
        ("file,v|a.txt,x|b.txt,y|,2", "a.txt b.txt"),
        ("file,v|2019\\a.txt,x|docs/2020/a.txt,y", "2019/a.txt 2020/a.txt"),
        ("file,v|C:\\old\\a.txt,x|C:\\old\\2020\\a.txt,y", "a.txt 2020/a.txt"),
        ("file,v|a.txt,x|old/a.txt,y", "a.txt old/a.txt"),
    ],
)
def test_each_row_gets_its_own_file(tmp_path, lines, names):
    first, second = names.split()
    assert read(tmp_path, lines, names)[0] == {first: {"v": "x"}, second: {"v": "y"}}


@pytest.mark.parametrize(
    ("lines", "names", "cause"),
    [
        ("file,v|2019/a.txt,x|2020/b.txt,y", "2020/a.txt 2020/b.txt", "row 2: '2019/a.txt' names 0"),
        ("file,v|2019/a.txt,x|2020/b.txt,y", "a.txt 2020/b.txt", "row 2: '2019/a.txt' names 0"),
        ("file,v|2019/a.txt,x|2020/a.txt,y", "a.txt", "row 3: '2020/a.txt' names 0"),
        ("file,v|a.txt,x", "2019/a.txt 2020/a.txt", "row 2: 'a.txt' names 2"),
        ("a.txt,x|b.txt,y", "a.txt b.txt", "needs a header"),
        ("doc1,x|doc2,y", "doc1.txt doc2.txt", "needs a header"),
        ("file,v,V|a.txt,x,y", "a.txt", "two columns"),
    ],
)  # fmt: skip
def test_a_sheet_that_could_be_misread_is_refused(tmp_path, lines, names, cause):
    with pytest.raises(SpanieError, match=cause):
        read(tmp_path, lines, names)


@pytest.mark.parametrize(
    "lines", ["a.txt,x,1|b.txt,z,2|A,y,|a.txt,,1", "a.txt,x,1|,y,|b.txt,z,2|,q,3"]
)
def test_rows_of_one_file_are_one_document(tmp_path, lines):
    rows, _ = read(tmp_path, f"file,v,n|{lines}", "a.txt b.txt")
    assert rows == {"a.txt": {"v": "x\ny", "n": "1"}, "b.txt": {"v": "z", "n": "2"}}


@pytest.mark.parametrize("name", ["error", "warnings", "id", "approved"])
def test_a_users_own_column_is_a_field_whatever_its_name(tmp_path, name):
    assert read(tmp_path, f"file,{name}|a.txt,x", "a.txt")[0] == {"a.txt": {name: "x"}}


def test_a_column_that_the_schema_lacks_is_reported(tmp_path):
    rows, notes = read(tmp_path, "file,V,remark|a.txt,x,y", "a.txt", Schema.from_keys(["v"]))
    assert rows == {"a.txt": {"v": "x"}} and "'remark'" in notes


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (417, "00000", "00417"),
        (1000013, "000\\-0000", "100-0013"),
        (7, '"INV-"0000', "INV-0007"),
        (0.03, "0%", "3%"),
        (0.125, "0.0%", "12.5%"),
        (1250.5, '"$"#,##0.00', "$1250.50"),
        (-1250.5, "#,##0.00\\ [$€-407];[Red]\\-#,##0.00", "-1250.50 €"),
        (1250, '_("$"* #,##0_);_("$"* \\(#,##0\\)', "$1250"),
        (1250000, '#,##0,"千円"', "1250千円"),
        (0.1 + 0.2, "General", "0.3"),
        (12, 'General"台"', "12台"),
        (220018567123, "0.00E+00", "220018567123"),
        (dt.datetime(2020, 2, 3), "mm/dd/yy", "2020-02-03"),
    ],
)
def test_a_cell_reads_as_it_is_shown(tmp_path, value, code, shown):
    book = Workbook()
    book.active.cell(1, 1, value).number_format = code
    book.save(tmp_path / "a.xlsx")
    assert read_tables(tmp_path / "a.xlsx") == [[(1, [shown])]]


def test_a_table_on_a_later_worksheet_with_merged_cells(documents):
    book = Workbook()
    book.active.append(["Read me: see", "a.txt"])
    table = book.create_sheet()
    for row in (["file", "buyer", "rate"], ["a.txt", "港区", 1.125], ["b.txt", None, 2]):
        table.append(row)
    table.merge_cells("B2:B3")
    table.cell(10**6, 10**4).number_format = "0"
    book.save(documents / "v.xlsx")
    schema = Schema((Field("buyer"), Field("rate", type="number")), decimal_mark=",")
    sheet = read_sheet(documents / "v.xlsx", documents, schema)
    assert list(map(sheet.typed_values, sheet.rows)) == [
        {"buyer": ["港区"], "rate": [1.125]},
        {"buyer": ["港区"], "rate": [2]},
    ]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize("mark", [None, ","])
def test_extracts_own_sheet_reads_back(tmp_path, suffix, mark):
    values = {
        "text": ["=a; b", "'t Hooft"],
        "year": [2020],
        "date": ["2020-02-03"],
        "datetime": ["2020-02-03T17:00", "2020-02-04"],
        "phone": ["0312345678"],
        "money": ["-1.125 EUR", "1250 JPY"],
        "number": [1.125],
        "percent": [2.5],
        "duration": ["P1Y6M", "PT2H"],
    }
    schema = Schema(tuple(Field(kind, type=kind) for kind in values), "DMY", mark)
    entry = {"spans": [], "flags": [], "scores": [1.0], "alternatives": [], "absent": 0.0}
    fields = {key: entry | {"values": each} for key, each in values.items()}
    line = json.dumps({"text": "one line"})
    write_sheet(tmp_path, [], {"a/x.txt": "first", "b/x.txt": "second", "c.jsonl": f"\n{line}"})
    records = [
        *({"source": f"docs/{n}/x.txt", "fields": fields, "warnings": []} for n in "ab"),
        {"source": "docs/gone.pdf", "error": "the file is empty"},
        {"source": "docs/c.jsonl:2", "id": 7, "fields": fields, "warnings": ["look"]},
    ]
    WRITERS[suffix](path := tmp_path / f"out{suffix}", records, schema)
    sheet = read_sheet(path, tmp_path / "docs", schema)
    assert list(map(sheet.typed_values, sheet.rows)) == [values] * 3 and "gone" in sheet.notes[0]
    labelled, guessed = read_labels(path)
    assert [record.text for record in labelled] == ["first", "second", "one line"]
    assert guessed.keys == schema.keys


@given(st.dates(dt.date(1970, 1, 1), dt.date(2060, 1, 1)), st.integers(1, 10**9))
def test_typed_cells_in_either_notation(day, cents):
    for order, form in (("DMY", "%d.%m.%Y"), ("MDY", "%m/%d/%y")):
        assert type_cell(day.strftime(form), "date", Notation(order)) == [day.isoformat()]
    spelt = f"{cents / 100:,.2f}"
    for text in (spelt, spelt.translate(str.maketrans(".,", ",."))):
        assert type_cell(text, "number", Notation(None, ".")) == [cents / 100]


def test_init_and_convert_read_each_document_once(spanie, tmp_path, monkeypatch):
    texts = {f"{i}.txt": f"It is for the firm Ash{i}, Inc. and no other." for i in range(5)}
    rows = [
        ["file", "Firm"],
        *([name, f"Ash{name[0]} Inc."] for name in [*texts, "9.txt", "8.doc"]),
    ]
    sheet = write_sheet(tmp_path, rows, texts | {"9.txt": "", "8.doc": "old"})
    project, reads, read_source = tmp_path / "p", [], Source.read
    monkeypatch.setattr(Source, "read", lambda s, *a: reads.append(s.name) or read_source(s, *a))

    code, shown, _ = spanie("init", project, "--data", sheet, "--documents", tmp_path / "docs")
    assert code == 0 and "5 train documents; language en" in shown and "100%" in shown
    assert "left out: 9.txt (row 7): the file is empty" in shown and "left out: 8.doc" in shown
    saved = "fields:\n- key: firm\n  label: Firm\n  many: false\n  required: true\n"
    assert (project / "schema.yml").read_text() == saved
    workflow = (project / "project.yml").read_text()
    assert "--no-dev" in workflow and "dev.spacy" not in workflow

    corpus = project / "corpus"
    assert spanie("convert", sheet, corpus, "--lang", "en")[0] == 0
    assert (corpus / "dev.spacy").exists()
    assert spanie("convert", sheet, corpus, "--lang", "en", "--no-dev")[0] == 0
    docs = list(read_docs(corpus / "train.spacy", Vocab()))
    assert len(docs) == 5 and not (corpus / "dev.spacy").exists()
    assert answers_of(docs[0]) == {"firm": [Answer("Ash0 Inc.", [(19, 29)])]}
    assert sorted(name for name in reads if name in texts) == list(texts)


def test_rows_that_nobody_approved_teach_nothing(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.txt").write_text("Name: Orla")
    rows = "source,name,warnings,error,approved\na.txt,Orla,,,TRUE\nb.txt,Name,,,FALSE\n"
    (tmp_path / "v.csv").write_text(rows)
    sheet = read_sheet(tmp_path / "v.csv", tmp_path, None)
    assert [row.name for row in sheet.rows] == ["a.txt"] and "nobody approved" in sheet.notes[0]


def test_a_date_and_its_far_closing_hour_are_two_spans(tmp_path):
    text = "令和2年2月14日までの間、電子メール又は手交にて交付する。（交付時間：平日の10:00～12:30、13:30～17:30）"
    write_sheet(tmp_path, [["file", "due"], ["a.txt", "2020-02-14 17:30"]], {"a.txt": text})
    schema = Schema((Field("due", type="datetime"),))
    (record,), _ = read_labels(tmp_path / "values.csv", schema, tmp_path)
    assert [text[start:end] for start, end, _ in record.mentions] == ["令和2年2月14日", "17:30"]
