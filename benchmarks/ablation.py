"""The paper's ablation and a learning curve, on a short form of the default recipe.

    python -m benchmarks.ablation CORPUS [VARIANT...]

Each variant trains one wide member for 500 steps without synthetic notices, and its last weights
are scored on dev.
"""

import io
import sys
from pathlib import Path
from typing import Any

from spacy.training.initialize import init_nlp
from spacy.training.loop import train
from spacy.util import set_dot_to_object

from spacy_spanie.extraction.extractor import Extractor
from spacy_spanie.pipeline.decoders import decoder_named
from spacy_spanie.training.evaluate import Evaluation
from spacy_spanie.training.recipes import recipe

STEPS = 500
MODEL = "components.spanie_ner.model"
# Each variant's overrides, and the decoders that it is scored with.
VARIANTS: dict[str, tuple[dict[str, Any], list[str]]] = {
    "joint": ({}, ["weighed", "aggregated", "tagger"]),
    "pointer": ({f"{MODEL}.tagger": None}, ["pointer"]),
    "tagger": ({f"{MODEL}.pointer": None}, ["tagger"]),
    "alpha": ({f"{MODEL}.learn_alpha": True}, ["weighed"]),
    "shared": ({f"{MODEL}.tagger.shared": True}, ["aggregated", "tagger"]),
    "crf": ({f"{MODEL}.tagger.crf": True}, ["weighed"]),
    "span-head": (
        {f"{MODEL}.boundaries": {"@misc": "spacy_spanie.Boundaries.v1"}},
        ["weighed", "averaged", "boundaries"],
    ),
    "adversarial": ({"components.spanie_ner.adversarial": 0.05}, ["weighed"]),
    **{f"{n}-notices": ({"corpora.train.limit": n}, ["weighed"]) for n in (10, 20, 40)},
}
METRICS = ("span_f", "first_span_f", "multi_span_r", "value_f")


def run(name: str, corpus: Path) -> None:
    overrides, decoders = VARIANTS[name]
    config = recipe("short", "ja")
    settings = {
        "paths.train": str(corpus / "train.spacy"),
        "paths.dev": str(corpus / "dev.spacy"),
        "paths.schema": str(corpus / "schema.yml"),
        "training.max_steps": STEPS,
        "training.eval_frequency": 2 * STEPS,
        "components.spanie_ner.decoder": decoders[0],
    }
    for key, value in (settings | overrides).items():
        set_dot_to_object(config, key, value)
    extractor = Extractor(train(init_nlp(config), stdout=io.StringIO())[0])
    pipe: Any = extractor.pipe
    for decoder in decoders:
        pipe.decoder = decoder_named(decoder)
        evaluation = Evaluation(extractor)
        evaluation.add_file(corpus / "dev.spacy")
        overall = evaluation.tally.summary()["overall"]
        print(name, decoder, *(f"{m} {overall[m]['score']:.3f}" for m in METRICS), flush=True)


if __name__ == "__main__":
    for variant in sys.argv[2:] or VARIANTS:
        run(variant, Path(sys.argv[1]))
