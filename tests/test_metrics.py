import numpy as np
import pytest

from spacy_spanie.annotations import Mention
from spacy_spanie.evaluation.calibration import calibrate, calibration_error, fit_platt
from spacy_spanie.evaluation.metrics import count_spans, overlap_f, span_metrics
from spacy_spanie.evaluation.mistakes import Mistakes

GOLD = [Mention(0, 4, "a"), Mention(5, 6, "a"), Mention(0, 2, "b")]
PREDICTED = [Mention(0, 2, "a"), Mention(5, 6, "a"), Mention(7, 8, "c")]


def test_span_metrics_on_a_worked_example():
    counts = count_spans("あいうえおかきく", PREDICTED, GOLD, ["a", "b", "c", "d"], "ja")
    assert span_metrics(counts.sum(axis=0)) == pytest.approx(
        {
            "span_p": 1 / 3,
            "span_r": 1 / 3,
            "span_f": 1 / 3,
            "first_span_f": (2 / 3 + 0 + 0 + 1) / 4,
            "first_span_answered_f": (2 / 3 + 0) / 2,
            "multi_span_r": 1 / 2,
        }
    )


def test_english_overlap_counts_squads_words():
    assert overlap_f("The State of Ohio.", "state of new york", "en") == pytest.approx(4 / 7)


def test_mistakes_are_sorted_by_kind():
    mistakes = Mistakes()
    mistakes.add_spans(
        "", "あいうえおかきく", PREDICTED, [*GOLD, Mention(6, 7, "d")], [Mention(6, 7, "d")]
    )
    kinds = {cell.key: cell.kinds for cell in mistakes.cells}
    assert kinds == {"a": ["boundary"], "b": ["missed"], "c": ["spurious"], "d": ["screened out"]}


def test_calibration_mends_overconfidence():
    rng = np.random.default_rng(0)
    truth = rng.uniform(0.3, 0.99, 5000)
    scores, right = truth**3 / (truth**3 + (1 - truth) ** 3), rng.random(5000) < truth
    outcomes = list(zip(scores, right, strict=True))
    mended = list(zip(calibrate(scores, fit_platt(outcomes)), right, strict=True))
    assert calibration_error(mended) < 0.02 < 0.1 < calibration_error(outcomes)
    assert calibration_error([(0.95, True), (0.95, False), (0.25, False)]) == pytest.approx(
        1.15 / 3
    )
