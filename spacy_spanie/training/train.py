"""Training a config on a converted corpus, then readying the best model for extraction."""

import os
import tempfile
from pathlib import Path
from typing import Any

from spacy.cli.train import train as spacy_train
from spacy.util import load_config
from thinc.api import require_cpu

from ..errors import SpanieError
from ..evaluation.calibration import fit_platt
from ..extraction.extractor import Extractor
from ..extraction.loading import use_gpu
from ..model.encoder import STRIDED
from ..pipeline.component import SpanieNer
from .evaluate import Evaluation
from .recipes import with_defaults


def train(
    config: Path,
    corpus: Path,
    output: Path,
    gpu_id: int,
    overrides: dict[str, Any],
    overlay: Path | None = None,
) -> None:
    use_gpu(gpu_id)
    # PyTorch would keep an LSTM kernel for each length of text, which fragments gigabytes.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "0")
    os.environ.setdefault("LRU_CACHE_CAPACITY", "1")
    files = {"train": "train.spacy", "dev": "dev.spacy", "schema": "schema.yml"}
    paths = {f"paths.{name}": str(corpus / file) for name, file in files.items()}
    if missing := [path for path in (str(config), *paths.values()) if not Path(path).is_file()]:
        raise SpanieError(f"Missing: {', '.join(missing)}. `spanie convert` makes a corpus.")
    if gpu_id >= 0:
        paths["system.gpu_allocator"] = "pytorch"
    with tempfile.TemporaryDirectory() as folder:
        full = Path(folder, config.name)
        with_defaults(load_config(config), overlay).to_disk(full, interpolate=False)
        spacy_train(full, output, use_gpu=gpu_id, overrides=paths | overrides)
    if gpu_id >= 0:
        require_cpu()
    finish(output / "model-best", corpus / "dev.spacy")


def finish(model: Path, dev: Path, *, int8: bool = False) -> None:
    """Compile the model for ONNX Runtime and calibrate its scores on `dev`, in place."""
    extractor = Extractor(model)
    pipe = extractor.pipe
    if not isinstance(pipe, SpanieNer):
        raise SpanieError(f"{model} has no `spanie_ner` pipe, so there is nothing to finish.")
    if pipe.model.get_ref("encoder").name == STRIDED:
        pipe.compile(int8=int8)
    pipe.cfg["calibration"] = None
    evaluation = Evaluation(extractor)
    evaluation.add_file(dev)
    pipe.cfg["calibration"] = fit_platt(evaluation.tally.span_outcomes)
    # `nlp.resume_training()` builds the optimizer without filling in references such as max_steps.
    config = extractor.nlp.config
    config["training"]["optimizer"] = config.interpolate()["training"]["optimizer"]
    extractor.nlp.to_disk(model)
