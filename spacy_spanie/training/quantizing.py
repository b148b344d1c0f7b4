"""Choosing between a compiled model's float and int8 graphs, on dev documents."""

import time

import numpy as np
from spacy.training import Example

from ..excerpt import Excerpt
from ..model.compiled import CompiledModel
from ..model.export import quantized
from ..pipeline.component import SpanieNer
from .calibrating import Trial, annotate

MAX_TIME = 0.95  # of the float graphs' processor time, which a busy machine hardly changes
N_TIMED, N_TURNS = 3, 3  # passages, and how often each is run
MAX_LOSS = 0.002  # of each F1
SCORES = ("span_f", "value_f")


def prefer_int8(pipe: SpanieNer, trials: list[Trial]) -> list[Trial]:
    """Give the pipe int8 graphs if they are quicker and as accurate as its float ones.

    Returns the trials as the chosen graphs score them.
    """
    if not (exact := pipe.compiled):
        return trials
    rounded = quantized(exact)
    passages = [trial.view.excerpt[: pipe.passage_words] for trial in trials[:N_TIMED]]
    if _time_ratio(passages, rounded, exact) > MAX_TIME:
        return trials
    pipe.compiled = rounded
    again = [trial._replace(scores=pipe.scores(trial.view.excerpt)) for trial in trials]
    if all(_accuracy(pipe, again) >= _accuracy(pipe, trials) - MAX_LOSS):
        return again
    pipe.compiled = exact
    return trials


def _time_ratio(passages: list[Excerpt], *pair: CompiledModel) -> float:
    """Each at its quickest over turns."""

    def seconds(compiled: CompiledModel) -> float:
        start = time.process_time()
        for passage in passages:
            compiled.predict(passage)
        return time.process_time() - start + 1e-9  # Windows counts in ticks

    first, second = np.min([list(map(seconds, pair)) for _ in range(N_TURNS)], axis=0)
    return first / second


def _accuracy(pipe: SpanieNer, trials: list[Trial]) -> np.ndarray:
    scores = pipe.score([Example(annotate(pipe, trial), trial.reference) for trial in trials])
    return np.array([scores[name] for name in SCORES])
