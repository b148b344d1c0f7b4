"""The metrics, as counts that add up over documents and fields."""

import re
import string
from collections import Counter
from collections.abc import Container, Sequence

import numpy as np

from ..annotations import Mention
from ..text import squeeze

COUNTS = (
    "right",
    "predicted",
    "gold",
    "first_overlap",
    "fields",
    "answered_overlap",
    "answered",
    "multi_right",
    "multi_gold",
)
CHARACTER_LANGUAGES = ("ja", "zh")
_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)


def ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else 0.0


def f_score(right: float, predicted: float, gold: float) -> float:
    return ratio(2 * right, predicted + gold)


def overlap_f(predicted: str, gold: str, lang: str) -> float:
    """SQuAD's F1: on characters in Japanese, and on its normalised words elsewhere."""
    ours, theirs = (Counter(_units(text, lang)) for text in (predicted, gold))
    return f_score((ours & theirs).total(), ours.total(), theirs.total()) if ours or theirs else 1.0


def _units(text: str, lang: str) -> Sequence[str]:
    if lang in CHARACTER_LANGUAGES:
        return squeeze(text)
    return re.sub(r"\b(a|an|the)\b", " ", text.lower().translate(_NO_PUNCTUATION)).split()


def count_spans(
    text: str,
    predicted: list[Mention],
    gold: list[Mention],
    keys: list[str],
    lang: str,
    unlabelled: Container[str] = (),
) -> np.ndarray:
    """One document's `COUNTS`, (n_fields, len(COUNTS)). `unlabelled` fields count nothing."""
    rows = []
    for key in keys:
        ours, theirs = ({m for m in side if m.key == key} for side in (predicted, gold))
        overlap = float(not ours and not theirs)
        if ours and theirs:
            first, first_gold = (text[min(side).start : min(side).end] for side in (ours, theirs))
            overlap = overlap_f(first, first_gold, lang)
        right, answered, multi = len(ours & theirs), bool(theirs), len(theirs) > 1
        exact = (right, len(ours), len(theirs))
        first_span = (overlap, 1, overlap * answered, answered)
        rows.append((*exact, *first_span, right * multi, len(theirs) * multi))
    counts = np.array(rows, dtype=float).reshape(len(keys), len(COUNTS))
    counts[[key in unlabelled for key in keys]] = 0
    return counts


def span_metrics(totals: np.ndarray) -> dict[str, float]:
    """The span metrics from summed `COUNTS`."""
    n = dict(zip(COUNTS, totals.tolist(), strict=True))
    return {
        "span_p": ratio(n["right"], n["predicted"]),
        "span_r": ratio(n["right"], n["gold"]),
        "span_f": f_score(n["right"], n["predicted"], n["gold"]),
        "first_span_f": ratio(n["first_overlap"], n["fields"]),
        "first_span_answered_f": ratio(n["answered_overlap"], n["answered"]),
        "multi_span_r": ratio(n["multi_right"], n["multi_gold"]),
    }


def macro_metrics(totals: np.ndarray) -> dict[str, float]:
    """From each field's `COUNTS`. On `short` and `long`, `macro_f` is the SDU score."""
    rows = totals.reshape(-1, len(COUNTS))
    right, predicted, gold = rows[rows[:, COUNTS.index("fields")] > 0, :3].T
    precision, recall = (ratio(sum(right / np.maximum(n, 1)), len(n)) for n in (predicted, gold))
    harmonic_mean = ratio(2 * precision * recall, precision + recall)
    return {"macro_p": precision, "macro_r": recall, "macro_f": harmonic_mean}
