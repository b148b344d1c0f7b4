"""Adding up a model's results over documents, with bootstrap intervals."""

from collections import Counter
from collections.abc import Callable, Container, Mapping
from typing import Any, NamedTuple

import numpy as np

from .calibration import Outcomes, by_threshold, calibration_error
from .metrics import COUNTS, f_score, macro_metrics, ratio, span_metrics
from .values import Key, count_values, exact

N_RESAMPLES = 1000


def value_metrics(totals: np.ndarray) -> dict[str, float]:
    right, predicted, gold = totals.tolist()
    return {
        "value_p": ratio(right, predicted),
        "value_r": ratio(right, gold),
        "value_f": f_score(right, predicted, gold),
    }


class Cell(NamedTuple):
    is_right: bool  # it has the right values and no others, or is rightly blank
    is_flagged: bool


def cell_metrics(cells: list[Cell]) -> dict[str, float]:
    trusted = [cell.is_right for cell in cells if not cell.is_flagged]
    return {
        "cell_accuracy": ratio(sum(cell.is_right for cell in cells), len(cells)),
        "share_flagged": ratio(len(cells) - len(trusted), len(cells)),
        "unflagged_accuracy": ratio(sum(trusted), len(trusted)),
    }


class Tally:
    """Counts for each document, (n_fields, n_counts), for spans and for values."""

    def __init__(self, keys: list[str]):
        self.keys = keys
        self.spans: list[np.ndarray] = []
        self.values: list[np.ndarray] = []
        self.exact_values: list[np.ndarray] = []
        self.cells: list[dict[str, Cell]] = []
        self.unplaced: Counter[str] = Counter()  # a sheet's values that no text spells
        self.span_outcomes: Outcomes = []
        self.value_outcomes: Outcomes = []
        self.screened_out = 0

    def add_values(
        self,
        fields: Mapping[str, Any],
        gold: Mapping[str, list],
        any_of: Container[str] = (),
        keys: Mapping[str, Key] | None = None,
    ) -> dict[str, Cell]:
        """Score a record's fields. For those in `any_of`, one gold value is enough.

        A sheet gives the `keys` that its values are compared by. They are then also scored exactly.
        """
        self.values.append(counts := self._count(fields, gold, any_of, keys or {}))
        if keys:
            self.exact_values.append(self._count(fields, gold, any_of, {}))
        self.cells.append(cells := {})
        for key, (right, given, n_wanted) in zip(self.keys, counts.tolist(), strict=True):
            if key in gold:
                entry, same = fields[key], (keys or {}).get(key, exact)
                ours = dict(zip(map(same, entry["values"]), entry["scores"], strict=True))
                wanted = set(map(same, gold[key]))
                self.value_outcomes += [(score, value in wanted) for value, score in ours.items()]
                cells[key] = Cell(right == given == n_wanted, bool(entry["flags"]))
        return cells

    def _count(
        self,
        fields: Mapping,
        gold: Mapping[str, list],
        any_of: Container[str],
        keys: Mapping[str, Key],
    ) -> np.ndarray:
        counts = np.zeros((len(self.keys), 3))
        for row, key in zip(counts, self.keys, strict=True):
            if key in gold:
                row[:] = count_values(fields[key]["values"], gold[key], keys.get(key, exact))
                if key in any_of:
                    row[:] = min(row[0], 1), row[1] - row[0] + min(row[0], 1), min(row[2], 1)
        return counts

    def summary(self) -> dict[str, Any]:
        """Every metric overall and by field, each with its 95% interval over documents."""
        scopes: dict[str, dict[str, Any]] = {key: {} for key in ["", *self.keys]}
        for documents, measure in (
            (self.spans, span_metrics),
            (self.values, value_metrics),
            (self.exact_values, lambda totals: {"exact_value_f": f_score(*totals)}),
        ):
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
        totals = np.sum(self.values, axis=0).astype(int).reshape(-1, 3).tolist()
        summary["value_counts"] = {
            key: {"right": right, "given": given, "wanted": wanted, "unplaced": self.unplaced[key]}
            for key, (right, given, wanted) in zip(self.keys, totals, strict=True)
        }
        summary["value_calibration_error"] = calibration_error(self.value_outcomes)
        summary["values_by_threshold"] = by_threshold(self.value_outcomes)
        return summary | cell_metrics([cell for cells in self.cells for cell in cells.values()])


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
