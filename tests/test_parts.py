"""The acronym paper's parts, on the Japanese toy task."""

import pickle

import numpy as np
import pytest
import spacy
import torch
from spacy.util import fix_random_seed
from thinc.api import Adam

from spacy_spanie import Extractor, SpanieError
from spacy_spanie.annotations import mentions, scored_mentions
from spacy_spanie.corpus.labelled import Labelled
from spacy_spanie.excerpt import Excerpt
from spacy_spanie.model import encoder as encoders
from spacy_spanie.model.adversary import with_adversary
from spacy_spanie.model.architecture import network_of
from spacy_spanie.model.borrowed import PosFeatures, VectorFeatures

from . import toy


def part(name, **settings):
    return {"@misc": f"spacy_spanie.{name}.v1", **settings}


def started(nlp, count=4):
    examples = toy.examples(nlp, (toy.notice(seed, 0) for seed in range(count)))
    nlp.initialize(lambda: examples)
    return nlp.get_pipe("spanie_ner"), examples


def test_every_feature_and_the_span_head_learn_japanese_fields(encoder, tmp_path):
    fix_random_seed(0)
    parts = [part(name) for name in ("WordFeatures", "PosFeatures", "LetterFeatures")]
    parts += [part("AcronymFeatures", alignment=True), part("VectorFeatures", width=3)]
    model = {
        "features": part("JoinedFeatures") | {"*": dict(zip("abcde", parts, strict=True))},
        "boundaries": part("Boundaries", positive_weight=2.0),
        "members": 1,
        "pointer": None,
        "tagger": None,
    }
    tokenizer = {"nlp": {"tokenizer": toy.TOKENIZER["nlp"]["tokenizer"] | {"morphology": True}}}
    nlp = toy.pipeline(encoder, model, tokenizer, decoder="boundaries", adversarial=0.05)
    nlp.vocab.set_vector("電話", np.ones(3, "f"))
    pipe, examples = started(nlp, 12)
    optimizer = Adam(0.01, use_averages=False)
    for example in examples * 5:
        nlp.update([example], sgd=optimizer)
    record = toy.notice(50, 0)
    expected = scored_mentions(nlp(record.text), pipe.labels)
    assert len(expected.keys() & set(record.mentions)) >= len(record.mentions) - 2
    pipe.compile()
    nlp.to_disk(tmp_path)
    compiled = scored_mentions(spacy.load(tmp_path)(record.text), pipe.labels)
    assert compiled == pytest.approx(expected, abs=1e-3)


def test_features_without_their_source_say_what_is_missing():
    excerpt = Excerpt.of(spacy.blank("en")("no tags"))
    with pytest.raises(SpanieError, match="annotating_components"):
        PosFeatures().extract(excerpt)
    with pytest.raises(SpanieError, match=r"initialize\.vectors"):
        VectorFeatures(300).extract(excerpt)


def test_passages_in_one_batch_do_not_see_each_other(encoder):
    nlp = toy.pipeline(
        encoder, {"context": {"hidden_width": 8, "sentence_width": 8}}, strided={"frozen": True}
    )
    pipe, examples = started(nlp)
    examples = [*toy.examples(nlp, [Labelled("", "", [])]), *examples[:3]]
    pipe.screen.enabled = False
    alone = [nlp.update([example], sgd=False)["spanie_ner"] for example in examples]
    assert nlp.update(examples, sgd=False)["spanie_ner"] == pytest.approx(sum(alone), rel=1e-5)
    assert alone[0] == 0 < min(alone[1:])


def test_a_frozen_encoder_runs_once_a_passage_and_each_member_skips_its_fold(encoder, monkeypatch):
    nlp = toy.pipeline(
        encoder, {"members": 3, "folds": True}, strided={"frozen": True}, screen=None
    )
    pipe, examples = started(nlp)
    before, encoded, windows_of = pipe.model.get_ref("encoder").to_bytes(), [], encoders.windows_of
    monkeypatch.setattr(encoders, "windows_of", lambda *a: encoded.append(a) or windows_of(*a))
    for example in examples * 2:
        nlp.update([example], sgd=False)
        weights = [member.tagger.dense.weight for member in network_of(pipe.model).members]
        assert sum(weight.grad is None or not weight.grad.any() for weight in weights) == 1
        pipe.finish_update(Adam())
    assert len(encoded) == len(examples) and pipe.model.get_ref("encoder").to_bytes() == before


def test_the_adversary_moves_embeddings_along_the_gradient_and_leaves_the_weights():
    table = torch.nn.Embedding.from_pretrained(torch.tensor([[3.0, 4.0]]))
    seen, weight = [], torch.tensor(-2.0, requires_grad=True)

    def step():
        seen.append(table(torch.tensor([0]))[0])
        (loss := weight * seen[-1][1]).backward()
        return loss.item()

    assert with_adversary(step, [table], 0.1) == -8
    assert [vector.tolist() for vector in seen] == [[3, 4], [3, 3.5]]
    assert table(torch.tensor([0])).tolist() == [[3, 4]] and weight.grad == 4 + 3.5


@pytest.fixture(scope="module")
def untrained(tmp_path_factory, encoder, schema_file):
    nlp = toy.pipeline(encoder, {"tagger": {"shared": True}}, decoder="tagger")
    nlp.config["initialize"]["components"]["spanie_ner"] = {"fields": str(schema_file)}
    started(nlp)
    nlp.to_disk(folder := tmp_path_factory.mktemp("untrained"))
    return folder


def vote(method, *voters):
    nlp = spacy.blank("ja", config=toy.TOKENIZER)
    nlp.add_pipe("spanie_vote", config={"method": method}).initialize(pipelines=voters)
    return nlp


@pytest.mark.parametrize("method", ["labels", "probabilities"])
def test_two_voters_outvote_a_third_and_are_saved_as_one(method, model, untrained, tmp_path):
    record, nlp = toy.notice(100), vote(method, untrained, model, model)
    keys = nlp.get_pipe("spanie_vote").labels
    found = scored_mentions(nlp(record.text), keys)
    assert set(found) == set(record.mentions) and max(found.values()) < 0.7
    nlp.to_disk(tmp_path)
    copies = [spacy.load(tmp_path), vote(method, untrained, untrained).from_bytes(nlp.to_bytes())]
    for copy in [*copies, pickle.loads(pickle.dumps(nlp))]:
        assert scored_mentions(copy(record.text), keys) == found
    assert [scored_mentions(doc, keys) for doc in nlp.pipe([record.text] * 3)] == [found] * 3
    assert mentions(nlp(""), keys) == [] and len(nlp(record.text).spans["period"]) == 2
    assert Extractor(copies[0]).extract_text(record.text)["fields"]["title"]["values"]


def test_a_vote_refuses_unlike_voters(model, tmp_path):
    rule = spacy.blank("en")
    rule.add_pipe("spanie_acronym_rule")
    rule.to_disk(tmp_path)
    for method, voters, cause in [
        ("labels", [model], "at least two"),
        ("labels", [model, tmp_path], "same fields"),
        ("probabilities", [tmp_path, tmp_path], "Vote on labels"),
    ]:
        with pytest.raises(SpanieError, match=cause):
            vote(method, *voters)
