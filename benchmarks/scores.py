"""The product's span metrics, for systems that are not the product."""

from pathlib import Path

from spacy.vocab import Vocab

from spacy_spanie.annotations import Mention
from spacy_spanie.corpus.labelled import Labelled, read_docs
from spacy_spanie.evaluation.metrics import count_spans, span_metrics
from spacy_spanie.schema import Schema

BIDDING_KEYS = Schema.load("bidding").keys[:20]  # those that the corpus labels


def read_split(path: Path) -> list[Labelled]:
    return list(map(Labelled.from_doc, read_docs(path, Vocab())))


def span_scores(records: list[Labelled], found: list[list[Mention]]) -> dict[str, float]:
    """`found` has each Bidding notice's predicted spans."""
    counts = [
        count_spans(record.text, own, record.mentions, BIDDING_KEYS, "ja").sum(axis=0)
        for record, own in zip(records, found, strict=True)
    ]
    metrics = span_metrics(sum(counts[1:], counts[0]))
    return {name: metrics[name] for name in ("span_f", "first_span_f", "multi_span_r")}
