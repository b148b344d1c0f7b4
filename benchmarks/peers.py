"""Train spaCy's `ner`, and `span_finder` with `spancat`, on the default recipe's encoder.

    python -m benchmarks.peers CORPUS OUTPUT [NAME]

Both get the same tokenizer, vocabulary, windows and encoder learning rate as `spanie_ner`,
and like it, hashed word features and a context layer above the encoder.
They train on runs of lines, with those that hold no answer thinned out. `ner` cannot overlap
spans, so fields that share a span become one label, such as `bid_address+opening_place`.
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.ml.models import MultiHashEmbed
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import filter_spans, fix_random_seed, registry
from spacy_transformers.architectures import transformer_listener_tok2vec_v1
from thinc.api import (
    Adam,
    Linear,
    Model,
    chain,
    concatenate,
    reduce_mean,
    warmup_linear,
    with_array,
)

from spacy_spanie.annotations import Mention
from spacy_spanie.corpus.convert import blank
from spacy_spanie.corpus.labelled import read_docs
from spacy_spanie.model.vocabulary import prune_vocabulary
from spacy_spanie.pipeline.factory import DEFAULTS

EMPTY_SHARE = 0.2
ENCODER_WIDTH = 384
WIDTH = 192
LSTM = {"@architectures": "spacy.TorchBiLSTMEncoder.v1", "width": WIDTH, "depth": 1, "dropout": 0.0}
CNN = {"@architectures": "spacy.MaxoutWindowEncoder.v2", "width": WIDTH, "depth": 3}


class Recipe(NamedTuple):
    context: dict[str, Any]
    learn_rate: float
    steps: int
    run_tokens: int


# `ner` learns next to nothing over the BiLSTM, and gets spaCy's usual CNN and rate.
RECIPES = {
    "ner": Recipe(CNN | {"window_size": 1, "maxout_pieces": 2}, 1e-3, 1500, 60),
    "spancat": Recipe(LSTM, 3e-3, 800, 150),
}


@registry.architectures("benchmarks.PeerEmbed.v1")
def build_embed() -> Model:
    """The encoder's vector beside hashed features, through which line breaks can be seen."""
    listener = transformer_listener_tok2vec_v1(reduce_mean())
    hashed = MultiHashEmbed(64, ["NORM", "PREFIX", "SHAPE"], [4000, 2000, 500], False)
    # Of two listeners, the first gives back no gradient, and `concatenate` needs a list.
    listens: Model = Model("listens", _with_list_gradient, layers=[listener])
    both: Any = concatenate(listens, hashed)
    return chain(both, with_array(Linear(WIDTH, ENCODER_WIDTH + 64)))


def _with_list_gradient(model: Model, docs: list[Doc], is_train: bool) -> tuple[Any, Any]:
    vectors, backprop = model.layers[0](docs, is_train)
    return vectors, lambda gradient: backprop(gradient) or []


def predictions(doc: Doc) -> list[Mention]:
    spans = [*doc.ents, *doc.spans.get("sc", ())]
    return [Mention(s.start_char, s.end_char, key) for s in spans for key in s.label_.split("+")]


def build(name: str) -> Language:
    nlp, encoder = blank("ja"), DEFAULTS["model"]["encoder"]
    shared = {key: encoder[key] for key in ("name", "get_spans", "transformer_config")}
    shared["@architectures"] = "spacy_spanie.SharedTransformer.v1"
    nlp.add_pipe("transformer", config={"model": shared})
    tok2vec = {
        "@architectures": "spacy.Tok2Vec.v2",
        "embed": {"@architectures": "benchmarks.PeerEmbed.v1"},
        "encode": RECIPES[name].context,
    }
    if name == "ner":
        nlp.add_pipe("ner", config={"model": {"tok2vec": tok2vec, "hidden_width": 128}})
    else:
        finder = {"model": {"tok2vec": tok2vec}, "threshold": 0.15, "max_length": 50}
        nlp.add_pipe("span_finder", config=finder)
        suggester = {"@misc": "spacy.preset_spans_suggester.v1", "spans_key": "sc"}
        nlp.add_pipe("spancat", config={"model": {"tok2vec": tok2vec}, "suggester": suggester})
    return nlp


def runs_of_lines(doc: Doc, n_tokens: int) -> Iterator[Doc]:
    """Reference docs with their answers in `spans["sc"]` and in `ents`."""
    answers = [span for group in doc.spans.values() for span in group]
    start = 0
    for token in doc:
        if token.i == len(doc) - 1 or ("\n" in token.text and token.i - start >= n_tokens):
            part = doc[start : token.i + 1]
            run = Doc(doc.vocab, [t.text for t in part], [bool(t.whitespace_) for t in part])
            inside = [s for s in answers if start <= s.start and s.end <= part.end]
            run.spans["sc"] = [Span(run, s.start - start, s.end - start, s.label) for s in inside]
            labels: dict[tuple[int, int], list[str]] = {}
            for span in run.spans["sc"]:
                labels.setdefault((span.start, span.end), []).append(span.label_)
            joined = (Span(run, *place, "+".join(sorted(keys))) for place, keys in labels.items())
            run.set_ents(filter_spans(joined))
            yield run
            start = part.end


def train(name: str, corpus: Path, output: Path) -> None:
    fix_random_seed(0)
    nlp, rng, recipe = build(name), Random(0), RECIPES[name]
    runs = [
        run
        for doc in read_docs(corpus / "train.spacy", nlp.vocab)
        for run in runs_of_lines(doc, recipe.run_tokens)
    ]

    def example(run: Doc) -> Example:
        return Example(
            Doc(nlp.vocab, [t.text for t in run], [bool(t.whitespace_) for t in run]), run
        )

    nlp.initialize(lambda: map(example, runs))
    transformer: Any = nlp.get_pipe("transformer").model  # type: ignore[attr-defined]
    per_script = DEFAULTS["model"]["encoder"]["pieces_per_script"]
    prune_vocabulary(transformer, [run.text for run in runs], per_script)
    transformer.transformer.get_input_embeddings().requires_grad_(False)
    optimizers = {}
    for pipe in nlp.pipe_names:
        rates: Any = warmup_linear(
            2e-4 if pipe == "transformer" else recipe.learn_rate, 40, recipe.steps
        )
        optimizers[pipe] = Adam(rates, use_averages=False)
    weights = [1 if run.spans["sc"] else EMPTY_SHARE for run in runs]
    for step in range(recipe.steps):
        batch = list(map(example, rng.choices(runs, weights, k=3)))
        if name == "spancat":
            _suggest(batch, rng)
        losses = nlp.update(batch, drop=0.1, sgd=False)  # type: ignore[arg-type]
        if step % 100 == 0:
            print(name, step, losses, flush=True)
        for pipe, optimizer in optimizers.items():
            nlp.get_pipe(pipe).finish_update(optimizer)  # type: ignore[attr-defined]
            optimizer.step_schedules()
    nlp.add_pipe("doc_cleaner")
    nlp.to_disk(output)


def _suggest(batch: list[Example], rng: Random) -> None:
    """Suggest every pairing of gold starts and ends, and some near misses, as the finder will."""
    for example in batch:
        doc, gold = example.predicted, example.reference.spans["sc"]
        lines = [token.i for token in doc if "\n" in token.text]
        extra = rng.sample(lines, min(2, len(lines)))
        starts = {span.start for span in gold} | {i + 1 for i in extra} | {0}
        ends = {span.end for span in gold} | set(lines[:1] + extra) | {min(5, len(doc))}
        pairs = {(a, b) for a in starts for b in ends if 0 < b - a <= 50}
        doc.spans["sc"] = [doc[a:b] for a, b in sorted(pairs)]


if __name__ == "__main__":
    for peer in sys.argv[3:] or RECIPES:
        folder = Path(sys.argv[2], peer)
        if not (folder / "meta.json").exists():
            folder.parent.mkdir(parents=True, exist_ok=True)
            train(peer, Path(sys.argv[1]), folder)
