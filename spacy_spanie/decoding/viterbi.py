"""The best valid tag paths, for many sequences at once."""

import numpy as np

from ..excerpt import Floats, Ints
from .tags import BEGIN, INSIDE, LAST, OUTSIDE, UNIT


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


def viterbi_bilou(emissions: Floats, lengths: Ints) -> Ints:
    """The same for BILOU tags without transition scores, where a step is a few additions.

    Between two words, a span is either open or not. All that the past tells is the `lead` of the
    best path with an open span over the best without.
    """
    outside, begin, inside, last, unit = emissions.T.astype(float)
    starts = np.cumsum(lengths) - lengths
    inside[starts] = last[starts] = -np.inf
    apart = np.maximum(outside, unit)
    lead, leads = 0.0, []
    for b, i, e, a in zip(*(c.tolist() for c in (begin, inside, last, apart)), strict=True):
        leads.append(lead)
        i, e = lead + i, lead + e
        lead = (i if i > b else b) - (e if e > a else a)
    continues, closes = leads + inside > begin, leads + last > apart
    is_open, opens = False, []  # after each word, from the last back
    for if_open, if_closed in zip(continues[::-1].tolist(), closes[::-1].tolist(), strict=True):
        opens.append(is_open)
        is_open = if_open if is_open else if_closed
    closed = np.where(closes, LAST, np.where(unit > outside, UNIT, OUTSIDE))
    return np.where(opens[::-1], np.where(continues, INSIDE, BEGIN), closed)
