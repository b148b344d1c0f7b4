"""Each system's figures. Every function runs in its own process, and imports what it times."""

import time
from pathlib import Path
from typing import Any

from .measure import drain, peak_megabytes, seconds

BERT = "google-bert/bert-base-multilingual-cased"
PAPER_CONFIG = Path(__file__).parents[1] / "configs" / "spanie_ner.cfg"
Figures = dict[str, float]


def _load(model: Path) -> tuple[Any, float]:
    start = time.perf_counter()
    import spacy

    if "spanie_ner" not in (model / "config.cfg").read_text("utf-8"):
        from . import peers  # noqa: F401  (registers their embedding)

    nlp = spacy.load(model)
    nlp("入札公告")
    return nlp, time.perf_counter() - start


def _piped(nlp: Any, texts: list[str], repeats: int = 3) -> float:
    """Milliseconds a document."""
    return 1000 * seconds(lambda: drain(nlp.pipe(texts)), repeats) / len(texts)


def _scores(nlp: Any, records: list) -> Figures:
    from spacy_spanie.annotations import mentions

    from .peers import predictions
    from .scores import BIDDING_KEYS, span_scores

    docs, is_ours = nlp.pipe(record.text for record in records), "spanie_ner" in nlp.pipe_names
    found = [mentions(doc, BIDDING_KEYS) if is_ours else predictions(doc) for doc in docs]
    return span_scores(records, found)


def pipeline(model: Path, dev: Path) -> Figures:
    """`ms` is the quicker of `nlp.pipe` and `nlp()`."""
    nlp, load = _load(model)
    from .scores import read_split

    texts = [record.text for record in read_split(dev)]
    figures = {"load_s": load, "pipe_ms": _piped(nlp, texts)}
    figures["call_ms"] = 1000 * seconds(lambda: drain(map(nlp, texts)), 3) / len(texts)
    figures |= {"ms": min(figures["pipe_ms"], figures["call_ms"]), "peak_mb": peak_megabytes()}
    return figures | _scores(nlp, read_split(dev))


def papers_models(dev: Path) -> dict[str, Figures]:
    """With BERT-base and untrained heads, on three notices, scaled to the mean length.

    Every field costs BERT-QA the same, so it is asked one.
    """
    import spacy

    from .question_answering import QuestionAnswering
    from .scores import BIDDING_KEYS, read_split

    config = spacy.util.load_config(PAPER_CONFIG, {"vars.encoder": BERT, "paths.schema": "bidding"})
    nlp: Any = spacy.util.load_model_from_config(config, auto_fill=True)
    nlp.initialize(list)
    nlp("入札公告")
    texts = [record.text for record in read_split(dev)]
    sample, asker = texts[:: len(texts) // 3][:3], QuestionAnswering(nlp.get_pipe("spanie_ner"))
    factor = 1000 * sum(map(len, texts)) / len(texts) / sum(map(len, sample))
    piped = {"ms": factor * seconds(lambda: drain(nlp.pipe(sample))), "peak_mb": peak_megabytes()}
    asked = seconds(lambda: [asker.answer(nlp.make_doc(text), slice(1)) for text in sample])
    return {"the paper's recipe": piped, "BERT-QA": {"ms": factor * asked * len(BIDDING_KEYS)}}


def levers(model: Path, dev: Path) -> dict[str, Figures]:
    """The default model with its speed-ups switched on one after another."""
    from .scores import read_split

    nlp, records = _load(model)[0], read_split(dev)
    pipe, rows = nlp.get_pipe("spanie_ner"), {}
    pipe.screen.enabled = pipe.use_onnx = False
    pipe.compile()
    steps = {
        "small encoder": lambda: None,
        "+ screen": lambda: setattr(pipe.screen, "enabled", True),
        "+ ONNX Runtime": lambda: setattr(pipe, "use_onnx", True),
        "+ int8": lambda: pipe.compile(int8=True),
    }
    for name, switch_on in steps.items():
        switch_on()
        rows[name] = _scores(nlp, records) | {"ms": _piped(nlp, [r.text for r in records])}
    return rows
