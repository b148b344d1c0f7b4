"""What a register of notices needs: doubts, footnotes, scales, kinds and unlabelled fields."""

import re

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from thinc.api import Adam

from spacy_spanie import Extractor
from spacy_spanie.annotations import Mention, unlabelled_keys
from spacy_spanie.corpus.convert import blank, mark_unlabelled
from spacy_spanie.corpus.reader import create_reader, split_extras
from spacy_spanie.corpus.samples import bidding, tables
from spacy_spanie.corpus.samples.files import write_sample
from spacy_spanie.corpus.samples.markup import Dice, parse, phrases
from spacy_spanie.decoding.doubts import find_doubts
from spacy_spanie.decoding.tags import Piece, Scheme
from spacy_spanie.documents.document import Document
from spacy_spanie.evaluation.tally import Tally
from spacy_spanie.model.head import Gold, Wanted
from spacy_spanie.model.value_heads import Choices
from spacy_spanie.pipeline.decoders import doubting_decoder
from spacy_spanie.pipeline.gold import gold_answers, schema_for, type_spans
from spacy_spanie.pipeline.screen import configure_screen
from spacy_spanie.records.build import build_record
from spacy_spanie.schema import Field, Schema
from spacy_spanie.values.scales import read_scale

from . import toy

BIDDING = Schema.load("bidding")
FAR = "あ" * 300


def entries(marked, weighed=None):
    labelled = parse("", marked)
    found = dict.fromkeys(labelled.mentions, 0.99)
    return build_record("", Document(labelled.text), found, BIDDING, weighed)


@pytest.mark.parametrize(
    ("marked", "value"),
    [
        (f"【令和８年７月２１日】まで{FAR}注１ 【午後５時】まで", "2026-07-21T17:00"),
        (f"【令和８年７月２１日正午】まで{FAR}注１ 【午後５時】まで", "2026-07-21T12:00"),
        (f"【令和８年７月２１日】まで{FAR * 6}【午後５時】", "2026-07-21"),
        ("【令和８年７月２１日 午後１時から５時】まで", "2026-07-21T17:00"),
        ("【令和８年７月２１日】 午後１時から【５時】まで", "2026-07-21T17:00"),
        (f"【令和８年７月２１日】{FAR}【令和８年７月２１日１５時】", "2026-07-21T15:00"),
    ],
)
def test_a_deadline_has_its_closing_hour(marked, value):
    record = entries(marked.replace("【", "⟦bid_deadline|").replace("】", "⟧"))
    assert record["fields"]["bid_deadline"]["values"] == [value]


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("「Ａ」、「Ｂ」又は「Ｄ」", "ABD"),
        ("Ｃ等級以上", "ABC"),
        ("「C」以下", "CDE"),
        ("Ｂ～Ｄ", "BCD"),
        ("AからC", "ABC"),
        ("D以上B以下", "BCD"),
        ("BC", "BC"),
        ("B or above", "AB"),
        ("Band A1", ""),
    ],
)
def test_a_scale_gives_each_step_that_is_meant(text, steps):
    assert read_scale(text, "ABCDE") == list(steps)


def test_a_grade_off_the_scale_stays_as_written():
    assert entries("⟦grade|特級⟧")["fields"]["grade"]["values"] == ["特級"]


@pytest.mark.parametrize(("score", "values"), [(0.95, []), (0.6, ["清掃"])])
def test_only_a_document_that_is_surely_off_topic_loses_its_values(score, values):
    kind = {"values": [{"value": "other", "score": score, "spans": []}], "alternatives": []}
    record = entries("⟦bid_subject|清掃⟧", {"kind": kind | {"absent": 0}})
    assert record["fields"]["bid_subject"]["values"] == values
    assert any("'other'" in warning for warning in record["warnings"]) == (not values)
    assert bool(record["fields"]["bid_deadline"]["flags"]) == bool(values)


def test_what_the_spans_leave_out_is_doubted():
    outside = np.array([[0.01, 0.99], [0.99, 0.99], [0.7, 0.99], [0.8, 0.99]])
    doubts = find_doubts({"tags": np.log(outside)[:, :, None]}, {Piece(0, 1, 0): 0.99})
    assert doubts.missed == pytest.approx([0.3, 0.01])
    assert doubts.runners_up == pytest.approx({Piece(2, 4, 0): 0.25})


def test_a_doubted_blank_offers_its_runner_up():
    tagged = {"chances": [], "runners_up": [(0, 9, 0.25)], "absent": 0.6}
    entry = entries("令和８年７月２１日", {"question_deadline": tagged})["fields"][
        "question_deadline"
    ]
    assert (entry["values"], entry["flags"], entry["absent"]) == ([], ["doubtful_blank"], 0.6)
    assert [own["value"] for own in entry["alternatives"]] == ["2026-07-21"]


def test_the_doubting_decoder_keeps_the_spans_and_weighs_each_blank(model, extractor):
    doubting, text = Extractor(model), toy.notice(200).text
    doubting.pipe.decoder = doubting_decoder()
    old, new = (own.extract_text(text)["fields"] for own in (extractor, doubting))
    assert [entry["spans"] for entry in old.values()] == [entry["spans"] for entry in new.values()]
    assert new["absent"]["absent"] > 0.8 > 0.5 > new["title"]["absent"]


def test_cells_count_blanks_and_flags():
    def entry(values, flags):
        return {"values": values, "scores": [0.9] * len(values), "flags": flags}

    tally = Tally(list("abcd"))
    fields = {"a": entry([], []), "b": entry([], []), "c": entry([1], []), "d": entry([2], ["x"])}
    tally.add_values(fields, {"a": [], "b": [1], "c": [1, 2], "d": [1]}, any_of="c")
    summary = tally.summary()
    figures = [summary[name] for name in ("cell_accuracy", "share_flagged", "unflagged_accuracy")]
    assert figures == pytest.approx([2 / 4, 1 / 4, 2 / 3])


def annotated(record):
    record.annotate(doc := blank("ja").make_doc(record.text))
    return doc


def test_a_field_that_a_corpus_does_not_label_counts_neither_way():
    schema, unlabelled = Schema((Field("title"), Field("buyer"))), parse("", "件名 ⟦title|清掃⟧")
    mark_unlabelled({"train": [unlabelled]}, schema)
    doc, other = annotated(unlabelled), annotated(parse("", "⟦buyer|青葉市⟧長"))
    assert unlabelled_keys(doc) == {"buyer"} and list(gold_answers(doc, schema)) == ["title"]
    assert schema_for([doc], schema).keys == ["title"]
    assert schema_for([doc, other], schema) == schema
    assert other.spans["buyer"][0].text == "青葉市"


def test_the_screen_keeps_a_field_that_half_of_the_documents_do_not_label():
    schema, docs = Schema((Field("title"), Field("grade"))), []
    for number in range(40):
        record = parse(
            "", f"件名 ⟦title|清掃{number}⟧\n{toy.BOILERPLATE * 2}資格 ⟦grade|Ａ⟧等級に格付け\n"
        )
        if number > 10:
            record.mentions.pop()
            record.unsure.append(Mention(0, len(record.text), "grade"))
        docs.append(annotated(record))
    (screen := configure_screen(threshold=0.5)).fit(docs, schema)
    kept = [record.text[start:end] for start, end in screen.keep(record.text)]
    assert "資格 Ａ等級に格付け" in kept and len(kept) < 8


@given(st.integers(0, 10**6))
def test_a_table_keeps_its_marked_lines_through_a_pdf(seed):
    rows = [
        "項目¦期間¦場所",
        "入札書の提出 注１¦７月１日から\n⟦a|７月９日⟧まで¦同上",
        "開札¦⟦b|７月９日⟧¦⟦c|本館\n２階⟧",
    ]
    record = parse("", tables.lay_out(rows, Dice(seed)))
    found = sorted(
        (key, word) for a, b, key in record.mentions for word in record.text[a:b].split()
    )
    assert found == [("a", "７月９日"), ("b", "７月９日"), ("c", "本館"), ("c", "２階")]


@given(st.integers(0, 10**6))
def test_every_synthetic_date_and_price_has_a_value(seed):
    record = bidding.generate(seed)
    answers = type_spans(record.text, record.mentions, BIDDING)
    keys = {"announcement_date", "procurement_end", "opening_datetime", "estimated_price"}
    assert all(answers[key] for key in keys & {mention.key for mention in record.mentions})


def test_no_phrase_leaves_a_brace_or_mark_open():
    for phrase in {phrase for own in phrases().values() for phrase in own}:
        assert phrase.count("{") == phrase.count("}"), phrase
        said = Dice(0).say(phrase)
        assert said.count("⟦") == said.count("⟧") and not re.search("<[^>]*$", said), phrase


def test_a_blank_required_step_may_share_the_next_steps_place():
    joint = parse("", "⟦announcement_date|７月１日⟧ 入札及び開札 ⟦opening_datetime|７月９日⟧")
    apart = parse("", "入札 ⟦bid_deadline|７月８日⟧ 開札 ⟦opening_datetime|７月９日⟧")
    mark_unlabelled({"train": [joint, apart]}, BIDDING)
    unsure = [[r.text[a:b] for a, b, key in r.unsure if a] for r in (joint, apart)]
    assert unsure == [["７月９日"], []]
    assert Mention(12, 16, "bid_deadline") in joint.unsure


def test_the_telling_words_learn_to_speak_for_the_right_choice():
    scores = torch.full((4, 2), -2.0, requires_grad=True)
    wanted = Wanted([np.array([1])], None, many=False, is_complete=True)
    gold = Gold([], [Piece(2, 3, 0)], chosen={0: wanted})
    Choices(1, [2]).loss({"choices": scores}, gold).backward()
    assert (scores.grad < -0.5).nonzero().tolist() == [[2, 1]]


def test_training_never_sees_the_extras_that_calibrate(corpus, tmp_path):
    write_sample("bidding", range(20), extra := tmp_path / "extra.jsonl")
    (held_out,) = split_extras(extra)[1]
    reader = create_reader(corpus / "train.spacy", extra, extra_ratio=7)
    texts = {example.x.text for example in reader(blank("ja"))}
    assert len(texts) == 3 + 19 and held_out.text not in texts


def test_a_keyword_soon_tells_a_choice(encoder, tmp_path):
    Schema((Field("title"), Field("kind", type="choice", choices=("live", "off")))).save(
        schema := tmp_path / "schema.yml"
    )
    records = [parse("", f"⟦title|清掃⟧の入札を⟦?kind|{word}⟧する") for word in ("実施", "中止")]
    for record, kind in zip(records, ("live", "off"), strict=True):
        record.cats = {f"kind:{kind}": 1.0}
    nlp, optimizer = toy.pipeline(encoder, {"keywords": 512}), Adam(0.01)
    nlp.config["initialize"]["components"]["spanie_ner"] = {"fields": str(schema)}
    examples = toy.examples(nlp, records)
    nlp.initialize(lambda: examples)
    for example in examples * 20:
        nlp.update([example], sgd=optimizer)
    nlp.get_pipe("spanie_ner").compile()
    assert (
        nlp("工事を中止する").cats["kind:off"] > 0.8 > 0.2 > nlp("工事を実施する").cats["kind:off"]
    )


@pytest.mark.parametrize(("sure_inside", "found"), [(1.0, []), (0.6, [Piece(1, 3, 0)])])
def test_a_span_outlives_doubts_about_its_end(sure_inside, found):
    outside, begin = [1, 0, 0, 0, 0], [0.1, 0.9, 0, 0, 0]
    tags = np.array([outside, begin, [0.35, 0, 0.4, 0.25, 0], outside])[:, None]
    scores = {"tags": np.log(tags + 1e-9), "pointer": np.zeros((4, 1, 2))}
    scores["no_answer"] = np.full((1, 2), 20.0)
    assert list(doubting_decoder(sure_inside=sure_inside).decode(scores, Scheme(1))) == found
