"""Adding up a model's results over documents, with bootstrap intervals."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..text import squeeze
from .calibration import Outcomes, by_threshold, calibration_error
from .metrics import COUNTS, f_score, macro_metrics, ratio, span_metrics

N_RESAMPLES = 1000


def comparable(value: object) -> str:
    """Values are compared without their width and whitespace."""
    return squeeze(str(value))


def value_metrics(totals: np.ndarray) -> dict[str, float]:
    right, predicted, gold = totals.tolist()
    return {
        "value_p": ratio(right, predicted),
        "value_r": ratio(right, gold),
        "value_f": f_score(right, predicted, gold),
    }


class Tally:
    """Counts for each document, (n_fields, n_counts), for spans and for values."""

    def __init__(self, keys: list[str]):
        self.keys = keys
        self.spans: list[np.ndarray] = []
        self.values: list[np.ndarray] = []
        self.span_outcomes: Outcomes = []
        self.value_outcomes: Outcomes = []
        self.screened_out = 0

    def add_values(
        self, fields: dict[str, Any], gold: dict[str, list], *, any_of: bool = False
    ) -> None:
        """Score a record's fields. With `any_of`, one gold value of a field is enough."""
        counts = np.zeros((len(self.keys), 3))
        for row, key in zip(counts, self.keys, strict=True):
            if key not in gold:
                continue
            wanted = set(map(comparable, gold[key]))
            ours = dict(
                zip(map(comparable, fields[key]["values"]), fields[key]["scores"], strict=True)
            )
            right, wrong = len(ours.keys() & wanted), len(ours.keys() - wanted)
            right = min(right, 1) if any_of else right
            row[:] = right, right + wrong, min(len(wanted), 1) if any_of else len(wanted)
            self.value_outcomes += [(score, value in wanted) for value, score in ours.items()]
        self.values.append(counts)

    def summary(self) -> dict[str, Any]:
        """Every metric overall and by field, each with its 95% interval over documents."""
        scopes: dict[str, dict[str, Any]] = {key: {} for key in ["", *self.keys]}
        for documents, measure in ((self.spans, span_metrics), (self.values, value_metrics)):
            if documents:
                counts = np.array(documents)
                columns = [counts.sum(axis=1), *counts.transpose(1, 0, 2)]
                for scope, column in zip(scopes.values(), columns, strict=True):
                    scope |= _with_intervals(column, measure)
        if self.spans:
            multi_gold = np.sum(self.spans, axis=0)[:, COUNTS.index("multi_gold")]
            for scope, count in zip(scopes.values(), [multi_gold.sum(), *multi_gold], strict=True):
                if not count:
                    del scope["multi_span_r"]
            scopes[""] |= _with_intervals(
                np.reshape(self.spans, (len(self.spans), -1)), macro_metrics
            )
        # A field that was neither expected nor found has no score, rather than one of 0.
        unscored = [
            key
            for row, key in enumerate(self.keys)
            if not any(counts[row, :3].any() for counts in self.spans + self.values)
        ]
        summary = {
            "documents": len(self.values),
            "overall": scopes[""],
            "fields": {key: scopes[key] for key in self.keys if key not in unscored},
            "unscored_fields": unscored,
        }
        if self.spans:
            summary["gold_spans"] = int(np.array(self.spans)[:, :, 2].sum())
            summary["screened_out"] = self.screened_out
            summary["span_calibration_error"] = calibration_error(self.span_outcomes)
        summary["value_calibration_error"] = calibration_error(self.value_outcomes)
        summary["values_by_threshold"] = by_threshold(self.value_outcomes)
        return summary


def _with_intervals(counts: np.ndarray, measure: Callable) -> dict[str, dict[str, float]]:
    n = len(counts)
    draws = np.random.default_rng(0).multinomial(n, np.full(n, 1 / n), N_RESAMPLES)
    resampled = [list(measure(totals).values()) for totals in draws @ counts]
    lows, highs = np.percentile(resampled, (2.5, 97.5), axis=0).tolist()
    scores = measure(counts.sum(axis=0))
    return {
        name: {"score": score, "low": low, "high": high}
        for (name, score), low, high in zip(scores.items(), lows, highs, strict=True)
    }
