"""The config that `spanie train` runs: its paths, and a length that follows the data."""

from pathlib import Path
from typing import Any

from spacy.util import load_config, load_config_from_str
from spacy.vocab import Vocab
from thinc.api import Config

from ..corpus.labelled import read_docs
from ..errors import SpanieError
from ..pipeline.lessons import is_endless
from .recipes import with_defaults

FILES = {"train": "train.spacy", "dev": "dev.spacy", "schema": "schema.yml"}
CHECKPOINTS = 4
RESUMED_RATE = 0.002  # the most that a trained model is moved at
TAUGHT_RATE = 0.0004  # without folds: a model whose own corpus is gone must not forget it


def steps_for(n_documents: int) -> int:
    """13 passes over 20 documents, 8 over 200, and 5 over 2,000."""
    return max(150, round(25 * n_documents**0.78))


def plan_training(
    source: Path | Config, corpus: Path, overrides: dict[str, Any], overlay: Path | None
) -> Config:
    """`source` is a config file, or the config of the model to start from."""
    paths = {name: corpus / file for name, file in FILES.items()}
    needed = [paths["train"], paths["schema"], *([source] if isinstance(source, Path) else [])]
    if missing := [str(path) for path in needed if not path.is_file()]:
        raise SpanieError(f"Missing: {', '.join(missing)}. `spanie convert` makes a corpus.")
    config = load_config(source) if isinstance(source, Path) else _resumed(source.copy())
    found = {f"paths.{name}": str(path) if path.is_file() else None for name, path in paths.items()}
    text = with_defaults(config, overlay).to_str(interpolate=False)
    config = load_config_from_str(text, found | overrides)
    training = config["training"]
    if is_endless(training):
        n_documents = sum(1 for _ in read_docs(Path(config["paths"]["train"]), Vocab()))
        training["max_steps"] = steps = steps_for(n_documents)
        training["eval_frequency"] = max(1, steps // CHECKPOINTS)
    return config


def last_round(config: Config, steps: int) -> Config:
    """The config for a few more steps of a model that has just been trained."""
    config = config.copy()
    config["training"]["max_steps"] = steps
    return _slowed(config, RESUMED_RATE)


def _resumed(config: Config) -> Config:
    """A saved config names its own run's files, and has that run's length filled in."""
    config["paths"] = dict.fromkeys([*config["paths"], *FILES])
    for name in config["nlp"]["pipeline"]:
        config["initialize"]["components"].setdefault(name, {})["fields"] = "${paths.schema}"
    config["training"] |= {
        "max_steps": 0,
        "patience": 0,
        "max_epochs": min(0, config["training"]["max_epochs"]),
    }
    reader = {"@readers": "spacy_spanie.Corpus.v1", "path": "${paths.dev}", "optional": True}
    config["corpora"]["dev"] = reader
    has_folds = any(own.get("model", {}).get("folds") for own in config["components"].values())
    return _slowed(config, RESUMED_RATE if has_folds else TAUGHT_RATE)


def _slowed(config: Config, most: float) -> Config:
    rate = config["training"]["optimizer"]["learn_rate"]
    if isinstance(rate, dict) and "total_steps" in rate:
        rate["total_steps"] = "${training.max_steps}"
        rate["initial_rate"] = min(rate["initial_rate"], most)
    return config
