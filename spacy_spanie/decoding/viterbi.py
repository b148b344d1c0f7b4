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
    # Scores are (n_tags, n_sequences), because NumPy is slow to reduce over a short last axis.
    history = [(transitions[OUTSIDE] + emissions[starts]).T.copy()]
    for step, count in enumerate(running[1:], start=1):
        moves = history[-1][:, None, :count] + transitions[:, :, None]
        history.append(moves.max(axis=0) + emissions[starts[:count] + step].T)
    path = np.zeros(len(emissions), dtype=np.int64)
    following = np.full(len(starts), OUTSIDE)
    for step, count in reversed(list(enumerate(running))):
        following[:count] = (history[step] + transitions[:, following[:count]]).argmax(axis=0)
        path[starts[:count] + step] = following[:count]
    return path
