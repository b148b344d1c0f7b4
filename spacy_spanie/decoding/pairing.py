"""Spans from separate chances of a start and of an end."""

import numpy as np

from ..excerpt import Floats
from .tags import Piece

FLOOR = 0.15  # a less likely boundary is never used


def pair_boundaries(chances: Floats) -> dict[Piece, float]:
    """Each field's likeliest alternating starts and ends, from `chances` (n_words, n_fields, 2).

    A span gains the log-odds of its two boundaries, so a sure start can carry a doubtful end.
    Its probability is that of the less likely one.
    """
    found = {}
    for field in np.flatnonzero((chances.max(axis=0, initial=0) >= FLOOR).all(axis=1)).tolist():
        own = chances[:, field].ravel().astype(float)  # word 0's start, its end, word 1's start…
        events = np.flatnonzero(own >= FLOOR)
        odds = np.log(own[events] / np.maximum(1 - own[events], 1e-6))
        # The best score so far outside and inside a span, each with its events as a linked list.
        best: list[tuple[float, tuple]] = [(0.0, ()), (-np.inf, ())]
        for event, gain in zip(events.tolist(), odds.tolist(), strict=True):
            score, earlier = best[event % 2]
            if score + gain > best[1 - event % 2][0]:
                best[1 - event % 2] = score + gain, (event, earlier)
        chain = best[0][1]
        while chain:
            end, (start, chain) = chain
            found[Piece(start // 2, end // 2 + 1, field)] = float(min(own[start], own[end]))
    return found
