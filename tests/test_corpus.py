import json
import zipfile
from contextlib import suppress
from random import Random

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook
from spacy.tokens import DocBin

from spacy_spanie.annotations import Mention, mentions
from spacy_spanie.corpus.augment import augment, wrap_lines
from spacy_spanie.corpus.convert import hold_out, write_corpus
from spacy_spanie.corpus.datasets.cuad import read_cuad
from spacy_spanie.corpus.formats.choose import read_labels
from spacy_spanie.corpus.labelled import Labelled, read_docs
from spacy_spanie.corpus.reader import create_reader
from spacy_spanie.corpus.samples.files import GENERATORS, write_sample
from spacy_spanie.errors import SpanieError
from spacy_spanie.schema import Schema
from spacy_spanie.text import squeeze

from . import toy

TEXT = "𠮷田😀東京都港区"
SPANS = [(3, 6, "prefecture"), (3, 8, "address")]
OBJECTS = [{"start": a, "end": b, "label": key} for a, b, key in SPANS]
REGIONS = [{"start": a, "end": b, "labels": [key], "text": TEXT[a:b]} for a, b, key in SPANS]
UNITS = [(a + 2, b + 2, key) for a, b, key in SPANS]  # in UTF-16


def squad(title, text, spans):
    questions = [
        {"id": f"t__{k}", "answers": [{"answer_start": a, "text": text[a:b]}]} for a, b, k in spans
    ]
    return {"title": title, "paragraphs": [{"context": text, "qas": questions}]}


def save_rows(path, rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    book.save(path)


def answers(record):
    return sorted((key, record.text[start:end]) for start, end, key in record.mentions)


def assert_reads(path):
    (record,), _ = read_labels(path)
    assert record.text.strip() == TEXT and sorted(record.mentions) == SPANS


@pytest.mark.parametrize(
    "item",
    [
        {"text": TEXT, "spans": OBJECTS, "answer": "accept"},
        {"text": TEXT, "spans": {"sc": OBJECTS}},
        [TEXT, {"entities": SPANS}],
        {"text": TEXT, "label": UNITS},
        {
            "text": TEXT,
            "entities": [{"start_offset": a, "end_offset": b, "label": k} for a, b, k in UNITS],
        },
        [
            {"data": {"text": TEXT}, "annotations": [{"result": [{"value": v} for v in REGIONS]}]},
            {"data": {"text": "x"}},
        ],
        [{"text": TEXT, "label": REGIONS}],
        {"data": [squad("t", TEXT, SPANS)]},
        [
            {
                "tokens": ["𠮷田😀", "東京都", "港区"],
                "labels": ["O", "B-prefecture|B-address", "I-address"],
            }
        ],
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_json_formats(tmp_path, item, encoding):
    (tmp_path / "a.json").write_text(json.dumps(item, ensure_ascii=False), encoding)
    assert_reads(tmp_path / "a.json")


def test_conll(tmp_path):
    lines = "-DOCSTART- O\r\n\r\n𠮷田😀 N O\r\n東京都\tU-prefecture|B-address\r\n港区 L-address\r\n"
    (tmp_path / "a.conll").write_bytes(lines.encode())
    assert_reads(tmp_path / "a.conll")


def test_docbin(tmp_path):
    doc = spacy.blank("ja", config=toy.TOKENIZER)(TEXT)
    doc.spans["sc"] = [doc.char_span(*span) for span in SPANS]
    DocBin(docs=[doc]).to_disk(tmp_path / "a.spacy")
    assert_reads(tmp_path / "a.spacy")


def test_bidding_workbooks(tmp_path):
    header = ["Page No", "Text", "Tag", "Value"]
    save_rows(tmp_path / "a.xlsx", [header, [1, TEXT, "prefecture;address", "東京都; 東京 都港区"]])
    assert_reads(tmp_path)


def test_conversion_reports_what_it_moved_or_lost(spanie, tmp_path):
    rows = [
        ["Text", "Tag", "Value"],
        ["独伊の電気", "＊入札 件名", "独;ガス"],
        [],
        ["03-1 03-2", "質問箇所　ＴＥＬ／ＦＡＸ", "03-1;03-2"],
    ]
    for split in ("train", "dev"):
        (tmp_path / "in" / split).mkdir(parents=True)
        save_rows(tmp_path / "in" / split / "a.xlsx", rows)
    _, report, _ = spanie(
        "convert", tmp_path / "in", tmp_path / "out", "--lang", "ja", "--schema", "bidding"
    )
    for line in (
        "train: 1 documents, 3 spans",
        "'独' at 0 became '独伊'",
        "'ガス' is not in row 2",
        "duplicate: a",
        "rare",
    ):
        assert line in report
    (doc,) = read_docs(tmp_path / "out" / "dev.spacy", spacy.blank("xx").vocab)
    assert mentions(doc, ["bid_subject"]) == [(0, 1, "bid_subject")]  # scored as it was labelled


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{", "not JSON"),
        ('{"words": []}', "no known label format"),
        ('{"text": "ab", "label": [[0, 5, "x"]]}', "outside its text"),
        ('{"text": "ab", "spans": [{"start": 0, "end": 1, "label": "x", "text": "b"}]}', "not 'b'"),
    ],
)
def test_a_bad_record_names_its_file_and_line(tmp_path, line, cause):
    (tmp_path / "a.jsonl").write_text('{"text": "a"}\n\n' + line)
    with pytest.raises(SpanieError, match=rf"a\.jsonl, line 3: .*{cause}"):
        read_labels(tmp_path / "a.jsonl")


NAMES = [
    "text",
    "spans",
    "label",
    "labels",
    "start",
    "end",
    "data",
    "tokens",
    "fields",
    "key",
    "type",
    "annotations",
    "annotation_id",
    "id",
]
JSON = st.recursive(
    st.none() | st.integers(-2, 5) | st.sampled_from(["", "ab", "B-x", "date"]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(NAMES), inner, max_size=4)
    ),
)


@given(JSON, st.text('ab.txt,;"\n O-B\t'))
def test_any_file_gives_a_result_or_a_clear_error(tmp_path_factory, item, text):
    folder = tmp_path_factory.mktemp("fuzz")
    for name, content in {
        "a.json": json.dumps(item),
        "a.txt": text,
        "a.csv": text,
        "a.xlsx": text,
    }.items():
        (folder / name).write_text(content)
        with suppress(SpanieError):
            for record in read_labels(folder / name)[0]:
                assert all(
                    0 <= start <= end <= len(record.text) for start, end, _ in record.mentions
                )
        with suppress(SpanieError):
            assert Schema.load(folder / name).keys


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("fields: [{key: a, type: colour}]", "fields.0.type"),
        ("fields: [{key: a}, {key: b, group: a}]", "two fields"),
        ("fields: [{key: a, kind: b}]", "kind"),
    ],
)
def test_a_bad_schema_names_the_fault(tmp_path, content, cause):
    (tmp_path / "s.yml").write_text(content)
    with pytest.raises(SpanieError, match=cause):
        Schema.load(tmp_path / "s.yml")


@pytest.mark.parametrize("tool", ["doccano", "label-studio"])
def test_prelabels_can_be_read_back_least_sure_first(spanie, model, extractor, tmp_path, tool):
    texts = ["😀\n" + toy.notice(100).text, toy.BOILERPLATE]
    for i, text in enumerate(texts):
        (tmp_path / f"{i}.txt").write_text(text, "utf-8")
    path = tmp_path / "tasks.json"
    code, _, errors = spanie("prelabel", model, tmp_path, "-o", path, "--tool", tool)
    assert code == 0 and ("overlap" in errors) == (tool == "doccano")
    path.write_text(path.read_text("utf-8").replace('"predictions"', '"annotations"'), "utf-8")
    empty, full = read_labels(path)[0]
    assert [full.text, empty.text] == texts
    assert sorted(full.mentions) == mentions(extractor.nlp(texts[0]), extractor.schema.keys)


def test_cuad_small_keeps_short_contracts_and_common_categories(tmp_path):
    spans = [(0, 4, "Governing Law"), (0, 4, "Parties")]
    train = [squad(str(i), f"Ohio {i}", spans + [(0, 4, "Insurance")] * (i < 5)) for i in range(40)]
    test = [squad("short", "Utah", spans), squad("long", "Iowa " * 5001, spans)]
    with zipfile.ZipFile(tmp_path / "data.zip", "w") as archive:
        archive.writestr("CUADv1.json", json.dumps({"data": train + test}))
        archive.writestr("test.json", json.dumps({"data": test}))
    splits, schema = read_cuad(tmp_path, small=True)
    assert schema.keys == ["parties", "governing_law"]
    assert {name: len(records) for name, records in splits.items()} == {
        "train": 34,
        "dev": 6,
        "test": 1,
        "all-test": 2,
    }
    assert len(read_cuad(tmp_path, small=False)[1].keys) == 41
    assert len(read_cuad(tmp_path, small=True, has_dev=False)[0]["train"]) == 40


def test_only_training_moves_a_partys_short_name_to_its_definition(tmp_path):
    text, spans = 'Kite Inc. ("Kite")', [(0, 4, "Parties"), (0, 9, "Parties")]
    (tmp_path / "CUADv1.json").write_text(json.dumps({"data": [squad("a", text, spans)]}))
    (tmp_path / "test.json").write_text(json.dumps({"data": [squad("b", text, spans)]}))
    splits, _ = read_cuad(tmp_path, small=False, has_dev=False)
    places = {name: sorted(m[:2] for m in own.mentions) for name, (own,) in splits.items()}
    assert places == {"train": [(0, 9), (12, 16)], "test": [(0, 4), (0, 9)]}


def test_the_split_is_seeded_and_keeps_copies_together():
    records = [Labelled(str(i), f"text {i // 2}", []) for i in range(20)]
    splits = hold_out(records)
    assert splits == hold_out(records) and len(splits["dev"]) == 4
    assert not {r.text for r in splits["dev"]} & {r.text for r in splits["train"]}


@pytest.mark.parametrize("name", GENERATORS)
def test_samples_are_seeded_and_cover_their_schema(name, tmp_path):
    write_sample(name, range(150), tmp_path / "a.jsonl")
    records, fields = read_labels(tmp_path / "a.jsonl")[0], Schema.load(name).fields
    assert records == [GENERATORS[name](seed) for seed in range(150)]
    assert {m.key for r in records for m in r.mentions} == {f.key for f in fields if not f.choices}
    chosen = {name for record in records for name, truth in record.cats.items() if truth}
    assert chosen == {f"{field.key}:{choice}" for field in fields for choice in field.choices}
    assert not set("".join(record.text for record in records)) & set("{}⟦⟧<>#¶¦")


@given(st.integers(0, 10**6))
def test_augmentation_keeps_the_answers(seed):
    def shapes(record):
        return sorted(
            (key, "".join(c for c in squeeze(text) if not c.isdigit()))
            for key, text in answers(record)
        )

    record = GENERATORS["bidding"](seed)
    assert shapes(augment(record, {}, Random(seed))) == shapes(record)


def test_wrapping_keeps_an_answer_whole_and_spares_numbers_and_latin_words():
    wrapped = wrap_lines(Labelled("", "件名 庁舎清掃123abc業務", [Mention(3, 15, "title")]), 2)
    assert wrapped.text == "件名 \n庁舎\n清掃\n123abc\n業務"
    assert wrapped.mentions == [Mention(4, len(wrapped.text), "title")]


def test_each_epoch_mixes_in_new_extra_documents(nlp, schema_file, tmp_path):
    write_corpus(
        {"train": [toy.notice(0), toy.notice(1)]}, Schema.load(schema_file), "ja", tmp_path
    )
    write_sample("permit", range(4), tmp_path / "extra.jsonl")
    reader = create_reader(tmp_path / "train.spacy", extra=tmp_path / "extra.jsonl")
    epochs = [
        sorted(example.reference.user_data["source"] for example in reader(nlp)) for _ in range(2)
    ]
    assert epochs == [[f"synthetic-{i}", f"synthetic-{i + 1}", "toy-0", "toy-1"] for i in (0, 2)]


def test_augmentation_sometimes_misreads_as_ocr_does():
    record = Labelled("", "力" * 200 + "口座", [Mention(200, 202, "title")])
    variants = [augment(record, {}, Random(seed)) for seed in range(60)]
    assert 0 < sum("カ" in variant.text for variant in variants) < 20
    assert all("口" in variant.text for variant in variants)
