import pickle
import subprocess
import sys

import pytest
import spacy
import torch
from hypothesis import given
from hypothesis import strategies as st

from spacy_spanie.annotations import scored_mentions
from spacy_spanie.model.encoder import transformer_of
from spacy_spanie.pipeline.tokenizer import create_caching_tokenizer
from spacy_spanie.training import quantizing
from spacy_spanie.training.calibrating import on_dev

from . import toy

TEXT = toy.notice(99).text
COLD = """
import sys, spacy_spanie
assert "fields" in spacy_spanie.Extractor(sys.argv[1]).extract_text("件名 電気の購入")
assert "transformers.modeling_utils" not in sys.modules
"""


def found(nlp):
    return scored_mentions(nlp(TEXT), nlp.get_pipe("spanie_ner").labels)


def shim_of(nlp):
    return transformer_of(nlp.get_pipe("spanie_ner").model.get_ref("encoder"))._get_shim()


def test_extraction_imports_no_transformer_architecture(model):
    subprocess.run([sys.executable, "-c", COLD, str(model)], check=True)


def test_the_transformer_is_built_when_first_needed_and_changes_nothing(model):
    nlp = spacy.load(model)
    expected, copy = found(nlp), pickle.loads(pickle.dumps(nlp))
    assert expected and found(copy) == expected
    assert found(copy.from_bytes(nlp.to_bytes())) == expected and shim_of(nlp).saved
    random_state, pipe = torch.get_rng_state(), nlp.get_pipe("spanie_ner")
    pipe.use_onnx = False
    assert found(nlp) == pytest.approx(expected, abs=1e-4) and not shim_of(nlp).saved
    assert torch.equal(torch.get_rng_state(), random_state)
    pipe.use_onnx = True
    assert found(nlp) == expected == found(copy.from_bytes(nlp.to_bytes()))


@pytest.mark.parametrize(
    ("max_time", "max_loss", "is_int8"), [(1e9, 1, True), (0, 1, False), (1e9, -1, False)]
)
def test_int8_is_chosen_only_if_quicker_and_as_accurate(
    model, monkeypatch, max_time, max_loss, is_int8
):
    monkeypatch.setattr(quantizing, "MAX_TIME", max_time)
    monkeypatch.setattr(quantizing, "MAX_LOSS", max_loss)
    nlp = spacy.load(model)
    pipe = nlp.get_pipe("spanie_ner")
    trials = on_dev(pipe, toy.examples(nlp, [toy.notice(99)]), lambda doc: doc)
    (trial,) = quantizing.prefer_int8(pipe, trials)
    assert [b"Quantize" in graph for graph in pipe.compiled.graphs.values()] == [is_int8] * 2
    assert (trial.scores["tags"] == pipe.scores(trial.view.excerpt)["tags"]).all()


@pytest.fixture(scope="module")
def english():
    nlp = spacy.blank("en")
    return nlp.tokenizer, create_caching_tokenizer()(nlp)


@given(st.lists(st.sampled_from([*" \n.,()-$1a", "don't", "U.S.", "http://a.org/b", ":)"])))
def test_the_caching_tokenizer_gives_spacys_tokens(english, parts):
    plain, caching = ([t.text_with_ws for t in each("".join(parts))] for each in english)
    assert caching == plain


def test_the_caching_tokenizer_keeps_a_long_run_of_marks_whole(english):
    copy = pickle.loads(pickle.dumps(english[1]))
    assert [len(t) for t in copy("a " + "(" * 100_000 + " (b)")] == [1, 100_000, 1, 1, 1]
