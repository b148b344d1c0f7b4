import gc
import pickle
import socket
import subprocess
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
import torch
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import DocBin
from thinc.api import Adam

from spacy_spanie import SpanieError, render
from spacy_spanie.annotations import mentions, scored_mentions, text_of
from spacy_spanie.model.architecture import network_of
from spacy_spanie.model.encoder import transformer_of
from spacy_spanie.schema import Field, Schema

from . import toy

KEYS = ["title", "start", "end", "address", "prefecture", "phone", "absent"]
TEXTS = [toy.notice(seed, seed % 9).text for seed in range(100, 108)]


def found(doc):
    return scored_mentions(doc, KEYS)


def initialized(encoder, model=None, **settings):
    nlp = toy.pipeline(encoder, model, **settings)
    examples = toy.examples(nlp, map(toy.notice, range(3)))
    nlp.initialize(lambda: examples)
    return nlp, examples


def test_it_finds_nested_and_multi_span_fields_in_new_text(nlp):
    record = toy.notice(100)
    doc = nlp(record.text)
    assert mentions(doc, KEYS) == sorted(record.mentions)
    assert [span.label_ for span in doc.spans["period"]] == ["start", "end"]
    assert len(doc.spans["phone"]) == 2 and len(doc.spans["absent"]) == 0
    for group in doc.spans.values():
        assert len(group.attrs["scores"]) == len(group)
        assert all(0 < score < 1 for score in group.attrs["scores"])


def test_a_field_outlives_the_expression_that_made_its_doc(nlp):
    periods = [nlp(text).spans["period"] for text in TEXTS]
    gc.collect()
    assert [[span.label_ for span in period] for period in periods] == [["start", "end"]] * 8
    doc = weakref.ref(periods[0].doc)
    assert found(pickle.loads(pickle.dumps(doc()))) == found(doc().copy()) == found(doc())
    del periods
    gc.collect()
    assert doc() is None


@pytest.mark.parametrize("text", ["", " ", "\r\n" * 1000, "\u3000\t", "\x00", toy.BOILERPLATE * 3])
def test_text_without_answers_gives_every_field_empty(nlp, text):
    for doc in (nlp(text), next(nlp.pipe([text]))):
        assert {key: len(group) for key, group in doc.spans.items()} == dict.fromkeys(
            [*KEYS, "period"], 0
        )


@pytest.mark.parametrize("screen", [True, False])
def test_an_answer_at_the_end_of_100000_characters_is_found(nlp, monkeypatch, screen):
    monkeypatch.setattr(nlp.get_pipe("spanie_ner").screen, "enabled", screen)
    record = toy.notice(101, 2500)
    doc = nlp(record.text.rstrip())
    assert len(doc.text) > 100_000 and mentions(doc, KEYS) == sorted(record.mentions)


def test_results_do_not_depend_on_the_batch_or_the_threads(nlp):
    alone = [found(nlp(text)) for text in TEXTS]
    assert [found(doc) for doc in nlp.pipe(TEXTS[::-1], batch_size=3)] == alone[::-1]
    with ThreadPoolExecutor(4) as pool:
        assert list(map(found, pool.map(nlp, TEXTS))) == alone


def test_pytorch_agrees_with_onnx_from_any_thread(nlp, model):
    plain = spacy.load(model, config={"components.spanie_ner.use_onnx": False})
    with ThreadPoolExecutor(4) as pool:
        for text, doc in zip(TEXTS, pool.map(plain, TEXTS), strict=True):
            assert found(doc) == pytest.approx(found(nlp(text)), abs=1e-4)


def test_n_process_after_torch_has_started_threads(model):
    script = (
        "import multiprocessing, spacy, sys, torch\n"
        "torch.randn(600, 600) @ torch.randn(600, 600)\n"
        "nlp = spacy.load(sys.argv[1]); texts = sys.argv[2:]\n"
        "for nlp.get_pipe('spanie_ner').use_onnx, method in ((True, None), (False, 'fork')):\n"
        "    multiprocessing.set_start_method(method, force=True)\n"
        "    def read(docs): return [[s.text for s in d.spans['period']] for d in docs]\n"
        "    assert read(map(nlp, texts)) == read(nlp.pipe(texts, n_process=2, batch_size=2))\n"
    )
    assert (
        subprocess.run([sys.executable, "-c", script, model, *TEXTS], timeout=120).returncode == 0
    )


def test_round_trips(nlp, model):
    expected = found(nlp(TEXTS[0]))
    from_bytes = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    sourced = spacy.blank("ja", config=toy.TOKENIZER)
    sourced.add_pipe("spanie_ner", source=spacy.load(model))
    for other in (from_bytes, sourced, pickle.loads(pickle.dumps(nlp))):
        assert found(other(TEXTS[0])) == expected
    stored = DocBin(docs=[nlp(TEXTS[0])]).to_bytes()
    assert found(next(DocBin().from_bytes(stored).get_docs(nlp.vocab))) == expected


def test_loading_and_extraction_use_no_pickle_and_no_network(model, monkeypatch):
    for owner, name in ((torch, "load"), (socket.socket, "connect"), (socket, "getaddrinfo")):
        monkeypatch.setattr(owner, name, lambda *_, **__: pytest.fail("not allowed"))
    doc = spacy.load(model)(TEXTS[0])
    assert len(doc.spans["title"]) == 1 and not doc.user_data and not doc.tensor.size


def test_resumed_training_drops_the_stale_graphs(model, tmp_path):
    nlp = spacy.load(model)
    nlp.to_disk(tmp_path)
    before = found(nlp(TEXTS[0]))
    losses = nlp.update(toy.examples(nlp, [toy.notice(1)]), sgd=nlp.resume_training())
    nlp.to_disk(tmp_path)
    assert losses["spanie_ner"] > 0 and not list(tmp_path.rglob("*.onnx"))
    assert found(spacy.load(tmp_path)(TEXTS[0])) == found(nlp(TEXTS[0])) != before


def test_the_encoder_and_the_heads_have_their_own_rates(encoder):
    nlp, examples = initialized(encoder, encoder_lr_scale=0.1)
    pipe = nlp.get_pipe("spanie_ner")
    bert = transformer_of(pipe.model.get_ref("encoder")).transformer
    weights = [
        bert.get_input_embeddings().weight,
        bert.encoder.layer[0].output.dense.weight,
        network_of(pipe.model).members[0].tagger.dense.weight,
    ]
    before = [weight.detach().clone() for weight in weights]
    nlp.update(examples, sgd=Adam(0.01, L2=0.0))
    moved = [(new - old).abs().max().item() for new, old in zip(weights, before, strict=True)]
    assert moved == pytest.approx([0, 0.001, 0.01], rel=0.05)


@pytest.mark.parametrize(
    "parts",
    [
        {"learn_alpha": True, "tagger": {"crf": True}},
        {
            "projection": 0,
            "features": None,
            "context": None,
            "pointer": None,
            "tagger": {"shared": True},
        },
        {"context": {"hidden_width": 8, "depth": 2, "sentence_width": 8}},
    ],
)
def test_other_parts_train_and_compile(encoder, parts):
    nlp, examples = initialized(encoder, parts, decoder="tagger", screen={"enabled": False})
    optimizer, pipe = Adam(0.01), nlp.get_pipe("spanie_ner")
    losses = [nlp.update(examples, sgd=optimizer)["spanie_ner"] for _ in range(8)]
    assert losses[-1] < losses[0]
    pipe.compile(int8=True)
    passage = pipe.view(examples[0].x).excerpt
    compiled = pipe.compiled.predict(passage)
    for name, expected in pipe.model.predict([passage])[0].items():
        assert compiled[name] == pytest.approx(expected, abs=0.15)
    alphas = [member.alpha for member in network_of(pipe.model).members]
    assert [alpha is not None and alpha.item() != 0 for alpha in alphas] == [
        "learn_alpha" in parts
    ] * 2


def test_fields_come_from_the_data_and_scores_are_floats(encoder):
    nlp, examples = initialized(encoder)
    assert set(nlp.get_pipe("spanie_ner").labels) == set(KEYS) - {"absent"}
    scores = nlp.evaluate(examples)
    assert scores["span_f"] == 0.0 and isinstance(scores["first_span_f"], float)


def test_spans_under_other_keys_are_an_error(encoder, schema_file):
    nlp = toy.pipeline(encoder)
    examples = toy.examples(nlp, [toy.notice(0)])
    spans = examples[0].reference.spans
    gold = [span for group in spans.values() for span in group]
    spans.clear()
    spans["sc"] = gold
    for fields in (None, str(schema_file)):
        with pytest.raises(SpanieError, match="'sc'"):
            nlp.get_pipe("spanie_ner").initialize(lambda: examples, nlp=nlp, fields=fields)


@pytest.mark.parametrize(
    ("window", "stride", "cause"), [(600, 500, "at most"), (32, 40, "leave text out")]
)
def test_windows_that_would_lose_text_are_refused(encoder, window, stride, cause):
    settings = {"name": str(encoder), "get_spans": {"window": window, "stride": stride}}
    with pytest.raises(SpanieError, match=cause):
        initialized(encoder, {"encoder": settings})


def test_the_screen_skips_boilerplate_and_reads_unfamiliar_text(nlp):
    screen = nlp.get_pipe("spanie_ner").screen
    record, strange = (
        toy.notice(100, 30),
        "吾輩は猫である。名前はまだ無い。どこで生れたか頓と見当がつかぬ。",
    )
    for text in (record.text + strange, record.text.replace("\n", " ") + strange):
        kept = {offset for start, end in screen.keep(text) for offset in range(start, end)}
        assert len(kept) < len(text) / 2 and len(text) - 1 in kept
        assert all({start, end - 1} <= kept for start, end, _ in record.mentions)


@given(st.text())
def test_segments_hold_all_of_the_text(nlp, text):
    ranges = nlp.get_pipe("spanie_ner").screen.split(text, 2**18).ranges
    assert "".join("".join(text[a:b] for a, b in ranges).split()) == "".join(text.split())


@given(st.text() | st.text("㍿ﷺ…ｶﾞ 　\r\n令和2𠮷"))
def test_tokens_add_up_to_the_text(nlp, text):
    doc = nlp.make_doc(text)
    assert doc.text == text_of(doc) == text


@pytest.mark.parametrize("text", ["㍿" * 20_000, "ﷺ" * 5000, "a" * 60_000], ids=len)
def test_the_tokenizer_passes_sudachis_limits(nlp, text):
    assert nlp(text).text == text


def test_a_lone_surrogate_is_a_clear_error(nlp):
    with pytest.raises(SpanieError, match="surrogate at character 1"):
        nlp("a\ud800")


def test_displacy_shows_every_field_as_text(nlp):
    html = render(nlp("<img src=x>\n" + TEXTS[0]), jupyter=False)
    assert "<img" not in html and all(key in html for key in KEYS[:-1])


def test_adding_a_label_keeps_the_schemas_settings(encoder):
    pipe = toy.pipeline(encoder).get_pipe("spanie_ner")
    pipe._set_schema(Schema((Field("a"),), "DMY", currency="EUR"))
    assert pipe.add_label("b") == 1
    assert pipe.schema == Schema((Field("a"), Field("b")), "DMY", currency="EUR")


def test_a_registered_decoder_owns_its_settings(nlp, model):
    def with_decoder(name, **settings):
        decoder = {"@misc": f"spacy_spanie.{name}Decoder.v1", **settings}
        return spacy.load(model, config={"components": {"spanie_ner": {"decoder": decoder}}})

    assert found(with_decoder("Weighed")(TEXTS[0])) == found(nlp(TEXTS[0]))
    assert len(with_decoder("Weighed", floor=1.0)(TEXTS[0]).spans["phone"]) == 1
    with pytest.raises(SpanieError, match="needs a `places` head"):
        with_decoder("Value")(TEXTS[0])
