"""Train spaCy's `ner`, and `span_finder` with `spancat`: on its CNN, and on our encoder.

    python -m benchmarks.peers CORPUS SYNTHETIC.jsonl OUTPUT SECONDS [NAME ...]

Each gets our tokenizer, our augmentation and synthetic notices, and SECONDS of processor time.
They train on runs of lines, with those that hold no answer thinned out. `ner` cannot overlap
spans, so fields that share a span become one label, such as `bid_address+opening_place`.
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import torch
from spacy.language import Language
from spacy.ml.models import MultiHashEmbed
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import filter_spans, fix_random_seed, registry
from spacy_transformers.architectures import transformer_listener_tok2vec_v1
from thinc.api import Adam, Linear, Model, chain, concatenate, reduce_mean, with_array

from spacy_spanie.annotations import Mention
from spacy_spanie.corpus.convert import blank
from spacy_spanie.corpus.reader import create_reader
from spacy_spanie.model.narrowing import narrow
from spacy_spanie.model.vocabulary import prune_vocabulary
from spacy_spanie.training.recipes import recipe

from .budget import rates
from .scores import BIDDING_KEYS

EMPTY_SHARE = 0.2
EPOCHS = 6  # of varied notices, from which the runs are drawn
WIDTH = 128  # of our encoder, and of the layer above it
LSTM = {"@architectures": "spacy.TorchBiLSTMEncoder.v1", "width": WIDTH, "depth": 1, "dropout": 0.0}
CNN = {"@architectures": "spacy.MaxoutWindowEncoder.v2", "width": WIDTH, "depth": 4}


class Peer(NamedTuple):
    pipe: str
    context: dict[str, Any] | None  # above our encoder; None is spaCy's own CNN, without it
    learn_rate: float
    run_tokens: int


# `ner` learns next to nothing over a BiLSTM, and gets spaCy's usual CNN and rate.
PEERS = {
    "cnn-ner": Peer("ner", None, 2e-3, 60),
    "cnn-spancat": Peer("spancat", None, 2e-3, 100),
    "ner": Peer("ner", CNN | {"window_size": 1, "maxout_pieces": 2}, 1e-3, 60),
    "spancat": Peer("spancat", LSTM, 3e-3, 150),
}


@registry.architectures("benchmarks.PeerEmbed.v1")
def build_embed() -> Model:
    """The encoder's vector beside hashed features, through which line breaks can be seen."""
    listener = transformer_listener_tok2vec_v1(reduce_mean())
    hashed = MultiHashEmbed(64, ["NORM", "PREFIX", "SHAPE"], [4000, 2000, 500], False)
    # Of two listeners, the first gives back no gradient, and `concatenate` needs a list.
    listens: Model = Model("listens", _with_list_gradient, layers=[listener])
    both: Any = concatenate(listens, hashed)
    return chain(both, with_array(Linear(WIDTH, WIDTH + 64)))


def _with_list_gradient(model: Model, docs: list[Doc], is_train: bool) -> tuple[Any, Any]:
    vectors, backprop = model.layers[0](docs, is_train)
    return vectors, lambda gradient: backprop(gradient) or []


def predictions(doc: Doc) -> list[Mention]:
    spans = [*doc.ents, *doc.spans.get("sc", ())]
    return [Mention(s.start_char, s.end_char, key) for s in spans for key in s.label_.split("+")]


def build(peer: Peer, encoder: dict[str, Any], texts: list[str]) -> Language:
    nlp, model = blank("ja"), {}
    if peer.context:
        shared = {key: encoder[key] for key in ("name", "get_spans", "transformer_config")}
        shared["@architectures"] = "spacy_spanie.SharedTransformer.v1"
        pipe: Any = nlp.add_pipe("transformer", config={"model": shared})
        pipe.model.initialize()
        prune_vocabulary(pipe.model, texts, encoder["pieces_per_script"])
        narrow(pipe.model.transformer, WIDTH)
        pipe.model.set_dim("nO", WIDTH, force=True)
        pipe.model.transformer.get_input_embeddings().requires_grad_(False)
        model["tok2vec"] = {
            "@architectures": "spacy.Tok2Vec.v2",
            "embed": {"@architectures": "benchmarks.PeerEmbed.v1"},
            "encode": peer.context,
        }
    if peer.pipe == "ner":
        nlp.add_pipe("ner", config={"model": model})
    else:
        nlp.add_pipe("span_finder", config={"model": model, "threshold": 0.15, "max_length": 50})
        suggester = {"@misc": "spacy.preset_spans_suggester.v1", "spans_key": "sc"}
        nlp.add_pipe("spancat", config={"model": model, "suggester": suggester})
    return nlp


def runs_of_lines(doc: Doc, n_tokens: int) -> Iterator[Doc]:
    """Reference docs with their answers in `spans["sc"]` and in `ents`. None cuts an answer."""
    answers = [span for key in BIDDING_KEYS for span in doc.spans.get(key, ())]
    words, spaces = [token.text for token in doc], [bool(token.whitespace_) for token in doc]
    uncut, start = {i for span in answers for i in range(span.start + 1, span.end)}, 0
    for stop, word in enumerate(words, start=1):
        is_long = stop - start >= n_tokens * (1 if "\n" in word else 2)
        if stop == len(doc) or (is_long and stop not in uncut):
            run = Doc(doc.vocab, words[start:stop], spaces[start:stop])
            inside = [s for s in answers if start <= s.start and s.end <= stop]
            run.spans["sc"] = [Span(run, s.start - start, s.end - start, s.label) for s in inside]
            labels: dict[tuple[int, int], list[str]] = {}
            for span in run.spans["sc"]:
                labels.setdefault((span.start, span.end), []).append(span.label_)
            joined = (Span(run, *place, "+".join(sorted(keys))) for place, keys in labels.items())
            run.set_ents(filter_spans(joined))
            yield run
            start = stop


def train(peer: Peer, corpus: Path, synthetic: Path, output: Path, seconds: float) -> None:
    fix_random_seed(0)
    torch.set_num_threads(1)
    ours, rng, plain = recipe("spans", "ja"), Random(0), blank("ja")
    mixing = {name: ours["corpora"]["train"][name] for name in ("extra_ratio", "augmented")}
    reader = create_reader(corpus / "train.spacy", synthetic, **mixing)
    texts = [example.y.text for example in reader(plain)]
    nlp = build(peer, ours["components"]["spanie_ner"]["model"]["encoder"], texts)
    docs = (example.y for _ in range(EPOCHS) for example in reader(nlp))
    runs = [run for doc in docs for run in runs_of_lines(doc, peer.run_tokens)]

    def example(run: Doc) -> Example:
        return Example(
            Doc(nlp.vocab, [t.text for t in run], [bool(t.whitespace_) for t in run]), run
        )

    nlp.initialize(lambda: map(example, runs))
    optimizers = {pipe: Adam(use_averages=False) for pipe in nlp.pipe_names}
    weights = [1 if run.spans["sc"] else EMPTY_SHARE for run in runs]
    for rate in rates(seconds):
        batch = list(map(example, rng.choices(runs, weights, k=4)))
        if peer.pipe == "spancat":
            _suggest(batch, rng)
        nlp.update(batch, drop=0.1, sgd=False)  # type: ignore[arg-type]
        for pipe, optimizer in optimizers.items():
            optimizer.learn_rate = rate * (5e-4 if pipe == "transformer" else peer.learn_rate)
            nlp.get_pipe(pipe).finish_update(optimizer)  # type: ignore[attr-defined]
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
    corpus_folder, extra_file, peers_folder = map(Path, sys.argv[1:4])
    peers_folder.mkdir(parents=True, exist_ok=True)
    for name in sys.argv[5:] or PEERS:
        if not (peers_folder / name / "meta.json").exists():
            train(PEERS[name], corpus_folder, extra_file, peers_folder / name, float(sys.argv[4]))
