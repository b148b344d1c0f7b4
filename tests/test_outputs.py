"""The workbook, the calendar and the choice of fields, as an office uses them."""

import csv
import datetime as dt
import json
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote, urljoin, urlsplit

import pytest
from icalendar import Calendar
from openpyxl import load_workbook
from pyarrow.parquet import read_table

from spacy_spanie import SpanieError, write
from spacy_spanie.corpus.formats.choose import read_labels
from spacy_spanie.corpus.sheets.sheet import read_sheet
from spacy_spanie.extraction.batch import Batch, write_batch
from spacy_spanie.records import links, workbook
from spacy_spanie.records.picking import narrowed, pick_fields
from spacy_spanie.records.reasons import REASONS
from spacy_spanie.records.record import Flag
from spacy_spanie.records.writers import WRITERS
from spacy_spanie.review.desk.case import DeskFlag
from spacy_spanie.schema import Field, Schema

from . import toy
from .desk import orders_desk

SCHEMA = Schema(
    (
        Field("subject", "件名"),
        Field("start", "開始日", "date", "period", "The first day"),
        Field("end", 'The "end", at last', "datetime", "period", not_before="start"),
    )
)


def entry(*values, flags=(), written=(), rival=None):
    return {
        "values": list(values),
        "scores": [0.6] * len(values),
        "spans": [{"text": text, "value": None} for text in written],
        "flags": list(flags),
        "alternatives": [{"value": rival, "score": 0.35, "spans": []}] if rival else [],
    }


def record(source, warnings=(), **entries):
    fields = {key: entry() for key in SCHEMA.keys} | entries
    return {"source": str(source), "warnings": list(warnings), "fields": fields}


def save(path, records, schema=SCHEMA):
    WRITERS[path.suffix](path, records, schema)
    return path


def csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def events(path):
    return {str(event["uid"]): event for event in Calendar.from_ical(path.read_bytes()).events}


@pytest.fixture
def records(tmp_path):
    for name in "abc":
        (tmp_path / f"{name}.txt").write_text("清掃 契約締結日 03/04/2020 2020年4月13日", "utf-8")
    doubted = ["low_score", "close_alternative", "out_of_order"]
    return [
        record(
            tmp_path / "a.txt",
            subject=entry("清掃"),
            start=entry("2020-04-13"),
            end=entry("2020-03-31T17:00", flags=doubted, rival="2021-03-31T17:00"),
        ),
        record(
            tmp_path / "b.txt",
            ["start: '03/04/2020' could be day or month first", "it is no tender"],
            start=entry(flags=["no_value"], written=["03/04/2020"]),
            end=entry("2020-05-01T09:00", "2020-05-02"),
        ),
        record(tmp_path / "c.txt", start=entry(written=["契約\n締結日", "別途通知する日"])),
    ]


def test_a_workbook_to_work_in(tmp_path, records):
    sheet = load_workbook(save(tmp_path / "out.xlsx", records)).active
    header, a, b, c = sheet.iter_rows()
    keys = ["source", *SCHEMA.keys, "warnings", "error", "flags", "untyped"]
    assert [cell.value for cell in header] == keys and sheet.title == "records"
    assert [h.number_format for h in header[2:4]] == ['"開始日\n"@', '"The ”end”, at last\n"@']
    assert header[2].comment.text == "開始日\nThe first day"
    assert (sheet.auto_filter.ref, sheet.freeze_panes) == ("A1:H4", "B2")
    assert a[3].comment.text.splitlines() == [
        "The model is not sure of this value (60%).",
        "Another value is nearly as likely.",
        "This date is before 開始日.",
        "Runner-up: 2021-03-31 17:00 (35%)",
    ]
    assert "day or month first" in b[2].comment.text and b[0].comment.text == "it is no tender"
    assert b[3].value == "2020-05-01 09:00\n2020-05-02" and b[3].comment is None
    assert c[2].value == "契約締結日\n別途通知する日" and c[2].font.italic
    assert [row[2].fill.fill_type for row in (a, b, c)] == [None, "solid", None]
    assert sheet.column_dimensions["D"].width > len("2020-05-01 09:00")


def test_csv_and_the_workbook_name_the_same_flags(tmp_path, records):
    rows = csv_rows(save(tmp_path / "out.csv", records))
    _, *cells = load_workbook(save(tmp_path / "out.xlsx", records)).active.values
    flags = ["end: low_score, close_alternative, out_of_order", "start: no_value", ""]
    assert [row["flags"] for row in rows] == [row[6] for row in cells] == flags
    assert (rows[1]["start"], rows[1]["untyped"]) == ("", "start: 03/04/2020")
    assert {*Flag, *DeskFlag} <= REASONS.keys()


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_untyped_words_and_flags_teach_nothing(tmp_path, records, suffix):
    sheet = read_sheet(path := save(tmp_path / f"out{suffix}", records), tmp_path, SCHEMA)
    expected = [{key: e["values"] for key, e in r["fields"].items()} for r in records]
    assert list(map(sheet.typed_values, sheet.rows)) == expected and not sheet.notes
    _, guessed = read_labels(path)
    assert guessed.keys == SCHEMA.keys and guessed.fields[1].type == "date"


def test_a_corrected_workbook_that_is_saved_as_shown(tmp_path, records):
    rows = list(map(list, load_workbook(save(tmp_path / "out.xlsx", records)).active.values))
    rows[0][2], rows[2][2] = "開始日\nstart", "2020-04-03"
    with (path := tmp_path / "shown.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([*row[:3], *row[6:]] for row in rows)
    sheet = read_sheet(path, tmp_path, None)
    assert sheet.schema.fields == (Field("subject"), Field("start", "開始日"))
    assert [row.cells["start"][:10] for row in sheet.rows] == ["2020-04-13", "2020-04-03", ""]


def test_a_field_may_be_called_flags(tmp_path):
    (tmp_path / "a.txt").write_text("red")
    own = {"source": "a.txt", "warnings": [], "fields": {"flags": entry("red", flags=["required"])}}
    path = save(tmp_path / "out.csv", [own], Schema.from_keys(["flags"]))
    assert csv_rows(path)[0]["source flags"] == "flags: required"
    assert read_sheet(path, tmp_path, None).rows[0].cells == {"flags": "red"}


def test_links_lead_to_files_with_odd_names(tmp_path, monkeypatch):
    names = ["a #1 100%25 [x]?.txt", "入札　公告 & 𠮷.pdf", "mailto:x\\y.txt", "lines.jsonl"]
    for folder in ("in", "out"):
        (tmp_path / folder).mkdir()
    monkeypatch.chdir(tmp_path / "in")
    files = [tmp_path / "in" / name for name in names]
    for file in files:
        file.touch()
    sources = [*names[:3], "lines.jsonl:2", "gone.pdf"]
    path = save(tmp_path / "out" / "o.xlsx", [record(source) for source in sources])
    *linked, gone = cells = load_workbook(path).active["A"][1:]
    assert [cell.value for cell in cells] == sources and gone.hyperlink is None
    targets = [cell.hyperlink.target for cell in linked]
    assert [Path(unquote(urlsplit(urljoin(path.as_uri(), t)).path)) for t in targets] == files
    assert targets[3] == "../in/lines.jsonl"
    assert links.address_of(files[0], Path("/elsewhere")) == files[0].as_uri()


def test_links_on_windows(monkeypatch):
    monkeypatch.setattr(links.os.path, "isfile", lambda _: True)
    addresses = {
        r"C:\my docs\a.pdf": "file:///C:/my%20docs/a.pdf",
        r"\\server\share\a#.pdf": "file://server/share/a%23.pdf",
    }
    for file, address in addresses.items():
        assert links.address_of(PureWindowsPath(file), PureWindowsPath(r"D:\out")) == address


def test_past_excels_limits_the_values_stay(tmp_path, records, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_LINKS", 1)
    texts = ["<r>a</r>", "x" * 40_000, "=A1\x01"]
    for each, text in zip(records, texts, strict=True):
        each["fields"]["subject"] = entry(text, flags=["low_score"], rival=text)
    sheet = load_workbook(save(tmp_path / "out.xlsx", records)).active
    assert [bool(cell.hyperlink) for cell in sheet["A"][1:]] == [True, False, False]
    assert sheet["A4"].value == records[2]["source"] and sheet["B2"].value == texts[0]
    assert len(sheet["B3"].value) == 32_767 and "cut to fit" in sheet["B3"].comment.text
    assert sheet.row_dimensions[3].height < 140 and sheet["B4"].data_type == "s"


def test_the_desks_workbook_links_to_its_files(tmp_path):
    with orders_desk(tmp_path, 1) as desk:
        (path := tmp_path / "out.xlsx").write_bytes(desk.http.get("/api/export.xlsx").content)
        header, row = load_workbook(path).active.iter_rows()
        assert row[0].hyperlink.target == (desk.documents / "0.txt").as_uri()
        assert [cell.value for cell in header[-4:-1]] == ["error", "approved", "flags"]
        assert "No model" in row[1].comment.text


def test_dates_are_events(tmp_path, records):
    failed = {"source": "d.pdf", "error": "the file is empty"}
    start, end, first, second = events(save(tmp_path / "o.ics", [*records, failed])).values()
    assert (start["summary"], start.start, start.end) == (
        "開始日: 清掃",
        dt.date(2020, 4, 13),
        dt.date(2020, 4, 14),
    )
    assert end.start == dt.datetime(2020, 3, 31, 17) and end["summary"].startswith("⚠ The")
    assert "out_of_order" in end["description"] and "Runner-up" in end["description"]
    assert first["summary"].endswith(": b.txt") and "開始日: Words" in first["description"]
    assert second.start == dt.date(2020, 5, 2)


def test_an_event_keeps_its_id(tmp_path, records, monkeypatch):
    def line(number, id_, day):
        return record(f"{tmp_path}/x.jsonl:{number}", start=entry(day)) | {"id": id_}

    days = ["2020-01-01", "2020-01-02", "2020-01-03"]
    lines = [line(1, 7, days[0]), line(2, 8, days[1]), line(3, 8, days[2])]
    before = events(save(tmp_path / "o.ics", records + lines))
    monkeypatch.chdir(tmp_path)
    corrected = record("./a.txt", subject=entry("新"), start=entry("2020-04-20"))
    after = events(save(tmp_path / "p.ics", [line(5, 7, "2020-01-09"), corrected]))
    moves = [(before[uid].start.day, event.start.day) for uid, event in after.items()]
    assert len(before) == 7 and moves == [(1, 9), (13, 20)]
    assert all(event["sequence"] >= before[uid]["sequence"] > 0 for uid, event in after.items())


def test_fields_are_picked_by_key_label_or_group(records):
    for names, keys in {
        "end, 件名": ["end", "subject"],
        "Period、start,": ["start", "end"],
        'The "end", at last': ["end"],
    }.items():
        assert pick_fields(SCHEMA, [names]).keys == keys
    with pytest.raises(SpanieError, match=r"'strat'. Did you mean 'start'\? It has: subject"):
        pick_fields(SCHEMA, ["end,strat"])
    with pytest.raises(SpanieError, match="at least one"):
        pick_fields(SCHEMA, [","])
    assert narrowed(records[1], pick_fields(SCHEMA, ["end"]))["warnings"] == ["it is no tender"]


def test_every_output_takes_picked_fields(spanie, model, extractor, tmp_path):
    (file := tmp_path / "a.txt").write_text(toy.notice(1).text, "utf-8")
    keys = ["phone", "title"]
    code, shown, _ = spanie("extract", model, file, "--fields", "phone,title")
    assert code == 0 and list(json.loads(shown)["fields"]) == keys
    code, _, errors = spanie("extract", model, file, "--fields", "title", "-o", tmp_path / "o.ics")
    assert code == 2 and "needs a field of type date" in errors
    for suffix in (".csv", ".xlsx", ".parquet", ".html"):
        write(extractor, file, tmp_path / f"o{suffix}", fields=keys)
    assert list(csv_rows(tmp_path / "o.csv")[0])[1:4] == [*keys, "warnings"]
    assert next(load_workbook(tmp_path / "o.xlsx").active.values)[1:4] == (*keys, "warnings")
    assert list(read_table(tmp_path / "o.parquet").to_pylist()[0]["fields"]) == keys
    assert '"key": "address"' not in (page := (tmp_path / "o.html").read_text("utf-8"))
    assert '"key": "phone"' in page


def test_a_resumed_run_may_pick_other_fields(extractor, tmp_path, monkeypatch):
    (file := tmp_path / "a.txt").write_text(toy.notice(1).text, "utf-8")
    whole = next(extractor.extract(file))

    def interrupt(_):
        raise KeyboardInterrupt

    batch = Batch([file], output := tmp_path / "o.ics")
    dates = [f.key for f in extractor.schema.fields if f.type in ("date", "datetime")]
    with pytest.raises(KeyboardInterrupt):
        write_batch(extractor, batch, interrupt, pick_fields(extractor.schema, dates[:1]))
    monkeypatch.setattr(extractor, "try_source", None)
    write(extractor, file, output, fields=dates[1])
    (event,) = events(output).values()
    assert event.start.isoformat().startswith(whole["fields"][dates[1]]["values"][0])
    assert event["summary"].endswith(whole["fields"]["title"]["values"][0])
