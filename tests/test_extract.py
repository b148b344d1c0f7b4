import csv
import datetime as dt
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from openpyxl import load_workbook
from pyarrow.parquet import read_table

from spacy_spanie import write
from spacy_spanie.documents.document import Document
from spacy_spanie.extraction.batch import Batch, write_batch
from spacy_spanie.records.build import build_record
from spacy_spanie.records.writers import WRITERS, drafted
from spacy_spanie.schema import Field, Schema

from . import toy


def read_jsonl(text):
    return [json.loads(line) for line in text.splitlines()]


@pytest.fixture
def folder(tmp_path, pdf):
    folder = tmp_path / "in"
    folder.mkdir()
    shutil.copy(pdf, folder / "a.pdf")
    (folder / "b.pdf").write_bytes(b"broken")
    (folder / "c.txt").write_text(toy.notice(101).text + "<img src=x onerror=alert(1)>", "cp932")
    (folder / "d.jsonl").write_text(json.dumps({"id": 7, "text": toy.notice(102).text}) + "\n\n{\n")
    (folder / "e.bin").write_bytes(b"")
    return folder


def test_a_record_has_values_spans_and_boxes(extractor, pdf):
    (record,) = extractor.extract(pdf)
    gold = toy.notice(100, 16)
    start, end, _ = next(mention for mention in gold.mentions if mention.key == "title")
    title = record["fields"]["title"]
    assert list(record["fields"]) == extractor.schema.keys and record["warnings"] == []
    assert title["values"] == [gold.text[start:end]] and title["scores"] == [
        title["spans"][0]["score"]
    ]
    assert [(s["start"], s["end"], s["value"], s["boxes"][0]["page"]) for s in title["spans"]] == [
        (start, end, 0, 2)
    ]
    assert record["fields"]["absent"] == {
        key: [] for key in ("values", "scores", "spans", "flags", "alternatives")
    }


def test_bad_files_give_error_records_and_the_rest_go_on(spanie, model, folder):
    code, output, errors = spanie("extract", model, folder, folder / "a.pdf")
    records = read_jsonl(output)
    assert [r["source"].removeprefix(f"{folder}/") for r in records] == [
        "a.pdf",
        "b.pdf",
        "c.txt",
        "d.jsonl:1",
        "d.jsonl:3",
    ]
    assert ["error" in record for record in records] == [False, True, False, False, True]
    assert code == 1 and records[3]["id"] == 7 and "e.bin" in errors


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["nowhere"], "No such file"),
        (["d.jsonl", "-o", "d.jsonl"], "one of the inputs"),
        ([".", "-o", "d.jsonl"], "one of the inputs"),
        (["a.pdf", "-o", "out.xls"], "End its name"),
    ],
)
def test_bad_arguments_lose_nothing(spanie, model, folder, monkeypatch, args, cause):
    monkeypatch.chdir(folder)
    before = {path: path.read_bytes() for path in folder.iterdir()}
    code, _, errors = spanie("extract", model, *args)
    assert code == 2 and cause in errors and {p: p.read_bytes() for p in folder.iterdir()} == before


def test_an_interrupted_run_resumes(extractor, tmp_path, monkeypatch):
    for i in range(12):
        (tmp_path / f"{i:02}.txt").write_text(toy.notice(i).text, "utf-8")
    output, done = tmp_path / "out.jsonl", []

    def interrupt(record):
        done.append(record)
        if len(done) == 5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_batch(extractor, Batch([tmp_path], output), interrupt)
    assert not output.exists()
    Path(done[0]["source"]).write_text(toy.notice(50, 3).text, "utf-8")
    expected, again, run = list(extractor.extract(tmp_path)), [], extractor.try_source
    monkeypatch.setattr(extractor, "try_source", lambda source: again.append(source) or run(source))
    assert write(extractor, tmp_path, output) == []
    assert read_jsonl(output.read_text("utf-8")) == expected and len(again) == 8
    write(extractor, tmp_path, output)  # its own output is no input
    assert read_jsonl(output.read_text("utf-8")) == expected
    assert [path.name for path in tmp_path.glob(".*")] == [".out.jsonl.written"]


@pytest.fixture
def written(tmp_path):
    text = "=1+1|令和2年2月4日 11時|03-1234-5678|4,000"
    schema = Schema(
        tuple(Field(kind, type=kind) for kind in ("text", "datetime", "phone", "number"))
    )
    found = {
        (0, 4, "text"): 0.4,
        (5, 17, "datetime"): 0.9,
        (18, 30, "phone"): 0.9,
        (31, 36, "number"): 0.9,
    }

    def write_as(suffix):
        records = [
            build_record("@a", Document(text, ["page 2"]), found, schema),
            {"source": "b", "error": "bad"},
        ]
        WRITERS[suffix](tmp_path / f"out{suffix}", records, schema)
        return tmp_path / f"out{suffix}"

    return write_as


def test_csv_for_excel(written):
    path = written(".csv")
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    assert list(csv.reader(path.read_text("utf-8-sig").splitlines()))[1:] == [
        [
            "'@a",
            "'=1+1",
            "2020-02-04 11:00",
            "03-1234-5678",
            "4000",
            "page 2",
            "",
            "text: low_score",
            "",
        ],
        ["b", "", "", "", "", "", "bad", "", ""],
    ]


def test_xlsx_has_typed_cells_marks_and_no_formulas(written):
    _, row, failed = load_workbook(written(".xlsx")).active.iter_rows()
    assert [cell.value for cell in row[:6]] == [
        "@a",
        "=1+1",
        dt.datetime(2020, 2, 4, 11),
        "03-1234-5678",
        4000,
        "page 2",
    ]
    assert row[1].data_type == "s" and failed[6].value == "bad"
    assert [cell.fill.fill_type for cell in row[1:3]] == ["solid", None]


def test_parquet_keeps_the_record(written):
    first, second = read_table(written(".parquet")).to_pylist()
    fields = read_jsonl(written(".jsonl").read_text("utf-8"))[0]["fields"]
    assert first["fields"] == {key: entry | {"absent": None} for key, entry in fields.items()}
    assert second["error"] == "bad"


def test_evaluation_against_spans_and_against_values(spanie, model, extractor, tmp_path):
    from spacy_spanie.corpus.convert import write_corpus

    record = toy.notice(100)
    (tmp_path / "a.txt").write_text(record.text, "utf-8")
    record.mentions[0] = record.mentions[0]._replace(start=record.mentions[0].start + 3)
    write_corpus({"dev": [record]}, extractor.schema, "ja", tmp_path)
    assert (
        spanie(
            "evaluate", model, tmp_path, "-o", tmp_path / "m.json", "--errors", tmp_path / "e.html"
        )[0]
        == 0
    )
    summary = json.loads((tmp_path / "m.json").read_text())["dev"]
    overall, fields = summary["overall"], summary["fields"]
    assert overall["span_f"]["score"] == overall["value_f"]["score"] == pytest.approx(6 / 7)
    assert overall["first_span_f"]["score"] == pytest.approx((6 + 4 / 7) / 7)
    assert "span_r" in fields["title"] and "multi_span_r" not in fields["title"]
    assert "boundary (1)" in (tmp_path / "e.html").read_text("utf-8")
    gold = {
        "title": ["other", *extractor.extract_text(record.text)["fields"]["title"]["values"]],
        "phone": [],
    }
    (tmp_path / "v.jsonl").write_text(json.dumps({"file": "a.txt", "fields": gold}))
    spanie("evaluate", model, tmp_path / "v.jsonl", "-o", tmp_path / "m.json")
    summary = json.loads((tmp_path / "m.json").read_text())["v"]
    assert summary["overall"]["value_f"]["score"] == 0.5
    assert list(summary["fields"]) == ["title", "phone"] and "absent" in summary["unscored_fields"]


def test_a_failed_write_leaves_the_earlier_output_and_no_draft(tmp_path):
    (output := tmp_path / "out.csv").write_text("earlier")
    with pytest.raises(OSError, match="full"), drafted(output) as draft:
        draft.write_text("half")
        raise OSError("full")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_help_imports_nothing_heavy():
    script = "import sys, spacy_spanie.cli.app; sys.exit(bool({'torch', 'spacy', 'numpy'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
