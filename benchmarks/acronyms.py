"""The acronym paper's systems on one small budget.

    python -m benchmarks.acronyms train CORPUS FOLDER [SYSTEM...]
    python -m benchmarks.acronyms score CORPUS FOLDER [MODEL...]

`score` builds the rule and the votes, then prints each model's SDU score and speed on dev.
"""

import sys
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.util import load_config, load_model_from_config, set_dot_to_object

from spacy_spanie.extraction.extractor import Extractor
from spacy_spanie.training import train as training
from spacy_spanie.training.evaluate import Evaluation

from .measure import drain, seconds
from .scores import read_split

CONFIGS = Path(__file__).parents[1] / "configs" / "sdu"
SYSTEMS = ("features", "xlnet", "xlnet_adversarial", "bert_crf", "bert_span", "bert_span_crf")
VOTERS = ("xlnet", "bert_crf", "bert_span")
PIPE = "components.spanie_ner"
BUDGET = {
    "vars.encoder": "sentence-transformers/all-MiniLM-L6-v2",
    "vars.layers": 2,
    "training.max_steps": 600,
    "training.eval_frequency": 600,
    "training.optimizer.learn_rate.initial_rate": 0.004,
    f"{PIPE}.encoder_lr_scale": 0.1,
    f"{PIPE}.model.encoder.freeze_embeddings": True,
}
CLUES = {"@misc": "spacy_spanie.AcronymFeatures.v1"}


def train(corpus: Path, folder: Path, *names: str) -> None:
    """An encoder this small cannot compare letters, so every system gets the paper's clues."""
    folder.mkdir(parents=True, exist_ok=True)
    for name in names or SYSTEMS:
        config = load_config(CONFIGS / f"{name}.cfg")
        for key, value in BUDGET.items():
            set_dot_to_object(config, key, value)
        model = config["components"]["spanie_ner"]["model"]
        if model["tagger"] and model["tagger"].get("crf"):
            model["tagger"]["crf_lr_scale"] = 10.0  # about the paper's rate of 0.05 again
        if name == "features":
            config["vars"]["encoder"] = "FacebookAI/roberta-base"
        elif own := model["features"]:
            parts = {"own": own, "clues": CLUES}
            model["features"] = {"@misc": "spacy_spanie.JoinedFeatures.v1", "*": parts}
        else:
            model["features"] = CLUES
        config.to_disk(path := folder / f"{name}.cfg", interpolate=False)
        training.train(path, corpus, folder / name, -1, {})


def assemble(name: str, **variables: object) -> Language:
    overrides = {f"vars.{key}": value for key, value in variables.items()}
    nlp = load_model_from_config(load_config(CONFIGS / f"{name}.cfg", overrides), auto_fill=True)
    nlp.initialize()
    return nlp


def report(name: str, nlp: Language, dev: Path) -> None:
    records, evaluation = read_split(dev), Evaluation(Extractor(nlp))
    evaluation.add_file(dev)
    overall = evaluation.tally.summary()["overall"]
    docs = [record.make_doc(nlp) for record in records[:500]]
    rate = len(docs) / seconds(lambda: drain(nlp.pipe(docs)))
    scores = (f"{part} {overall[f'macro_{part}']['score']:.4f}" for part in "prf")
    print(f"{name:28}", *scores, f"{rate:.0f} sentences/s", flush=True)


def score(corpus: Path, folder: Path, *others: str) -> None:
    dev, models = corpus / "dev.spacy", {n: str(folder / n / "model-best") for n in SYSTEMS}
    report("rule", assemble("rule"), dev)
    for name, model in (models | dict(zip(others, others, strict=True))).items():
        report(name, spacy.load(model), dev)
    voters = [models[name] for name in VOTERS]
    for method in ("labels", "probabilities"):
        report(f"vote on {method}", assemble("vote", method=method, pipelines=voters), dev)
    if others:
        best = [*others, models["features"], models["bert_crf"]]
        report("best three", assemble("vote", method="probabilities", pipelines=best), dev)


if __name__ == "__main__":
    command, corpus, folder, *rest = sys.argv[1:]
    {"train": train, "score": score}[command](Path(corpus), Path(folder), *rest)
