"""Each system's figures. Every function runs in its own process, and imports what it times."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from .measure import drain, peak_megabytes, seconds

BERT = "google-bert/bert-base-multilingual-cased"
PAPER_CONFIG = Path(__file__).parents[1] / "configs" / "spanie_ner.cfg"
Figures = dict[str, float]


def read_split(path: Path) -> list:
    from spacy.vocab import Vocab

    from spacy_spanie.corpus.labelled import Labelled, read_docs

    return list(map(Labelled.from_doc, read_docs(path, Vocab())))


def _load(model: Path) -> tuple[Any, float]:
    start = time.perf_counter()
    import spacy

    from . import peers  # noqa: F401  (registers their embedding)

    nlp = spacy.load(model)
    nlp("入札公告")
    return nlp, time.perf_counter() - start


def _piped(nlp: Any, texts: list[str], repeats: int = 3) -> float:
    """Milliseconds a document."""
    return 1000 * seconds(lambda: drain(nlp.pipe(texts)), repeats) / len(texts)


def _span_f(nlp: Any, records: list) -> float:
    from spacy_spanie.annotations import mentions
    from spacy_spanie.evaluation.metrics import f_score

    from .peers import predictions

    ours, theirs = set(), set()
    for i, doc in enumerate(nlp.pipe(record.text for record in records)):
        is_ours = "spanie_ner" in nlp.pipe_names
        found = mentions(doc, nlp.get_pipe("spanie_ner").labels) if is_ours else predictions(doc)
        ours |= {(i, mention) for mention in found}
        theirs |= {(i, mention) for mention in records[i].mentions}
    return f_score(len(ours & theirs), len(ours), len(theirs))


def pipeline(model: Path, dev: Path) -> Figures:
    nlp, load = _load(model)
    records = read_split(dev)
    texts = [record.text for record in records]
    figures = {"load_s": load, "span_f": _span_f(nlp, records), "pipe_ms": _piped(nlp, texts)}
    figures["call_ms"] = 1000 * seconds(lambda: drain(map(nlp, texts)), 2) / len(texts)
    return figures | {"peak_mb": peak_megabytes()}


def command(model: Path, dev: Path) -> Figures:
    """`spanie extract` on the texts. The time of a one-document run is its start-up."""
    texts = [record.text for record in read_split(dev)] * 15

    def run(batch: list[str]) -> float:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "texts.jsonl")
            path.write_text("".join(json.dumps({"text": text}) + "\n" for text in batch))
            words = [sys.executable, "-m", "spacy_spanie", "extract", str(model), str(path)]
            return seconds(lambda: subprocess.run(words, check=True, stdout=subprocess.DEVNULL))

    start_up = run(texts[:1])
    return {"load_s": start_up, "pipe_ms": 1000 * (run(texts) - start_up) / (len(texts) - 1)}


def _sample(records: list, count: int) -> tuple[list, float]:
    """A few documents, and the factor from their time to that of a mean document."""
    sample = records[:: len(records) // count or 1][:count]
    mean = sum(len(record.text) for record in records) / len(records)
    return sample, mean / sum(len(record.text) for record in sample)


def paper_recipe(dev: Path, train: Path) -> Figures:
    """The heads are untrained, which changes nothing about the time."""
    import spacy
    from spacy.training import Example

    config = spacy.util.load_config(PAPER_CONFIG, {"vars.encoder": BERT, "paths.schema": "bidding"})
    nlp = spacy.util.load_model_from_config(config, auto_fill=True)
    optimizer = nlp.initialize(list)
    sample, factor = _sample(read_split(dev), 3)
    nlp("入札公告")
    figures = {"pipe_ms": _piped(nlp, [r.text for r in sample], 3) * len(sample) * factor}
    figures["peak_mb"] = peak_megabytes()
    text = sample[0].text[:1200]
    step = seconds(lambda: nlp.update([Example.from_dict(nlp.make_doc(text), {})], sgd=optimizer))
    return figures | {"epoch_s": step / len(text) * sum(len(r.text) for r in read_split(train))}


def bert_qa(dev: Path, train: Path) -> Figures:
    """Every field costs the same, so each sampled document is asked one, and time multiplied."""
    from spacy_spanie.schema import Schema

    from .bert_qa import BertQA

    model, fields = BertQA(BERT), Schema.load("bidding").fields
    sample, factor = _sample(read_split(dev), 3)
    passes = seconds(
        lambda: [model.answer(f.label, r.text) for f, r in zip(fields, sample, strict=False)]
    )
    figures = {"pipe_ms": 1000 * passes * factor * len(fields), "peak_mb": peak_megabytes()}
    step = seconds(
        lambda: model.learn(fields[0].label, sample[0].text, sample[0].mentions[0][:2], 4)
    )
    n_windows = sum(
        len(model.windows(fields[0].label, r.text)["input_ids"]) for r in read_split(train)
    )
    return figures | {"epoch_s": step / 4 * n_windows * len(fields)}


def levers(model: Path, dev: Path) -> dict[str, Figures]:
    """The default model with its speed-ups switched on one after another."""
    from spacy.lang.ja import JapaneseTokenizer

    nlp, records = _load(model)[0], read_split(dev)
    pipe, lean, rows = nlp.get_pipe("spanie_ner"), nlp.tokenizer, {}
    nlp.tokenizer = JapaneseTokenizer(nlp.vocab)
    pipe.screen.enabled = pipe.use_onnx = False
    steps = {
        "small encoder": (pipe, "use_onnx", False),
        "+ screen": (pipe.screen, "enabled", True),
        "+ ONNX Runtime": (pipe, "use_onnx", True),
        "+ lean tokenizer": (nlp, "tokenizer", lean),
    }

    def measure() -> Figures:
        texts = [record.text for record in records]
        return {"span_f": _span_f(nlp, records), "pipe_ms": _piped(nlp, texts, 1)}

    for name, setting in steps.items():
        setattr(*setting)
        rows[name] = measure()
    pipe.compile(int8=True)
    return rows | {"+ int8": measure()}


def shapes(model: Path, dev: Path, other: Path | None) -> dict[str, Figures]:
    """Other lengths, layouts and issuers, and five times the fields."""
    nlp = _load(model)[0]
    texts = [record.text for record in read_split(dev)]
    sets = {
        "notices": texts,
        "on one line": [text.replace("\n", " ") for text in texts],
        "10 notices long": ["".join((texts * 10)[i : i + 10]) for i in (0, 10, 20, 30)],
        "100 notices long": ["".join((texts * 100)[:100])] * 2,
    }
    if other:
        sets["other issuers"] = [path.read_text("utf-8") for path in sorted(other.glob("*.txt"))]
    drain(nlp.pipe(texts))

    def row(batch: list[str]) -> Figures:
        ms = _piped(nlp, batch, 1 if len(batch) == 2 else 3)
        per_character = 1000 * ms * len(batch) / sum(map(len, batch))
        return {"pipe_ms": ms, "us_a_character": per_character, "peak_mb": peak_megabytes()}

    rows = {name: row(batch) for name, batch in sets.items()}
    _repeat_fields(nlp.get_pipe("spanie_ner"), 5)
    return rows | {"100 fields": row(texts)}


def _repeat_fields(pipe: Any, times: int) -> None:
    """Copies of the trained heads, so that the added fields find as many spans as real ones."""
    import torch

    from spacy_spanie.model.architecture import network_of, shim_of
    from spacy_spanie.schema import Schema

    state, shim = network_of(pipe.model).state_dict(), shim_of(pipe.model)
    pipe._set_schema(Schema.from_keys(f"{k}_{i}" for i in range(times) for k in pipe.labels))
    shim.build(width=shim.cfg["width"], n_fields=len(pipe.labels))
    heads = {
        k: torch.cat([v] * times)
        for k, v in state.items()
        if k.split(".")[2] in ("pointer", "tagger")
    }
    network_of(pipe.model).load_state_dict(state | heads)
    pipe.compile()
