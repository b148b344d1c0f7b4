"""Making scores probabilities, and measuring how far they are."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy.special import expit, logit

from .metrics import ratio

Outcomes = list[tuple[float, bool]]  # a prediction's score, and whether it was right
Line = list[float]  # a slope and an intercept on the logit
FIELD_FIRMNESS = (20.0, 2.0)  # of its slope and of its intercept
N_BINS = 10
THRESHOLDS = (0.0, 0.5, 0.7, 0.8, 0.9, 0.95)


def fit_platt(outcomes: Outcomes, prior: Sequence[float] = (1, 0), firmness: Any = 1) -> Line:
    """The slope and intercept on the logit. Few outcomes leave them near the `prior`."""
    from scipy.optimize import minimize

    scores, right = np.array(outcomes, dtype=float).reshape(-1, 2).T
    logits = logit(scores.clip(5e-5, 1 - 5e-5))  # a record rounds them

    def cost(line: np.ndarray) -> float:
        z = line[0] * logits + line[1]
        pull = np.multiply(firmness, (line - prior) ** 2).sum()
        return float((np.logaddexp(0, z) - right * z).sum() + pull)

    return minimize(cost, np.array(prior, float), bounds=[(0.05, None), (None, None)]).x.tolist()


def fit_by_field(outcomes: Mapping[str, Outcomes]) -> dict[str, Line]:
    """Each field's line, which stays near the line of all fields unless its outcomes insist."""
    common = fit_platt([outcome for own in outcomes.values() for outcome in own])
    return {key: fit_platt(own, common, FIELD_FIRMNESS) for key, own in outcomes.items()}


def calibrate(scores: list[float], line: Line | None) -> list[float]:
    clipped = np.clip(scores, 1e-6, 1 - 1e-6)
    return (expit(line[0] * logit(clipped) + line[1]) if line else clipped).tolist()


def calibration_error(outcomes: Outcomes) -> float:
    """The mean gap between score and precision, over ten bins of equal width."""
    scores, right = np.array(outcomes, dtype=float).reshape(-1, 2).T
    bins = np.minimum((scores * N_BINS).astype(int), N_BINS - 1)
    return ratio(np.abs(np.bincount(bins, weights=scores - right)).sum(), len(scores))


def by_threshold(outcomes: Outcomes) -> list[dict[str, float]]:
    """For each threshold, the share of predictions that reach it and their precision."""
    rows = []
    for threshold in THRESHOLDS:
        kept = [is_right for score, is_right in outcomes if score >= threshold]
        precision, coverage = ratio(sum(kept), len(kept)), ratio(len(kept), len(outcomes))
        rows.append({"threshold": threshold, "precision": precision, "coverage": coverage})
    return rows
