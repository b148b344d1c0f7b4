"""Time and memory on the longest contracts.

    python -m benchmarks.contracts extract MODEL corpus/cuad/all-test.spacy
    python -m benchmarks.contracts train CUAD_DIR

`train` takes a step on the longest training contract, with all 41 categories and no screen.
"""

import sys
import time
from pathlib import Path

from spacy.training import Example
from spacy.util import load_config, load_model_from_config

from spacy_spanie.corpus.datasets.cuad import read_cuad
from spacy_spanie.extraction.extractor import Extractor
from spacy_spanie.training.evaluate import Evaluation

from .measure import peak_megabytes, seconds
from .scores import read_split

RECIPE = Path(__file__).parents[1] / "spacy_spanie" / "recipes" / "en.cfg"


def extract(model: str, split: str) -> None:
    """The time includes scoring, on the benchmark's 17 fields."""
    records, evaluation = read_split(Path(split)), Evaluation(Extractor(model), ["parties"])
    start = time.perf_counter()
    evaluation.add_file(Path(split))
    each, lengths = (time.perf_counter() - start) / len(records), [len(r.text) for r in records]
    print(f"{len(records)} contracts, mean {sum(lengths) // len(lengths)}, longest {max(lengths)}")
    print(f"{each:.2f} s a contract, peak {peak_megabytes()} MB")
    for name, metric in evaluation.tally.summary()["overall"].items():
        print(name, *(f"{number:.3f}" for number in metric.values()))


def train(folder: str) -> None:
    splits, _ = read_cuad(Path(folder), small=False)
    longest = max(splits["train"] + splits["dev"], key=lambda record: len(record.text))
    overrides = {"paths.schema": "cuad", "components.spanie_ner.screen.enabled": False}
    config = load_config(RECIPE, overrides, interpolate=True)
    del config["initialize"]["components"]["spanie_ner"]["corpus"]
    nlp = load_model_from_config(config, auto_fill=True)
    longest.annotate(reference := longest.make_doc(nlp))
    examples = [Example(longest.make_doc(nlp), reference)]
    optimizer = nlp.initialize(lambda: examples)
    step = seconds(lambda: nlp.update(examples, sgd=optimizer))
    print(f"{len(longest.text)} characters: {step:.0f} s a step, peak {peak_megabytes()} MB")


if __name__ == "__main__":
    (extract if sys.argv[1] == "extract" else train)(*sys.argv[2:])
