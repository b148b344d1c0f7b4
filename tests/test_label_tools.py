import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_spanie.corpus.formats.json_labels import read_json_labels
from spacy_spanie.corpus.formats.offsets import Utf16
from spacy_spanie.corpus.formats.prelabel import write_prelabels
from spacy_spanie.errors import SpanieError

TEXT = "𠮷田😀東京都\n港区です"
TOKYO = {"start": 3, "end": 6, "labels": ["place"]}
MINATO = {"start": 7, "end": 9, "labels": ["place"]}


@pytest.fixture
def read(tmp_path):
    def answers(items):
        (tmp_path / "a.json").write_text(json.dumps(items))
        records = read_json_labels(tmp_path / "a.json")
        return [[r.text[start:end] for start, end, _ in r.mentions] for r in records]

    return answers


@given(st.text("a東𠮷😀\n", max_size=12))
def test_utf16_offsets_agree_with_the_codec(text):
    utf16 = Utf16(text)
    for offset in range(len(text) + 1):
        units = len(text[:offset].encode("utf-16-le")) // 2
        assert (utf16.units(offset), utf16.characters(units)) == (units, offset)


def test_each_tool_gets_its_own_unit(tmp_path):
    span = {"start": 3, "end": 6, "text": "東京都", "score": 0.5}
    results = [({"source": "a", "fields": {"place": {"spans": [span]}}}, TEXT)]
    write_prelabels(path := tmp_path / "a.json", results, "doccano")
    assert json.loads(path.read_bytes())["label"] == [[5, 8, "place"]]
    write_prelabels(path, results, "label-studio")
    (result,) = json.loads(path.read_bytes())[0]["predictions"][0]["result"]
    assert result["value"] == TOKYO | {"text": "東京都"}


@pytest.mark.parametrize(
    ("region", "answer"),
    [
        (TOKYO, "東京都"),
        (TOKYO | {"start": 5, "end": 8, "text": "東京都"}, "東京都"),  # an old export
        (TOKYO | {"end": 9, "text": "東京都\\n港区"}, "東京都\n港区"),
    ],
)
def test_label_studio_counts_characters(read, region, answer):
    task = {"data": {"body": TEXT}, "annotations": [{"result": [{"value": region}]}]}
    assert read([task]) == [[answer]]


def test_the_newest_annotation_counts_whatever_the_order(read):
    annotations = [
        {"id": 9, "created_at": "2026-03-01T00:00:00Z", "was_cancelled": True, "result": []},
        {"id": 8, "created_at": "2026-02-01T00:00:00Z", "result": [{"value": MINATO}]},
        {"id": 7, "created_at": "2026-01-01T00:00:00Z", "result": [{"value": TOKYO}]},
    ]
    assert read([{"data": {"text": TEXT}, "annotations": annotations}]) == [["港区"]]


@pytest.mark.parametrize(
    ("text", "tag"), [("text", "label"), ("body", "ner"), ("text", "entities")]
)
def test_json_min_gives_a_document_a_task_and_none_without_an_annotation(read, text, tag):
    def row(task, annotation, **rest):
        made = annotation and f"2026-01-0{annotation}T00:00:00.000000Z"
        return {text: TEXT, "id": task, "annotation_id": annotation, "created_at": made, **rest}

    rows = [
        row(1, None),
        row(2, 5, **{tag: [MINATO]}),
        row(2, 4, **{tag: [TOKYO]}),
        row(3, 6),  # someone found nothing in it
        {text: TEXT, "id": 4},
    ]
    assert read(rows) == read(rows[::-1])[::-1] == [["港区"], []]


def test_a_column_named_like_label_studios_costs_no_span(read):
    item = {"id": 1, "annotation_id": 2, "text": TEXT, "spans": [[3, 6, "place"]]}
    assert read([item]) == [["東京都"]]


def test_doccano_offsets_inside_a_character_are_refused(read):
    with pytest.raises(SpanieError, match="cuts a character"):
        read([{"text": TEXT, "label": [[1, 3, "name"]]}])
