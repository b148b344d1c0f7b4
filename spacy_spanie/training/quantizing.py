"""Choosing between a compiled model's float and int8 graphs, on dev documents."""

import time

import numpy as np
from spacy.training import Example

from ..model.compiled import CompiledModel
from ..model.export import quantized
from ..pipeline.component import SpanieNer
from .calibrating import Trial

# int8 takes about half of the time, or all of it on a CPU or a model that it does not suit. The
# bar lies between, so that a busy machine makes the same choice.
MAX_TIME = 0.8
MAX_LOSS = 0.002  # of each F1
SCORES = ("span_f", "value_f")


def prefer_int8(pipe: SpanieNer, trials: list[Trial]) -> list[Trial]:
    """Give the pipe int8 graphs if they are quicker and as accurate as its float ones.

    Returns the trials as the chosen graphs score them.
    """
    if not (exact := pipe.compiled):
        return trials
    rounded = quantized(exact)
    if _time_ratio(rounded, exact) > MAX_TIME:
        return trials
    pipe.compiled = rounded
    again = [trial._replace(scores=pipe.scores(trial.view.excerpt)) for trial in trials]
    if all(_accuracy(pipe, again) >= _accuracy(pipe, trials) - MAX_LOSS):
        return again
    pipe.compiled = exact
    return trials


def _time_ratio(*pair: CompiledModel) -> float:
    """Of their encoders, each at its quickest over turns."""
    window = (0,) * 64

    def seconds(compiled: CompiledModel) -> float:
        start = time.perf_counter()
        compiled.encode(window)
        return time.perf_counter() - start

    first, second = np.min([list(map(seconds, pair)) for _ in range(20)], axis=0)
    return first / second


def _accuracy(pipe: SpanieNer, trials: list[Trial]) -> np.ndarray:
    for _, view, scores, spellings in trials:
        pipe.set_annotations([view.doc], [pipe.decode(view, scores, spellings)])
    scores = pipe.score([Example(trial.view.doc, trial.reference) for trial in trials])
    return np.array([scores[name] for name in SCORES])
