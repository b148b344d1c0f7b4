import math
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import spacy
import torch
from fastapi.testclient import TestClient
from thinc.api import NumpyOps, get_current_ops, set_current_ops
from transformers import AutoModel

from spacy_spanie import Extractor
from spacy_spanie.annotations import scored_mentions
from spacy_spanie.model.encoder import transformer_of
from spacy_spanie.pipeline import threads
from spacy_spanie.server.app import create_app
from spacy_spanie.training import train as training

from . import toy

ROOT = Path(__file__).parents[1]
HOME = "http://127.0.0.1"
TEXT = toy.notice(100).text
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs no GPU")
def test_an_absent_gpu_is_a_clear_error(spanie, model, pdf, corpus, tmp_path):
    for command in (
        ["extract", model, pdf],
        ["train", ROOT / "configs/default.cfg", corpus, tmp_path],
    ):
        code, _, errors = spanie(*command, "--gpu-id", 0)
        assert code == 2 and "GPU 0 was asked for" in errors


def through_threads(extractor, tmp_path):
    """The record of one text by each way that leaves the thread which loaded the model."""
    (file := tmp_path / "a.txt").write_text(TEXT, "utf-8")
    with ThreadPoolExecutor(1) as foreign, TestClient(create_app(extractor), HOME) as client:
        return [
            next(extractor.extract(file)),
            foreign.submit(extractor.extract_text, TEXT).result(),
            client.post("/extract", json={"text": TEXT}).json(),
        ]


class StandInOps(NumpyOps):
    """Plays a GPU's ops."""


@pytest.fixture
def stand_in(monkeypatch):
    """This thread is on "GPU 1". Gives a function that says where the calling thread is."""
    cuda, ops, own = threading.local(), StandInOps(), get_current_ops()

    def torch_device():
        is_gpu = get_current_ops() is ops
        return torch.device("cuda", getattr(cuda, "id", 0)) if is_gpu else torch.device("cpu")

    monkeypatch.setattr(threads, "get_torch_default_device", torch_device)
    monkeypatch.setattr(threads, "set_active_gpu", lambda gpu_id: setattr(cuda, "id", gpu_id))
    threads.Device(ops, 1).use()
    yield lambda: str(torch_device())
    set_current_ops(own)


def test_workers_inherit_the_ops_and_the_device(stand_in, nlp, monkeypatch, tmp_path):
    extractor, places = Extractor(nlp), []
    view = extractor.pipe.view
    monkeypatch.setattr(extractor.pipe, "view", lambda doc: places.append(stand_in()) or view(doc))
    list(nlp.pipe([TEXT]))
    assert all("fields" in record for record in through_threads(extractor, tmp_path))
    assert places == ["cuda:1"] * 4


def test_a_callers_thread_gets_its_own_device_back(stand_in, nlp):
    with ThreadPoolExecutor(1) as foreign:
        assert "fields" in foreign.submit(Extractor(nlp).extract_text, TEXT).result()
        assert foreign.submit(stand_in).result() == "cpu"


@needs_gpu
def test_a_gpu_agrees_with_the_cpu_from_any_thread(model, extractor, tmp_path):
    def values(record):
        return {key: entry["values"] for key, entry in record["fields"].items()}

    keys, record = extractor.schema.keys, extractor.extract_text(TEXT)
    expected = pytest.approx(scored_mentions(extractor.nlp(TEXT), keys), abs=0.05)
    try:
        on_gpu = Extractor(model, gpu_id=torch.cuda.device_count() - 1)
        for doc in [on_gpu.nlp(TEXT), *on_gpu.nlp.pipe([TEXT] * 3)]:
            assert scored_mentions(doc, keys) == expected
        assert list(map(values, through_threads(on_gpu, tmp_path))) == [values(record)] * 3
    finally:
        spacy.require_cpu()


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_a_half_precision_checkpoint_is_loaded_as_float32(dtype, encoder, tmp_path):
    shutil.copytree(encoder, tmp_path, dirs_exist_ok=True)
    AutoModel.from_pretrained(encoder).to(dtype).save_pretrained(tmp_path)
    nlp = toy.pipeline(tmp_path)
    examples = toy.examples(nlp, [toy.notice(0)])
    losses = nlp.update(examples, sgd=nlp.initialize(lambda: examples))
    assert 0 < losses["spanie_ner"] < math.inf
    loaded = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    transformer = transformer_of(loaded.get_pipe("spanie_ner").model.get_ref("encoder"))
    assert {weight.dtype for weight in transformer.transformer.parameters()} == {torch.float32}


@needs_gpu
def test_mixed_precision_training_on_a_gpu(encoder, corpus, tmp_path):
    overrides = {
        "vars.encoder": str(encoder),
        "training.max_steps": 4,
        "training.eval_frequency": 2,
    }
    training.train(ROOT / "configs/spanie_ner.cfg", corpus, tmp_path, 0, overrides)
    assert "title" in spacy.load(tmp_path / "model-best")("件名").spans
