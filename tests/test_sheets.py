import datetime as dt

import pytest
from openpyxl import Workbook

from spacy_spanie.annotations import Mention
from spacy_spanie.corpus.formats.choose import read_labels
from spacy_spanie.errors import SpanieError
from spacy_spanie.schema import Schema


def save_rows(path, rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    book.save(path)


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
