"""The recipe for sheets, from the command to the record."""

import json
import pickle
from dataclasses import replace
from random import Random

import pytest
import spacy
import torch
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import DocBin
from spacy.training.initialize import init_nlp

from spacy_spanie import Extractor, SpanieError
from spacy_spanie.annotations import Answer, Mention
from spacy_spanie.corpus.convert import write_corpus
from spacy_spanie.corpus.labelled import Labelled
from spacy_spanie.corpus.sheets.reader import SheetReader
from spacy_spanie.model.architecture import shim_of
from spacy_spanie.pipeline.field_screen import configure_field_screen
from spacy_spanie.pipeline.spellings import Spellings
from spacy_spanie.pipeline.tokenizer import FineTokenizer
from spacy_spanie.schema import Field, Schema
from spacy_spanie.training.plan import plan_training
from spacy_spanie.training.recipes import RECIPES
from spacy_spanie.training.train import train

from . import orders, toy
from .test_saved import assert_holds

RECIPE = RECIPES / "values.cfg"
MODEL = "components.spanie_ner.model"
TOKENIZER = FineTokenizer(spacy.blank("xx").vocab)


def settings(encoder, steps):
    sizes = {"members": 2, "projection": 8, "context.hidden_width": 24}
    sizes["encoder.name"] = str(encoder)
    return {f"{MODEL}.{name}": size for name, size in sizes.items()} | {
        "training.max_steps": steps,
        "training.dropout": 0.1,
        "training.optimizer.learn_rate.initial_rate": 0.015,
    }


@pytest.fixture(scope="module")
def work(tmp_path_factory, encoder):
    """A folder with `corpus`, and `training` from it. One buyer is not in its document."""
    folder = tmp_path_factory.mktemp("orders")
    (folder / "schema.yml").write_text(orders.SCHEMA)
    sheet = orders.write_sheet(folder, range(40), buyer="Unheard Of")
    records, schema = SheetReader("en").read(sheet, folder, Schema.load(folder / "schema.yml"))
    write_corpus({"train": records}, schema, "en", folder / "corpus")
    paths = folder / "corpus", folder / "training"
    train(RECIPE, *paths, -1, settings(encoder, 320), progress=folder / "progress.json")
    return folder


@pytest.fixture(scope="module")
def trained(work):
    return Extractor(work / "training" / "model-best")


def values(record):
    return {key: entry["values"] for key, entry in record["fields"].items()}


def test_new_documents_give_the_sheets_values(trained):
    for seed in range(100, 106):
        text, cells = orders.order(seed)
        found = values(trained.extract_text(text))
        assert found.pop("buyer") == [cells["buyer"].upper().replace(" INC", ", Inc")]
        assert found == {
            "due": cells["due"].split(),
            "total": [f"{cells['total'][1:]} USD"],
            "items": cells["items"].split("\n"),
            "speed": [cells["speed"]],
        }


def test_a_doc_has_the_evidence_the_choice_and_the_chance_of_a_blank(trained):
    text, cells = orders.order(105)
    doc = next(
        DocBin().from_bytes(DocBin(docs=[trained.nlp(text)]).to_bytes()).get_docs(TOKENIZER.vocab)
    )
    assert [span.text for span in doc.spans["total"]] == [f"{cells['total']}.00"]
    assert doc.cats["speed:express"] > 0.7 > 0.3 > doc.cats["speed:standard"]
    fields = trained.extract_text(text)["fields"]
    assert fields["due"]["absent"] > 0.8 > 0.2 > fields["total"]["absent"]
    assert fields["due"]["flags"] == fields["total"]["flags"] == fields["speed"]["spans"] == []


def test_a_field_of_one_value_gives_its_rival_as_an_alternative(trained):
    text, cells = orders.order(101)
    line = f"Total {cells['total']}.00\n"
    entry = trained.extract_text(text.replace(line, line + "Total $555.00\n"))["fields"]["total"]
    (value,), rival = entry["values"], entry["alternatives"][0]
    assert {value, rival["value"]} == {"555 USD", f"{cells['total'][1:]} USD"}
    assert rival["score"] <= entry["scores"][0] and rival["spans"][0]["text"][1:4] in rival["value"]


@pytest.mark.parametrize("text", ["", " \n", "x", orders.TERMS])
def test_text_without_answers_gives_empty_fields(trained, text):
    assert not any(trained.nlp(text).spans[key] for key in ("due", "total", "speed"))


def test_a_long_document_keeps_its_answers(trained):
    text, cells = orders.order(101, terms=1000)
    assert len(trained.pipe.view(trained.nlp.make_doc(text)).excerpt) < 3000
    assert values(trained.extract_text(text))["total"] == [f"{cells['total'][1:]} USD"]


def test_every_way_to_run_it_agrees(trained):
    texts, nlp = [orders.order(seed)[0] for seed in (101, 105)], trained.nlp
    config = {"components.spanie_ner.use_onnx": False}
    from_bytes = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    expected = list(map(trained.extract_text, texts))
    for other in (spacy.load(nlp.path, config=config), from_bytes, pickle.loads(pickle.dumps(nlp))):
        assert_holds(expected, list(map(Extractor(other).extract_text, texts)))
    assert [doc.cats for doc in nlp.pipe(texts)] == [nlp(text).cats for text in texts]


def test_the_cross_validation_counts_what_was_not_placed(spanie, work):
    words = "evaluate", work / "training" / "model-best", work / "corpus"
    assert spanie(*words, "-o", work / "scores.json")[0] == 0
    summary = json.loads((work / "scores.json").read_text())["cross-validation"]
    counts = summary["value_counts"]["buyer"]
    assert summary["documents"] == counts["wanted"] == 40 and counts["unplaced"] == 1
    assert 30 < counts["right"] < 40 and "span_f" not in summary["overall"]
    *_, buyer, _, _, _, _, overall, trust, advice = spanie(*words)[1].splitlines()
    assert "of the cells are flagged" in trust
    assert buyer.endswith("1 not in the text.") and overall.endswith("on 40 documents.")
    assert advice.startswith("More documents would")
    assert json.loads((work / "progress.json").read_text())["step"] == 320 + 112


def test_a_sheet_is_scored_whole_whatever_its_case(spanie, work, tmp_path):
    sheet = orders.write_sheet(tmp_path, [101, 102, 103], "dev.tsv", buyer="Unheard Of")
    (tmp_path / "103.txt").write_text("")
    words = "evaluate", work / "training" / "model-best", sheet, "-o", tmp_path / "scores.json"
    code, _, errors = spanie(*words)
    summary = json.loads((tmp_path / "scores.json").read_text())["dev"]
    assert code == 0 and "103.txt counts as missed" in errors
    assert summary["value_counts"]["buyer"] == {"right": 1, "given": 2, "wanted": 3, "unplaced": 0}
    buyer = summary["fields"]["buyer"]
    assert (buyer["value_f"]["score"], buyer["exact_value_f"]["score"]) == (0.4, 0)


def test_the_weights_do_not_depend_on_the_number_of_cores(work, encoder, tmp_path):
    def weights(n_cores):
        torch.set_num_threads(n_cores)
        train(
            RECIPE,
            work / "corpus",
            tmp_path,
            -1,
            settings(encoder, 6) | {f"{MODEL}.folds": True, f"{MODEL}.fold_size": 2},
        )
        assert torch.get_num_threads() == n_cores
        network = shim_of(spacy.load(tmp_path / "model-best").get_pipe("spanie_ner").model).network
        return torch.nn.utils.parameters_to_vector(network.parameters())

    before = torch.get_num_threads()
    try:
        assert torch.allclose(weights(1), weights(2), atol=1e-4)
    finally:
        torch.set_num_threads(before)


def test_the_length_follows_the_data_and_plain_spacy_asks_for_one(work, encoder):
    overrides = settings(encoder, 0)
    config = plan_training(RECIPE, work / "corpus", overrides, None)
    assert 10 * 40 < config["training"]["max_steps"] < 20 * 40
    config["training"]["max_steps"] = 0
    with pytest.raises(SpanieError, match="max_steps"):
        init_nlp(config)


def test_training_goes_on_from_a_model_whose_fields_differ(work, trained, tmp_path):
    fields = (Field("deposit", type="money"), *trained.schema.fields[:0:-1])
    sheet = orders.write_sheet(tmp_path, range(38, 42))
    records, schema = SheetReader("en").read(sheet, tmp_path, Schema(fields))
    write_corpus({"train": records}, schema, "en", tmp_path / "corpus")
    start = str(trained.nlp.path)
    train(RECIPE, tmp_path / "corpus", tmp_path, -1, {"training.max_steps": 2}, start_from=start)
    later, text = Extractor(tmp_path / "model-best"), orders.order(101)[0]
    assert later.schema == schema
    held_out = (tmp_path / "held-out.jsonl").read_text().splitlines()
    assert sorted(json.loads(line)["record"]["source"] for line in held_out) == ["40.txt", "41.txt"]
    before, after = values(trained.extract_text(text)), values(later.extract_text(text))
    assert all(after[key] == before[key] != [] for key in ("due", "total", "items", "speed"))


def test_a_tagger_needs_dev_unless_it_goes_on_from_a_model(corpus, encoder, tmp_path):
    recipe, overrides = RECIPES / "ja.cfg", settings(encoder, 2)
    train(recipe, corpus, tmp_path, -1, overrides)
    old = Extractor(start := str(tmp_path / "model-best"))
    schema = replace(old.schema, fields=(Field("note"), *old.schema.fields))
    write_corpus({"train": [toy.notice(1), toy.notice(2)]}, schema, "ja", tmp_path)
    with pytest.raises(SpanieError, match=r"dev\.spacy"):
        train(recipe, tmp_path, tmp_path / "new", -1, overrides)
    train(recipe, tmp_path, tmp_path / "new", -1, {"training.max_steps": 1}, start_from=start)
    new, doc = Extractor(tmp_path / "new" / "model-best"), old.nlp.make_doc(toy.notice(3).text)
    assert new.pipe.cfg["calibration"] == old.pipe.cfg["calibration"] is not None
    old.pipe.screen.enabled = new.pipe.screen.enabled = False
    assert new.pipe.boundaries(doc)[:, 1:] == pytest.approx(old.pipe.boundaries(doc), rel=0.1)


def test_offsets_teach_the_same_parts(encoder, schema_file, tmp_path):
    splits = {"train": list(map(toy.notice, range(20))), "dev": [toy.notice(50), toy.notice(51)]}
    write_corpus(splits, Schema.load(schema_file), "ja", tmp_path)
    overrides = settings(encoder, 200) | {"nlp.lang": "ja", "training.eval_frequency": 100}
    train(RECIPE, tmp_path, tmp_path, -1, overrides)
    nlp, record = spacy.load(tmp_path / "model-best"), toy.notice(100)
    doc = nlp(record.text)
    found = [
        (s.start_char, s.end_char, key)
        for key in nlp.meta["labels"]["spanie_ner"]
        for s in doc.spans[key]
    ]
    assert sorted(found) == sorted(record.mentions) and nlp.meta["performance"]["value_f"] == 1


def labelled(text, **found):
    places = {
        key: [(text.index(v), text.index(v) + len(v)) for v in own] for key, own in found.items()
    }
    spans = [Mention(*place, key) for key, own in places.items() for place in own]
    answers = {key: [Answer(text[a:b], [(a, b)]) for a, b in own] for key, own in places.items()}
    Labelled("", text, spans, answers=answers).annotate(doc := TOKENIZER(text))
    return doc


def test_the_screen_keeps_a_rare_field_and_a_long_list():
    def contract(seed, n_parts, has_penalty):
        rng, parts = Random(seed), [f"part P{seed}x{i}" for i in range(n_parts)]
        lines = [" ".join(rng.choices(orders.TERMS.split(), k=12)) for _ in range(300)]
        lines[rng.randrange(100, 200) : 0] = [f"A penalty of {seed} crowns is owed."] * has_penalty
        lines[rng.randrange(50, 250) : 0] = [f"Supply {part} in blue." for part in parts]
        return labelled("\n".join(lines), parts=parts, penalty=[f"{seed} crowns"] * has_penalty)

    screen = configure_field_screen(chars_a_field=200, min_chars=0)
    docs = [contract(seed, 3, seed < 2) for seed in range(30)]
    screen.fit(docs, Schema((Field("parts"), Field("penalty", many=False))))
    doc = contract(77, 60, True)
    kept = "\n".join(doc.text[start:end] for start, end in screen.keep(doc.text))
    assert len(kept) < len(doc.text) / 4 and "77 crowns" in kept and kept.count("Supply") == 60


SHEET = [
    ("Orla Inc.", ["ORLA, Incorporated"]),
    ("Bexo Inc.", ["Bexo Incorporated"]),
    ("12 Harbour Road, Penang", ["12 Harbonr Road, Penang"]),
    ("7 Mill Street, Ipoh", ["7 Mill Strect, Ipoh"]),
    ("12-3", ["12-3"]),
    ("A+", ["A+"]),
]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ORLA INC", "Orla Inc."),
        ("Quill Incorporated", "Quill Inc."),
        ("12 HARBOUR R0AD PENAMG", "12 Harbour Road, Penang"),
        ("13 Harbour Road, Penang", None),
        ("Orlo Inc.", None),
        ("1-23", None),
        ("A", None),
    ],
)
def test_the_sheets_spelling_is_never_another_number_or_name(text, expected):
    assert Spellings.learn(SHEET).of(text) == (expected or text)


def test_slips_are_mended_only_where_the_documents_are_known_to_have_them():
    clean = Spellings.learn([(value, [value]) for value, _ in SHEET])
    assert clean.of("12 Harbour Road, Penamg") == "12 Harbour Road, Penamg"


@given(st.text() | st.text("a1., \n\t_\u0301件ก/"))
def test_fine_tokens_add_up_to_the_text(text):
    doc = TOKENIZER(text)
    assert doc.text == text and all(t.is_space or t.text.split() == [t.text] for t in doc)


def test_fine_tokens_part_what_a_form_runs_together():
    words = [token.text for token in TOKENIZER("No:RM1,250.00 1/2/20-3/4/20 José件名")]
    assert words == ["No", ":", "RM", "1,250.00", "1/2/20", "-", "3/4/20", "José", "件", "名"]


def test_another_person_in_a_known_office_is_not_mended():
    office = "独立行政法人資源機構備蓄部基地管理課"
    sheet = [
        (f"{office} {name}", [f"{office[1:]} {name}"]) for name in ("石井祐一", "畑薫", "畑薫")
    ]
    assert Spellings.learn(sheet).of(f"{office} 石井祐二") == f"{office} 石井祐二"
