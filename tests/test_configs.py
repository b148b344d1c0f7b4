import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import spacy
from spacy.training.initialize import init_nlp
from spacy.training.loop import train

from spacy_spanie import SpanieError
from spacy_spanie.model.architecture import network_of, shim_of

from . import toy

ROOT = Path(__file__).parents[1]


def take_steps(name, encoder, corpus, output, **variables):
    """Train a config for a few steps, and load what it saved."""
    config = spacy.util.load_config(ROOT / "configs" / f"{name}.cfg")
    config["paths"] |= {split: str(corpus / f"{split}.spacy") for split in ("train", "dev")}
    config["paths"]["schema"] = str(corpus / "schema.yml")
    config["training"] |= {"max_steps": 2, "eval_frequency": 2}
    if "vars" in config:
        config["vars"] |= {"encoder": str(encoder), **variables}
        config["nlp"] |= {"lang": "ja", **toy.TOKENIZER["nlp"]} if "layers" in variables else {}
    else:
        model = config["components"]["spanie_ner"].setdefault("model", {})
        model.setdefault("encoder", {})["name"] = str(encoder)
    nlp = init_nlp(config)
    before = shim_of(nlp.get_pipe("spanie_ner").model).to_bytes()
    train(nlp, output)
    loaded = spacy.load(output / "model-last")
    assert shim_of(loaded.get_pipe("spanie_ner").model).to_bytes() != before
    assert [len(doc.spans) for doc in loaded.pipe(["", toy.notice(0).text, " "])] == [8] * 3
    return loaded


@pytest.mark.parametrize(
    ("name", "heads"),
    [
        ("default", ["pointer", "tagger"]),
        ("english", ["pointer", "tagger"]),
        ("spanie_ner", ["pointer", "tagger"]),
        ("spanie", ["pointer"]),
        ("bert_ner", ["tagger"]),
    ],
)
def test_each_config_takes_steps(name, heads, encoder, corpus, tmp_path):
    pipe = take_steps(name, encoder, corpus, tmp_path).get_pipe("spanie_ner")
    assert list(network_of(pipe.model).heads) == heads


@pytest.mark.parametrize(
    ("name", "scores"),
    [
        ("acronyms", {"tags", "boundaries"}),
        ("sdu/bert_crf", {"tags", "transitions"}),
        ("sdu/bert_span", {"boundaries"}),
        ("sdu/bert_span_crf", {"tags", "transitions", "boundaries"}),
    ],
)
def test_each_acronym_config_takes_steps(name, scores, encoder, corpus, tmp_path):
    nlp = take_steps(name, encoder, corpus, tmp_path, layers=2)
    pipe = nlp.get_pipe("spanie_ner")
    assert set(pipe.scores(pipe.view(nlp.make_doc("件名")).excerpt)) == scores


@pytest.mark.parametrize("name", ["xlnet", "xlnet_adversarial"])
def test_xlnet_trains_on_all_its_layers_and_compiles(name, xlnet, corpus, tmp_path):
    nlp = take_steps(f"sdu/{name}", xlnet, corpus, tmp_path, layers=2)
    pipe, doc = nlp.get_pipe("spanie_ner"), nlp.make_doc(toy.notice(0).text)
    encoder = pipe.model.get_ref("encoder")
    assert type(encoder.layers[0].transformer).__name__ == "XLNetModel"
    assert encoder.get_dim("nO") == 2 * 16
    expected = pipe.boundaries(doc)
    pipe.compile()
    assert np.allclose(pipe.boundaries(doc), expected, rtol=1e-3)


def test_the_feature_system_with_a_tagger_and_vectors(encoder, corpus, tmp_path):
    source = spacy.blank("ja", config=toy.TOKENIZER)
    source.add_pipe("tok2vec")
    source.add_pipe("tagger").add_label("NOUN")
    source.initialize()
    source.vocab.set_vector("電話", np.ones(3, "f"))
    source.to_disk(folder := str(tmp_path / "source"))
    (output := tmp_path / "output").mkdir()
    variables = {"layers": 2, "tagger": folder, "vectors": folder, "vector_width": 3}
    nlp = take_steps("sdu/features", encoder, corpus, output, **variables)
    network = shim_of(nlp.get_pipe("spanie_ner").model).network
    assert len(network.members) == 5 and len(network.members[0].features.parts) == 3


def test_the_votes_config(model, tmp_path):
    overrides = {"vars.pipelines": [str(model)] * 2, "nlp.lang": "ja"}
    config = spacy.util.load_config(ROOT / "configs/sdu/vote.cfg", overrides)
    config["nlp"] |= toy.TOKENIZER["nlp"]
    config.to_disk(tmp_path / "vote.cfg")
    words = [sys.executable, "-m", "spacy", "assemble", tmp_path / "vote.cfg", tmp_path / "vote"]
    subprocess.run(words, check=True, capture_output=True)
    assert len(spacy.load(tmp_path / "vote")(toy.notice(100).text).spans["period"]) == 2


def test_the_papers_config_with_a_mecab_tokenizer(mecab_encoder, corpus, tmp_path):
    nlp = take_steps("spanie_ner", mecab_encoder, corpus, tmp_path)
    transformer = nlp.get_pipe("spanie_ner").model.get_ref("encoder").layers[0]
    assert type(transformer.tokenizer).__name__ == "BertJapaneseTokenizer"
    assert transformer.transformer.config.num_hidden_layers == 2


def test_a_listener_reads_every_token_and_needs_its_transformer(encoder, corpus, tmp_path):
    nlp = take_steps("listener", encoder, corpus, tmp_path)
    text = " ".join(["abcdefghij"] * 300)
    assert nlp(text)._.trf_data is None
    with nlp.select_pipes(disable="doc_cleaner"):
        assert nlp(text)._.trf_data.align.lengths.min() > 0
    with nlp.select_pipes(disable="transformer"), pytest.raises(SpanieError, match="has not run"):
        nlp(toy.notice(0).text)


def test_inside_ginza(encoder, corpus, tmp_path):
    nlp = take_steps("ginza", encoder, corpus, tmp_path)
    doc = nlp("山田太郎は東京都に住んでいる。\n" + "\n".join([toy.BOILERPLATE] * 50))
    assert doc.has_annotation("DEP") and "東京都" in [entity.text for entity in doc.ents]
    assert "period" in doc.spans


def test_the_command_overrides_settings_that_the_config_leaves_out(
    spanie, encoder, corpus, tmp_path
):
    model = "--components.spanie_ner.model"
    overrides = [f"{model}.encoder.name", encoder, f"{model}.members", 2, "--training.max_steps", 1]
    assert spanie("train", ROOT / "configs/default.cfg", corpus, tmp_path, *overrides)[0] == 0
    nlp = spacy.load(tmp_path / "model-best")
    pipe = nlp.get_pipe("spanie_ner")
    assert nlp.resume_training().b2 == 0.99
    assert (
        len(shim_of(pipe.model).network.members) == 2 and pipe.compiled and pipe.cfg["calibration"]
    )
