"""The review desk's store and API."""

import json
import re
import sqlite3
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_spanie.corpus.convert import CACHE
from spacy_spanie.documents.document import Document
from spacy_spanie.records.record import Flag
from spacy_spanie.review.desk.case import DeskFlag
from spacy_spanie.review.desk.database import STORE
from spacy_spanie.review.desk.lessons import read_lessons
from spacy_spanie.review.desk.spelling import Speller
from spacy_spanie.review.pages import STATIC
from spacy_spanie.schema import FIELD_TYPES, Field, Schema
from spacy_spanie.server.desk import workspace

from . import toy
from .desk import FIELDS, order, orders_desk, running


@pytest.fixture
def desk(tmp_path):
    with orders_desk(tmp_path) as desk:
        yield desk


def rescan(desk, **counts):
    desk.workspace.opened.wake()
    desk.wait_for(**counts)


def exported(desk):
    lines = desk.http.get("/api/export.jsonl").text.splitlines()
    return {record["source"]: record for record in map(json.loads, lines)}


def test_an_edit_is_based_on_what_was_seen(desk):
    seen = desk.view("0.txt")
    first = desk.send(seen, customer=["A"]).json()
    assert desk.send(seen, customer=["A"]).json() == first  # sent again after a lost reply
    assert desk.send(seen, customer=["B"], day=["2020-01-01"]).status_code == 409
    assert desk.send(seen, approved=True).status_code == 409
    assert desk.send(seen, day=["2020-02-02"]).status_code == 200  # another cell
    undo = desk.http.post(f"/api/documents/{seen['id']}/undo", json={"edit": first["last_edit"]})
    assert undo.status_code == 409
    assert desk.values("0.txt") == {
        "customer": ["A"],
        "day": ["2020-02-02"],
        "total": [],
        "phone": [],
    }


@pytest.mark.parametrize(
    "values", [{"day": ["2020-02-30"]}, {"total": ["much"]}, {"customer": [" "]}]
)
def test_a_value_of_another_type_is_refused(desk, values):
    assert desk.send(desk.view("0.txt"), **values).status_code == 422
    assert not desk.view("0.txt")["last_edit"]


def test_work_outlasts_changed_renamed_and_lost_files(desk):
    for number in range(3):
        desk.edit(f"{number}.txt", True, customer=[f"Mine {number}"])
    seen = desk.view("0.txt")
    (desk.documents / "0.txt").write_text(order(9), "utf-8")
    (desk.documents / "1.txt").rename(desk.documents / "renamed.txt")
    (desk.documents / "2.txt").unlink()
    rescan(desk, approved=2, changed=1)
    records = exported(desk)
    assert {
        name: (r["approved"], *r["fields"]["customer"]["values"]) for name, r in records.items()
    } == {
        "0.txt": (False, "Mine 0"),
        "renamed.txt": (True, "Mine 1"),
        "2.txt": (True, "Mine 2"),
    }
    assert records["0.txt"]["fields"]["customer"]["flags"] == ["file_changed"]
    assert desk.send(seen, customer=["Late"]).status_code == 409
    assert desk.view("2.txt")["is_missing"] and desk.view("2.txt")["text"] == order(2)
    assert [lesson.name for lesson in read_lessons(desk.workspace.opened.store)] == [
        "renamed.txt",
        "2.txt",
    ]
    (desk.documents / "0.txt").write_text(order(0), "utf-8")
    rescan(desk, approved=3)


def test_work_outlasts_changed_fields(desk):
    desk.edit("0.txt", True, customer=["No. 12"], day=["2020-03-01"])
    before = desk.values("0.txt")
    desk.set_fields([{"label": "Customer", "type": "number"}, {"label": "New"}, *FIELDS[2:]])
    view = desk.view("0.txt")
    assert view["status"] == "changed" and desk.values("0.txt")["customer"] == [12]
    assert view["cells"]["customer"]["earlier"] == ["No. 12"]
    (lesson,) = read_lessons(desk.workspace.opened.store)
    assert lesson.values.keys() == {"total", "phone"}  # nobody has said that `new` is absent
    desk.set_fields(FIELDS)
    assert desk.values("0.txt") == before and desk.rows()["0.txt"]["status"] == "approved"
    schema = Schema.load(file := desk.project / "schema.yml")
    replace(schema, fields=(*schema.fields, Field("by_hand"))).save(file)
    rescan(desk, changed=1, review=2)


def test_a_model_changes_only_what_nobody_entered(model, tmp_path):
    (documents := tmp_path / "in").mkdir()
    lines = (json.dumps({"id": seed, "text": toy.notice(seed).text}) for seed in range(2))
    (documents / "all.jsonl").write_text("\n".join(lines))
    with running(tmp_path / "project", documents) as desk:
        desk.set_fields([{"key": "title"}, {"key": "address"}, {"key": "own"}], "ja")
        desk.wait_for(review=2)
        desk.edit("all.jsonl:1", title=["手入力"])
        seen = desk.view("all.jsonl:2")
    with running(tmp_path / "project", documents, model) as desk:
        desk.wait_for(review=2)
        values = desk.values("all.jsonl:1")
        assert values["title"] == ["手入力"] and values["address"] and not values["own"]
        assert desk.values("all.jsonl:2")["address"]
        desk.send(seen, approved=True).raise_for_status()  # approves the blanks that were seen
        record = exported(desk)["all.jsonl:2"]
        assert record["id"] == 1 and record["fields"]["address"]["values"] == []


def test_dropped_files_stay_in_the_project_and_replace_nothing(desk):
    for name, text in [("../a.txt", "one"), ("a.txt", "two"), ("C:\\x\\a.txt", "one")]:
        desk.http.post("/api/files", files={"file": (name, text.encode())}).raise_for_status()
    desk.wait_for(review=5)
    assert [desk.view(f"dropped/{name}")["text"] for name in ("a.txt", "a (2).txt")] == [
        "one",
        "two",
    ]
    assert len(list(desk.documents.iterdir())) == 3


def test_an_unreadable_file_can_be_filled_in_by_hand(desk):
    (desk.documents / "bad.txt").write_bytes(b"")
    rescan(desk, review=3, error=1)
    assert exported(desk)["bad.txt"] == {
        "source": "bad.txt",
        "approved": False,
        "error": "the file is empty",
    }
    desk.edit("bad.txt", True, total=["5 EUR"])
    assert exported(desk)["bad.txt"]["fields"]["total"]["values"] == ["5 EUR"]


def test_the_same_documents_stay_held_back(tmp_path):
    with orders_desk(tmp_path, 9) as desk:
        (desk.documents / "copy.txt").write_text(order(6), "utf-8")
        rescan(desk, review=10)
        assert "5 more" in desk.http.post("/api/training").json()["error"]
        for name in [*(f"{number}.txt" for number in reversed(range(9))), "copy.txt"]:
            desk.edit(name, True)
        desk.edit("8.txt", customer=["reopened"])
        lessons = read_lessons(desk.workspace.opened.store)
        assert [lesson.name for lesson in lessons if lesson.is_held_back] == ["copy.txt", "1.txt"]
        assert len(lessons) == 8


def test_other_sites_cannot_write(desk):
    for headers in (
        {"origin": "http://example.com"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
    ):
        reply = desk.http.post("/api/files", files={"file": ("a.txt", b"a")}, headers=headers)
        assert reply.status_code == 403
    assert desk.http.get("/api/state", headers={"host": "example.com"}).status_code == 400
    assert "frame-ancestors 'none'" in desk.http.get("/").headers["content-security-policy"]
    assert not (desk.project / "desk" / "dropped").exists()


def test_what_cannot_be_opened_is_named_and_left_alone(tmp_path, spanie):
    def error(project, documents):
        code, _, errors = spanie("review", project, "--documents", documents, "--port", 0)
        assert code == 2
        return errors

    with orders_desk(tmp_path) as desk:
        assert "Another desk has it open" in error(desk.project, desk.documents)
    assert "no folder" in error(tmp_path / "new", tmp_path / "nowhere")
    (desk.documents / "project.yml").write_text("title: mine")
    assert "is not a project" in error(desk.documents, desk.documents)
    assert not (tmp_path / "new").exists() and not (desk.documents / "desk").exists()
    db = sqlite3.connect(desk.project / STORE)
    db.execute("PRAGMA user_version = 2")
    db.close()
    assert "has format 2" in error(desk.project, desk.documents)


@given(st.text("ab1,:。漢𠮷 \n", max_size=30))
def test_words_cover_the_ink_with_its_boxes(text):
    rows = [(0, 0, 0, 0, 0) if c.isspace() else (1, i, 0, i + 1, 9) for i, c in enumerate(text)]
    words = Speller(Document(text, places=np.array(rows, np.float32).reshape(-1, 5))).words()
    assert "".join(text[int(word[0]) : int(word[1])] for word in words) == "".join(text.split())
    for start, end, line, *box in words:
        assert box == [1, start, 0, end, 9] and line == text[: int(start)].count("\n")


@pytest.mark.parametrize(
    ("kind", "typed", "values"),
    [
        ("money", "100.5", {"100.5 USD": ["$100.50"]}),  # in the document's currency
        ("percent", "8", {8: []}),
        ("text", "ACME0, ltd", {"ACME0, ltd": ["Acme0 Ltd"]}),
        ("date", "31 Feb 2020", {}),
    ],
)
def test_typed_text_is_read_and_found(kind, typed, values):
    field, text = Field("a", type=kind), order(0)
    meaning = Speller(Document(text)).typed(field, typed, Schema((field,)))
    assert {v: [text[a:b] for a, b in ranges] for v, ranges in meaning.values.items()} == values


def test_one_word_of_a_date_selects_all_of_it():
    field, text = Field("a", type="date"), order(0)
    word = text.index("March"), text.index(" 1,")
    meaning = Speller(Document(text)).selected(field, [word], Schema((field,)))
    assert meaning.values == {"2020-03-01": [(word[0], text.index("\nTotal"))]}


@pytest.mark.parametrize("language", ["en", "ja"])
def test_every_flag_and_type_has_its_words(language):
    named = set(re.findall(r"^    (\w+):", (STATIC / f"{language}.js").read_text("utf-8"), re.M))
    assert {*Flag, *DeskFlag, *FIELD_TYPES} <= named


def test_the_desk_reads_through_the_cache_of_convert():
    assert Path("corpus", CACHE) == workspace.CACHE
