"""The SpanIE paper's comparison on Bidding: every system on one encoder, with one budget.

    python -m benchmarks.comparison CORPUS [SYSTEM ...] [--seconds 120] [--encoder NAME]

Each system trains for that much processor time, on one core, on the augmented training notices.
Its last weights are scored on dev, and timed in PyTorch.
"""

import argparse
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import torch
from spacy.language import Language
from spacy.training import Example
from spacy.training.initialize import init_nlp
from spacy.util import load_config, set_dot_to_object
from thinc.api import Adam

from spacy_spanie.annotations import Mention, mentions
from spacy_spanie.corpus.reader import create_reader
from spacy_spanie.model.context import configure_bilstm, configure_convolutions
from spacy_spanie.pipeline.factory import DEFAULTS
from spacy_spanie.training.recipes import with_defaults

from .budget import rates
from .measure import isolated, seconds, show
from .question_answering import QuestionAnswering
from .scores import read_split, span_scores

CONFIGS = Path(__file__).parents[1] / "configs"
PIPE, MODEL = "components.spanie_ner", "components.spanie_ner.model"
RATE = 0.002  # the paper's 5e-5 suits a large encoder and hours of training
QUESTIONS_A_STEP = 4
SMALL = {
    f"{PIPE}.screen.enabled": True,
    f"{MODEL}.encoder.width": 128,
    f"{MODEL}.encoder.freeze_embeddings": True,
    f"{MODEL}.encoder.pieces_per_script": 4000,
    f"{MODEL}.encoder.transformer_config": {
        "num_hidden_layers": 2,
        "attention_probs_dropout_prob": 0.0,
        "hidden_dropout_prob": 0.0,
    },
}
# The encoder, frozen at its full width, stands in for Flair's character language model.
FLAIR = {
    f"{MODEL}.encoder.width": 0,
    f"{MODEL}.encoder.frozen": True,
    f"{MODEL}.features": {"@misc": "spacy_spanie.LetterFeatures.v1", "max_letters": 6},
    f"{MODEL}.context": {"@misc": "spacy_spanie.BiLSTM.v1", "memory": 64},
    f"{MODEL}.tagger.crf": True,
}


class System(NamedTuple):
    config: str = "spanie"
    overrides: dict[str, Any] | None = None
    asking: dict[str, Any] | None = None  # the settings of a question-answering model


SYSTEMS = {
    "BERT-QA": System(asking={}),
    "BERT+CNN": System(asking={"context": configure_convolutions(128, depth=1)}),
    "BERT+BiLSTM": System(asking={"context": configure_bilstm(64, memory=64)}),
    "BERT-IE": System(asking={"context": configure_convolutions(128, depth=3)}),
    "Recur-spanIE": System(asking={"asks_again": True}),
    "Flair": System("bert_ner", FLAIR),
    "BERT-NER": System("bert_ner"),
    "SpanIE": System("spanie"),
    "SpanIE+NER": System("spanie_ner"),
}
Reader = Callable[[str], list[Mention]]


def initialize(system: System, corpus: Path, encoder: str) -> Language:
    config = with_defaults(load_config(CONFIGS / f"{system.config}.cfg"))
    settings = {f"paths.{name}": str(corpus / f"{name}.spacy") for name in ("train", "dev")}
    settings |= {"paths.schema": str(corpus / "schema.yml"), "vars.encoder": encoder}
    for key, value in (settings | SMALL | (system.overrides or {})).items():
        set_dot_to_object(config, key, value)
    return init_nlp(config)


def train_pipe(nlp: Language, examples: Iterator[Example], budget: float) -> Reader:
    optimizer, keys = Adam(beta2=0.99, use_averages=False), nlp.pipe_labels["spanie_ner"]
    for rate, example in zip(rates(budget), examples, strict=False):
        optimizer.learn_rate = RATE * rate
        nlp.update([example], sgd=optimizer, drop=0.1)
    return lambda text: mentions(nlp(text), keys)


def train_asker(
    nlp: Language, model: QuestionAnswering, examples: Iterator[Example], budget: float
) -> Reader:
    model.encoder.get_input_embeddings().requires_grad_(False)
    optimizer, rng = torch.optim.Adam(model.train().parameters(), betas=(0.9, 0.99)), Random(0)
    for rate, example in zip(rates(budget), examples, strict=False):
        gold = mentions(example.y, [field.key for field in model.fields])
        pieces = model.pieces(example.x, gold)
        for field in rng.sample(model.fields, min(QUESTIONS_A_STEP, len(model.fields))):
            model.loss(field, pieces, gold, rng).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.param_groups[0]["lr"] = RATE * rate
        optimizer.step()
        optimizer.zero_grad()
    return lambda text: model.answer(nlp.make_doc(text))


def run(name: str, corpus: Path, budget: float, encoder: str) -> dict[str, float]:
    torch.set_num_threads(1)
    system, reader = SYSTEMS[name], create_reader(corpus / "train.spacy", augmented=0.5)
    nlp, seen = initialize(system, corpus, encoder), count()
    endless = (example for _ in count() for example in reader(nlp))
    examples = (example for example, _ in zip(endless, seen, strict=False))
    if system.asking is None:
        read, share = train_pipe(nlp, examples, budget), 1.0
    else:
        pipe: Any = nlp.get_pipe("spanie_ner")
        model = QuestionAnswering(pipe, **system.asking)
        read = train_asker(nlp, model, examples, budget)
        share = min(1.0, QUESTIONS_A_STEP / len(model.fields))
    dev = read_split(corpus / "dev.spacy")
    found: list[list[Mention]] = []
    reading = seconds(lambda: found.extend(read(record.text) for record in dev))
    epochs = next(seen) * share / len(read_split(corpus / "train.spacy"))
    times = {"epoch_s": budget / epochs, "read_ms": 1000 * reading / len(dev)}
    return span_scores(dev, found) | times


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("systems", nargs="*", default=list(SYSTEMS), help=", ".join(SYSTEMS))
    parser.add_argument("--seconds", type=float, default=120)
    parser.add_argument("--encoder", default=DEFAULTS["model"]["encoder"]["name"])
    args = parser.parse_args()
    for own in args.systems:
        show(own, isolated(run, own, args.corpus, args.seconds, args.encoder))
