"""The best valid tag paths, for many sequences at once."""

import numpy as np

from ..excerpt import Floats, Ints
from .tags import OUTSIDE


def viterbi(emissions: Floats, lengths: Ints, transitions: Floats) -> Ints:
    """Tags (n,) for sequences that lie end to end in `emissions` (n, n_tags).

    `transitions[a, b]` scores tag b after a. Each sequence is scored as if between two O.
    """
    order = np.argsort(-lengths, kind="stable")
    starts, lengths = (np.cumsum(lengths) - lengths)[order], lengths[order]
    # With the longest first, the sequences that reach a step are the first `running[step]`.
    running = np.searchsorted(-lengths, -np.arange(lengths.max(initial=0))).tolist()
    previous = np.zeros(emissions.shape, dtype=np.int16)
    best = transitions[OUTSIDE] + emissions[starts]
    for step, count in enumerate(running[1:], start=1):
        rows = starts[:count] + step
        moves = best[:count, :, None] + transitions
        previous[rows] = moves.argmax(axis=1)
        best[:count] = moves.max(axis=1) + emissions[rows]
    path = np.zeros(len(emissions), dtype=np.int64)
    tags = (best + transitions[:, OUTSIDE]).argmax(axis=1)
    for step, count in reversed(list(enumerate(running))):
        rows = starts[:count] + step
        path[rows] = tags[:count]
        tags[:count] = previous[rows, tags[:count]]
    return path
