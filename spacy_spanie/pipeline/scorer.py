"""The scorer that `spacy train` and `nlp.evaluate` call."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from spacy.training import Example
from spacy.util import registry

from ..annotations import answers_of, mentions, text_of, unlabelled_keys
from ..documents.document import Document
from ..evaluation.metrics import COUNTS, count_spans, macro_metrics, span_metrics
from ..evaluation.tally import value_metrics
from ..evaluation.values import count_values, key_for
from ..records.build import record_of
from ..schema import Schema
from .gold import gold_answers


@registry.scorers("spacy_spanie.Scorer.v1")
def make_scorer() -> Callable:
    return score_fields


def score_fields(examples: Iterable[Example], *, schema: Schema, **_: Any) -> dict[str, Any]:
    """Scores are always floats: spaCy drops the weight of a score that was None once."""
    keys, values = schema.keys, np.zeros(3)
    totals = np.zeros((len(keys), len(COUNTS)))
    for example in examples:
        predicted, gold = example.predicted, example.reference
        sides = mentions(predicted, keys), mentions(gold, keys)
        totals += count_spans(text_of(gold), *sides, keys, predicted.lang_, unlabelled_keys(gold))
        values += _count_values(example, schema)
    per_field = {key: span_metrics(row) for key, row in zip(keys, totals, strict=True)}
    return (
        span_metrics(totals.sum(axis=0))
        | macro_metrics(totals)
        | value_metrics(values)
        | {
            "span_per_field": {
                key: {part: scores[f"span_{part}"] for part in "prf"}
                for key, scores in per_field.items()
            }
        }
    )


def _count_values(example: Example, schema: Schema) -> np.ndarray:
    """Against a sheet, the values that were not placed count too."""
    fields = record_of("", Document(text_of(example.x)), example.x, schema)["fields"]
    answers, is_sheet = gold_answers(example.y, schema), answers_of(example.y) is not None
    counts = np.zeros(3)
    for field in (field for field in schema.fields if field.key in answers):
        wanted, key = (a.value for a in answers[field.key]), key_for(field.type, is_sheet=is_sheet)
        counts += count_values(fields[field.key]["values"], wanted, key)
    return counts
