from pathlib import Path

import pytest
import spacy
import torch

from spacy_spanie import Extractor
from spacy_spanie.annotations import scored_mentions
from spacy_spanie.training import train as training

from . import toy

ROOT = Path(__file__).parents[1]
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs no GPU")
def test_an_absent_gpu_is_a_clear_error(spanie, model, pdf, corpus, tmp_path):
    for command in (
        ["extract", model, pdf],
        ["train", ROOT / "configs/default.cfg", corpus, tmp_path],
    ):
        code, _, errors = spanie(*command, "--gpu-id", 0)
        assert code == 2 and "GPU 0 was asked for" in errors


@needs_gpu
def test_a_gpu_agrees_with_the_cpu(model, nlp):
    text, keys = toy.notice(100).text, nlp.get_pipe("spanie_ner").labels
    expected = scored_mentions(nlp(text), keys)
    try:
        assert scored_mentions(Extractor(model, gpu_id=0).nlp(text), keys) == pytest.approx(
            expected, abs=0.05
        )
    finally:
        spacy.require_cpu()


@needs_gpu
def test_mixed_precision_training_on_a_gpu(encoder, corpus, tmp_path):
    overrides = {
        "vars.encoder": str(encoder),
        "training.max_steps": 4,
        "training.eval_frequency": 2,
    }
    training.train(ROOT / "configs/spanie_ner.cfg", corpus, tmp_path, 0, overrides)
    assert "title" in spacy.load(tmp_path / "model-best")("件名").spans
