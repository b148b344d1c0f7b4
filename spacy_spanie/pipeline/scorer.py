"""The scorer that `spacy train` and `nlp.evaluate` call."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from spacy.training import Example
from spacy.util import registry

from ..annotations import mentions
from ..evaluation.metrics import COUNTS, count_spans, macro_metrics, span_metrics


@registry.scorers("spacy_spanie.Scorer.v1")
def make_scorer() -> Callable:
    return score_fields


def score_fields(examples: Iterable[Example], *, labels: Iterable[str], **_: Any) -> dict[str, Any]:
    """Scores are always floats: spaCy drops the weight of a score that was None once."""
    keys = list(labels)
    totals = np.zeros((len(keys), len(COUNTS)))
    for example in examples:
        predicted, gold = example.predicted, example.reference
        totals += count_spans(
            gold.text, mentions(predicted, keys), mentions(gold, keys), keys, predicted.lang_
        )
    per_field = {key: span_metrics(row) for key, row in zip(keys, totals, strict=True)}
    return (
        span_metrics(totals.sum(axis=0))
        | macro_metrics(totals)
        | {
            "span_per_field": {
                key: {part: scores[f"span_{part}"] for part in "prf"}
                for key, scores in per_field.items()
            }
        }
    )
